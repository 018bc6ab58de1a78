"""A mention's fields, as they are written."""

from __future__ import annotations

import re

from focused.geo.address import Address
from focused.geo.countries import Country
from focused.geo.plain import plain
from focused.geo.reading.mentions import Mention

_LABELLED_NUMBER = re.compile(r"(?:,| -) ?([A-Za-z.°]{1,7}) ?(\d{1,5}(?:\.\d{3})?)(?=[, \n])")


def as_address(mention: Mention, written: str) -> Address:
    def words(span: tuple[int, int] | None) -> str | None:
        return " ".join(written[span[0] : span[1]].split()).strip(" ,-–") or None if span else None

    street, locality = mention.street, mention.locality
    number = words(street.number or _number_after_complement(mention, written)) if street else None
    complements = [words(span) for span in locality.complements]
    if number and (unit := _unit_and_number(number, mention.country)):
        complements.insert(0, unit[0])
        number = unit[1]
    return Address(
        text=written[mention.start : mention.end],
        start=mention.start,
        end=mention.end,
        street=words(street.name) if street else None,
        number=number,
        complement=", ".join(filter(None, complements)) or None,
        neighborhood=words(locality.neighborhood),
        postcode=locality.postcode,
        city=words(locality.city),
        state=locality.state,
        country=mention.country.code,
    )


def _number_after_complement(mention: Mention, written: str) -> tuple[int, int] | None:
    """Such as "Rua T-37, Qd. 12, Lt. 5, nº 2300"."""
    for _, end in mention.locality.complements:
        found = _LABELLED_NUMBER.match(plain(written[end : min(end + 24, mention.end)]))
        if found and found[1].lower() in mention.country.street.number_words:
            return end + found.start(2), end + found.end(2)
    return None


def _unit_and_number(number: str, country: Country) -> tuple[str, str] | None:
    separator = country.street.unit_separator
    if not separator or separator not in number:
        return None
    unit, _, house = (part.strip() for part in number.partition(separator))
    is_range = unit.isdigit() and house.isdigit() and int(house) - int(unit) in (2, 4, 6, 8)
    return None if separator == "-" and is_range else (unit, house)
