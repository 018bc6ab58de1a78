"""The stretch of a page that belongs to each address: a card, a table row, or some lines."""

from __future__ import annotations

import bisect
import itertools
from collections import Counter
from dataclasses import dataclass

from focused.geo.address import Address
from focused.page import Block, Page
from focused.page.model import Element

_LINES_BEFORE, _LINES_AFTER = 8, 12
_DEPTH = 12
_HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6", "dt", "caption", "summary", "legend"})


@dataclass(slots=True)
class Listing:
    address: Address
    block: Block  # where the address starts
    before: list[Block]  # nearest first
    start: int
    end: int
    is_card: bool  # one element holds these lines and no other address


def is_heading(block: Block) -> bool:
    return block.element.tag in _HEADINGS


def listings(page: Page, addresses: list[Address]) -> list[Listing]:
    """`addresses` are the visible ones with a street, in the page's order."""
    blocks = page.blocks
    firsts = [_block_at(page, address.start) for address in addresses]
    lasts = [_block_at(page, address.end - 1) for address in addresses]
    lineages = [_lineage(blocks[first].element) for first in firsts]
    holders = Counter(element for lineage in lineages for element in lineage)
    found = []
    for index, address in enumerate(addresses):
        first, last = firsts[index], lasts[index]
        floor = max(first - _LINES_BEFORE, lasts[index - 1] + 1 if index else 0)
        ceiling = firsts[index + 1] if index + 1 < len(addresses) else len(blocks)
        before = list(blocks[floor:first][::-1])
        after = list(blocks[last + 1 : min(ceiling, last + 1 + _LINES_AFTER)])
        card = _card(lineages[index], holders)
        inside = [_while_inside(side, card) for side in (before, after)]
        is_card = bool(inside[0]) or (card is not None and card.tag in ("tr", "li", "article"))
        if is_card:
            before, after = inside
        else:
            zone = blocks[first].zone
            before = _through_heading([block for block in before if block.zone == zone])
            after = list(itertools.takewhile(lambda b, z=zone: _goes_on(b, z), after))  # type: ignore[misc]
        start = (before[-1] if before else blocks[first]).start
        final = after[-1] if after else blocks[last]
        end = final.start + len(final.text)
        start = max(start, addresses[index - 1].end if index else 0)
        end = min(end, addresses[index + 1].start if index + 1 < len(addresses) else end)
        found.append(Listing(address, blocks[first], before, start, end, is_card))
    return found


def _block_at(page: Page, position: int) -> int:
    return bisect.bisect(page.blocks, position, key=lambda block: block.start) - 1


def _lineage(element: Element) -> list[Element]:
    return [element, *itertools.islice(element.iterancestors(), _DEPTH)]


def _card(lineage: list[Element], holders: Counter[Element]) -> Element | None:
    """The largest element around an address that holds no other, short of the page's frame."""
    card = None
    for element in lineage:
        if holders[element] > 1 or element.tag in ("body", "html", "main", "table", "tbody"):
            break
        card = element
    return card


def _while_inside(blocks: list[Block], card: Element | None) -> list[Block]:
    return list(itertools.takewhile(lambda block: card in _lineage(block.element), blocks))


def _through_heading(blocks: list[Block]) -> list[Block]:
    """Two headings up, since the nearer may say only "Address"."""
    headings = [index for index, block in enumerate(blocks) if is_heading(block)]
    return blocks[: headings[1] + 1] if len(headings) > 1 else blocks


def _goes_on(block: Block, zone: str) -> bool:
    return block.zone == zone and block.element.tag not in ("h1", "h2", "h3")
