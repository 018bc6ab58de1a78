"""Tell a file's name from a list typed in place, and load the file."""

from __future__ import annotations

import gzip
import io
import re
import sys
import warnings
import zipfile
import zlib
from pathlib import Path
from typing import NamedTuple

from focused.errors import InputError
from focused.text.tables import Row, decode_text

MAX_LIST_BYTES = 200_000_000  # also when unpacked

_LIST_FILE = re.compile(
    r"\.(?:txt|text|lst|list|urls|md|[ct]sv|tab|xls[xm]?|ods|json|jsonl|ndjson|jl|geojson"
    r"|html?|xml|opml|rss|atom|gz)$",
    re.IGNORECASE,
)
_HOST_AND_PATH = re.compile(r"(?:[^\s/\\.:]+(?:\.[^\s/\\.]+)+|localhost(?::\d+)?)/")
_PATH_START = re.compile(r"~?/[^/]|\.\.?[/\\]|[A-Za-z]:\\")
_HYPERLINK_FORMULA = re.compile(r'=HYPERLINK\(\s*"([^"]+)"', re.IGNORECASE)
_UNREADABLE = {
    b"\xd0\xcf\x11\xe0": "an old or locked Office file",
    b"%PDF-": "a PDF",
    b"{\\rtf": "rich text",
    b"SQLite format": "a database",
}


class Source(NamedTuple):
    name: str  # for messages
    text: str = ""
    sheets: tuple[list[Row], ...] = ()  # of a workbook, which has no text
    is_table: bool = False  # by the file's extension


def load(argument: str, kind: str, *, hyperlinks: bool = False) -> Source | None:
    """The file or standard input that the argument names; None if it is the list itself.

    With `hyperlinks`, a workbook's linked cell gives its target in place of its text.
    """
    name = argument.strip()
    if name == "-":
        return _source("standard input", sys.stdin.buffer.read(MAX_LIST_BYTES + 1), hyperlinks)
    path = _existing_path(name)
    if path is None:
        if _looks_like_a_file(name):
            raise InputError(f"the file of {kind} {name} does not exist")
        return None
    try:
        with path.open("rb") as file:
            return _source(name, file.read(MAX_LIST_BYTES + 1), hyperlinks)
    except OSError as error:
        raise InputError(f"cannot read the {kind} in {name}: {error.strerror}") from error


def _existing_path(name: str) -> Path | None:
    try:
        path = Path(name.removeprefix("file://")).expanduser()
        # A folder may share its name with a query, or with the site that was saved in it.
        return path if name and path.exists() and not path.is_dir() else None
    except (OSError, ValueError, RuntimeError):  # too long or odd for a path
        return None


def _looks_like_a_file(name: str) -> bool:
    if name.startswith("file://"):
        return True
    if "\n" in name or "," in name or "://" in name or _HOST_AND_PATH.match(name):
        return False
    return bool(_LIST_FILE.search(name) or _PATH_START.match(name))


def _source(name: str, data: bytes, hyperlinks: bool) -> Source:
    if data.startswith(b"\x1f\x8b"):
        try:
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_LIST_BYTES + 1)
        except (OSError, EOFError, zlib.error) as error:
            raise InputError(f"{name} is a damaged gzip file: {error}") from error
    _check_size(name, len(data))
    if data.startswith(b"PK\x03\x04"):
        return Source(name, sheets=_sheets(name, data, hyperlinks))
    for magic, what in _UNREADABLE.items():
        if data.startswith(magic):
            raise InputError(f"{name} is {what}: save it as text, CSV or XLSX")
    is_table = name.lower().removesuffix(".gz").endswith((".csv", ".tsv"))
    return Source(name, decode_text(data), is_table=is_table)


def _check_size(name: str, size: int) -> None:
    if size > MAX_LIST_BYTES:
        raise InputError(f"{name} is larger than {MAX_LIST_BYTES // 1_000_000} MB")


def _sheets(name: str, data: bytes, hyperlinks: bool) -> tuple[list[Row], ...]:
    import openpyxl

    try:
        _check_size(name, sum(m.file_size for m in zipfile.ZipFile(io.BytesIO(data)).infolist()))
        with warnings.catch_warnings(action="ignore"):  # about styles that we do not read
            books = [openpyxl.load_workbook(io.BytesIO(data), data_only=v) for v in (True, False)]
    except InputError:
        raise
    except Exception as error:  # openpyxl passes on whatever its parsers raise
        raise InputError(f"{name} is no readable XLSX workbook ({error})") from error
    sheets = []
    for values, formulas in zip(*(book.worksheets for book in books), strict=True):
        rows: dict[int, list[str]] = {}
        # iter_rows would make every empty cell up to the last formatted one.
        for (row, column), cell in sorted(values._cells.items()):
            text = "" if cell.value is None else str(cell.value).strip()
            if hyperlinks:
                formula = _HYPERLINK_FORMULA.match(str(formulas.cell(row, column).value))
                target = formula[1] if formula else cell.hyperlink and cell.hyperlink.target
                text = target if target and target.startswith("http") else text
            if text:
                cells = rows.setdefault(row, [])
                cells += [""] * (column - 1 - len(cells)) + [text]
        if values.sheet_state == "visible":
            sheets.append(list(rows.items()))
    return tuple(sheets)
