"""The URLs that go before the strategy's: seeds, revisits, retries and redirects' targets."""

from __future__ import annotations

import time
from collections.abc import Callable, Collection, Iterable

from focused.store.frontier import Lease
from focused.urls import host_of


class DueList:
    def __init__(self) -> None:
        self._by_host: dict[str, dict[str, Lease]] = {}  # each in the order of arrival
        self._not_before: dict[str, float] = {}

    def __len__(self) -> int:
        return sum(map(len, self._by_host.values()))

    def count(self, is_counted: Callable[[str], bool]) -> int:
        return sum(len(leases) for host, leases in self._by_host.items() if is_counted(host))

    def urls(self) -> set[str]:
        return {url for leases in self._by_host.values() for url in leases}

    def add(self, leases: Iterable[Lease]) -> None:
        for lease in leases:
            self._by_host.setdefault(host_of(lease.lead.url), {})[lease.lead.url] = lease

    def postpone(self, url: str, seconds: float) -> None:
        self._not_before[url] = time.monotonic() + seconds

    def remove(self, urls: Collection[str]) -> None:
        for url in urls:
            host = host_of(url)
            self._not_before.pop(url, None)
            if self._by_host.get(host, {}).pop(url, None) and not self._by_host[host]:
                del self._by_host[host]

    def pick(self, count: int, is_ready: Callable[[str], bool]) -> list[Lease]:
        """Remove and return the best leases, one at most a host."""
        now, heads = time.monotonic(), []
        for host, leases in self._by_host.items():
            if is_ready(host):
                ripe = (one for url, one in leases.items() if self._not_before.get(url, 0) <= now)
                heads += [head] if (head := next(ripe, None)) else []
        picked = sorted(heads, key=lambda lease: -lease.lead.priority)[:count]
        self.remove([lease.lead.url for lease in picked])
        return picked

    def holds_up(self, is_near: Callable[[str], bool]) -> bool:
        """Whether something that must come first waits for a host that will soon be ready."""
        return any(
            is_near(host) and any(map(_comes_first, leases.values()))
            for host, leases in self._by_host.items()
        )


def _comes_first(lease: Lease) -> bool:
    return not lease.attempts and lease.lead.source != "redirect"
