"""Place an address on the map as precisely as the data allows."""

from __future__ import annotations

import os
import threading
from pathlib import Path
from typing import Any

from focused.geo.gazetteer.builtin import BuiltinIndex
from focused.geo.gazetteer.directory import Directory
from focused.geo.gazetteer.index_file import builtin_index
from focused.geo.gazetteer.locality import Locality, settle_locality
from focused.geo.gazetteer.model import Location
from focused.home import focused_home


class Gazetteer(Directory):
    def __init__(self, home: Path) -> None:
        super().__init__(BuiltinIndex(builtin_index(home / "gazetteer")))

    def locate(self, address: dict[str, Any]) -> None:
        """Fill in a missing city and state, `conflict`, and `location` unless it has one."""
        address.setdefault("conflict", None)
        address.setdefault("location", None)
        locality = settle_locality(self, address)
        if locality is None:
            return
        _fill_in(address, locality)
        bbox = locality.city.bbox if locality.city else None
        if address["location"] is None and (location := _centre(locality)):
            address["location"] = location.as_dict(bbox)


def _fill_in(address: dict[str, Any], locality: Locality) -> None:
    if locality.conflict:
        address.update(conflict=locality.conflict, city=None, state=None)
    elif locality.city_was_district:
        address.update(neighborhood=address.get("neighborhood") or address["city"], city=None)
    address["city"] = address.get("city") or locality.city_name
    address["state"] = address.get("state") or locality.state
    address["country"] = address.get("country") or locality.country


def _centre(locality: Locality) -> Location | None:
    if locality.postcode and (centre := locality.postcode.centre):
        return Location(centre.lat, centre.lon, "postcode")
    return Location(locality.city.lat, locality.city.lon, "city") if locality.city else None


_opened: dict[tuple[int, str | None], Gazetteer] = {}
_opening = threading.Lock()


def default_gazetteer() -> Gazetteer:
    """This process's gazetteer for FOCUSED_HOME. A forked child opens its own connections."""
    key = os.getpid(), os.environ.get("FOCUSED_HOME")
    with _opening:
        if key not in _opened:
            _opened.clear()
            _opened[key] = Gazetteer(focused_home())
        return _opened[key]
