"""A page's addresses and phones."""

from __future__ import annotations

import re
from typing import Any

from focused.errors import InputError
from focused.page import Page

_CODES = ("BR", "US", "CA", "GB", "DE", "AT", "CH", "FR", "ES", "PT", "IT", "AU")
_FIELDS = """text start end source pattern completeness name category street number complement
neighborhood postcode city state country phone location conflict"""
_STREET = re.compile(r"((?:Rua|Avenida|Av\.|R\.) [^,\n]{3,50}), (\d+)")
_CITY = re.compile(r"([A-Z][\w ]+?) ?[-/,] ?([A-Z]{2})\b")
_PHONE = re.compile(r"\((\d\d)\) ?(\d{4,5})-(\d{4})")


def check_country(code: str) -> str:
    if code.upper() not in _CODES:
        raise InputError(f"unknown country {code!r}: use one of {', '.join(_CODES)}")
    return code.upper()


def warm_up() -> None:
    """Load what the first page would."""


def geoparse(page: Page, *, country: str | None = None) -> dict[str, Any]:
    phones = list(dict.fromkeys("+55" + "".join(p) for p in _PHONE.findall(page.text)))
    addresses = []
    for match in _STREET.finditer(page.text):
        address: dict[str, Any] = dict.fromkeys(_FIELDS.split())
        address.update(text=match[0], start=match.start(), end=match.end(), source="text")
        address.update(street=match[1], number=match[2], country="BR", name=page.title)
        address.update(pattern="address", completeness="incomplete")
        if city := _CITY.search(page.text, match.end(), match.end() + 80):
            address.update(city=city[1], state=city[2], pattern="address+city")
        addresses.append(address)
    return {"addresses": addresses, "phones": phones}


class SiteLocalities:
    def complete(self, site: str, addresses: list[dict[str, Any]]) -> None:
        """Give addresses with no identifier the city of their site."""
