"""A mention's fields, as they are written."""

from __future__ import annotations

from focused.geo.address import Address
from focused.geo.countries import Country
from focused.geo.reading.mentions import Mention


def as_address(mention: Mention, written: str) -> Address:
    def words(span: tuple[int, int] | None) -> str | None:
        return " ".join(written[span[0] : span[1]].split()).strip(" ,-–") or None if span else None

    street, locality = mention.street, mention.locality
    number = words(street.number) if street else None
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


def _unit_and_number(number: str, country: Country) -> tuple[str, str] | None:
    separator = country.street.unit_separator
    if not separator or separator not in number:
        return None
    unit, _, house = (part.strip() for part in number.partition(separator))
    is_range = unit.isdigit() and house.isdigit() and int(house) - int(unit) in (2, 4, 6, 8)
    return None if separator == "-" and is_range else (unit, house)
