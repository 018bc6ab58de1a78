"""Scrapy's feed export, with two changes: a write that fails ends the run, and a file that a
resumed crawl overwrites gets the earlier pages again."""

from __future__ import annotations

from typing import Any

from scrapy import Spider, signals
from scrapy.crawler import Crawler
from scrapy.extensions.feedexport import FeedExporter

from focused.errors import FocusedError
from focused.spiders.base import FocusedSpider
from focused.spiders.setup import local_feeds


class Feeds(FeedExporter):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        files = local_feeds(crawler.settings)
        replaced = [path.exists() and options.get("overwrite") for path, options in files.items()]
        self._replays = len(replaced) == len(self.feeds) and all(replaced)
        crawler.signals.connect(self._check_storage, signals.feed_exporter_closed)

    def item_scraped(self, item: Any, spider: Spider) -> Any:
        try:
            return super().item_scraped(item, spider)
        except OSError as error:
            self._fail(f"the feed could not be written: {error.strerror}")
            return None

    async def close_spider(self, spider: Spider) -> None:
        try:
            await super().close_spider(spider)
        except OSError as error:
            self._fail(f"the feed could not be written: {error.strerror}")

    async def replay(self, spider: FocusedSpider, since: str) -> None:
        """Write the records that earlier runs of this round stored."""
        if not self._replays:
            return
        pages, crawl, round_ = spider.store.pages, spider.run.crawl, spider.run.round

        def stored_urls() -> list[str]:
            # By the frontier, since a page whose lease a kill left open is fetched again.
            return [one.url for one in spider.store.frontier.fetched(crawl) if one.round == round_]

        for url in await spider.keeper.call(stored_urls):
            record = await spider.keeper.call(pages.get, crawl, url)
            if record and record["fetched_at"] >= since:
                self.item_scraped(record, spider)

    def _check_storage(self) -> None:
        if any(
            name.startswith("feedexport/failed_count") for name in self.crawler.stats.get_stats()
        ):
            self._fail("the feed could not be written")

    def _fail(self, message: str) -> None:
        if isinstance(spider := self.crawler.spider, FocusedSpider):
            spider.fail(FocusedError(f"{message}; `focused export` gives what is stored"))
