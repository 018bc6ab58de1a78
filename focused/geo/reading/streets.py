"""The basic address: a street's type, name and number."""

from __future__ import annotations

import functools
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from focused.geo.countries import Country
from focused.geo.plain import any_of
from focused.geo.reading.grammar import Form
from focused.geo.reading.postcodes import YEAR

_NAME_WORD = re.compile(r"[A-Za-z0-9]+(?:'s\b|')?")


class Street(NamedTuple):
    start: int
    end: int
    name: tuple[int, int]  # with its type
    number: tuple[int, int] | None
    numbered: bool  # a number, or s/n in its place
    strong: bool  # its type is hardly ever an ordinary word
    tidy: bool  # capitalized as a name is


def find_streets(
    text: str, start: int, end: int, forms: Iterable[Form], country: Country
) -> list[Street]:
    """The streets that start in the range, none overlapping. Earlier forms win a tie."""
    found = [street for form in forms for street in _matches(text, start, end, form, country)]
    found.sort(key=lambda street: street.start)
    kept: list[Street] = []
    for street in found:
        if not kept or street.start >= kept[-1].end:
            kept.append(street)
        elif _rank(street) > _rank(kept[-1]):
            kept[-1] = street
    return kept


def _rank(street: Street) -> tuple[bool, bool]:
    return street.tidy, street.strong


def _matches(text: str, start: int, end: int, form: Form, country: Country) -> Iterator[Street]:
    while cut := form.regex.search(text, start, end):
        start = cut.start() + 1
        # Again with no end, which may have cut a word or a number short.
        match = form.regex.match(text, cut.start())
        if not match or _follows_unit_label(text, match, country):
            continue
        groups = match.groupdict()
        if _is_false_range(groups.get("number") or "", country) or _ends_line_above(match):
            continue
        number = match.span("number") if groups.get("number") else None
        street = Street(
            *match.span(),
            match.span("street"),
            number,
            numbered=bool(number or groups.get("none")) or form.special,
            strong=bool(groups.get("strong")) or form.special,
            tidy=_is_spelled_out(match) if form.special else _is_tidy(match["street"], country),
        )
        yield street
        if street.strong and street.tidy:
            start = street.end


def _is_false_range(number: str, country: Country) -> bool:
    """The dash of "© 2014 - 25 Main Street" parts two things."""
    ends = [int(digits) for digits in re.findall(r"\d+", number)]
    is_range = " - " in number and len(ends) == 2 and country.street.unit_separator != "-"
    return is_range and country.street.number == "before" and not 0 < ends[1] - ends[0] < 100


def _ends_line_above(match: re.Match[str]) -> bool:
    """A year, or the 2 of "Page 2", is no number of the street on the next line."""
    text, start = match.string, match.start("street")
    if start == match.start() or text[start - 1] != "\n":
        return False
    follows_word = text[max(0, match.start() - 2) : match.start()].strip(" ").isalpha()
    return follows_word or bool(YEAR.match(text, match.start()))


def _follows_unit_label(text: str, match: re.Match[str], country: Country) -> bool:
    """The 3 of "Unit 3 Palace Court" is no house number."""
    start = match.start()
    if not text[start].isdigit():
        return False
    return bool(_unit_label(country).search(text[max(0, start - 20) : start].lower()))


@functools.lru_cache(maxsize=64)
def _unit_label(country: Country) -> re.Pattern[str]:
    labels = set(country.complement.labels + country.complement.boxes)
    # These also introduce a whole address: "Head office 12 High Street".
    labels -= {"office", "studio", "shop", "building", "bureau", "floor", "fl", "tower", "#"}
    return re.compile(rf"\b{any_of(sorted(labels))}\.? ?#?\Z")


def _is_spelled_out(match: re.Match[str]) -> bool:
    """Codes such as "14 SR 0" and "1275 S 1275 E" are streets only before a town."""
    return not match[0][0].isdigit() or bool(re.search("[A-Z][a-z]|[A-Za-z]{3}", match["street"]))


def _is_tidy(street: str, country: Country) -> bool:
    rules = country.street
    words = _NAME_WORD.findall(street)
    # The "and" of a corner follows a street's type.
    pairs = zip(["", *words], words, strict=False)
    words = [
        word
        for last, word in pairs
        if last.lower() not in rules.types_after or word not in rules.breaks
    ]
    if street[0].islower() and words[0] not in _bare_types(country):
        return False
    if (words[0].lower() in _bare_types(country)) and len(words) > 1 and not rules.types_after:
        words = words[1:]
        # A type of several words: "lieu-dit", "zone industrielle".
        while len(words) > 1 and words[0] in _bare_types(country):
            words = words[1:]
    names = [word for word in words if word.lower() not in rules.connectors]
    is_bare_type = len(names) == 1 and names[0].lower() in rules.types_after
    if not names or is_bare_type or words[-1] in rules.connectors:
        return False
    if any(word.lower() in rules.breaks for word in names if len(word) > 1):
        return False
    return all(not word[0].islower() or word in _bare_types(country) for word in names[1:]) and (
        not names[0][0].islower() or (len(names) > 1 and names[0] in rules.types_before)
    )


@functools.lru_cache(maxsize=64)
def _bare_types(country: Country) -> frozenset[str]:
    before = country.street.types_before + country.street.weak_types_before
    return frozenset(word for kind in before for word in _NAME_WORD.findall(kind))
