"""Tell menus, headers, footers and sidebars from content.

Markup proposes and the text decides: a region keeps its role only where its size, place and links
fit that role. In doubt, text stays content.
"""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator

from focused.page.model import Block, Zone
from focused.page.walk import Outline, Region

_PROSE = 60  # characters outside links that make a block a sentence
_PASSAGE = 200  # and that make a region a text of its own
_MIN_MENU_LINKS = 3
_MENU_LINK_LENGTH = 25  # on average
_LONGEST_MENU_UNDER_TITLE = 12
_FOOTER_BLOCKS = 12
_COPYRIGHT = re.compile(
    r"©|\(c\) ?[12]\d{3}|copyright ?[12]\d{3}|rights reserved|(?:direitos|derechos) reservados"
    r"|droits réservés|rechte vorbehalten|diritti riservati|版权所有"
)
_HEADINGS = frozenset({"h1", "h2", "h3", "h4"})


class Zoning:
    """The zone of each block and of each anchor."""

    def __init__(self, outline: Outline) -> None:
        self._blocks, self._anchors, regions, _ = outline
        self.of_blocks: list[Zone] = ["main"] * len(self._blocks)
        self.of_anchors: list[Zone] = ["main"] * len(self._anchors)
        self._plain = [len(block[0]) - block[5] for block in self._blocks]
        self._sums = [0, *itertools.accumulate(self._plain)]
        mains = [region for region in regions if region.role == "main"]
        self._main = max(mains, key=self._size, default=None)
        if self._main and self._main.end_block <= self._main.first_block:
            self._main = None
        self._in_article = bytearray(len(self._blocks) + 1)
        for region in regions:
            if region.role == "article":
                first, end = region.first_block, region.end_block
                self._in_article[first:end] = b"\1" * (end - first)
        self._mark_regions(regions)
        if not self._mark_around_main():
            self._mark_after_footer()
            self._mark_unnamed_footer()
            self._mark_unnamed_menus()

    def _size(self, region: Region) -> int:
        return self._sums[region.end_block] - self._sums[min(region.first_block, region.end_block)]

    def _mark(self, zone: Zone, first: int, end: int) -> None:
        """Put the content among these blocks, and its links, in the zone."""
        for index in range(first, min(end, len(self._blocks))):
            if self.of_blocks[index] == "main":
                self.of_blocks[index] = zone
        for index, anchor in enumerate(self._anchors):
            if first <= anchor[3] < end and self.of_anchors[index] == "main":
                self.of_anchors[index] = zone

    def _mark_regions(self, regions: list[Region]) -> None:
        covered_blocks, covered_anchors = len(self._blocks) + 1, len(self._anchors) + 1
        for region in reversed(regions):  # outer ones first, from the page's end
            zone, _, first, end, first_anchor, end_anchor = region
            if zone == "main" or zone == "article":
                continue
            if first >= covered_blocks and first_anchor >= covered_anchors:
                continue
            if self._holds(region):
                self.of_blocks[first:end] = [zone] * (end - first)
                self.of_anchors[first_anchor:end_anchor] = [zone] * (end_anchor - first_anchor)
                covered_blocks, covered_anchors = first, first_anchor

    def _holds(self, region: Region) -> bool:
        """Whether the region is what its markup says."""
        role, by_name, first, end, *_ = region
        main, size, total = self._main, self._size(region), self._sums[-1]
        if end <= first:  # only images, or part of a line
            return not by_name or role != "header"
        if main and first <= main.first_block and main.end_block <= end:
            return False
        in_main = main is not None and main.first_block <= first < main.end_block
        inside = self._blocks[first:end]
        length = inside[-1].start + len(inside[-1].text) - inside[0].start - len(inside) + 1
        mostly_links = size < 0.5 * length
        if size > 0.6 * total and not mostly_links and (in_main or not main):
            # A wrapper with a misleading name, or a tag that was never closed.
            has_title = any(block.element.tag == "h1" for block in inside)
            if role == "footer":
                if has_title or (size > _PASSAGE and not self._sums[first]):
                    return False
            elif inside[0].element.tag != "option" and (size > _PASSAGE or size == total):
                return False
        if role == "nav":  # a restaurant's menu has few links
            return not by_name or size < max(_PASSAGE, 0.7 * length)
        if role == "aside" or (mostly_links and len(inside) > 5):
            return True
        if self._in_article[first]:
            return False
        if role == "header":  # further down, it heads a section or a card
            return (
                not in_main
                and self._sums[first] < max(_PASSAGE / 2, 0.1 * total)
                and (size < 3 * _PASSAGE or not any(n > _PASSAGE for n in self._plain[first:end]))
            )
        return not by_name or mostly_links or total - self._sums[end] < 0.5 * total

    def _content_size(self, first: int, end: int) -> int:
        pairs = zip(self._plain[first:end], self.of_blocks[first:end], strict=True)
        return sum([size for size, zone in pairs if zone == "main"])

    def _mark_around_main(self) -> bool:
        """Trust a <main> element that holds most of the content."""
        if self._main is None:
            return False
        first, end, last = self._main.first_block, self._main.end_block, len(self._blocks)
        if self._content_size(first, end) < 0.6 * self._content_size(0, last):
            return False
        title = next((i for i in range(max(0, first - 6), first) if self._is_title(i)), first)
        self._mark("header", 0, title)
        self._mark("footer", end, last + 1)
        return True

    def _is_title(self, index: int) -> bool:
        return self.of_blocks[index] == "main" and self._blocks[index].element.tag == "h1"

    def _is_links(self, index: int) -> bool:
        """Whether the block is links, with at most separators between them."""
        block = self._blocks[index]
        if 2 * block.link_length < len(block.text):
            return len(block.text) < 3 and not block.text.isalnum()
        return self._plain[index] < 4 or self._plain[index] <= 3 * sum(
            map(block.text.count, "|·•»>/-")
        )

    def _mark_after_footer(self) -> None:
        """Below the page's footer lie the dialogs and menus that scripts open."""
        if "footer" in self.of_blocks:
            last = len(self._blocks)
            end = last - self.of_blocks[::-1].index("footer")
            if 3 * self._content_size(end, last) < self._content_size(0, end):
                self._mark("footer", end, last + 1)

    def _mark_unnamed_footer(self) -> None:
        """A copyright line near the end, what follows it, and the short links above it."""
        last = len(self._blocks)
        for index in range(max(1, last - _FOOTER_BLOCKS), last):
            text = self._blocks[index].text
            if len(text) > 2 * _PASSAGE or not _COPYRIGHT.search(text.lower()):
                continue
            if self.of_blocks[index] != "main" or self._in_article[index]:
                continue
            if max(self._plain[index + 1 :], default=0) > _PASSAGE:
                continue
            first = index
            while first and self._is_links(first - 1) and self.of_blocks[first - 1] == "main":
                first -= 1
            # A list under a heading is content, however near the footer.
            if (
                not first
                or self._blocks[first - 1].element.tag in _HEADINGS
                or not self._is_menu(first, index)
            ):
                is_row = index > first and self._is_menu(index - 1, index)
                first = index - is_row
            self._mark("footer", first, last + 1)
            return

    def _mark_unnamed_menus(self) -> None:
        """Lists of short links above the first sentence."""
        content = [index for index, zone in enumerate(self.of_blocks) if zone == "main"]
        prose = next(
            (i for i in content if self._plain[i] >= _PROSE and not self._is_links(i)), None
        )
        title = next((i for i in content[:300] if self._is_title(i)), None)
        border = max(prose or 0, title or 0)
        lists = list(self._link_lists([index for index in content if index < border]))
        for first, end in lists[:50]:
            under_title = title is not None and title < first
            if self._is_menu(first, end, _LONGEST_MENU_UNDER_TITLE if under_title else None):
                self._mark("nav", first, end)

    def _link_lists(self, indexes: list[int]) -> Iterator[tuple[int, int]]:
        for is_list, run in itertools.groupby(indexes, self._is_links):
            members = list(run)
            if is_list and not self._in_article[members[0]]:
                yield members[0], members[-1] + 1

    def _is_menu(self, first: int, end: int, most: int | None = None) -> bool:
        lengths = [b - a for _, a, b, block in self._anchors if first <= block < end and b > a]
        fits = _MIN_MENU_LINKS <= len(lengths) <= (most or len(lengths))
        return fits and sum(lengths) <= _MENU_LINK_LENGTH * len(lengths)


def zoned(blocks: list[Block], zones: list[Zone]) -> tuple[Block, ...]:
    new = tuple.__new__
    return tuple(
        [
            block
            if zone == "main"
            else new(Block, (block[0], block[1], block[2], zone, block[4], block[5]))
            for block, zone in zip(blocks, zones, strict=True)
        ]
    )
