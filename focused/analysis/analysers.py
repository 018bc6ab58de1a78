"""The work behind the item pipelines. An analyser takes a Page and a Brief, and returns JSON."""

from __future__ import annotations

import bisect
import itertools
from typing import Any

from focused.analysis.brief import Brief
from focused.geo import geoparse
from focused.hitcount import read_hits
from focused.page import Page


def hit_numbers(page: Page, brief: Brief) -> Any:
    return read_hits(page, query=brief.query).to_json()


def addresses_and_phones(page: Page, brief: Brief) -> dict[str, Any]:
    found: dict[str, Any] = geoparse(page, country=brief.country)
    in_text = [address for address in found["addresses"] if address["start"] is not None]
    if in_text:
        _move_to_record_text(in_text, page)
    return found


def _move_to_record_text(addresses: list[dict[str, Any]], page: Page) -> None:
    """Count positions in the record's `text`, as if menus and footers followed its end."""
    main = {block.start for block in page.main_blocks}
    in_order = sorted(page.blocks, key=lambda block: block.start not in main)
    offsets = itertools.accumulate((len(block.text) + 1 for block in in_order), initial=0)
    moved = dict(zip((block.start for block in in_order), offsets, strict=False))
    starts = [block.start for block in page.blocks]
    for address in addresses:
        block_start = starts[bisect.bisect_right(starts, address["start"]) - 1]
        shift = moved[block_start] - block_start
        address.update(start=address["start"] + shift, end=address["end"] + shift)
