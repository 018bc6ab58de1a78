"""Writes each probe record to the store."""

from __future__ import annotations

from typing import Any, Self

from scrapy.crawler import Crawler

from focused.errors import FocusedError
from focused.spiders.base import spider_of


class SourcesPipeline:
    def __init__(self, crawler: Crawler) -> None:
        self._spider = spider_of(crawler)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_item(self, item: Any) -> Any:
        spider = self._spider
        # That a run was stopped is no news about a site, and must not replace its last count.
        if not spider.is_closing:
            try:
                await spider.keeper.call(spider.store.sources.put, [item])
            except FocusedError as error:
                spider.fail(error)
        return item

    async def close_spider(self) -> None:
        # The feeds are still open here, and no longer once the spider hears that it is closed.
        if flush := getattr(self._spider, "flush", None):
            await flush()
