"""Put queries to one search of a site, and check its counts against nonsense."""

from __future__ import annotations

import asyncio
import random
from collections import Counter
from dataclasses import dataclass
from typing import Any

from focused.forms.opensearch import total_results
from focused.forms.vocabulary import concepts
from focused.hitcount import HitReading, SiteTemplates, read_hits
from focused.page import Page
from focused.probe.interfaces import Interface
from focused.probe.visitor import Fetch, ProbeFailure, Reply, Status, visit

HitCount = dict[str, Any]

_MAX_ERRORS_IN_A_ROW = 3
_MAX_LINES = 400  # kept of a page of results


@dataclass(frozen=True)
class Answer:
    status: Status
    hit_count: HitCount | None = None
    result_url: str | None = None
    detail: str | None = None


@dataclass(frozen=True)
class Results:
    """What is kept of a page of results."""

    url: str
    is_missing: bool  # it came with HTTP 404
    reading: HitReading
    stated: HitCount | None  # by OpenSearch's totalResults
    lines: tuple[str, ...]
    needs_javascript: bool


class Allowance:
    """The cap on queries: to one seed, and to one search address that several seeds lead to."""

    def __init__(self, cap: int, seed: str, spent: Counter[str]) -> None:
        self.cap, self._seed, self._spent = cap, f"seed {seed}", spent

    def left(self, address: str) -> int:
        return self.cap - max(self._spent[self._seed], self._spent[address])

    def spend(self, address: str) -> None:
        if self.left(address) <= 0:
            raise ProbeFailure("error", f"not asked: max_queries is {self.cap} for one site")
        self._spent.update([self._seed, address])


class Search:
    def __init__(self, interface: Interface, fetch: Fetch, allowance: Allowance) -> None:
        self.page = interface.page
        self.results: dict[str, Results] = {}
        self.controls: list[Results] = []
        self.stopped_by: ProbeFailure | None = None
        self._interface, self._fetch, self._allowance = interface, fetch, allowance
        self._failures: dict[str, ProbeFailure] = {}
        self._errors_in_a_row = 0
        self._fails_on_nonsense = False
        self._templates = SiteTemplates()
        preview = interface.preview("")
        self._address = preview.url.partition("?")[0] if preview else ""

    @property
    def queries_left(self) -> int:
        return 0 if self.stopped_by else self._allowance.left(self._address)

    def has_asked(self, query: str) -> bool:
        return query in self.results or query in self._failures

    async def ask(self, query: str) -> Answer:
        """A query is sent once. The first that gets a page is followed by the control."""
        if not self.has_asked(query):
            try:
                results = await self._send(query)
                if not self.controls and not self._fails_on_nonsense:
                    await self._send_controls()
                self.results[query] = results
            except ProbeFailure as failure:
                self._failures[query] = failure
        return self.answer(query)

    def answer(self, query: str) -> Answer:
        """The verdict on a query that was asked, in the light of all pages so far."""
        if failure := self._failures.get(query):
            return Answer(failure.status, detail=failure.detail)
        results = self.results[query]
        count = self._without_fixed_numbers(self._count(results))
        if doubt := self._doubt(results, count):
            status: Status = "error" if doubt == "HTTP 404" else "no_count"
            return Answer(status, None, results.url, doubt)
        note = "a nonsense query gets hits too" if self._noise() else None
        if not any(self._value(other) for other in self.results.values()):
            note = "no query has found anything here, so the search may be out of order"
        return Answer("counted", count, results.url, note)

    def _without_fixed_numbers(self, count: HitCount | None) -> HitCount | None:
        """If the page's likeliest total is one that nonsense gets too, its next one."""
        if count is None or count["value"] not in self._noise():
            return count
        fixed = {one.value for control in self.controls for one in control.reading.statements}
        moving = (o for o in count.get("others", ()) if not o["value"] or o["value"] not in fixed)
        return next((other | {"others": []} for other in moving), count)

    def _doubt(self, results: Results, count: HitCount | None) -> str | None:
        works = any(self._value(other) and not other.is_missing for other in self.results.values())
        if results.is_missing and not works:
            return "HTTP 404"
        if count is None or (count["value"] == 0 and results.needs_javascript and not works):
            reason = "need JavaScript" if results.needs_javascript else "state no count"
            return f"the results {reason}"
        noise = self._noise()
        if count["value"] in noise:
            return f"the site prints {count['value']} for a nonsense query too"
        if len(noise) > 1 and count["value"] <= 2 * max(noise):
            return "nonsense queries get counts of the same order"
        return None

    def _noise(self) -> set[int]:
        return {value for value in map(self._value, self.controls) if value}

    def _count(self, results: Results) -> HitCount | None:
        return results.stated or self._templates.refine("", results.reading)

    def _value(self, results: Results) -> int | None:
        count = self._count(results)
        return int(count["value"]) if count else None

    async def _send_controls(self) -> None:
        try:
            self.controls.append(await self._send(_nonsense()))
        except ProbeFailure as failure:
            # A site that breaks when nothing matches does not print one number for everything.
            if not failure.detail.startswith(("HTTP 400", "HTTP 500")):
                raise
            self._fails_on_nonsense = True
        # A second one tells a fixed number from one that changes with every page.
        if self._noise() and self.queries_left:
            self.controls.append(await self._send(_nonsense()))

    async def _send(self, query: str) -> Results:
        if self.stopped_by:
            raise self.stopped_by
        self._allowance.spend(self._address)
        try:
            request = await self._interface.request(query, self._fetch)
            reply, page = await visit(self._fetch, request, allow_missing=True)
            results = await asyncio.to_thread(_read, reply, page, query)
            if reply.url != request.url and not results.reading.hit_count and _is_login(page):
                raise ProbeFailure("blocked", "the search asks its users to log in")
        except ProbeFailure as failure:
            self._errors_in_a_row += 1
            if failure.final or self._errors_in_a_row >= _MAX_ERRORS_IN_A_ROW:
                self.stopped_by = failure
            raise
        self._errors_in_a_row = 0
        self._templates.refine("", results.reading)
        return results


def _read(reply: Reply, page: Page, query: str) -> Results:
    total = total_results(reply.body)
    stated = None
    if total is not None:
        text = f"totalResults: {total}"
        stated = {"value": total, "qualifier": "exact", "text": text, "confidence": 1.0}
    return Results(
        url=reply.url,
        is_missing=reply.status == 404,
        reading=read_hits(page, query=query),
        stated=stated,
        lines=tuple(block.text for block in page.main_blocks if not block.hidden)[:_MAX_LINES],
        needs_javascript=page.needs_javascript,
    )


def _is_login(page: Page) -> bool:
    has_password = any(e.get("type") == "password" for e in page.root.iter("input"))
    return has_password and "login" in concepts((page.url or "").split("/", 3)[-1])


def _nonsense() -> str:
    # New each time: a fixed word would turn up in the search logs that sites publish.
    return "".join(random.choices("bcdfghjkmpqvwxz", k=12))
