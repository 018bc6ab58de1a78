"""Runs a page's scripts in a Chromium that has no network: it gets each response from us."""

from __future__ import annotations

import asyncio
import contextlib
import html
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import NamedTuple

from playwright.async_api import Browser, Error, Page, Playwright, Route, async_playwright
from playwright.async_api import Request as BrowserRequest

from focused.errors import FocusedError

_TABS = 2
_MAX_CHARACTERS = 10_000_000
_QUIET_SECONDS = 0.5  # without a request or a change, after which the page counts as done
_PATIENCE_SECONDS = 3.0  # the same for a page that still shows what it began with
_GRACE_SECONDS = 5.0  # for Chromium to answer once time is up
_FETCHED = frozenset({"script", "xhr", "fetch"})
_ISOLATION = [
    # No name or address resolves, so what `route` does not see (WebSockets, prefetches) fails.
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--no-proxy-server",
    "--disable-quic",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
]
_TEXT_LENGTH = "document.body ? document.body.innerText.length : 0"


class Answer(NamedTuple):
    status: int
    headers: dict[str, str]  # by lower-case name
    body: bytes


Fetch = Callable[[BrowserRequest], Awaitable[Answer | None]]  # None refuses the request


@dataclass
class Chromium:
    """Starts at the first page, and again after a crash."""

    path: str
    sandbox: bool
    user_agent: str
    seconds: float

    def __post_init__(self) -> None:
        self._playwright: Playwright | None = None
        self._browser: Browser | None = None
        self._tabs, self._starting = asyncio.Semaphore(_TABS), asyncio.Lock()

    async def render(self, url: str, document: Answer, fetch: Fetch) -> bytes | None:
        """The page's HTML, in UTF-8, once its scripts rest or time is up. None if they hang."""
        async with self._tabs:
            browser = await self._running()
            with contextlib.suppress(Error, TimeoutError):
                context = await browser.new_context(
                    user_agent=self.user_agent, service_workers="block", accept_downloads=False
                )
                try:
                    async with asyncio.timeout(self.seconds + _GRACE_SECONDS):
                        visit = _Visit(await context.new_page(), document, fetch)
                        await context.route("**", visit.answer)
                        return await visit.read(url, self.seconds)
                finally:
                    with contextlib.suppress(Error):
                        await context.close()
        return None

    async def close(self) -> None:
        if self._playwright:
            await self._playwright.stop()  # which ends its browser

    async def _running(self) -> Browser:
        async with self._starting:
            if self._browser is None or not self._browser.is_connected():
                self._playwright = self._playwright or await async_playwright().start()
                try:
                    self._browser = await self._playwright.chromium.launch(
                        executable_path=self.path,
                        args=_ISOLATION,
                        chromium_sandbox=self.sandbox,
                        handle_sigint=False,
                    )
                except Error as error:
                    cause = error.message.partition("\n")[0]
                    if self.sandbox and "sandbox" in error.message.lower():
                        cause = "it has no sandbox here; see FOCUSED_RENDER_SANDBOX"
                    raise FocusedError(f"{self.path} did not start: {cause}") from error
            return self._browser


class _Visit:
    def __init__(self, page: Page, document: Answer, fetch: Fetch) -> None:
        self._page, self._fetch = page, fetch
        self._document: Answer | None = document
        self._moved_to: str | None = None
        self._pending = 0
        self._last_activity = time.monotonic()

    async def read(self, url: str, seconds: float) -> bytes:
        deadline = time.monotonic() + seconds
        await self._page.goto(url, wait_until="commit", timeout=0)
        first = length = await self._page.evaluate(_TEXT_LENGTH)
        while (now := time.monotonic()) < deadline and not self._moved_to:
            has_content = length != first or length > 200
            quiet = _QUIET_SECONDS if has_content else _PATIENCE_SECONDS
            if not self._pending and now - self._last_activity > quiet:
                break
            await asyncio.sleep(0.1)
            previous, length = length, await self._page.evaluate(_TEXT_LENGTH)
            if length != previous:
                self._last_activity = time.monotonic()
        markup = await self._page.evaluate(
            f"document.documentElement.outerHTML.slice(0, {_MAX_CHARACTERS})"
        )
        if self._moved_to:  # another page, which the crawl must fetch and count by itself
            markup += f'<meta http-equiv="refresh" content="0;url={html.escape(self._moved_to)}">'
        return str(markup).encode("utf-8", "replace")

    async def answer(self, route: Route) -> None:
        self._pending += 1
        try:
            with contextlib.suppress(Error):  # the tab has closed meanwhile
                if answer := await self._answer_to(route.request):
                    status, headers, body = answer
                    await route.fulfill(status=status, headers=headers, body=body)
                else:
                    await route.abort()
        finally:
            self._pending -= 1
            self._last_activity = time.monotonic()

    async def _answer_to(self, request: BrowserRequest) -> Answer | None:
        if request.is_navigation_request():
            document, self._document = self._document, None
            if not document and request.method == "GET" and self._is_main(request):
                self._moved_to = request.url
            return document or Answer(204, {}, b"")  # 204 keeps the page where it is
        if request.resource_type == "stylesheet":  # loaders give up when one fails
            return Answer(200, {"content-type": "text/css"}, b"")
        return await self._fetch(request) if request.resource_type in _FETCHED else None

    def _is_main(self, request: BrowserRequest) -> bool:
        try:
            return request.frame == self._page.main_frame and request.url != self._page.url
        except Error:  # a pop-up's first request has no frame yet
            return False
