"""All the addresses and phones of one text."""

from __future__ import annotations

from typing import NamedTuple

from focused.geo.address import Address
from focused.geo.countries import Countries, Country
from focused.geo.plain import plain, shape
from focused.geo.reading.finder import Finder
from focused.geo.reading.mentions import as_address
from focused.geo.reading.parts import MASK
from focused.geo.reading.phones import Phone, PhoneReader

MAX_CHARACTERS = 2_000_000
_PHONE_REACH = 160


class Reading(NamedTuple):
    addresses: list[Address]
    phones: list[Phone]


def read_text(written: str, home: Country, countries: Countries) -> Reading:
    text = plain(written[:MAX_CHARACTERS])
    shapes = shape(text)
    reader = PhoneReader(text, shapes, countries)
    phones = reader.read(home)
    # Masked, a phone's tail cannot pass for a house number or a postcode.
    mentions = Finder(written, _masked(text, phones), shapes, countries).find(home)
    for mention, following in zip(mentions, [*mentions[1:], None], strict=False):
        if mention.country is not home:
            end = min(mention.end + _PHONE_REACH, following.start if following else len(text))
            if local := reader.read(mention.country, mention.end, end):
                others = [p for p in phones if p.end <= local[0].start or p.start >= local[-1].end]
                phones = sorted(others + local)
    return Reading([as_address(mention, written) for mention in mentions], phones)


def _masked(text: str, phones: list[Phone]) -> str:
    pieces, position = [], 0
    for phone in phones:
        if phone.start >= position:
            pieces += text[position : phone.start], MASK * (phone.end - phone.start)
            position = phone.end
    return "".join(pieces) + text[position:]
