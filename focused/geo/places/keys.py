"""The parts of an address, reduced to what two spellings of it have in common."""

from __future__ import annotations

import functools
import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from focused.errors import InputError
from focused.geo.gazetteer.conventions import conventions
from focused.geo.places.vocabulary import listed_words
from focused.text import fold, is_near, stop_words, words

Name = tuple[str, ...]

_HOUSE_NUMBER = re.compile(r"[0-9]+(?:\.[0-9]{3}\b)?")
_UNIT = re.compile(r"([0-9]{1,6})(?:-?([a-z])\b)?")
_STATE_AT_END = re.compile(r"(.+?)\s*(?:[,/]|\s[-–]\s)\s*(\w{2,3})|(.+?)[- ]([A-Z]{2})")


class Street(NamedTuple):
    kind: str | None
    qualifiers: frozenset[str]
    name: tuple[str, ...]


@functools.lru_cache(maxsize=4096)
def street_key(street: str, country: str | None) -> Street:
    rules = conventions(country or "BR")
    parts = rules.words(street)
    kinds = [rules.street_types[w] for w in parts if w in rules.street_types]
    marks = {**rules.titles, **rules.directions}
    core = [
        w
        for w in parts
        if w not in rules.street_types and w not in marks and w not in rules.particles
    ]
    return Street(
        kinds[0] if kinds else None,
        frozenset(marks[w] for w in parts if w in marks),
        tuple(core or parts),
    )


def same_street(a: Street, b: Street) -> bool:
    return a.name == b.name and (a.kind == b.kind or not (a.kind and b.kind))


def building_key(address: Mapping[str, Any]) -> str:
    """The house number and the street's last word: the parts that people do not leave out."""
    number = _HOUSE_NUMBER.search(str(address.get("number") or ""))
    name = street_key(address["street"], address.get("country")).name
    return f"{name[-1] if name else ''} {number[0].replace('.', '').lstrip('0') if number else ''}"


@functools.lru_cache(maxsize=4096)
def text_key(text: str | None) -> str | None:
    return "".join(words(text or "")) or None


def postcode_key(code: str | None, country: str | None) -> str | None:
    """Without the last part of a ZIP+4 or a CEP, which tells floors and large users apart."""
    key = text_key(code)
    return key[:5] if key and country in ("US", "BR") else key


def unit_key(complement: str | None) -> str | None:
    """The room: the highest number, since floors and blocks have low ones, or else a letter."""
    if not complement:
        return None
    if units := _UNIT.findall(fold(complement)):
        return "{}{}".format(*max((int(number), letter) for number, letter in units))
    return next((word for word in reversed(words(complement)) if len(word) == 1), None)


@functools.lru_cache(maxsize=4096)
def name_key(name: str | None) -> Name:
    """Empty for a heading such as "Contact us", which names nobody."""
    parts = words(name or "")
    while parts and parts[-1] in listed_words("legal"):
        parts.pop()
    # A last word counts even if it is a stop word: "Clinic A".
    key = (*(word for word in parts[:-1] if word not in stop_words()), *parts[-1:])
    return () if listed_words("contact").issuperset(set(key) - {"us", "fale"}) else key


def similar_names(a: Name, b: Name) -> bool:
    """One has all the words of the other, but for a slip."""
    shorter, longer = sorted((a, b), key=lambda name: (len(name), name))
    found = (word in longer or any(is_near(word, other) for other in longer) for word in shorter)
    return all(found) or "".join(a) == "".join(b)


def own_words(name: Name) -> set[str]:
    """Those that do not just say what kind of business it is."""
    return {word for word in name if len(word) > 2} - listed_words("trades")


class CityFilter(NamedTuple):
    city: str
    state: str | None

    @classmethod
    def parse(cls, text: str) -> CityFilter:
        """A city's name, perhaps followed by its state's abbreviation."""
        split = _STATE_AT_END.fullmatch(text.strip())
        city, state = filter(None, split.groups()) if split else (text, None)
        if not (key := text_key(city)):
            raise InputError(f"{text!r} is not the name of a city")
        return cls(key, text_key(state))

    def admits(self, city: str | None, state: str | None) -> bool:
        other_state = self.state and state and text_key(state) != self.state
        return text_key(city) == self.city and not other_state
