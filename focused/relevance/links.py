"""Describe links by their own words, their URL and the words around them."""

from __future__ import annotations

import re
from collections.abc import Sequence
from urllib.parse import unquote

import numpy as np

from focused.page import Link
from focused.relevance.scoring import MAX_TEXT_LENGTH, Reading
from focused.relevance.topic import Topic
from focused.relevance.vocabulary import ADDRESS_CUE, FORM_CUE, PROFILE, TERM_COUNT, Array, Tokens
from focused.text import fold, stem

NAME_TERMS = 6
CONTEXT_TERMS = 16
# Signs of what kind of thing a link names: "in Munich", "Allosaurus", "Dr Smith's".
SHAPES = ("capitals", "ending", "before", "after")
_CONTEXT_WORDS, _PASSAGE_WORDS = 10, 50  # on each side, for the query's own words
_MIN_HOST_PART = 5
_FAR = 65_535
_CAMEL_CASE = re.compile(r"[A-Z](?<=[a-z][A-Z])")

# Each figure is in 0..1, and packed as 0..255.
LINK = np.dtype(
    [
        ("name", "<u2", NAME_TERMS),  # terms of the anchor, then of the URL
        ("context", "<u2", CONTEXT_TERMS),
        ("shape", "<u2", len(SHAPES)),
        ("offset", "<u2"),  # in words from the top of the page
        ("url_match", "u1"),  # the share of the query in the URL
        ("name_match", "u1"),  # in the anchor, and in what the URL adds to the page's own
        ("context_match", "u1"),
        ("passage_match", "u1"),
        ("mentions", "u1"),  # how often the page repeats the name
        ("listed", "u1"),  # how thick the links stand around it
        ("profile", "u1"),
        ("excluded", "u1"),
        ("menu", "u1"),
        ("addresses", "u1"),  # the link promises this goal
        ("forms", "u1"),
    ]
)


def describe_urls(
    urls: Sequence[str],
    anchors: Sequence[str],
    topic: Topic,
    language: str | None = None,
    page_url: str | None = None,
) -> Array:
    """A LINK for each URL, without context."""
    rows = np.zeros(len(urls), LINK)
    if not urls:
        return rows
    vocabulary = topic.vocabulary(language)
    parts = [url.split("/", 3) for url in urls]
    anchor = vocabulary.read_all(anchors)
    path = vocabulary.read_all(_readable([part[-1][:300] for part in parts]))
    own_host, own_path = page_url.split("/", 3)[-2:] if page_url else ("", "")
    # What a URL shares with its page's URL is true of every link there, and tells none apart.
    is_new = ~np.isin(path.codes, vocabulary.read(_readable([own_path])[0]).codes, kind="sort")
    hosts = {host: index for index, host in enumerate(dict.fromkeys(part[2] for part in parts))}
    host_of = np.array([hosts[part[2]] for part in parts])
    in_host = _in_hosts(list(hosts), topic, language)[:, host_of]
    in_path = topic.wanted(path.codes, language)
    named = _by_text(topic.wanted(anchor.codes, language), anchor, len(urls))
    named |= _by_text(in_path & is_new, path, len(urls))
    named |= in_host & (host_of != hosts.get(own_host, -1))
    rows["url_match"] = 255 * (in_host | _by_text(in_path, path, len(urls))).mean(axis=0)
    rows["name_match"] = 255 * named.mean(axis=0)

    name = Tokens(*(np.concatenate([a, p[is_new]]) for a, p in zip(anchor, path, strict=True)))
    rows["excluded"][name.places[topic.unwanted(name.codes)]] = 255
    for field, flag in (("addresses", ADDRESS_CUE), ("forms", FORM_CUE)):
        rows[field][name.places[name.codes & flag != 0]] = 255
    rows["profile"][name.places[name.codes & PROFILE != 0]] = 170
    rows["offset"] = _FAR
    rows["shape"][:, 0] = [_capitals(text) for text in anchors]
    rows["shape"][:, 1] = _hashes([text[-3:] for text in anchors])
    _fill_names(rows, name)
    return rows


def describe_links(links: Sequence[Link], reading: Reading) -> Array:
    """A LINK for each link of the page."""
    page, (codes, places) = reading.page, reading.text
    urls, anchors = [link.url for link in links], [link.anchor[:200] for link in links]
    rows = describe_urls(urls, anchors, reading.topic, page.language, page.url)
    first = places.searchsorted([link.start for link in links])
    last = places.searchsorted([link.end for link in links])
    in_main = np.array([link.zone == "main" for link in links], bool)
    rows["offset"] = first.clip(max=_FAR)
    rows["menu"] = 255 * ~in_main
    # A menu item's neighbours are other menu items: no context.
    has_context = in_main & np.array([link.start < MAX_TEXT_LENGTH for link in links], bool)
    counted = reading.weights > 0

    def around(marks: Array, reach: int) -> Array:
        """For each row of marks, how many lie within reach of each link."""
        bounds = np.array([first - reach, first, last, last + reach])
        before = np.array([np.flatnonzero(row & counted).searchsorted(bounds) for row in marks])
        found: Array = before[:, 1] - before[:, 0] + before[:, 3] - before[:, 2]
        return np.where(has_context, found, 0)

    if reading.hits.any():
        rows["context_match"] = 255 * (around(reading.hits, _CONTEXT_WORDS) > 0).mean(axis=0)
        rows["passage_match"] = 255 * (1 - 0.6 ** around(reading.hits, _PASSAGE_WORDS)).mean(axis=0)
    if reading.topic.profile:
        nearby = around((codes & PROFILE != 0)[None], _CONTEXT_WORDS)[0]
        rows["profile"] += (nearby.clip(max=3) * 28).astype(np.uint8)
    content = np.flatnonzero((codes % TERM_COUNT != 0) & counted)
    side = np.arange(CONTEXT_TERMS // 2)
    terms = np.concatenate([0 * side, codes[content] % TERM_COUNT, 0 * side])
    before = content.searchsorted(first)[:, None] + side
    after = content.searchsorted(last)[:, None] + side + len(side)
    rows["context"] = terms[np.hstack([before, after])] * has_context[:, None]
    text = page.text
    rows["shape"][:, 2] = _hashes([text[max(0, link.start - 3) : link.start] for link in links])
    rows["shape"][:, 3] = _hashes([text[link.end : link.end + 3] for link in links])
    nearby = first.searchsorted(last + _CONTEXT_WORDS) - first.searchsorted(first - _CONTEXT_WORDS)
    rows["listed"] = 255 * np.where(has_context, (nearby / 10).clip(0, 1), 1)
    counts = np.zeros(TERM_COUNT, np.uint16)
    np.add.at(counts, terms, np.ones(len(terms), np.uint16))
    mentions = np.where(rows["name"], counts[rows["name"]], 1000).min(axis=1) % 1000
    rows["mentions"] = 255 * (1 - 1 / np.sqrt(mentions.clip(min=1)))
    return rows


def _hashes(texts: list[str]) -> Array:
    """Of three characters at most. An empty text gives 0."""
    letters = np.array(texts, "U3").view(np.uint32).reshape(-1, 3)
    hashes: Array = (letters * [961_748_941, 15_485_863, 7919]).sum(axis=1) % 65_521
    return hashes


def _capitals(anchor: str) -> int:
    capitals = anchor[:1].isupper() + anchor.istitle()
    return 1 + capitals + 3 * min(anchor.count(" "), 3) + 12 * anchor[:1].isdigit()


def _readable(paths: list[str]) -> list[str]:
    decoded = (unquote(path) if "%" in path else path for path in paths)
    return [path if path.islower() else _CAMEL_CASE.sub(r" \g<0>", path) for path in decoded]


def _by_text(hits: Array, tokens: Tokens, count: int) -> Array:
    found = np.zeros((len(hits), count), bool)
    terms, words = hits.nonzero()
    found[terms, tokens.places[words]] = True
    return found


def _in_hosts(hosts: list[str], topic: Topic, language: str | None) -> Array:
    """Host names run their words together, so a long word counts anywhere in one."""
    names = [fold(_unicode_host(host)) if "xn--" in host else host for host in hosts]
    tokens = topic.vocabulary(language).read_all(names)
    found = _by_text(topic.wanted(tokens.codes, language), tokens, len(names))
    for row, term in zip(found, topic.terms(language), strict=True):
        part = "".join([*term[:-1], max(stem(term[-1], language), term[-1][:5], key=len)])
        if len(part) >= _MIN_HOST_PART:
            row |= [part in name for name in names]
    return found


def _unicode_host(host: str) -> str:
    try:
        return host.partition(":")[0].encode().decode("idna")
    except UnicodeError:
        return host


def _fill_names(rows: Array, name: Tokens) -> None:
    """Each link's first distinct terms."""
    terms = name.codes % TERM_COUNT
    firsts = np.unique(name.places * TERM_COUNT + terms, return_index=True)[1]
    firsts = np.sort(firsts[terms[firsts] != 0])
    firsts = firsts[name.places[firsts].argsort(kind="stable")]
    owners = name.places[firsts]
    ranks = np.arange(len(owners)) - owners.searchsorted(owners)
    fits = ranks < NAME_TERMS
    rows["name"][owners[fits], ranks[fits]] = terms[firsts[fits]]
