"""Features of a candidate's place and look. There are no pixels, so they come from the DOM."""

from __future__ import annotations

import functools
import itertools
import math
import re

from focused.hitcount.candidates import Candidate
from focused.hitcount.lexicon import label_roles
from focused.hitcount.lines import is_hidden
from focused.hitcount.region import Region
from focused.hitcount.wording import Features
from focused.page import Page
from focused.page.model import Element

_ANCESTORS = 5
_NEIGHBOURS = 3  # blocks on each side
_NAMES = {
    "count": "count(?!r|d|y)|total|hits|found|amount|stats|num(?:ber)?(?![a-z])|anzahl|treffer",
    "result": "result|search|serp|query|listing|busca|such",
    "pager": "pag(?:er|ing|ina)|toolbar|showing|sort|summary|range",
    "cart": "cart(?!o)|basket|(?<![a-z])bag|wish|compare|checkout|warenkorb|panier|carri",
    "social": "review|rating|comment|vote|social|share|answer|repl",
    "facet": "facet|filter|refine|categor|narrow|dropdown|suggest|autocomplete",
    "extra": "related|recommend|similar|widget|promo|banner|carousel|slide|modal|popup|sponsor",
    "empty": "no[-_]?(?:result|match|hit|item|prod)|empty|zero|not[-_]?found|none[-_]?found",
    "active": "(?<![a-z])(?:active|selected|current)",
    "record": "card|(?<![a-z])item|snippet|desc|excerpt|price|meta|product[-_]?(?:name|title)",
    "highlight": "highlight|alert|notice|message|info|badge|(?<![a-z])bg|muted",
}
_NAME_PATTERNS = {name: re.compile(pattern) for name, pattern in _NAMES.items()}
_NEIGHBOUR_ROLES = frozenset({"sort", "result", "cart", "other"})
_BOLD = frozenset({"b", "strong", "em", "mark"})
_TAG_KINDS = {
    "h1": "h1",
    **dict.fromkeys(("h2", "h3", "h4", "h5", "h6", "caption", "legend"), "heading"),
    **dict.fromkeys(("li", "dd", "dt"), "list item"),
    **dict.fromkeys(("button", "label", "summary"), "control"),
    "a": "link",
    "sup": "footnote",
}
_COLOUR = re.compile(r"(?<![-\w])color\s*:\s*([^;]+)", re.IGNORECASE)


def layout_features(candidate: Candidate, page: Page, region: Region | None) -> Features:
    index = candidate.listed.block
    block = page.blocks[index]
    inline = candidate.line.within(candidate.token.start)
    above = list(itertools.islice(block.element.iterancestors(), _ANCESTORS))
    chain = [*reversed(inline[-3:]), block.element]
    features: Features = {
        "zone " + block.zone: 1,
        "hidden": block.hidden or is_hidden(inline),
        "offset": block.start / len(page.text),
        "link share": block.link_length / len(block.text),
        "joined": candidate.listed.first < candidate.listed.last,
        "alike blocks": min(candidate.listed.alike, 6),
        "own element": bool(inline) and (inline[-1].text or "").strip(" ()").isdecimal(),
    }
    for element in (*inline, block.element):
        if kind := _TAG_KINDS.get(str(element.tag)):
            features["in " + kind] = 1
    features["under list item"] = any(element.tag == "li" for element in above[:4])
    features["under link"] = any(element.tag == "a" for element in above)
    for distance, element in enumerate(chain + above, start=1 - len(chain)):
        if element.tag == "body":
            break
        for word in f"{element.get('class', '')} {element.get('id', '')}"[:200].split():
            for name in _named(word):
                features.setdefault(name, 1 / (1 + max(distance, 0)))
    features["repeats"] = max(map(_repeats, (block.element, *above[:4])))
    _add_neighbours(features, page, index)
    _add_colours(features, candidate, chain + above[:2])
    if region:
        _add_region(features, candidate, region)
    return features


@functools.lru_cache(maxsize=4_096)
def _named(word: str) -> tuple[str, ...]:
    lower = word.lower()
    return tuple(f"named {name}" for name, found in _NAME_PATTERNS.items() if found.search(lower))


def _repeats(element: Element) -> int:
    """How many of its two neighbours look the same, as a record's or a facet's do."""
    name, tag = element.get("class"), element.tag
    if not name and tag not in ("li", "article"):
        return 0
    neighbours = (element.getprevious(), element.getnext())
    return sum(e is not None and e.tag == tag and e.get("class") == name for e in neighbours)


def _add_neighbours(features: Features, page: Page, index: int) -> None:
    """A total stands under the page's heading, beside the controls that sort and filter."""
    for at in range(max(index - _NEIGHBOURS, 0), min(index + _NEIGHBOURS + 1, len(page.blocks))):
        block, closeness = page.blocks[at], 1 / max(abs(at - index), 1)
        if block.element.tag == "h1" and at < index:
            features["near h1"] = closeness
        if at != index and len(block.text) <= 40:
            for role in label_roles(block.text) & _NEIGHBOUR_ROLES:
                features["near " + role] = max(features.get("near " + role, 0), closeness)


def _colour(element: Element) -> str | None:
    styled = _COLOUR.search(element.get("style", ""))
    return styled[1] if styled else element.get("color")


def _add_colours(features: Features, candidate: Candidate, chain: list[Element]) -> None:
    inline = {element for piece in candidate.line.pieces for element in piece.within}
    features["colours"] = min(len({_colour(element) for element in inline} - {None}), 3)
    features["bold parts"] = min(sum(element.tag in _BOLD for element in inline), 3)
    features["bold"] = any(e.tag in _BOLD or "bold" in e.get("style", "") for e in chain)
    features["coloured"] = any(_colour(element) for element in chain)
    features["background"] = any(
        element.get("bgcolor") or "background" in element.get("style", "") for element in chain
    )


def _add_region(features: Features, candidate: Candidate, region: Region) -> None:
    index = candidate.listed.block
    features["region share"] = region.share
    features["region is prose"] = region.is_prose
    features["records"] = math.log2(region.records + 1)
    features["equals records"] = candidate.value == region.records
    features["below records"] = candidate.value < region.records
    if index < region.first:
        features["above region"] = 1 / (region.first - index)
    elif index > region.last:
        features["below region"] = 1 / (index - region.last)
    else:
        depth = min(index - region.first, region.last - index)
        features["inside region"] = 1 + min(depth, 30)
