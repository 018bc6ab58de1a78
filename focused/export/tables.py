"""Stream rows to a file as JSON, JSON Lines, CSV, XLSX or GeoJSON."""

from __future__ import annotations

import codecs
import csv
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import Any, BinaryIO

import orjson

from focused.errors import InputError
from focused.export.cells import Cell, cell, csv_text, fit
from focused.export.files import replacing

Row = Mapping[str, Any]

MEDIA_TYPES = {
    "json": "application/json",
    "jsonl": "application/x-ndjson",
    "csv": "text/csv; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "geojson": "application/geo+json",
}
SPREADSHEETS = ("csv", "xlsx")
_ALIASES = {"jl": "jsonl", "ndjson": "jsonl", "jsonlines": "jsonl"}


@dataclass
class Written:
    rows: int = 0
    cut_cells: int = 0  # longer than a spreadsheet's cell


def check_format(name: str) -> str:
    known = _ALIASES.get(name.lower(), name.lower())
    if known not in MEDIA_TYPES:
        raise InputError(f"unknown format {name!r}: use one of {', '.join(MEDIA_TYPES)}")
    return known


def format_of(path: str | os.PathLike[str]) -> str:
    """The format that a file's extension names."""
    try:
        return check_format(Path(path).suffix[1:])
    except InputError:
        endings = ", ".join(f".{name}" for name in MEDIA_TYPES)
        raise InputError(f"cannot tell the format of {path}: end it in one of {endings}") from None


def write_table(
    rows: Iterable[Row],
    target: str | os.PathLike[str] | BinaryIO,
    *,
    format: str | None = None,
    columns: Sequence[str] | None = None,
    title: str = "results",
    semicolons: bool = False,
) -> Written:
    """Write rows to a path, which a failure leaves as it was, or to a stream, left open.

    `columns` are those of CSV and XLSX, by default the first row's keys; the other formats
    hold whole rows. GeoJSON makes points of `lat` and `lon`. `semicolons` writes CSV for an
    Excel that uses decimal commas.
    """
    if isinstance(target, str | os.PathLike):
        format = check_format(format) if format else format_of(target)
        with replacing(target) as stream:
            return write_table(
                rows, stream, format=format, columns=columns, title=title, semicolons=semicolons
            )
    format = check_format(format or "")
    written = Written()
    rows = _counted(rows, written)
    if format == "jsonl":
        target.writelines(orjson.dumps(row) + b"\n" for row in rows)
    elif format == "json":
        _write_array(target, b"[", rows, b"]")
    elif format == "geojson":
        opening = b'{"type":"FeatureCollection","features":['
        _write_array(target, opening, map(_feature, rows), b"]}")
    else:
        first = list(islice(rows, 1))
        columns = columns or (list(first[0]) if first else [])
        lines = ([cell(row.get(name)) for name in columns] for row in chain(first, rows))
        if format == "csv":
            _write_csv(target, columns, lines, written, semicolons)
        else:
            from focused.export.workbook import write_workbook

            write_workbook(target, columns, _fitted(lines, written), title)
    return written


def _counted(rows: Iterable[Row], written: Written) -> Iterator[Row]:
    for row in rows:
        written.rows += 1
        yield row


def _fitted(lines: Iterable[Sequence[Cell]], written: Written) -> Iterator[list[Cell]]:
    for line in lines:
        fitted = [fit(value) if isinstance(value, str) else value for value in line]
        written.cut_cells += sum(new is not old for new, old in zip(fitted, line, strict=True))
        yield fitted


def _write_array(stream: BinaryIO, opening: bytes, rows: Iterable[Row], closing: bytes) -> None:
    stream.write(opening)
    for index, row in enumerate(rows):
        stream.write((b",\n" if index else b"\n") + orjson.dumps(row))
    stream.write(b"\n" + closing + b"\n")


def _feature(row: Row) -> Row:
    properties = dict(row)
    lat, lon = properties.pop("lat", None), properties.pop("lon", None)
    point = None if lat is None or lon is None else {"type": "Point", "coordinates": [lon, lat]}
    return {"type": "Feature", "geometry": point, "properties": properties}


def _write_csv(
    stream: BinaryIO,
    columns: Sequence[str],
    lines: Iterable[Sequence[Cell]],
    written: Written,
    semicolons: bool,
) -> None:
    stream.write(codecs.BOM_UTF8)  # without it Excel reads the system's code page
    writer = csv.writer(codecs.getwriter("utf-8")(stream), delimiter=";" if semicolons else ",")
    texts = (
        [csv_text(value, decimal_comma=semicolons) for value in line]
        for line in chain([columns], lines)
    )
    writer.writerows(_fitted(texts, written))
