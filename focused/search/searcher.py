"""Search a store, as the page, the API and the terminal all do."""

from __future__ import annotations

import re
import time
from collections.abc import Iterator, Mapping
from typing import Any, Self

import numpy as np

from focused.search.finder import Finder, Ranked
from focused.search.log import QueryLog
from focused.search.request import SearchRequest
from focused.search.snippets import highlights, snippet
from focused.search.suggestions import suggest
from focused.store import Store
from focused.text import fold

MAX_LISTED_RESULTS = 10_000
MAX_MAPPED_PAGES = 20_000

_MAX_LISTED_DUPLICATES = 5
_WORD = re.compile(r"(?:[^\W_]|[\u0300-\u036f])+")

Result = dict[str, Any]


class Searcher:
    """Safe to share between threads. Close it before the store, to finish writing the log."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._finder = Finder(store)
        self.log = QueryLog(store)

    def search(self, request: SearchRequest, *, remember: bool = True) -> dict[str, Any]:
        """One page of results with the counts by domain: the answer of GET /api/search."""
        started = time.perf_counter()
        key, revision = request.cache_key(), self._store.revision()
        answer = cached = self.log.cached(key, revision)
        if cached is None:
            answer = self._answer(request)
            self.log.cache(key, revision, answer)
        results = [{**result, "mark": self._mark(result)} for result in answer["results"]]
        took = round((time.perf_counter() - started) * 1000, 1)
        if remember and request.query and request.page == 1:
            self.log.add(request.query, answer["total"], took)
        return {**answer, "results": results, "cached": cached is not None, "milliseconds": took}

    def all_results(self, request: SearchRequest) -> Iterator[Result]:
        """The best MAX_LISTED_RESULTS results, whatever the request's page."""
        finder = self._current_finder()
        return self._results(finder, finder.rank(request), slice(MAX_LISTED_RESULTS))

    def places(self, request: SearchRequest, limit: int | None = None) -> list[Any]:
        """The places on the matching pages, the nearest or else the best page's first.

        Duplicates count here, since the pages of two branches may differ in the address alone.
        """
        finder = self._current_finder()
        ranked = finder.rank(request)
        rows = np.flatnonzero(ranked.pages.has_address)
        best = rows[np.argsort(-ranked.scores[rows], kind="stable")[:MAX_MAPPED_PAGES]]
        urls = [finder.catalogue.urls.names[code] for code in ranked.pages.url[best]]
        if not urls:
            return []
        places = self._store.places.find(
            urls=urls, crawl=request.crawl, near=request.near, radius_km=request.radius_km
        )
        if not request.near:
            ranks = {url: rank for rank, url in reversed(list(enumerate(urls)))}
            places.sort(key=lambda place: min(ranks[url] for url in place["urls"]))
        return places[:limit]

    def suggest(self, typed: str) -> dict[str, list[str]]:
        past, completions = suggest(typed, self.log, self._store.index)
        return {"suggestions": past + completions, "past": past}

    def overview(self) -> dict[str, Any]:
        """How many pages can be searched, and the values that the filters can take."""
        known = self._current_finder().catalogue
        pages = known.of(self._store.index.every())
        return {
            "pages": len(pages.id),
            "crawls": [name for name, _ in known.crawls.tally(pages.crawl)],
            "languages": [name for name, _ in known.languages.tally(pages.language)],
        }

    def close(self) -> None:
        self.log.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _current_finder(self) -> Finder:
        # Replaced pages linger in the catalogue, so a server that runs for months starts anew.
        loaded = len(self._finder.catalogue.loaded.id)
        if loaded > 10_000 and loaded > 2 * self._store.index.size():
            self._finder = Finder(self._store)
        return self._finder

    def _answer(self, request: SearchRequest) -> dict[str, Any]:
        finder = self._current_finder()
        ranked = finder.rank(request)
        first = (request.page - 1) * request.per_page
        domains = finder.catalogue.sites.tally(ranked.pages.site[ranked.order])
        return {
            "query": request.query,
            "corrected": _corrected(request.query, ranked.match.corrections),
            "total": len(ranked.order),
            "page": request.page,
            "per_page": request.per_page,
            "results": list(self._results(finder, ranked, slice(first, first + request.per_page))),
            "domains": [{"domain": name, "count": count} for name, count in domains],
        }

    def _results(self, finder: Finder, ranked: Ranked, part: slice) -> Iterator[Result]:
        known, pages, words = finder.catalogue, ranked.pages, ranked.match.words
        for row in ranked.order[part]:
            crawl, url = known.crawls.names[pages.crawl[row]], known.urls.names[pages.url[row]]
            record = self._store.pages.get(crawl, url) or {}
            passage = snippet(record.get("text") or "", words)
            copies = set(pages.url[pages.original == pages.original[row]].tolist())
            duplicates = sorted({known.urls.names[code] for code in copies} - {url})
            yield {
                "url": url,
                "title": record.get("title"),
                "snippet": passage,
                "score": round(float(ranked.scores[row]), 4),
                "highlights": list(map(list, highlights(passage, words))),
                "title_highlights": list(map(list, highlights(record.get("title") or "", words))),
                "domain": known.sites.names[pages.site[row]],
                "crawl": crawl,
                "language": record.get("language"),
                "relevance": record.get("score"),
                "fetched_at": record.get("fetched_at"),
                "addresses": len(record.get("addresses") or ()),
                "has_search_form": bool(record.get("search_forms")),
                "hit_count": (record.get("hit_count") or {}).get("value"),
                "duplicates": len(duplicates),
                "duplicate_urls": duplicates[:_MAX_LISTED_DUPLICATES],
            }

    def _mark(self, result: Result) -> Any:
        return self._store.documents.get("mark", result["crawl"], result["url"]).value


def _corrected(query: str, corrections: Mapping[str, str]) -> str | None:
    if not corrections:
        return None
    return _WORD.sub(lambda word: corrections.get(fold(word[0]), word[0]), query)
