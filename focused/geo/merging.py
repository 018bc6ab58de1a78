"""One record for each address, however often and in whatever markup a page gives it."""

from __future__ import annotations

import re

from focused.geo.address import Address
from focused.geo.countries import Countries
from focused.geo.plain import key

_FILLED = ("name", "category", "complement", "neighborhood", "postcode", "city", "state", "phone")
_STREET_ENDING = re.compile(r" ?str(?:as+e)?\b")
_MAX_NAMESAKES = 30  # compared with each new mention of one building


def merge(addresses: list[Address], countries: Countries) -> list[Address]:
    """Visible addresses come first in the list, so that their wording and positions are kept."""
    buildings: dict[tuple[str, str], list[Address]] = {}
    kept = []
    for address in addresses:
        known = buildings.setdefault(building(address, countries), [])
        twins = [other for other in known[-_MAX_NAMESAKES:] if _agree(other, address)]
        if twins:
            named = (twin for twin in twins if _same_name(twin, address))
            _absorb(next(named, twins[0]), address)
        else:
            known.append(address)
            kept.append(address)
    return kept


def building(address: Address, countries: Countries) -> tuple[str, str]:
    """The number and the name's words, without those that abbreviations change."""
    rules = countries.require(address.country or "").street
    words = _STREET_ENDING.sub("", key(address.street or "")).split()
    changeable = {word.rstrip(".") for word in rules.types + rules.connectors}
    name = [
        word[0] if word in rules.directions else word for word in words if word not in changeable
    ]
    return key(address.number or "").replace(" ", ""), " ".join(name or words)


def _agree(first: Address, second: Address) -> bool:
    if _differ(first.city, second.city) and first.postcode != (second.postcode or "?"):
        return False
    # Two clinics in one building stay two.
    if first.complement and second.complement and _units(first) != _units(second):
        return False
    if second.start < 0 <= first.start and not first.category:
        return _same_name(first, second) or not _differ(first.phone, second.phone) or not first.name
    return _same_name(first, second) or not _differ(first.name, second.name)


def _units(address: Address) -> list[str]:
    return re.findall(r"\d+|\b[a-z]\b", key(address.complement or ""))


def _differ(first: str | None, second: str | None) -> bool:
    return bool(first and second) and key(first or "") != key(second or "")


def _same_name(first: Address, second: Address) -> bool:
    one, other = key(first.name or ""), key(second.name or "")
    return bool(one and other) and (one in other or other in one)


def _absorb(kept: Address, other: Address) -> None:
    from_markup = other.start < 0
    if not from_markup and other.postcode and not kept.postcode:
        kept.text, kept.start, kept.end = other.text, other.start, other.end
        kept.street, kept.number, kept.country = other.street, other.number, other.country
    for name in _FILLED:
        if getattr(kept, name) is None:
            setattr(kept, name, getattr(other, name))
    if from_markup and kept.start >= 0:
        kept.name, kept.phone = other.name or kept.name, other.phone or kept.phone
    kept.point = (other.point or kept.point) if from_markup else (kept.point or other.point)
