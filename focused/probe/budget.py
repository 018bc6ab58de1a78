"""`max_pages` for a probe: the pages that all of its sites together may be asked for."""

from __future__ import annotations

from focused.forms.submission import Submission
from focused.probe.stored import resumed_runs
from focused.probe.visitor import Fetch, ProbeFailure, Reply
from focused.store import Store
from focused.store.runs import Run

_FETCHED = "fetched"  # in a run's counts
_ENDED = ("finished", "failed")
_PAGES_BESIDES_QUERIES = 5  # roughly, to find a site's search and control it


def fetched_before(store: Store, run: Run) -> int:
    """By the runs that this one resumes."""
    return sum(other.counts.get(_FETCHED, 0) for other in resumed_runs(store, run, _ENDED))


class Budget:
    def __init__(self, max_pages: int | None, spent_before: int, counts: dict[str, int]) -> None:
        self._pages = None if max_pages is None else max_pages - spent_before
        self._counts = counts
        self.refused: set[str] = set()  # the seeds that it ran out for

    def sites_at_once(self, most: int, queries: int) -> int:
        """Spread over too many sites, a small budget would finish none."""
        if self._pages is None:
            return most
        return max(1, min(most, self._pages // (queries + _PAGES_BESIDES_QUERIES)))

    def limit(self, seed: str, fetch: Fetch) -> Fetch:
        if (pages := self._pages) is None:
            return fetch

        async def fetch_within_budget(submission: Submission) -> Reply:
            if (spent := self._counts.get(_FETCHED, 0)) >= pages:
                self.refused.add(seed)
                raise ProbeFailure("error", "max_pages is spent", final=True)
            self._counts[_FETCHED] = spent + 1  # before the wait, in which other sites ask
            try:
                return await fetch(submission)
            except ProbeFailure:  # no answer, so no page
                self._counts[_FETCHED] -= 1
                raise

        return fetch_within_budget
