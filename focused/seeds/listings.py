"""Sitemaps, sitemap indexes, RSS and Atom, read at bounded cost whatever a site serves."""

from __future__ import annotations

import contextlib
import html
import re
import zlib
from dataclasses import dataclass, field
from typing import Any

from lxml import etree

from focused.text.tables import decode_text, unicode_encoding
from focused.urls import canonical

# The sitemap protocol's own limits.
MAX_LISTING_BYTES = 52_428_800
MAX_LISTING_URLS = 50_000
MAX_ELEMENTS = 1_000_000

_ROOT = re.compile(r"<(?:\w+:)?(?:urlset|sitemapindex|rss|feed|RDF)[\s>]")
_DECLARED = re.compile(rb"""\s*<\?xml[^>]{0,80}encoding=["']([\w-]+)""")
# Sites forget to escape "&", and feeds use HTML's entities. No declared entity is ever expanded.
_LOOSE_AMPERSAND = re.compile(r"&(?!(?:amp|lt|gt|quot|apos|#\d+|#x[\da-fA-F]+);)")
_ENTITY = re.compile(r"&#?\w{2,10};")
_ENTRIES = frozenset({"url", "sitemap", "item", "entry"})
_CHUNK = 65_536


@dataclass(slots=True)
class Listing:
    pages: list[tuple[str, str]] = field(default_factory=list)  # canonical URL; title or ""
    sitemaps: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # why a part was left out


def is_listing(body: bytes) -> bool:
    """Whether the body is an XML sitemap or feed, gzipped or not."""
    return _root_position(decode_text(_unpack(body, 4096))) is not None


def parse_listing(
    body: bytes,
    url: str | None,
    *,
    max_bytes: int = MAX_LISTING_BYTES,
    max_urls: int = MAX_LISTING_URLS,
) -> Listing:
    """What the body lists. A damaged one gives what it can, and anything else gives nothing."""
    data = _unpack(body, max_bytes + 1)
    listing = Listing()
    if len(data) > max_bytes:
        listing.notes.append(f"only the first {max_bytes:,} bytes were read")
        data = data[: max(data.rfind(b"\n", 0, max_bytes), data.rfind(b">", 0, max_bytes)) + 1]
    text = _decode(data)
    start = _root_position(text[:4096])
    reader = _Reader(url, max_urls)
    try:
        if start is not None:
            reader.read_xml(text, start)
        elif not text.lstrip().startswith("<"):
            reader.read_lines(text)
    except _LimitReached as limit:
        listing.notes.append(str(limit))
    listing.pages, listing.sitemaps = list(reader.pages.items()), list(reader.sitemaps)
    return listing


def _unpack(body: bytes, size: int) -> bytes:
    for _ in range(2):  # some servers compress a .gz file again
        if body.startswith(b"\x1f\x8b"):
            try:
                body = zlib.decompressobj(wbits=31).decompress(body, size)
            except zlib.error:
                return b""
    return body[:size]


def _decode(data: bytes) -> str:
    declared = None if unicode_encoding(data) else _DECLARED.match(data)
    if declared and not declared[1].lower().startswith(b"utf"):
        with contextlib.suppress(LookupError, ValueError):
            return data.decode(declared[1].decode())
    return decode_text(data)


def _root_position(head: str) -> int | None:
    """Where the listing starts: after any DOCTYPE, comment or warning that a script printed."""
    root = _ROOT.search(head)
    return root.start() if root and "<html" not in head[: root.start()].lower() else None


class _LimitReached(Exception):
    pass


class _Reader:
    """A parser target, so that no tree is built."""

    def __init__(self, base: str | None, max_urls: int) -> None:
        self.pages: dict[str, str] = {}
        self.sitemaps: dict[str, str] = {}
        self._base, self._max_urls = base, max_urls
        self._path: list[str] = []
        self._fields: dict[str, str] = {}
        self._text = ""
        self._entries = self._elements = 0

    def read_lines(self, text: str) -> None:
        for match in re.finditer(r"(?im)^[ \t]*(https?://\S+)[ \t\r]*$", text):
            self._add(self.pages, match[1], "")

    def read_xml(self, text: str, start: int) -> None:
        target: Any = self
        parser = etree.XMLParser(target=target, recover=True, resolve_entities="internal")
        with contextlib.suppress(etree.XMLSyntaxError):
            while start < len(text):
                end = text.find("<", start + _CHUNK, start + 2 * _CHUNK)
                end = end if end > 0 else start + 2 * _CHUNK
                chunk = _LOOSE_AMPERSAND.sub("&amp;", text[start:end])
                parser.feed(chunk.encode("utf-8", "replace"))
                start = end
            parser.close()

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self._elements += 1
        if self._elements > MAX_ELEMENTS:
            raise _LimitReached(f"only the first {MAX_ELEMENTS:,} elements were read")
        name = tag.rpartition("}")[2].rpartition(":")[2]
        if name in _ENTRIES and _ENTRIES.isdisjoint(self._path[:4]):
            self._fields = {}
        elif name == "link" and attributes.get("rel", "alternate") == "alternate":
            self._fields.setdefault("href", attributes.get("href", ""))
        self._path.append(name)
        if "title" not in self._path[-4:-1]:  # Atom's titles may hold markup
            self._text = ""

    def data(self, text: str) -> None:
        if len(self._text) < 4096:
            self._text += text

    def end(self, tag: str) -> None:
        name, fields = self._path.pop(), self._fields
        if name in _ENTRIES and _ENTRIES.isdisjoint(self._path[:4]):
            guid = fields.get("guid", "") if fields.get("guid", "").startswith("http") else None
            url = fields.get("loc") or fields.get("link") or fields.get("href") or guid
            found = self.sitemaps if name == "sitemap" else self.pages
            self._add(found, (url or "").replace("&amp;", "&"), fields.get("title", ""))
        # A news sitemap keeps its title one level down; an image's <loc> there is not the page.
        elif self._path and (
            self._path[-1] in _ENTRIES or (name, self._path[-1]) == ("title", "news")
        ):
            fields[name] = fields.get(name) or self._text.strip()

    def close(self) -> None:
        """lxml requires this of a target."""

    def _add(self, found: dict[str, str], written: str, title: str) -> None:
        self._entries += 1
        if self._entries > self._max_urls:
            raise _LimitReached(f"only the first {self._max_urls:,} URLs were read")
        if written and (url := canonical(written, self._base)):
            title = _ENTITY.sub(lambda m: html.unescape(m[0]), title.replace("&amp;", "&"))
            found.setdefault(url, " ".join(title.split())[:300])
