"""Join a street to its locality, and decide whether the two make an address."""

from __future__ import annotations

import re
from typing import NamedTuple

from focused.geo.countries import Countries, Country
from focused.geo.plain import key
from focused.geo.reading.labels import labels
from focused.geo.reading.locality import Locality, LocalityReader
from focused.geo.reading.parts import MASK, part_reader
from focused.geo.reading.streets import Street

_TAIL = 240
_YEAR = re.compile(r"(?:19|20)\d\d")
_SMALL_WORD = re.compile(r" ([a-z]{3,})")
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
                if longer.state or (longer.postcode and first != gaps[0]):
                    return street._replace(end=town[0] - 1, name=(start, town[0] - 1)), longer
        return street, locality

    def _is_address(self, street: Street, locality: Locality) -> bool:
        """The less a street speaks for itself, the more identifiers must follow it."""
        placed = bool(locality.postcode or (locality.state and locality.known_city))
        if street.strong and street.tidy:
            return placed or (street.numbered and not self._is_other_number(street, locality))
        if locality.interrupted:
            return street.strong and street.numbered and locality.evidence >= 4
        if street.numbered and street.tidy:
            return placed or self._is_introduced(street, locality)
        if street.strong and street.numbered:
            short = self._text.count(" ", *street.name) < 5
            # "Rua das flores, 12": the capital and the comma are an address's.
            formal = self._text[street.start].isupper() and self._text[street.name[1] :][:1] == ","
            formal = formal and not self._is_other_number(street, locality)
            return placed or (short and (formal or self._is_introduced(street, locality)))
        return locality.evidence >= 5 and (street.numbered or street.tidy)

    def _is_other_number(self, street: Street, locality: Locality) -> bool:
        """A year or a count: "In 2008 Wall Street fell", "na Rua Augusta, 3 pessoas"."""
        if street.number is None or locality.known_city:
            return False
        text, (start, end) = self._text, street.number
        is_year = bool(_YEAR.fullmatch(text, start, end))
        if start == street.start:
            before = text[max(0, start - 12) : start]
            return text[end] == "\n" or (is_year and not _SET_APART.search(before))
        if text[street.name[1] : start] not in ("", " ", ", ", " - ", ": ", "\n"):
            return False
        counted = _SMALL_WORD.match(text, end)
        if counted and locality.end <= end and counted[1] not in self._country.street.breaks:
            return self._country.street.types_before != ()
        return is_year and text[street.name[1]] != ","

    def _is_introduced(self, street: Street, locality: Locality) -> bool:
        """Labelled as an address, or set apart and followed by a town or a phone."""
        before = self._text[max(0, street.start - 30) : street.start]
        words = key(before).split()
        if before.rstrip(" ")[-1:] in ":\n" and not self._labels.address.isdisjoint(words[-1:]):
            return True
        if locality.known_city:
            return locality.city is not None and locality.city[0] - street.end < 30
        after = self._text[max(street.end, locality.end) :][:14]
        return bool(SEGMENT_START.search(before)) and MASK in after
