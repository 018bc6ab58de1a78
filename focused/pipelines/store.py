"""Lets the crawl learn from a page, writes it, and passes on the public record."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Self, cast

from scrapy.crawler import Crawler
from scrapy.exceptions import DropItem

from focused.items import PageItem

if TYPE_CHECKING:
    from focused.spiders.topical import TopicalSpider


class StorePipeline:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_item(self, item: Any) -> Any:
        if not isinstance(item, PageItem):
            return item
        spider = cast("TopicalSpider", self._crawler.spider)
        try:
            if item.analysis is None:
                await spider.outcomes.store_unchanged(item.lease, item.record)
            else:
                await spider.outcomes.store(item.lease, item.analysis, item.validators, item.stored)
        except Exception as error:
            spider.fail(error)
            raise DropItem("it could not be stored", log_level="DEBUG") from error
        return item.record
