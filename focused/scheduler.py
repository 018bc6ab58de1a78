"""Hands Scrapy's engine the URLs that the crawl has leased, and builds a Request only then."""

from __future__ import annotations

import time
from collections import deque
from typing import TYPE_CHECKING, Self

from scrapy import Request, Spider
from scrapy.core.scheduler import BaseScheduler
from scrapy.crawler import Crawler

if TYPE_CHECKING:
    from focused.spiders.topical import TopicalSpider


class FrontierScheduler(BaseScheduler):
    _spider: TopicalSpider

    def __init__(self, crawler: Crawler) -> None:
        self._continued: deque[Request] = deque()

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def open(self, spider: Spider) -> None:
        self._spider = spider  # type: ignore[assignment]

    def has_pending_requests(self) -> bool:
        # The engine asks this only when nothing is being downloaded or processed.
        if not self._continued:
            self._spider.end_lost_leases()
        return bool(self._continued) or self._spider.is_crawling

    def enqueue_request(self, request: Request) -> bool:
        """Only requests that carry on an open lease come this way. Links go to the frontier."""
        self._continued.append(request)
        return True

    def next_request(self) -> Request | None:
        return self._continued.popleft() if self._continued else self._spider.next_request()


def wake_engine(crawler: Crawler) -> None:
    """Make the engine ask its scheduler now, rather than at its next five-second heartbeat.

    Scrapy has no public way to do this, which is why pyproject.toml bounds its version.
    """
    if slot := crawler.engine._slot:
        slot.nextcall.schedule()


class DownloaderSlots:
    """What Scrapy's own delay, AutoThrottle and per-host concurrency allow just now."""

    def __init__(self, crawler: Crawler) -> None:
        self._downloader = crawler.engine.downloader

    def delay_left(self, host: str) -> float:
        slot = self._downloader.slots.get(host)
        return max(0.0, slot.lastseen + slot.delay - time.monotonic()) if slot else 0.0

    def concurrency(self, host: str) -> int:
        slot = self._downloader.slots.get(host)
        return slot.concurrency if slot else 1
