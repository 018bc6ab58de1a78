"""Give each address the phone or the map link that goes with it."""

from __future__ import annotations

import bisect
from collections.abc import Sequence

from focused.geo.context.listings import Listing

_CLOSE_LINES = 3


def nearest(text: str, listings: list[Listing], positions: Sequence[int]) -> list[int | None]:
    """For each listing, the index of its own among the sorted positions."""
    sides = [_sides(listing, positions) for listing in listings]
    leading = _come_first(text, listings, positions, sides)
    chosen: list[int | None] = []
    for index, (listing, (before, after)) in enumerate(zip(listings, sides, strict=True)):
        address = listing.address
        if listing.is_card:
            # In a wide card the closer side wins, and a tie goes to what follows.
            lines_before = text.count("\n", positions[before[-1]], address.start) if before else 99
            lines_after = text.count("\n", address.end, positions[after[0]]) if after else 99
            own = _last_group(text, positions, before) if lines_before + 3 < lines_after else after
        elif leading:
            own = _last_group(text, positions, before) or (after if index == len(sides) - 1 else [])
        else:
            taken = sides[index - 1][1] if index else []
            own = after or _last_group(text, positions, [i for i in before if i not in taken])
        chosen.append(own[0] if own else None)
    return chosen


def _sides(listing: Listing, positions: Sequence[int]) -> tuple[list[int], list[int]]:
    start, middle = (
        bisect.bisect_left(positions, p) for p in (listing.start, listing.address.start)
    )
    end = bisect.bisect(positions, listing.end)
    return list(range(max(start, middle - 20), middle)), list(range(middle, min(end, middle + 20)))


def _last_group(text: str, positions: Sequence[int], indexes: list[int]) -> list[int]:
    """The last of them, and those on its line."""
    return [i for i in indexes if "\n" not in text[positions[i] : positions[indexes[-1]]]]


def _come_first(
    text: str,
    listings: list[Listing],
    positions: Sequence[int],
    sides: list[tuple[list[int], list[int]]],
) -> bool:
    """In a list with no cards, only its two ends show whether phones precede their addresses."""
    flat = [i for i, listing in enumerate(listings) if not listing.is_card]
    flat = [i for i in flat if listings[i].block.zone == listings[flat[0]].block.zone]
    if len(flat) < 2:
        return False
    before, after = sides[flat[0]][0], sides[flat[-1]][1]
    first, last = listings[flat[0]].address, listings[flat[-1]].address
    opens = bool(before) and text.count("\n", positions[before[-1]], first.start) <= _CLOSE_LINES
    closes = bool(after) and text.count("\n", last.end, positions[after[0]]) <= _CLOSE_LINES
    return opens and not closes
