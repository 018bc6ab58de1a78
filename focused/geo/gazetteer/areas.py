"""Read a place to stay near: a town, a postcode or coordinates."""

from __future__ import annotations

import re
from collections.abc import Iterator

from focused.errors import InputError
from focused.geo.gazetteer.conventions import conventions, described_countries
from focused.geo.gazetteer.geocoder import Gazetteer, default_gazetteer
from focused.geo.gazetteer.locality import settle_locality
from focused.geo.gazetteer.model import City, Point, distance_km

DEFAULT_RADIUS_KM = 25.0
_SMALLEST_RADIUS_KM = 10.0
_NUMBER = r"\s*([-+]?\d+(?:\.\d+)?)\s*"
_COORDINATES = re.compile(f"{_NUMBER}[,; ]{_NUMBER}(?:[,; ]{_NUMBER}(?:km)?)?", re.IGNORECASE)
_RADIUS = re.compile(r"[,;]\s*(\d+(?:\.\d+)?)\s*km$", re.IGNORECASE)
_SEPARATOR = re.compile(r"[,/()]| [-–] |[- ](?=[A-Z]{2,3}$)")
_POSTCODE = re.compile(r"(?=.*\d)[A-Za-z\d .-]{3,10}")
_FORMS = 'a town ("Belo Horizonte, MG"), a postcode, or "lat,lon" or "lat,lon,km"'

Area = tuple[float, float, float]


def resolve_area(text: str, country: str | None = None) -> Area:
    """Latitude, longitude and radius in km. A town may end in its own radius: ", 40 km"."""
    text = " ".join(text.replace("\u2212", "-").split())
    if len(text) > 200:
        raise InputError(f"the place is longer than 200 characters: give {_FORMS}")
    given = _COORDINATES.fullmatch(text.strip("()"))
    if given and not text.replace(" ", "").isdigit():
        lat, lon = float(given[1]), float(given[2])
        if abs(lat) > 90 or abs(lon) > 180:
            raise InputError(f"{text!r} is off the map: latitude is within ±90, longitude ±180")
        return lat, lon, _radius(given[3], DEFAULT_RADIUS_KM)
    radius = _RADIUS.search(text)
    place = text[: radius.start()] if radius else text
    area = _named_area(default_gazetteer(), place, country.upper() if country else None)
    if area is None:
        hint = ", or import the country's postcodes" if _POSTCODE.fullmatch(place) else ""
        raise InputError(f"cannot find the place {text!r}: give {_FORMS}{hint}")
    return area[0], area[1], _radius(radius[1] if radius else None, area[2])


def _radius(written: str | None, default: float) -> float:
    if written is not None and not 0 < float(written) <= 20_000:
        raise InputError(f"the radius must be above 0 and at most 20,000 km, not {written}")
    return default if written is None else float(written)


def _named_area(gazetteer: Gazetteer, text: str, default: str | None) -> Area | None:
    readings = list(_readings(gazetteer, text))
    # The default country goes first, but "Lisboa, Portugal" is found from anywhere.
    everywhere = gazetteer.builtin.countries()
    for countries in ([default] if default else [], everywhere):
        for name, state, named_country in readings:
            candidates = [named_country] if named_country else list(countries)
            if _POSTCODE.fullmatch(name):
                area = _postcode_area(gazetteer, name, candidates)
            else:
                area = _town_area(gazetteer, name, state, candidates)
            if area:
                return area
    return None


def _readings(gazetteer: Gazetteer, text: str) -> Iterator[tuple[str, str | None, str | None]]:
    """Name, state and country, each way that the text can be cut."""
    yield text, None, None
    parts = [part.strip() for part in _SEPARATOR.split(text) if part.strip()]
    if len(parts) not in (2, 3):
        return
    country = gazetteer.builtin.country_code(parts[-1])
    # "Belém, PA" is not in Panama, but "Lagos, PT" is in Portugal.
    is_state = any(gazetteer.find_state(parts[1], code) for code in described_countries())
    if len(parts) == 2 and (is_state or not country):
        yield parts[0], parts[1], None
    if country:
        yield parts[0], parts[1] if len(parts) == 3 else None, country


def _town_area(
    gazetteer: Gazetteer, name: str, state: str | None, countries: list[str]
) -> Area | None:
    """`state` may also be a county or a province, in a country whose addresses have no state."""
    having = [country for country in countries if state and gazetteer.find_state(state, country)]
    if state and not having:
        having = [country for country in countries if conventions(country).states is None]
    found = [gazetteer.find_city(name, c, state) for c in (having if state else countries)]
    town = max(filter(None, found), key=lambda town: town.population, default=None)
    return _around(town) if town else None


def _postcode_area(gazetteer: Gazetteer, code: str, countries: list[str]) -> Area | None:
    found = [country for country in countries if gazetteer.find_postcode(code, country)]
    if len(found) > 1:
        raise InputError(f"{code!r} is a postcode in {' and '.join(found)}: give the country")
    locality = found and settle_locality(gazetteer, {"postcode": code, "country": found[0]})
    if not locality:
        return None
    if locality.postcode and (centre := locality.postcode.centre):
        return centre.lat, centre.lon, _SMALLEST_RADIUS_KM
    return _around(locality.city) if locality.city else None


def _around(town: City) -> Area:
    radius = max(town.radius_km, _SMALLEST_RADIUS_KM)
    if town.bbox:
        west, south, east, north = town.bbox
        corners = [Point(lat, lon) for lat in (south, north) for lon in (west, east)]
        radius = max(radius, min(distance_km(town, corner) for corner in corners))
    return town.lat, town.lon, round(radius, 1)
