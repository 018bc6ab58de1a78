"""Recognise a seed list's format by its content, and give its entries."""

from __future__ import annotations

import itertools
import json
import re
from collections.abc import Iterator

from lxml import etree

from focused.seeds.columns import Entry, name_rank, table_entries
from focused.seeds.listings import is_listing, parse_listing
from focused.seeds.source import Source
from focused.seeds.typed import clean_line, find_entries, find_urls
from focused.text.tables import read_rows, sniff_delimiter

_MARKUP = re.compile(r"\s*<(?:[!?]|[a-z][\w-]*(?::[a-z]+)?[\s>])", re.IGNORECASE)
_TRAILING_COMMA = re.compile(r'(?<=["\d\]}el]),(?=\s*[\]}])')
_ONE_URL = re.compile(r"https?://\S+", re.IGNORECASE)


def entries(source: Source) -> Iterator[Entry]:
    for rows in source.sheets:
        yield from table_entries(rows)
    lines = split_lines(source.text)
    if _MARKUP.match(source.text):
        yield from _markup_entries(source.text)
    elif documents := json_documents(lines):
        for line, document in documents:
            items = document if isinstance(document, list) else [document]
            for index, item in enumerate(items):
                yield Entry(line + index, list(_json_urls(item)), str(item))
    elif _is_table(lines, source.is_table):
        yield from table_entries(list(read_rows(line + "\n" for line in lines)))
    else:
        yield from _line_entries(lines)


def split_lines(text: str) -> list[str]:
    return re.split("\r\n|[\r\n\u2028\x85]", text.lstrip("\ufeff"))


def json_documents(lines: list[str]) -> list[tuple[int, object]]:
    """The values of JSON or JSON Lines, with their lines; a broken line comes as its text."""
    content = [(number, line) for number, line in enumerate(lines, 1) if clean_line(line)]
    if not content or content[0][1].lstrip()[0] not in "[{":
        return []
    whole = _json("\n".join(line for _, line in content))
    if whole is not None:
        return [(1, whole)]
    # An interrupted or appended feed is no valid JSON, but has one record on each line.
    parts = [(number, line.strip().rstrip(",")) for number, line in content]
    values = [(number, _json(line) or line) for number, line in parts if line.strip("[]{} ")]
    return values if any(isinstance(value, dict | list) for _, value in values) else []


def _json(text: str) -> object:
    try:
        return json.loads(_TRAILING_COMMA.sub("", text), strict=False)
    except (ValueError, RecursionError):
        return None


def _json_urls(value: object, depth: int = 0) -> Iterator[str]:
    if isinstance(value, str):
        value = value.strip()
        if not value.startswith("{"):  # else a record that was cut short
            yield from [value] if _ONE_URL.fullmatch(value) else find_urls(value)
    elif depth < 50 and isinstance(value, list):
        for item in value:
            yield from _json_urls(item, depth + 1)
    elif depth < 50 and isinstance(value, dict):
        for rank in (2, 1):
            named = [item for key, item in value.items() if name_rank(key) == rank]
            if urls := list(_json_urls(named, depth + 1)):
                yield from urls
                return
        rest = [v for v in value.values() if not isinstance(v, str) or _ONE_URL.fullmatch(v)]
        yield from _json_urls(rest, depth + 1)


def _markup_entries(text: str) -> Iterator[Entry]:
    """A sitemap, a feed, OPML, browser bookmarks or any page of links."""
    data = re.sub(r"^\s*<\?xml[^>]*>", "", text).encode("utf-8", "replace")
    if is_listing(data):
        listing = parse_listing(data, None)
        urls = [url for url, _ in listing.pages] + listing.sitemaps
        yield from (Entry(number, [url], url) for number, url in enumerate(urls, 1))
        return
    # Bookmark files leave <DT> open, so a tree of them would pass the parser's depth limit.
    parser = etree.HTMLPullParser(events=("start",), tag=("a", "outline"), encoding="utf-8")
    parser.feed(re.sub(rb"(?i)</?(?:d[tld]|p)>", b"", data))
    for _, element in parser.read_events():
        assert isinstance(element, etree._Element)
        href = (element.get("href") or element.get("htmlurl") or element.get("xmlurl", "")).strip()
        if href:
            yield Entry(element.sourceline or 0, [href], href)


def _is_table(lines: list[str], by_extension: bool) -> bool:
    """Commas also list URLs and occur inside them, so even counts of them prove no table."""
    sample = [line for line in lines[:200] if clean_line(line)]
    if sample and sample[0].lower().lstrip('"').startswith("sep="):
        return True
    delimiter = sniff_delimiter(sample)
    if delimiter is None:
        return False
    rows = [cells for _, cells in read_rows(sample[:20], delimiter) if len(cells) > 1]
    if len(sample) == 1 or not rows:
        return delimiter == "\t"
    if delimiter == "\t" or not (find_urls(rows[0][0]) or _ONE_URL.match(rows[0][0])):
        return len(rows) > 1
    if name_rank(sample[0]) and not find_urls(sample[0]):  # the header of a single column
        return False
    if len(rows) < min(len(sample), 20):
        return False
    return by_extension or any(" " in cell for cells in rows for cell in cells[1:])


def _line_entries(lines: list[str]) -> Iterator[Entry]:
    above = itertools.takewhile(lambda line: not find_urls(clean_line(line)), lines[:20])
    header = max((n for n, line in enumerate(above, 1) if name_rank(clean_line(line))), default=0)
    for number, line in enumerate(lines[header:], header + 1):
        line = clean_line(line)
        urls = find_urls(line)
        if not line.strip('-=_*,;|[]" \t'):
            continue
        yield Entry(number, urls, line)
        if urls:  # a mistyped URL must not hide behind a good one on its line
            for word in find_entries(line):
                if ("://" in word or word.startswith("www.")) and not find_urls(word):
                    yield Entry(number, [], word)
