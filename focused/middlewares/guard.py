"""Keeps a crawl from reaching private addresses, by link, redirect or DNS answer."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import CannotResolveHostError
from scrapy.resolver import CachingThreadedResolver
from scrapy.utils.datatypes import LocalCache
from scrapy.utils.defer import maybe_deferred_to_future
from scrapy.utils.httpobj import urlparse_cached
from twisted.internet import defer

from focused.middlewares.errors import Refused
from focused.spiders.base import spider_of
from focused.urls.addresses import literal_address

TRUSTED_HOST = "focused_trusted_host"  # a meta key: a host that the user named as a service

_checked: LocalCache[str, str] = LocalCache(10_000)


class PinningResolver(CachingThreadedResolver):
    """Connects to the very address that the guard checked, whatever DNS would say by then."""

    def getHostByName(self, name: str, timeout: Sequence[int] = ()) -> defer.Deferred[str]:
        if name in _checked:
            return defer.succeed(_checked[name])
        return super().getHostByName(name, timeout)


class AddressGuardMiddleware:
    def __init__(self, crawler: Crawler) -> None:
        self._rules = spider_of(crawler).address_rules

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_request(self, request: Request) -> None:
        url = urlparse_cached(request)
        if request.meta.get(TRUSTED_HOST) == url.netloc:
            return
        name = url.hostname or ""
        address = literal_address(name)
        if address is None:
            if request.meta.get("proxy"):
                return  # the proxy resolves names, and must do its own guarding
            address = await _resolve(name)
            for seed in self._rules.seeds_to_resolve(name, address):
                await self._open_for(seed)
        if reason := self._rules.refusal(name, address):
            raise Refused(reason)

    async def _open_for(self, seed: str) -> None:
        try:
            self._rules.seed_resolved(seed, await _resolve(seed))
        except CannotResolveHostError:
            self._rules.seed_resolved(seed, None)


async def _resolve(name: str) -> str:
    from twisted.internet import reactor

    resolver: Any = reactor
    try:
        address: str = await maybe_deferred_to_future(resolver.resolve(name))
    except Exception as error:
        raise CannotResolveHostError(f"DNS lookup failed: {name}") from error
    _checked[name] = address
    return address
