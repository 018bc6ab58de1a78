"""The arguments of the `reverse` and `topical` spiders."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

from focused.crawl.arguments import Arguments, argument, duration, one_of, pattern, whole_number
from focused.crawl.examples import Examples, read_examples
from focused.frontier import GOALS
from focused.relevance import Query
from focused.relevance.profiles import load_profile, portable_profile
from focused.urls import canonical

LINK_SOURCES = ("sitemaps", "feeds", "store")


def _link_sources(text: str) -> frozenset[str]:
    names = frozenset(text.lower().replace(",", " ").split()) - {"none"}
    if not names <= set(LINK_SOURCES):
        raise ValueError(f"none, or some of {', '.join(LINK_SOURCES)}")
    return names


def _instance(text: str) -> str:
    if not canonical(text):
        raise ValueError("an http or https URL")
    return text


def _query(text: str) -> str:
    Query.parse(text)
    return text


@dataclass(frozen=True)
class ReverseArguments(Arguments):
    without_effect: ClassVar[tuple[str, ...]] = ("strategy", "country", "near")

    query: str | None = argument(_query)
    max_pages: int = argument(whole_number(1), 1000)
    links: frozenset[str] = argument(_link_sources, frozenset(LINK_SOURCES))
    searxng: str | None = argument(_instance)
    allow: re.Pattern[str] | None = argument(pattern)
    deny: re.Pattern[str] | None = argument(pattern)

    def identity(self) -> list[str]:
        profile = load_profile(self.profile).words if self.profile else ()
        return [*super().identity(), " ".join(profile)]

    def for_record(self, given: Mapping[str, object]) -> dict[str, str]:
        """With no relative path, since the search page resumes a crawl from another folder."""
        profile = {"profile": portable_profile(self.profile)} if self.profile else {}
        return super().for_record(given) | profile


@dataclass(frozen=True)
class TopicalArguments(ReverseArguments):
    without_effect: ClassVar[tuple[str, ...]] = ()

    goal: str | None = argument(one_of(*GOALS))
    semantic: str | None = argument()
    examples: Examples = argument(read_examples, Examples())
    counterexamples: Examples = argument(read_examples, Examples())
    max_depth: int | None = argument(whole_number(0))
    max_time: float | None = argument(duration)
    max_site_pages: int | None = argument(whole_number(1))

    def for_record(self, given: Mapping[str, object]) -> dict[str, str]:
        shown = super().for_record(given)
        for name in ("examples", "counterexamples"):
            if name in shown:
                shown[name] = getattr(self, name).as_text()
        if self.semantic and os.path.isdir(self.semantic):  # noqa: PTH112
            shown["semantic"] = str(Path(self.semantic).absolute())
        return shown
