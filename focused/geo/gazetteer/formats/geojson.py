"""GeoJSON: a feature on each line as OpenAddresses writes it, or a FeatureCollection."""

from __future__ import annotations

import itertools
import json
import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any

import orjson

from focused.errors import InputError
from focused.geo.gazetteer.formats.entries import Entry, Line, Skipped, entry_reader, name_columns

_FEATURES = re.compile(r'"features"\s*:\s*\[')
_BETWEEN = re.compile(r"[\s,]*")
_LARGEST_FEATURE = 16_000_000


def read_geojson(lines: Iterator[str]) -> Iterator[Entry | Skipped]:
    head = list(itertools.islice(lines, 50))
    lines = itertools.chain(head, lines)
    is_collection = any(map(_FEATURES.search, head))
    is_by_line = not is_collection and any(isinstance(_parsed(line), dict) for line in head[:5])
    if is_by_line:
        features = ((n, _parsed(line)) for n, line in enumerate(lines, 1) if _has_content(line))
        return itertools.starmap(_entry, features)
    return itertools.starmap(_entry, enumerate(_in_sequence(lines, is_collection), 1))


def _has_content(line: str) -> bool:
    return line.strip() not in ("", "[", "]") and not line.startswith(("#", "//"))


def _parsed(line: str) -> Any:
    try:
        return orjson.loads(line.strip().strip("\x1e,"))
    except orjson.JSONDecodeError:
        return None


def _in_sequence(lines: Iterator[str], is_collection: bool) -> Iterator[Any]:
    """The values of the array of features, or values that simply follow one another."""
    text = "".join(itertools.islice(lines, 2000))
    opening = _FEATURES.search(text) if is_collection else re.match(r"\s*\[", text)
    position, decoder = opening.end() if opening else 0, json.JSONDecoder()
    while True:
        gap = _BETWEEN.match(text, position)
        position = gap.end() if gap else position
        if text.startswith("]", position):
            return
        try:
            value, position = decoder.raw_decode(text, position)
        except (ValueError, RecursionError):
            text, position = text[position:], 0
            more = "".join(itertools.islice(lines, 20_000))
            if not more and not text and not opening:
                return
            if not more or len(text) > _LARGEST_FEATURE:
                raise InputError(f"the JSON is damaged or cut short at {text[:60]!r}") from None
            text += more
        else:
            yield value


def _entry(number: int, feature: Any) -> Entry | Skipped:
    if not isinstance(feature, dict):
        return Skipped("not a JSON object", number)
    properties = feature.get("properties", feature)
    if not isinstance(properties, dict):
        return Skipped("no properties", number)
    cells = [
        str(v).strip() if isinstance(v, str | int | float) else "" for v in properties.values()
    ]
    return _reader(tuple(properties))(cells, number, _line(feature.get("geometry")))


@lru_cache(256)
def _reader(names: tuple[str, ...]) -> Callable[[list[str], int, Line | None], Entry | Skipped]:
    return entry_reader(name_columns(list(names)))


def _line(geometry: Any) -> Line | None:
    """A point, a line, or the middle of a building's outline."""
    try:
        points = [geometry["coordinates"]]
        while isinstance(points[0][0], list):
            points = points[0]
        line = [(float(point[1]), float(point[0])) for point in points]
    except (TypeError, KeyError, IndexError, ValueError, OverflowError):
        return None
    return [middle_of(line)] if "Polygon" in str(geometry.get("type")) else line


def middle_of(outline: Line) -> tuple[float, float]:
    lats, lons = zip(*outline, strict=True)
    return (min(lats) + max(lats)) / 2, (min(lons) + max(lons)) / 2
