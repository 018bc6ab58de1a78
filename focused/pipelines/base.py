"""A pipeline whose heavy work is done in the analysis workers."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import Any, ClassVar, Self

from itemadapter import ItemAdapter
from scrapy.crawler import Crawler

from focused.items import PageItem
from focused.spiders.base import spider_of


class AnalyserPipeline(ABC):
    """The workers run `analyser` on each parsed page, and `fill` puts its finding in the record."""

    analyser: ClassVar[str]  # the import path of a function (Page, Brief) -> JSON

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        spider_of(crawler).analysers.append(cls.analyser)
        return cls()

    def process_item(self, item: Any) -> Any:
        if isinstance(item, PageItem) and item.analysis and self.analyser in item.analysis.findings:
            try:
                self.fill(ItemAdapter(item.record), item.analysis.findings[self.analyser])
            except Exception as error:  # Scrapy would drop the page
                item.analysis.add_error(f"{type(self).__name__}: {error!r}")
        return item

    @abstractmethod
    def fill(self, record: ItemAdapter, finding: Any) -> None: ...
