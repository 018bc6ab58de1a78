"""Says who is crawling, and gives a seed's credentials to that seed's host alone."""

from __future__ import annotations

from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.utils.httpobj import urlparse_cached
from w3lib.http import basic_auth_header

from focused.spiders.base import spider_of


class IdentityMiddleware:
    def __init__(self, crawler: Crawler) -> None:
        contact = " ".join(str(crawler.settings.get("FOCUSED_CONTACT") or "").split())
        agent = crawler.settings["USER_AGENT"] or "focused"
        self._agent = f"{agent} (+{contact})" if contact else None
        arguments = spider_of(crawler).arguments
        self._credentials = arguments.seeds.credentials if arguments.seeds else {}
        self._plain = {url.split("/")[2] for url in arguments.seed_urls if url.startswith("http:")}

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def process_request(self, request: Request) -> None:
        if self._agent:
            request.headers.setdefault("User-Agent", self._agent)
        url = urlparse_cached(request)
        credentials = self._credentials.get(url.netloc)
        # A password that was given for https is never sent in the clear.
        if credentials and (url.scheme == "https" or url.netloc in self._plain):
            request.headers.setdefault("Authorization", basic_auth_header(*credentials, "utf-8"))
