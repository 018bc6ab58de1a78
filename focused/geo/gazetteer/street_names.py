"""Street names and house numbers, reduced to what their spellings have in common."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import NamedTuple

from focused.geo.gazetteer.conventions import Conventions, conventions
from focused.text import fold

_ORDINAL = re.compile(r"0*([0-9]+)(?:st|nd|rd|th|o|a|er|e|eme)?")
_THOUSANDS = re.compile(r"(?<=\d)[.,'’ ](?=\d{3}\b)")
_SCIENTIFIC = re.compile(r"[0-9](\.[0-9]+)?e\+0?[0-6]")  # a spreadsheet's doing
_HOUSE = re.compile(r"(?:n[o°.r ]*|#\s*)?0*([0-9]{1,7})(?:[.,]0+\b)?(?![0-9])(.*)", re.DOTALL)
_NOT_IN_LABEL = re.compile("[^0-9a-z/-]|-(?![0-9])")


class StreetName(NamedTuple):
    kind: str | None
    titles: tuple[str, ...]
    directions: frozenset[str]
    core: str  # the words that nobody leaves out, with spaces between

    @property
    def titled(self) -> str:
        return " ".join((*self.titles, self.core))


class HouseNumber(NamedTuple):
    value: int
    suffix: str  # "a" in 50A, "-06" in 203-06


@lru_cache(4096)
def parse_street(name: str, country: str) -> StreetName:
    """ "Av. Antônio Carlos" and "AVE. PRESIDENTE ANTONIO CARLOS" differ only in their titles."""
    local = conventions(country)
    parts = local.words(name[:200])
    directions = []
    if len(parts) > 2 and parts[-1] in local.directions:
        directions.append(local.directions[parts.pop()])
    kind = _take_kind(parts, local)
    if len(parts) > 1 and parts[0] in local.directions:
        directions.append(local.directions[parts.pop(0)])
    parts = [word for word in parts if word not in local.particles] or parts
    titles = []
    while len(parts) > 1 and parts[0] in local.titles:
        titles.append(local.titles[parts.pop(0)])
    core = " ".join(local.street_words.get(word, word) for word in _with_digits(parts, local))
    return StreetName(kind, tuple(titles), frozenset(directions), core)


def _take_kind(parts: list[str], local: Conventions) -> str | None:
    if len(parts) > 1:
        for end in (0,) if local.type_comes_first else (-1, 0):
            # At the head of an English name, "St" is a saint and "Dr" a doctor.
            is_name = end == 0 and (parts[0] in local.street_words or parts[0] in local.titles)
            if parts[end] in local.street_types and not is_name:
                return local.street_types[parts.pop(end)]
    for ending in local.glued_types if parts else ():
        if parts[-1].endswith(ending) and len(parts[-1]) > len(ending) + 1:
            parts[-1] = parts[-1].removesuffix(ending)
            return local.street_types[ending]
    return None


def _with_digits(parts: list[str], local: Conventions) -> list[str]:
    """ "Vinte e Cinco de Março" is "25 de Março", and "Fifth" is "5th"."""
    result: list[str] = []
    total = 0
    for word in parts:
        value = local.numerals.get(word)
        if value is None:
            total = 0
            result.append(match[1] if (match := _ORDINAL.fullmatch(word)) else word)
        elif total:
            total = total * value if value == 1000 else total + value
            result[-1] = str(total)
        else:
            total = value
            result.append(str(total))
    return result


def parse_number(text: str) -> HouseNumber | None:
    """None for "s/n", "km 81" and the like."""
    if text.isascii() and text.isdigit() and len(text) < 8:
        return HouseNumber(int(text), "")
    plain = fold(text[:40]).strip().replace("–", "-")
    if _SCIENTIFIC.fullmatch(plain):
        return HouseNumber(round(float(plain)), "")
    match = _HOUSE.fullmatch(_THOUSANDS.sub("", plain))
    return HouseNumber(int(match[1]), _NOT_IN_LABEL.sub("", match[2])) if match else None
