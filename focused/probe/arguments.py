"""The arguments of the probe spider."""

from __future__ import annotations

import contextlib
import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar, Literal, Self

from focused.crawl.arguments import Arguments, argument, whole_number, yes_or_no
from focused.errors import InputError
from focused.probe.categories import read_categories
from focused.probe.plan import DEFAULT_MAX_QUERIES, Categories, Plan
from focused.seeds import read_queries

MAX_QUERY_LENGTH = 500


def _subjects(text: str) -> Categories | Literal["built-in"] | None:
    with contextlib.suppress(ValueError):
        return "built-in" if yes_or_no(text) else None
    return read_categories(text)


def portable_subjects(text: str) -> str:
    """The same subjects in a form that needs no file."""
    subjects = _subjects(text)
    return json.dumps(subjects, ensure_ascii=False) if isinstance(subjects, Mapping) else text


@dataclass(frozen=True)
class ProbeArguments(Arguments):
    without_effect: ClassVar[tuple[str, ...]] = ("scope", "strategy", "country", "profile", "near")

    max_pages: int | None = argument(whole_number(1))
    queries: list[str] | None = argument(read_queries)
    from_crawl: str | None = argument()
    max_queries: int = argument(whole_number(2), DEFAULT_MAX_QUERIES)
    size: bool = argument(yes_or_no, False)
    subjects: Categories | Literal["built-in"] | None = argument(_subjects)

    @classmethod
    def parse(cls, given: Mapping[str, object]) -> Self:
        # With no other sites to go by, `crawl` can only mean the crawl that found them.
        if given.get("crawl") and not given.get("seeds") and not given.get("from_crawl"):
            given = {**given, "from_crawl": given["crawl"], "crawl": None}
        return super().parse(given)

    def check(self) -> None:
        if not self.plan.queries:
            raise InputError('the query is missing: add -a query="a subject" or -a queries=FILE')
        if any(len(query) > MAX_QUERY_LENGTH for query in self.plan.queries):
            raise InputError(f"a query may have at most {MAX_QUERY_LENGTH} characters")
        if not self.seeds and not self.from_crawl:
            raise InputError("the sites are missing: add -a seeds=FILE or -a from_crawl=NAME")
        if self.crawl and self.crawl == self.from_crawl:
            raise InputError("crawl names this probe, so it must differ from from_crawl")

    @property
    def plan(self) -> Plan:
        queries = [" ".join(self.query.split())] if self.query else []
        distinct = list(dict.fromkeys(queries + (self.queries or [])))
        return Plan(distinct, self.max_queries, self.size, self.subjects)

    def identity(self) -> list[str]:
        return [json.dumps([self.plan.queries, self.from_crawl, self.size, self.subjects])]
