"""How a job went. scrapyd's API gives no exit status, so the job's log or the store must tell."""

from __future__ import annotations

import re
from typing import NamedTuple

from focused.schedule.nodes import Node
from focused.schedule.plans import Plan
from focused.store import open_store, store_errors
from focused.store.errors import StoreError
from focused.urls import redact

_LAST_LINE = re.compile(r"\bCrawl .{1,200}? ended: (finished|stopped|failed|killed)\b(.*)")


class Outcome(NamedTuple):
    word: str  # a run's outcome, or "unknown"
    detail: str = ""

    @property
    def is_failure(self) -> bool:
        return self.word in ("failed", "killed")

    def __str__(self) -> str:
        return redact(f"{self.word}{self.detail}")[:400]


def outcome_of(plan: Plan, node: Node, job: str) -> Outcome:
    """Of a job that its node no longer lists. It may have outlived a scrapyd that was killed."""
    log = node.log_tail(job, plan.project, plan.spider)
    if endings := _LAST_LINE.findall(log or ""):
        return Outcome(*endings[-1])
    if stored := stored_outcome(plan, job):
        return stored
    if log is None:
        return Outcome("unknown", ": the node has no log of it")
    if plan.settings.get("LOG_LEVEL", "INFO").upper() not in ("INFO", "DEBUG"):
        return Outcome("unknown", ": at this LOG_LEVEL the log does not say")
    last = log.strip().rpartition("\n")[2]
    return Outcome("killed", f" or crashed; its log ends: {last}" if last else " or crashed")


def stored_outcome(plan: Plan, job: str) -> Outcome | None:
    if plan.shared_store is None:
        return None
    try:
        with store_errors(plan.shared_store), open_store(plan.shared_store, create=False) as store:
            runs = store.runs.find(plan.arguments.get("crawl"))
    except StoreError:
        return None
    run = next((run for run in runs if run.job == job), None)
    return Outcome(run.outcome, f": {run.message}" if run.message else "") if run else None
