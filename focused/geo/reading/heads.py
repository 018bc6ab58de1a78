"""What an address puts before its street: a flat, a building, or the town itself."""

from __future__ import annotations

import re

from focused.geo.countries import Countries
from focused.geo.reading.mentions import Mention
from focused.geo.reading.parts import PartReader, part_reader

_PIECE_BEFORE = re.compile(r"(?<![^\n,:|]) ?([\w#][\w#.' ]*?)(?:,? ?\n|, ?| - | (?=\d))\Z")


def with_heads(mentions: list[Mention], text: str, countries: Countries) -> list[Mention]:
    joined: list[Mention] = []
    for mention in mentions:
        last = joined[-1] if joined else None
        if mention.street and mention.country.street.number == "before":
            reader = part_reader(mention.country, countries)
            mention = _with_complement(mention, text, last.end if last else 0, reader)
        if last and _is_head(last, mention, text):
            own, head = mention.locality, joined.pop().locality
            own.postcode, own.city = head.postcode, own.city or head.city
            own.state = own.state or head.state
            mention = mention._replace(start=last.start, country=last.country)
        joined.append(mention)
    return joined


def _is_head(partial: Mention, mention: Mention, text: str) -> bool:
    """Austria's "1010 Wien, Herrengasse 7"."""
    is_adjacent = mention.start - partial.end <= 3 and "." not in text[partial.end : mention.start]
    return is_adjacent and not partial.street and not mention.locality.postcode


def _with_complement(mention: Mention, text: str, floor: int, reader: PartReader) -> Mention:
    """Where the number comes first, so do floor, flat and building: "Level 6, 9 Help St"."""
    position = mention.start
    buildings = mention.country.complement.buildings
    while piece := _PIECE_BEFORE.search(text, max(floor, position - 45), position):
        words = piece[1].lower().split()
        is_building = len(words) > 1 and words[-1] in buildings and piece[1].istitle()
        if not (reader.is_complement(piece[1]) or is_building):
            break
        position = piece.start(1)
        mention.locality.complements.insert(0, piece.span(1))
        if not is_building and mention.start == piece.end():
            mention = mention._replace(start=position)
    return mention
