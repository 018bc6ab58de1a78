"""One line of progress from a crawl's runs, which stops and resumptions have cut in parts."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from focused.store.runs import Run

_MAX_POINTS = 200


def progress_of(runs: Sequence[Run]) -> dict[str, Any]:
    """The runs come oldest first. A refresh of a finished crawl counts from nothing again."""
    pages = relevant = addresses = 0
    curve = [(0, 0)]
    for run in runs:
        if run.round == runs[-1].round:
            curve += [(pages + point[0], relevant + point[1]) for point in run.curve]
            pages += run.counts.get("pages", 0)
            relevant += run.counts.get("relevant", 0)
            addresses += run.counts.get("addresses", 0)
    curve = [*curve[:: len(curve) // _MAX_POINTS + 1], (pages, relevant)]
    progress = {"pages": pages, "relevant": relevant, "addresses": addresses, "curve": curve}
    if not runs:
        return progress
    last = runs[-1]
    return progress | {
        "query": last.arguments.get("query"),
        "state": last.outcome,
        "message": last.message,
        "started_at": last.started_at,
        "budget": last.budget,
    }
