"""All the addresses and phones of one text."""

from __future__ import annotations

import bisect
from typing import NamedTuple

from focused.geo.address import Address
from focused.geo.countries import Countries, Country
from focused.geo.reading.fields import as_address
from focused.geo.reading.finder import Finder
from focused.geo.reading.glue import Unglued
from focused.geo.reading.heads import with_heads
from focused.geo.reading.parts import MASK
from focused.geo.reading.phones import Phone, PhoneReader

MAX_CHARACTERS = 2_000_000
_SHORT_TEXT = 2_000  # any longer one shows its language
_PHONE_REACH = 160


class Reading(NamedTuple):
    addresses: list[Address]
    phones: list[Phone]


def read_text(
    original: str, home: Country, countries: Countries, is_guess: bool = False
) -> Reading:
    """`is_guess` says that nothing speaks for the home country, so any other does as well."""
    views = Unglued(original[:MAX_CHARACTERS])
    written, text, shapes = views.written, views.text, views.shapes
    reader = PhoneReader(text, shapes, countries)
    phones = reader.read(home)
    for country in countries.by_code.values() if is_guess and len(text) < _SHORT_TEXT else ():
        phones = phones or reader.read(country)
    # Masked, a phone's tail cannot pass for a house number or a postcode.
    masked = _masked(text, phones)
    mentions = Finder(written, masked, shapes, countries).find(home, is_guess)
    mentions = with_heads(mentions, masked, countries)
    for mention, following in zip(mentions, [*mentions[1:], None], strict=False):
        if mention.country is not home:
            end = min(mention.end + _PHONE_REACH, following.start if following else len(text))
            # The phones after a foreign address are dialled as in its country.
            if local := reader.read(mention.country, mention.end, end):
                first = bisect.bisect(phones, local[0].start, key=lambda phone: phone.end)
                last = bisect.bisect_left(phones, local[-1].end, key=lambda phone: phone.start)
                phones[first:last] = local
    addresses = [as_address(mention, written) for mention in mentions]
    for address in addresses:
        address.start, address.end = views.original(address.start), views.original(address.end)
        address.text = original[address.start : address.end]
    phones = [p._replace(start=views.original(p.start), end=views.original(p.end)) for p in phones]
    return Reading(addresses, phones)


def _masked(text: str, phones: list[Phone]) -> str:
    pieces: list[str] = []
    position = 0
    for phone in phones:
        if phone.start >= position:
            pieces += text[position : phone.start], MASK * (phone.end - phone.start)
            position = phone.end
    return "".join(pieces) + text[position:]
