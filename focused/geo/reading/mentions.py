"""Join a street to its locality, and decide whether the two make an address."""

from __future__ import annotations

import re
from typing import NamedTuple

from focused.geo.address import Address
from focused.geo.countries import Countries, Country
from focused.geo.gazetteer import default_gazetteer
from focused.geo.plain import key
from focused.geo.reading.anchors import Anchor
from focused.geo.reading.grammar import grammar
from focused.geo.reading.labels import labels
from focused.geo.reading.locality import Locality, LocalityReader
from focused.geo.reading.parts import MASK, part_reader
from focused.geo.reading.streets import Street, find_streets

_TAIL = 240
_NEXT_WORDS = re.compile(r"(?: | ?[-,] ?)([A-Z][A-Za-z'.-]+(?: [A-Za-z'.-]+){0,3})")
_LAST_WORD = re.compile(r"([A-Za-z.]+)[ ,:|\n-]{0,4}\Z")
_PLACE_BEFORE = re.compile(r"(?:[A-Z][A-Za-z'.]*(?: d[aeo]s?)?[ ,/:-]{1,3}){1,6}\n?\Z")
_SEGMENT_START = re.compile(r"(?:\A|[\n,:;|(\x00]|[ .]-|\.|\b[a-z]+) ?\Z")


class Mention(NamedTuple):
    start: int
    end: int
    street: Street | None
    locality: Locality
    country: Country

    @property
    def is_settled(self) -> bool:
        """No other country, and no other street nearby, could explain its postcode better."""
        return self.locality.evidence >= 5 and self.street is not None and self.street.strong


class MentionReader:
    def __init__(self, written: str, text: str, country: Country, countries: Countries) -> None:
        self._written, self._text, self._country = written, text, country
        self._countries = countries
        self._labels = labels(countries)
        self._parts = part_reader(country, countries)
        self._localities = LocalityReader(written, country, self._parts)

    def _locality(self, start: int, limit: int, any_case: bool = False) -> Locality:
        parts = self._parts.read(self._text, start, min(limit, start + _TAIL), any_case)
        return self._localities.read(parts)

    def at_street(self, street: Street, limit: int) -> Mention | None:
        locality = self._locality(street.end, limit, self._text[slice(*street.name)].islower())
        if not locality.city and (locality.postcode or not street.strong):
            street, locality = self._split_off_city(street, locality, limit)
        if not self._is_address(street, locality):
            return None
        end = max(street.end, locality.end)
        return Mention(street.start, end, street, locality, self._country)

    def _split_off_city(
        self, street: Street, locality: Locality, limit: int
    ) -> tuple[Street, Locality]:
        """With no comma, an open-ended name runs on: "1723 North Halsted Chicago, IL 60614"."""
        start, end = street.name
        second_word = self._text.find(" ", start, end) + 1
        third_word = self._text.find(" ", second_word, end) + 1
        for first in (third_word, second_word) if end == street.end else ():
            if first and (town := self._localities.towns.at_end((first, end))):
                longer = self._locality(town[0], limit)
                if longer.state or (longer.postcode and first == third_word):
                    return street._replace(end=town[0] - 1, name=(start, town[0] - 1)), longer
        return street, locality

    def _is_address(self, street: Street, locality: Locality) -> bool:
        """The less a street speaks for itself, the more identifiers must follow it."""
        placed = bool(locality.postcode or (locality.state and locality.known_city))
        if street.strong and street.tidy:
            return street.numbered or placed
        if locality.interrupted:
            return street.strong and street.numbered and locality.evidence >= 5
        if street.numbered and street.tidy:
            return placed or self._is_introduced(street, locality)
        if street.strong and street.numbered:
            short = self._text.count(" ", *street.name) < 5
            return placed or (short and self._is_introduced(street, locality))
        return locality.evidence >= 5 and (street.numbered or street.tidy)

    def _is_introduced(self, street: Street, locality: Locality) -> bool:
        """Labelled as an address, or set apart and followed by a town or a phone."""
        before = self._text[max(0, street.start - 30) : street.start]
        words = key(before).split()
        if before.rstrip(" ")[-1:] in ":\n" and not self._labels.address.isdisjoint(words[-1:]):
            return True
        if locality.known_city:
            return locality.city is not None and locality.city[0] - street.end < 30
        after = self._text[max(street.end, locality.end) :][:14]
        return bool(_SEGMENT_START.search(before)) and MASK in after

    def at_postcode(self, postcode: Anchor, floor: int) -> Mention | None:
        """A partial address: a postcode that a keyword, a state or a town vouches for."""
        text, rules = self._text, self._country.postcode
        before = text[max(floor, postcode.start - 70) : postcode.start]
        last = _LAST_WORD.search(before[-24:])
        word = last[1].replace(".", "") if last else ""
        keyed = word.lower() in self._parts.keywords or (
            word in rules.prefixes and before.endswith("-")
        )
        distinct = not text[postcode.start : postcode.end].isdigit()
        if rules.place == "before":
            after = _NEXT_WORDS.match(text, postcode.end)
            vouched = bool(after and self._localities.towns.at_start(after.span(1)))
        else:
            vouched = word in self._parts.codes or word.lower() in self._parts.state_endings
        if not (keyed or distinct or vouched):
            return None
        if not keyed and self._labels.before_number(text, postcode.start) and not vouched:
            return None
        place = _PLACE_BEFORE.search(before) if keyed or rules.place != "before" else None
        start = postcode.start - (len(place[0]) if place else 0)
        if keyed and last and not place:
            start -= len(last[0])
        locality = self._locality(start, postcode.end + 60)
        if locality.postcode_at != postcode.start or not locality.postcode:
            return None
        listed = default_gazetteer().find_postcode(locality.postcode, self._country.code)
        if not (keyed or locality.known_city or (distinct and (listed or locality.city))):
            return None
        locality.complements.clear()
        locality.neighborhood = None
        start = min(postcode.start, locality.city[0] if locality.city else postcode.start)
        return Mention(start, locality.end, None, locality, self._country)

    def before_postcode(self, postcode: Anchor, floor: int, has_type: bool) -> Mention | None:
        """The best street, with or without type and number, that this postcode belongs to."""
        rules, country = grammar(self._country), self._country
        kinds = [rules.forms, rules.numberless_forms] if has_type else []
        kinds += [[rules.typeless_form]] if country.street.typeless else []
        found = []
        for kind in kinds:
            for street in find_streets(self._text, floor, postcode.start, kind, country)[-3:]:
                if street.end > postcode.start:
                    continue
                typeless = kind[0] is rules.typeless_form if country.street.typeless else False
                mention = self.at_street(street, postcode.end + 80)
                if mention and mention.locality.postcode_at == postcode.start:
                    if self._stands_alone(mention, typeless):
                        found.append(mention)
        return max(found, key=_preference, default=None)

    def _stands_alone(self, mention: Mention, typeless: bool) -> bool:
        street, locality = mention.street, mention.locality
        assert street is not None
        if street.numbered and not typeless:
            return True
        name = self._text[slice(*street.name)].lower()
        if typeless and (self._labels.organization.search(name) or name in self._labels.generic):
            return False
        lines = self._text.count("\n", street.end, locality.postcode_at)
        if typeless and self._country.street.number == "after":
            return bool(locality.city) and lines <= 1 and not locality.neighborhood
        before = self._text[max(0, street.start - 12) : street.start]
        if typeless and (not _SEGMENT_START.search(before) or "©" in before):
            return False
        return lines <= 4 and (street.strong or bool(locality.city))


def _preference(mention: Mention) -> tuple[bool, bool, bool, int]:
    street = mention.street
    assert street is not None
    return (
        street.tidy,
        street.strong,
        street.numbered,
        -mention.start if street.strong else street.end,
    )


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
