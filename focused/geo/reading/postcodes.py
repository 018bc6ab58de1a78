"""Postcodes, from the shapes that a country file lists: 9 is a digit and A a letter."""

from __future__ import annotations

import re
from collections.abc import Iterable

from focused.geo.countries import Country
from focused.geo.plain import plain, shape

YEAR = re.compile(r"19\d\d|20[0-3]\d")  # looks like a postcode or a house number
_SLOTS = {"9": r"\d", "A": "[A-Za-z]"}
_NOT_SLOT = re.compile("[^A-Za-z0-9]")


def postcode_regex(shapes: Iterable[str]) -> str:
    """Matches a whole postcode, never the head of a date, a price or a longer number."""
    longest_first = sorted(shapes, key=len, reverse=True)
    forms = ("".join(_SLOTS.get(char) or re.escape(char) for char in s) for s in longest_first)
    return rf"(?:(?:{'|'.join(forms) or '(?!)'})(?![\w%°]|[.,/:-]\d))"


def standard_postcode(written: str, country: Country) -> str | None:
    """In the first of the country's shapes that its letters and digits fill."""
    chars = _NOT_SLOT.sub("", plain(written)).upper()
    for form in country.postcode.shapes:
        if _NOT_SLOT.sub("", form) == shape(chars):
            filling = iter(chars)
            return "".join(next(filling) if slot in _SLOTS else slot for slot in form)
    return None
