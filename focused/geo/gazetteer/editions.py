"""Whether one imported file is a new edition of another, judged by their rows."""

from __future__ import annotations

import sqlite3
from contextlib import closing
from pathlib import Path

from focused.geo.gazetteer.database import open_read_only
from focused.geo.gazetteer.source import About

_SAMPLE = 500
# An edition may move a point, and a neighbouring town may have a street of the same name.
_SAME_STREET = """pieces.core = :core AND pieces.country = :country AND (
    (abs({0}.lat - :lat) < 0.01 AND abs({0}.lon - :lon) < 0.01)
    OR (town_key = :town_key AND town_key != '' AND state IS :state))"""
_POINTS = (
    "points",
    "SELECT core, country, town_key, state, number, points.lat, points.lon "
    "FROM points JOIN pieces ON id = piece",
    "SELECT 1 FROM pieces CROSS JOIN points ON id = piece WHERE number IS :number AND "
    + _SAME_STREET.format("points"),
)
# For each kind of row: its table, how to read one, and how to find that one in another file.
_QUERIES = {
    "addresses": _POINTS,
    "street points": _POINTS,
    "ranges": (
        "ranges",
        "SELECT core, country, town_key, state, first, last, lat, lon "
        "FROM ranges JOIN pieces ON id = piece",
        "SELECT 1 FROM pieces CROSS JOIN ranges ON id = piece "
        "WHERE first = :first AND last = :last AND " + _SAME_STREET.format("pieces"),
    ),
    "postcodes": (
        "postcodes",
        "SELECT code, country FROM postcodes",
        "SELECT 1 FROM postcodes WHERE code = :code AND country = :country",
    ),
    "towns": (
        "towns",
        "SELECT key, country, lat, lon FROM towns",
        "SELECT 1 FROM towns WHERE key = :key AND country = :country "
        "AND abs(lat - :lat) < 0.5 AND abs(lon - :lon) < 0.5",
    ),
}


def share_kept(old: About, old_path: Path, new: About, new_path: Path) -> float:
    """How much of the old import the new one also holds, from 0 to 1, by an even sample."""
    with closing(open_read_only(old_path)) as old_db, closing(open_read_only(new_path)) as new_db:
        old_db.row_factory = sqlite3.Row
        kinds = old.counts.keys() & new.counts.keys()
        kept = sum(old.counts[kind] * _share_found(kind, old_db, new_db) for kind in kinds)
    return kept / sum(old.counts.values())


def _share_found(kind: str, old: sqlite3.Connection, new: sqlite3.Connection) -> float:
    table, read, find = _QUERIES[kind]
    total: int = old.execute(f"SELECT max(rowid) FROM {table}").fetchone()[0]
    sample = {1 + step * total // _SAMPLE for step in range(_SAMPLE)}
    rows = (old.execute(f"{read} WHERE {table}.rowid = ?", (at,)).fetchone() for at in sample)
    return sum(new.execute(find, dict(row)).fetchone() is not None for row in rows) / len(sample)
