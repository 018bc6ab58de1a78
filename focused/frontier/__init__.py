"""Which URL comes next: two queues, site ranking and link learning."""

from __future__ import annotations

from focused.errors import InputError
from focused.frontier.model import Lead, Verdict, Visit
from focused.frontier.queues import Simple
from focused.frontier.strategy import Strategy
from focused.relevance import Topic

__all__ = ["GOALS", "STRATEGIES", "Lead", "Strategy", "Verdict", "Visit", "make_strategy"]

STRATEGIES = ("learn", "paper", "bfs")
GOALS = ("addresses", "forms")


def make_strategy(
    name: str,
    topic: Topic,
    *,
    goal: str | None = None,
    near: tuple[float, float, float] | None = None,
) -> Strategy:
    if name not in STRATEGIES:
        raise InputError(f"strategy must be one of {', '.join(STRATEGIES)}, not {name!r}")
    return Simple()
