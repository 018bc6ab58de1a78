"""Join a street to its locality, and decide whether the two make an address."""

from __future__ import annotations

import re
from typing import NamedTuple

from focused.geo.countries import Countries, Country
from focused.geo.plain import key
from focused.geo.reading.labels import labels
from focused.geo.reading.locality import Locality, LocalityReader
from focused.geo.reading.parts import MASK, part_reader
from focused.geo.reading.postcodes import YEAR
from focused.geo.reading.streets import Street
from focused.geo.reading.towns import Span

_TAIL = 240
_NAME = re.compile(r"[A-Z][a-z.]+,? \Z")
_CAPITALIZED_WORD = re.compile(r" ([A-Z][a-z]+)")
_TITLES = ("St.", "Dr.")
_SMALL_WORD = re.compile(r" ([a-z]{3,})")
_WORD_AND_YEAR = re.compile(r"\b([A-Za-z]++)\.? (?:\d\d?,? )?(?:1\d|20)\d\d\Z")
_YEAR_AND_SAINT = re.compile(r"1\d{3}\b.* St\.? [A-Z]\Z")  # in 1746, Fort St George
_WORD_AFTER_DAY = re.compile(r"\.? (?:de )?([A-Za-z]+)")
_SET_APART = re.compile(r"(?:\A|[\n:|(-]|\bat) ?\Z")
SEGMENT_START = re.compile(r"(?:\A|[\n,:;|(\x00]|[ .]-|\.|\b[a-z]+) ?\Z")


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
        if key(self._text[start:end]).rpartition(" ")[2] in self._country.street.types:
            return street, locality
        gaps = [index + 1 for index in range(start, end) if self._text[index] == " "][:2]
        for first in reversed(gaps) if end == street.end else ():
            if town := self._localities.towns.at_end((first, end)):
                longer = self._locality(town[0], limit)
                if longer.state or (longer.postcode and (first != gaps[0] or not street.strong)):
                    return street._replace(end=town[0] - 1, name=(start, town[0] - 1)), longer
        return street, locality

    def _is_address(self, street: Street, locality: Locality) -> bool:
        """The less a street speaks for itself, the more identifiers must follow it."""
        placed = bool(locality.postcode or (locality.state and locality.known_city))
        is_sure = locality.postcode or (street.strong and street.tidy and locality.known_city)
        if not is_sure and self._is_date(street):
            return False
        if street.strong and street.tidy:
            return placed or (street.numbered and not self._is_other_number(street, locality))
        if locality.interrupted:
            return street.strong and street.numbered and locality.evidence >= 4
        if street.numbered and street.tidy:
            is_bare = not (locality.city or locality.state) and (locality.postcode or "").isdigit()
            return (placed and not is_bare) or (
                self._is_introduced(street, locality)
                and not self._is_other_number(street, locality)
            )
        if street.strong and street.numbered:
            # Careless writers use no capitals at all, while "1973 graduate of St. Thomas" is prose.
            name = self._text[slice(*street.name)]
            ends_in_type = key(name).rpartition(" ")[2] in self._country.street.types_after
            is_prose = ends_in_type and name[0].islower() and not name.islower()
            if is_prose and not (locality.postcode or locality.state):
                return False
            short = self._text.count(" ", *street.name) < 5
            # "Rua das flores, 12": the capital and the comma are an address's.
            formal = self._text[street.start].isupper() and self._text[street.name[1] :][:1] == ","
            formal = formal and not self._is_other_number(street, locality)
            return placed or (short and (formal or self._is_introduced(street, locality)))
        # The gazetteer lacks villages: "Place de la Mairie, 12340 Cruéjouls".
        city, postcode_at = locality.city, locality.postcode_at
        if street.tidy and city and street.end < postcode_at < min(city[0], street.end + 4):
            return True
        return locality.evidence >= 5 and (street.numbered or street.tidy)

    def _is_date(self, street: Street) -> bool:
        """Such as "July 6, 2002, Veterans Plaza" and "Rua Augusta, 12 de março"."""
        if street.number is None:
            return False
        first, last = street.number
        if first == street.start:
            beside = _WORD_AND_YEAR.search(self._text, max(0, first - 16), last)
        else:
            beside = _WORD_AFTER_DAY.match(self._text, last) if last - first <= 2 else None
        return bool(beside and beside[1].lower() in self._labels.months)

    def _is_other_number(self, street: Street, locality: Locality) -> bool:
        """With no identifier, a year or a count may pass for a house number."""
        if street.number is None:
            return False
        if street.number[0] == street.start:
            return self._opens_phrase(street, street.number, locality)
        return self._ends_phrase(street, street.number, locality)

    def _opens_phrase(self, street: Street, number: Span, locality: Locality) -> bool:
        """Such as "In 2008 Wall Street fell" and "24 Hour Road Service"."""
        text = self._text
        before = text[max(0, street.start - 24) : street.start]
        is_set_apart = _SET_APART.search(before) or (locality.known_city and _NAME.search(before))
        if YEAR.fullmatch(text, *number) and not is_set_apart:
            return True
        if before[:-1].rpartition(" ")[2].lower() in self._labels.numbered and before[-1] == " ":
            return True
        is_saint = _YEAR_AND_SAINT.match(text, street.start, street.end + 2)
        if is_saint and not (is_set_apart or locality.state or locality.complements):
            return True
        if locality.city or locality.complements:
            return text[number[1]] == "\n" and not locality.known_city
        following = _CAPITALIZED_WORD.match(text, street.end)
        goes_on = following and not self._labels.is_generic(following[1].lower())
        return text[number[1]] == "\n" or bool(goes_on and not self._ends_sentence(street, before))

    def _ends_sentence(self, street: Street, before: str) -> bool:
        """The stop of "3 Favorite Dr. Seuss Books" does not; that of "at 3 Elm Dr. Call" does."""
        if self._text.endswith(_TITLES, 0, street.end):
            return self._labels.introduces_place(before, self._country)
        return self._text[street.end - 1] == "."

    def _ends_phrase(self, street: Street, number: Span, locality: Locality) -> bool:
        """Such as "na Rua Augusta, 3 pessoas" and "al via Sanremo 2024"."""
        text, rules = self._text, self._country.street
        gap = text[street.name[1] : number[0]]
        if text[slice(*street.name)].lower().rpartition(" ")[2] in self._labels.numbered:
            return gap == " "
        if locality.known_city:
            is_year = gap == " " and bool(YEAR.fullmatch(text, *number))
            return is_year and text[street.start].islower()
        if gap not in ("", " ", ", ", " - ", ": "):
            return gap in ("\n", " | ", ". ")
        counted = _SMALL_WORD.match(text, number[1])
        if counted and locality.end <= number[1] and counted[1] not in rules.breaks:
            return bool(rules.types_before)
        return bool(YEAR.fullmatch(text, *number)) and "," not in gap

    def _is_pointed_to(self, street: Street, locality: Locality, before: str) -> bool:
        """Such as "Praia do Flamengo, 66, Bloco B" and "visit us at 88 Harbor Place"."""
        number_first = street.number is not None and street.number[0] == street.start
        if not (number_first or self._text[street.name[1] :][:1] == ","):
            return False
        if locality.complements and locality.complements[0][0] - street.end <= 3:
            return any(map(str.isspace, self._text[slice(*locality.complements[0])]))
        word = before.rstrip(" ").rpartition(" ")[2]
        # Only the first and plainest: "to" and "from" lead to much else.
        return number_first and word in self._country.words.at[:1]

    def _is_introduced(self, street: Street, locality: Locality) -> bool:
        """Labelled as an address, or set apart and followed by a town or a phone."""
        before = self._text[max(0, street.start - 30) : street.start]
        words = key(before).split()
        if before.rstrip(" ")[-1:] in ":\n" and not self._labels.address.isdisjoint(words[-1:]):
            return True
        if street.tidy and self._is_pointed_to(street, locality, before):
            return True
        if locality.known_city:
            return locality.city is not None and locality.city[0] - street.end < 30
        after = self._text[max(street.end, locality.end) :][:14]
        return bool(SEGMENT_START.search(before)) and MASK in after
