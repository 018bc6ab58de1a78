"""The data region: the run of like elements that holds most of a page's content."""

from __future__ import annotations

import functools
import itertools
from collections import Counter, defaultdict
from typing import NamedTuple

from focused.page import Block, Page
from focused.page.model import Element

_SAMPLES = 16
_MAX_CLIMB = 12  # from a block up to the list that it lies in
_MAX_RECORDS = 250


class Region(NamedTuple):
    first: int  # indexes into Page.blocks
    last: int
    records: int
    share: float  # of the page's content blocks
    is_prose: bool  # paragraphs, as in an article


def find_region(page: Page) -> Region | None:
    """Climb from evenly spaced blocks, and see under which parent most of them part ways."""
    blocks = page.blocks
    spread = range(0, len(blocks), len(blocks) // (8 * _SAMPLES) + 1)
    content = [i for i in spread if blocks[i].zone == "main" and not blocks[i].hidden] or spread
    samples = content[:: len(content) // _SAMPLES + 1]
    groups: dict[tuple[Element, object], dict[Element, int]] = defaultdict(dict)
    reached: dict[tuple[Element, object], int] = defaultdict(int)
    key: tuple[Element, object]
    for index in samples:
        element = blocks[index].element
        if element.tag == "option":
            continue
        for parent in itertools.islice(element.iterancestors(), _MAX_CLIMB):
            key = (parent, element.tag)
            reached[key] += 1
            if element in groups[key]:
                break  # an earlier sample has been this way
            groups[key][element] = index
            element = parent

    def weight(key: tuple[Element, object]) -> int:
        kinds = [_kind(element) for element in groups[key]]
        return (max(map(kinds.count, kinds)) + len(kinds)) * reached[key]

    lists = [key for key, group in groups.items() if len(group) > 1]
    if not lists:
        return None
    key = max(lists, key=weight)
    parent, tag = key
    kind = Counter(map(_kind, groups[key])).most_common(1)[0][0]
    children = itertools.islice(parent, _MAX_RECORDS)
    records = [child for child in children if child.tag == tag and _kind(child) == kind]
    inside = [index for element, index in groups[key].items() if _kind(element) == kind]
    members = {*records, *(element for element in groups[key] if _kind(element) == kind)}
    step = 2 * (len(blocks) // _SAMPLES + 1)
    first = _edge(blocks, members, inside[0], max(inside[0] - step, -1))
    last = _edge(blocks, members, inside[-1], min(inside[-1] + step, len(blocks)))
    return Region(first, last, len(records), reached[key] / len(samples), tag == "p")


def _kind(element: Element) -> str:
    return _first_class(element.get("class", "")[:200])


@functools.lru_cache(maxsize=1_024)
def _first_class(classes: str) -> str:
    """Without what marks single records or odd and even rows."""
    name = classes.strip().partition(" ")[0].rstrip("0123456789")
    return "" if name.lower().endswith(("odd", "even", "alt")) else name


def _edge(blocks: tuple[Block, ...], records: set[Element], inside: int, outside: int) -> int:
    """The last block that lies in a record, on the way from `inside` to `outside`."""
    while abs(outside - inside) > 1:
        middle = (inside + outside) // 2
        element = blocks[middle].element
        above = itertools.islice(element.iterancestors(), _MAX_CLIMB)
        if element in records or not records.isdisjoint(above):
            inside = middle
        else:
            outside = middle
    return inside
