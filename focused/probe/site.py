"""Probe one site from its seed to its records."""

from __future__ import annotations

import contextlib
from collections import Counter

from focused.probe.discovery import Discovery
from focused.probe.plan import Plan
from focused.probe.records import Record, failed_records, make_record
from focused.probe.search import Allowance, Search
from focused.probe.size import estimate_size
from focused.probe.subjects import built_in_categories, main_subject, measure_subjects
from focused.probe.visitor import Fetch, ProbeFailure

MAX_SEARCHES = 3  # forms and templates tried on one site
_TRIAL_QUERIES = 2  # a site may say "nothing found" in words that we cannot read


class Prober:
    """Serves a whole run. Any number of sites may be probed at once."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self._spent: Counter[str] = Counter()

    async def probe(self, seed: str, fetch: Fetch) -> list[Record]:
        """One record for each query, whatever the site does."""
        plan = self.plan
        try:
            search = await self._choose_search(seed, fetch)
        except ProbeFailure as failure:
            return failed_records(seed, plan.queries, failure.status, failure.detail)
        for query in plan.queries:
            await search.ask(query)
        profile: Record = {}
        is_cut = False
        if plan.size:
            size = profile["size"] = await estimate_size(search)
            is_cut = not search.queries_left and not (size and size["high"])
        if plan.subjects and _counts(search):
            categories = plan.subjects
            if categories == "built-in":
                categories = built_in_categories(search.page.language)
            subjects = await measure_subjects(search, categories)
            profile.update(subject=main_subject(subjects), subjects=subjects or None)
            is_cut |= not subjects and search.queries_left < len(categories)
        records = [make_record(seed, q, search.answer(q)) | profile for q in plan.queries]
        for record in records if is_cut else ():
            record["detail"] = record["detail"] or "max_queries left too few for size or subject"
        return records

    async def _choose_search(self, seed: str, fetch: Fetch) -> Search:
        """The first search that gives a count, else the first that gives a page."""
        discovery = Discovery(seed, fetch)
        allowance = Allowance(self.plan.max_queries, seed, self._spent)
        tried: list[Search] = []
        try:
            async with contextlib.aclosing(discovery.interfaces()) as interfaces:
                async for interface in interfaces:
                    search = Search(interface, fetch, allowance)
                    tried.append(search)
                    for query in self.plan.queries[:_TRIAL_QUERIES]:
                        if (await search.ask(query)).status == "counted":
                            return search
                    if search.queries_left < 2 or len(tried) == MAX_SEARCHES:
                        break
        except ProbeFailure as failure:
            if not tried:
                raise
            tried[-1].stopped_by = failure
        if not tried:
            raise discovery.failure or ProbeFailure("no_form", discovery.remark)
        best = next((search for search in tried if search.results), tried[0])
        if (last := tried[-1].stopped_by) and last.final:
            best.stopped_by = last
        return best


def _counts(search: Search) -> bool:
    return any(search.answer(query).status == "counted" for query in search.results)
