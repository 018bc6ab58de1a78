"""Addresses in an OpenStreetMap extract: tagged nodes, and buildings by their middle."""

from __future__ import annotations

import tempfile
from collections.abc import Iterator
from pathlib import Path

from focused.errors import InputError
from focused.geo.gazetteer.formats.entries import Entry, Skipped, entry_reader, name_columns
from focused.geo.gazetteer.formats.geojson import middle_of

_TAGS = [f"addr:{tag}" for tag in ("street", "housenumber", "suburb", "city", "state", "postcode")]
# A larger extract keeps its nodes' positions on disk.
_IN_MEMORY_BYTES = 50_000_000


def read_osm(path: Path, scratch: Path) -> Iterator[Entry | Skipped]:
    try:
        import osmium
    except ImportError:
        raise InputError('OSM files need an extra: pip install ".[osm]" in a clone') from None
    read = entry_reader(name_columns(_TAGS))
    with tempfile.TemporaryDirectory(dir=scratch, ignore_cleanup_errors=True) as folder:
        is_large = path.stat().st_size > _IN_MEMORY_BYTES
        objects = (
            osmium.FileProcessor(osmium.io.File(str(path.absolute()), "pbf"))
            .with_locations(f"sparse_file_array,{folder}/nodes" if is_large else "flex_mem")
            .with_filter(osmium.filter.KeyFilter("addr:housenumber"))
        )
        try:
            for count, found in enumerate(objects, 1):
                if isinstance(found, osmium.osm.Node):
                    places = [found.location]
                elif isinstance(found, osmium.osm.Way):
                    places = [node.location for node in found.nodes]
                else:
                    yield Skipped("a relation, not a node or a way", count)
                    continue
                outline = [(place.lat, place.lon) for place in places if place.valid()]
                cells = [found.tags.get(tag) or "" for tag in _TAGS]
                cells[0] = cells[0] or found.tags.get("addr:place") or ""
                point = [middle_of(outline)] if outline else None
                for number in cells[1].split(";"):
                    yield read([cells[0], number, *cells[2:]], count, point)
        except RuntimeError as error:
            raise InputError(f"the PBF data is damaged or cut short: {error}") from error
