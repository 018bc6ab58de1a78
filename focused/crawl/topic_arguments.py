"""The arguments of the `reverse` and `topical` spiders."""

from __future__ import annotations

import re
from dataclasses import dataclass
from pathlib import Path

from focused.crawl.arguments import Arguments, argument, duration, one_of, pattern, whole_number
from focused.errors import InputError
from focused.frontier import GOALS, STRATEGIES
from focused.relevance import Query
from focused.relevance.profiles import load_profile
from focused.seeds import parse_seeds
from focused.urls import canonical

LINK_SOURCES = ("sitemaps", "feeds", "store")
MAX_EXAMPLES = 200


@dataclass(frozen=True)
class Examples:
    urls: tuple[str, ...] = ()
    files: tuple[Path, ...] = ()


def _examples(text: str) -> Examples:
    whole = Path(text).expanduser()
    parts = [text] if _exists(whole) else re.split(r"\n|,(?=\s*\S+[/.])", text)
    urls: list[str] = []
    files: list[Path] = []
    for part in filter(None, map(str.strip, parts)):
        path = Path(part).expanduser()
        if "://" in part:
            urls += parse_seeds(part).urls
        elif not _exists(path):
            raise InputError(f"{part!r} is neither a URL nor a saved page")
        else:
            files += sorted(filter(Path.is_file, path.iterdir())) if path.is_dir() else [path]
    if len(urls) + len(files) > MAX_EXAMPLES:
        raise ValueError(f"at most {MAX_EXAMPLES} pages")
    return Examples(tuple(urls), tuple(files))


def _exists(path: Path) -> bool:
    try:
        return path.exists()
    except OSError:  # too long for a file name
        return False


def _link_sources(text: str) -> frozenset[str]:
    names = frozenset(text.lower().replace(",", " ").split()) - {"none"}
    if not names <= set(LINK_SOURCES):
        raise ValueError(f"none, or some of {', '.join(LINK_SOURCES)}")
    return names


def _instance(text: str) -> str:
    if not canonical(text):
        raise ValueError("an http or https URL")
    return text


def _profile(text: str) -> str:
    load_profile(text)
    return text


def _query(text: str) -> str:
    Query.parse(text)
    return text


@dataclass(frozen=True)
class ReverseArguments(Arguments):
    query: str | None = argument(_query)
    max_pages: int = argument(whole_number(1), 1000)
    profile: str | None = argument(_profile)
    links: frozenset[str] = argument(_link_sources, frozenset(LINK_SOURCES))
    searxng: str | None = argument(_instance)
    scope: str = argument(one_of("web", "seeds"), "web")
    allow: re.Pattern[str] | None = argument(pattern)
    deny: re.Pattern[str] | None = argument(pattern)

    def identity(self) -> list[str]:
        profile = load_profile(self.profile).words if self.profile else ()
        return [*super().identity(), " ".join(profile)]


@dataclass(frozen=True)
class TopicalArguments(ReverseArguments):
    strategy: str = argument(one_of(*STRATEGIES), "learn")
    goal: str | None = argument(one_of(*GOALS))
    near: str | None = argument()
    semantic: str | None = argument()
    examples: Examples = argument(_examples, Examples())
    counterexamples: Examples = argument(_examples, Examples())
    max_depth: int | None = argument(whole_number(0))
    max_time: float | None = argument(duration)
    max_site_pages: int | None = argument(whole_number(1))
