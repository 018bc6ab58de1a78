"""UTF-8 markup to an lxml tree, at bounded cost and without the text that lxml would drop."""

from __future__ import annotations

import itertools
import re
import time
from collections import Counter

from lxml import etree

from focused.page.model import Element, PageLimits
from focused.page.tags import BLOCK_TAGS

# lxml drops what follows these tags, where browsers keep it in the body.
_EARLY_END = re.compile(rb"</(?:html|body)\s*>", re.IGNORECASE)
_CHUNK = 65_536
_SMALL_PAGE = 4 * _CHUNK  # too short to need the limits, and faster in one piece

# libxml2's time grows with the square of a tag's attributes.
_MAX_ATTRIBUTES = 2000
_CROWDED_TAG = re.compile(
    rb"""<[a-zA-Z](?:[^\s>=/]*+(?:=(?:"[^">]*+"|'[^'>]*+'|(?!["'])[^\s>]*+)|(?=[\s/]))[\s/]*+){%d}"""
    % _MAX_ATTRIBUTES
)
_LONG_TAG = 4096

_TAG = re.compile(
    rb"<!--.*?(?:-->|\Z)|<(script|style|textarea|title)\b.*?(?:</\1|\Z)"
    rb"|<(/?)([a-z][^\s/>]*+)[^>]*+>?",
    re.IGNORECASE | re.DOTALL,
)
# These cannot nest, and they are what links and forms are made of.
_KEPT_TAGS = frozenset(
    b"a area base br form frame hr iframe img input link meta option select".split()
)


def build_tree(data: bytes, limits: PageLimits, notes: list[str]) -> Element:
    data = _EARLY_END.sub(b"", data.replace(b"\0", b""))
    if _may_have_crowded_tag(data) and (thinned := _TAG.sub(_thinned, data)) != data:
        data = thinned
        notes.append(f"a tag's attributes past the first {_MAX_ATTRIBUTES:,} were left out")
    parser = etree.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True, collect_ids=False
    )
    root: Element | None
    try:
        if len(data) <= min(_SMALL_PAGE, limits.max_tags):
            root = etree.fromstring(data, parser)
        else:
            root = _feed(parser, data, limits, notes)
    except etree.XMLSyntaxError:  # not one element
        root = None
    return etree.Element("html") if root is None else root


def flatten(data: bytes, depth: int, max_tags: int, notes: list[str]) -> bytes:
    """The markup with the same lines, links and forms, nested no deeper than `depth`."""
    opened: list[bytes] = []
    dropped: Counter[bytes] = Counter()

    def rewrite(match: re.Match[bytes]) -> bytes:
        name = (match[3] or b"").lower()
        if not name or name in _KEPT_TAGS:
            return match[0]
        if not match[2] and len(opened) < depth:
            opened.append(name)
            return match[0]
        if not match[2]:
            dropped[name] += 1
        elif dropped[name]:
            dropped[name] -= 1
        elif name in opened:
            # Only this one: the parser may ignore an end tag, and leave the inner ones open.
            del opened[len(opened) - 1 - opened[::-1].index(name)]
            return match[0]
        return b"<br>" if name.decode() in BLOCK_TAGS else b""

    past = next(itertools.islice(_TAG.finditer(data), max_tags, None), None)
    if past:
        data = data[: past.start()]
        notes.append(f"only the first {max_tags:,} tags were read")
    return _TAG.sub(rewrite, data)


def _feed(
    parser: etree.HTMLParser, data: bytes, limits: PageLimits, notes: list[str]
) -> Element | None:
    deadline = time.thread_time() + limits.max_seconds
    tags = 0
    for start in range(0, len(data), _CHUNK):
        if tags > limits.max_tags:
            notes.append(f"only the first {limits.max_tags:,} tags were read")
            break
        if start and time.thread_time() > deadline:
            notes.append(f"only what could be parsed in {limits.max_seconds:g} s was read")
            break
        chunk = data[start : start + _CHUNK]
        tags += chunk.count(b"<")
        parser.feed(chunk)
    return parser.close()


def _may_have_crowded_tag(data: bytes) -> bool:
    """Looks only where the markup goes a long way without a ">", which is seldom."""
    position = 0
    while (end := data.find(b">", position)) >= 0:
        if end - position > _LONG_TAG:
            start = data.find(b"<", data.rfind(b">", 0, position) + 1, end)
            if start >= 0 and _CROWDED_TAG.match(data, start):
                return True
        position = end + _LONG_TAG
    return False


def _thinned(tag: re.Match[bytes]) -> bytes:
    crowded = _CROWDED_TAG.match(tag[0]) if len(tag[0]) > _LONG_TAG else None
    return crowded[0] + b">" + tag[0].partition(b">")[2] if crowded else tag[0]
