"""The query log and the result cache, written behind the searcher's back.

A running crawl holds SQLite's one write lock much of the time, and no search should wait for it.
"""

from __future__ import annotations

import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from focused.store import Store, StoreError, store_errors
from focused.store.queries import Search
from focused.text import fold
from focused.text.times import timestamp

logger = logging.getLogger(__name__)


def folded_query(query: str) -> str:
    return " ".join(fold(query).split())


class QueryLog:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._writer = ThreadPoolExecutor(1, thread_name_prefix="query-log")
        self._unwritten_searches: list[Search] = []
        self._unwritten_results: dict[tuple[str, str], Any] = {}

    def add(self, query: str, total: int, milliseconds: float) -> None:
        search = Search(query, folded_query(query), timestamp(), total, milliseconds)
        self._unwritten_searches.append(search)
        self._later(
            lambda: self._store.queries.log(search),
            then=lambda: self._unwritten_searches.remove(search),
        )

    def recent(self, prefix: str, limit: int) -> list[str]:
        """Distinct past queries with that start, the latest first."""
        start = folded_query(prefix)
        waiting = [s for s in self._unwritten_searches[::-1] if s.folded.startswith(start)]
        latest: dict[str, str] = {}
        for search in waiting + self._store.queries.recent(start, limit):
            latest.setdefault(search.folded, search.query)
        return list(latest.values())[:limit]

    def history(self, limit: int | None = None) -> list[dict[str, Any]]:
        searches = self._writer.submit(self._store.queries.history, limit).result()
        return [{k: v for k, v in s._asdict().items() if k != "folded"} for s in searches]

    def cached(self, key: str, revision: str) -> Any:
        waiting = self._unwritten_results.get((key, revision))
        return waiting or self._store.queries.cached(key, revision)

    def cache(self, key: str, revision: str, result: Any) -> None:
        def write() -> None:
            if self._store.revision() == revision:  # during a crawl it is stale already
                self._store.queries.cache(key, revision, result)

        self._unwritten_results[key, revision] = result
        self._later(write, then=lambda: self._unwritten_results.pop((key, revision), None))

    def clear(self) -> None:
        self._writer.submit(self._store.queries.clear).result()

    def close(self) -> None:
        self._writer.shutdown()

    def _later(self, write: Callable[[], None], then: Callable[[], object]) -> None:
        def run() -> None:
            try:
                with store_errors(self._store.location):
                    write()
            except StoreError as error:  # a read-only store can still be searched
                logger.warning("The query log was not saved: %s", error)
            finally:
                then()

        self._writer.submit(run)
