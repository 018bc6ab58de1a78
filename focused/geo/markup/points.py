"""Coordinates in map links and meta tags."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote

from focused.geo.address import Point
from focused.page import Page

_LAT, _LON = r"(?P<lat>-?\d{1,2}\.\d+)", r"(?P<lon>-?\d{1,3}\.\d+)"
_MAP_SERVICE = re.compile(
    r"geo:|https?://(?:[^/]*\.)?(?:google\.[a-z.]+/maps|maps\.[a-z.]+/|openstreetmap\.|osm\.org/"
    r"|bing\.com/maps|waze\.com/|here\.com/|mapquest\.com/)"
)
_MARKERS = (
    rf"!3d{_LAT}!4d{_LON}",
    rf"^geo:{_LAT},{_LON}",
    rf"[?&](?:q|query|daddr|destination|marker|coordinate|to)=(?:loc:|ll\.)?{_LAT},[ +]?{_LON}",
    rf"/maps/(?:place|search|dir/[^/]*)/{_LAT},[ +]?{_LON}",
    rf"mlat={_LAT}&mlon={_LON}",
    rf"point\.{_LAT}_{_LON}",
    rf"(?:waze|apple)\.com/.*[?&]ll={_LAT},{_LON}",
)
# The middle of the map's view, which may lie some way from the place.
_VIEWS = (
    rf"(?:/@|[?&](?:ll|center|map)=){_LAT},{_LON}",
    rf"!2d{_LON}!3d{_LAT}",
    rf"map=\d+/{_LAT}/{_LON}",
    rf"cp={_LAT}~{_LON}",
)
# A view of a whole town says nothing of where a house is.
_WIDE_VIEW = re.compile(
    r",(?:\d|1[0-3])(?:\.\d+)?z|map=(?:\d|1[0-3])/|[?&]z(?:oom)?=(?:\d|1[0-3])\b|!1d\d{6}"
)
_PAIR = re.compile(rf"\s*{_LAT}\s*[;, ]\s*{_LON}")


class LinkedPoint(NamedTuple):
    start: int  # of the link, in Page.text
    point: Point


def point_of(latitude: str | None, longitude: str | None, precision: str = "exact") -> Point | None:
    try:
        lat, lon = (float((value or "").replace(",", ".")) for value in (latitude, longitude))
    except ValueError:
        return None
    # Two decimals name a town, and 0,0 is a form left empty.
    is_coarse = round(lat, 2) == lat and round(lon, 2) == lon
    return (
        Point(lat, lon, precision) if abs(lat) <= 90 and abs(lon) <= 180 and not is_coarse else None
    )


def point_in_url(url: str) -> Point | None:
    if not _MAP_SERVICE.match(url):
        return None
    url = unquote(url[:2000])
    for forms, precision in ((_MARKERS, "exact"), (_VIEWS, "approximate")):
        for form in forms:
            if (match := re.search(form, url)) and (
                forms is _MARKERS or not _WIDE_VIEW.search(url)
            ):
                return point_of(match["lat"], match["lon"], precision)
    return None


def linked_points(page: Page) -> Iterator[LinkedPoint]:
    for link in page.links + page.other_links:
        url = link.url
        if ("map" in url or "waze" in url or url[0] == "g") and (point := point_in_url(url)):
            yield LinkedPoint(link.start, point)


def page_point(page: Page) -> Point | None:
    """Meta tags place the page as a whole, and often give no more than its district."""
    meta = page.meta
    for name in ("geo.position", "icbm"):
        if pair := _PAIR.match(meta.get(name, "")):
            return point_of(pair["lat"], pair["lon"], "approximate")
    for prefix in ("place:location:", "og:"):
        if point := point_of(meta.get(prefix + "latitude"), meta.get(prefix + "longitude")):
            return point
    return None
