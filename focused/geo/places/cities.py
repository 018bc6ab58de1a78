"""A city as a user types it, and whether a place is in it."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from focused.errors import InputError
from focused.geo.gazetteer import default_gazetteer
from focused.geo.places.keys import text_key

_SEPARATOR = re.compile(r",|\s[-–]\s|[-/( ](?=[A-Z]{2}\)?$)|/(?=\w\w$)")
_LONGEST_ABBREVIATION = 3


class CityFilter(NamedTuple):
    city: str
    region: str | None  # a state or a country

    @classmethod
    def parse(cls, text: str) -> CityFilter:
        name, *others = _SEPARATOR.split(text.strip())
        regions = filter(None, (other.strip(" ()") for other in others))
        if not (key := text_key(name)):
            raise InputError(f"{text!r} is not the name of a city")
        return cls(key, next(regions, None))

    def admits(self, place: Mapping[str, Any]) -> bool:
        if text_key(place["city"]) != self.city:
            return False
        state: str | None = place["state"]
        country: str | None = place["country"]
        if not (self.region and state and country):
            return True
        if len(self.region) <= _LONGEST_ABBREVIATION and self.region.upper() in (state, country):
            return True
        gazetteer = default_gazetteer()
        named = gazetteer.find_state(self.region, country)
        return named == state if named else gazetteer.builtin.country_code(self.region) == country
