"""Serve the sample sites on 127.0.0.1. Each has a port of its own, and so counts as a site."""

from __future__ import annotations

import contextlib
import selectors
import threading
from collections.abc import Iterator
from dataclasses import dataclass, field
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl

from focused.demo.businesses import business_pages, directory_pages
from focused.demo.catalogues import catalogue_home, catalogue_results
from focused.demo.layout import Spec, content
from focused.errors import FocusedError

QUERY = "dental clinic"
_LONGEST_FORM = 10_000


@dataclass
class SampleSites:
    urls: dict[str, str]  # of the home pages, by the sites' keys
    # HTML by site and path. Change it while the sites are served, and a refresh finds news.
    pages: dict[str, dict[str, str]]
    requests: list[str] = field(default_factory=list)  # the URLs asked for, in order

    @property
    def seed(self) -> str:
        """The directory, which links to every other site."""
        return self.urls["directory"]

    @property
    def catalogues(self) -> list[str]:
        return [self.urls[site["key"]] for site in content()["catalogues"]]


@contextlib.contextmanager
def sample_sites(first_port: int = 0) -> Iterator[SampleSites]:
    """Serve the sites while the block lasts: on free ports, or on those from `first_port` up."""
    businesses, catalogues = content()["businesses"], content()["catalogues"]
    sites = SampleSites({}, {})
    with contextlib.ExitStack() as stack:
        selector = stack.enter_context(selectors.DefaultSelector())
        for offset, site in enumerate([{"key": "directory"}, *catalogues, *businesses]):
            server = stack.enter_context(_Server(first_port and first_port + offset, site, sites))
            selector.register(server, selectors.EVENT_READ, server)
            sites.urls[site["key"]] = f"http://127.0.0.1:{server.server_port}/"
        sites.pages["directory"] = directory_pages(sites.urls)
        sites.pages |= {site["key"]: business_pages(site) for site in businesses}
        sites.pages |= {site["key"]: {"/": catalogue_home(site)} for site in catalogues}
        stopping = threading.Event()
        thread = threading.Thread(target=_accept, args=(selector, stopping), daemon=True)
        thread.start()
        stack.callback(thread.join)
        stack.callback(stopping.set)
        yield sites


def _accept(selector: selectors.BaseSelector, stopping: threading.Event) -> None:
    while not stopping.is_set():
        for key, _ in selector.select(timeout=0.1):
            key.data.handle_request()


class _Server(ThreadingHTTPServer):
    timeout = 0

    def __init__(self, port: int, site: Spec, sites: SampleSites) -> None:
        self.site, self.sites = site, sites
        try:
            super().__init__(("127.0.0.1", port), _Handler)
        except (OSError, OverflowError) as error:
            raise FocusedError(f"cannot serve a sample site on port {port}: {error}") from error


class _Handler(BaseHTTPRequestHandler):
    server: _Server

    def handle(self) -> None:
        with contextlib.suppress(ConnectionError):  # a crawler that was stopped
            super().handle()

    def do_GET(self) -> None:
        self._answer(self.path.partition("?")[2])

    def do_POST(self) -> None:
        length = self.headers.get("Content-Length", "0")
        if not length.isdecimal() or int(length) > _LONGEST_FORM:
            self.send_error(HTTPStatus.BAD_REQUEST, f"a form may hold {_LONGEST_FORM} bytes")
        else:
            self._answer(self.rfile.read(int(length)).decode(errors="replace"))

    def _answer(self, form: str) -> None:
        site, sites = self.server.site, self.server.sites
        sites.requests.append(sites.urls[site["key"]] + self.path[1:])
        path = self.path.partition("?")[0]
        if path == "/search" and "subjects" in site:
            self._send(catalogue_results(site, dict(parse_qsl(form))), "text/html")
        elif path == "/robots.txt":
            self._send("User-agent: *\nAllow: /\n", "text/plain")
        elif html := sites.pages[site["key"]].get(path):
            self._send(html, "text/html")
        else:
            self.send_error(HTTPStatus.NOT_FOUND)

    def _send(self, text: str, media_type: str) -> None:
        body = text.encode()
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", f"{media_type}; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: object) -> None:
        """`SampleSites.requests` is the log."""
