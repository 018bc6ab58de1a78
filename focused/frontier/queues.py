"""The two strategies that do not learn: breadth-first, and the paper's Algorithm 2."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from focused.frontier.model import Json, Lead, Verdict, Visit
from focused.frontier.strategy import Strategy
from focused.urls import host_of


class Simple(Strategy):
    def __init__(self) -> None:
        self._hosts: dict[str, dict[str, Lead]] = {}

    def offer(self, url: str, *, source: str, depth: int, parent: str | None, text: str) -> Lead:
        lead = Lead(url, depth, parent, source, "high", 2.0, source)
        self.restore([lead])
        return lead

    def restore(self, leads: Iterable[Lead]) -> None:
        for lead in leads:
            self._hosts.setdefault(host_of(lead.url), {}).setdefault(lead.url, lead)

    def observe(self, visit: Visit) -> Verdict:
        score = visit.digest["score"]
        leads = [
            Lead(url, visit.depth + 1, visit.url, priority=(score + match) / 2, reason="link")
            for url, match in visit.digest["links"]
        ]
        self.restore(leads)
        return Verdict(score, score >= 0.5, leads)

    def pick(self, count: int, is_ready: Callable[[str], bool]) -> list[Lead]:
        ready = (leads for host, leads in self._hosts.items() if leads and is_ready(host))
        best = [max(leads.values(), key=lambda lead: lead.priority) for leads in ready]
        best.sort(key=lambda lead: -lead.priority)
        return [self._hosts[host_of(lead.url)].pop(lead.url) for lead in best[:count]]

    def drop_host(self, host: str) -> None:
        self._hosts.pop(host, None)

    def hosts(self) -> Iterable[str]:
        return [host for host, leads in self._hosts.items() if leads]

    def __len__(self) -> int:
        return sum(map(len, self._hosts.values()))

    def width(self) -> int:
        return 16

    def teach(self, digest: Json, relevant: bool) -> None:
        pass

    def site_ranking(self) -> list[tuple[str, float]]:
        return []

    def state(self) -> Json:
        return {}

    def load_state(self, state: Json) -> None:
        pass
