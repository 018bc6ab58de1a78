"""Offline geocoding: built-in towns, postcodes and area codes, and the files that users import."""

from focused.geo.gazetteer.areas import resolve_area
from focused.geo.gazetteer.geocoder import Gazetteer, default_gazetteer
from focused.geo.gazetteer.model import AreaCode, City, Postcode

__all__ = ["AreaCode", "City", "Gazetteer", "Postcode", "default_gazetteer", "resolve_area"]
