"""Values as spreadsheet cells that show what the record says, and never run as formulas."""

from __future__ import annotations

import re
from typing import Any

import orjson

CELL_LIMIT = 32_767  # Excel's, in UTF-16 code units
Cell = str | int | float | bool | None

_UNWRITABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff]")
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]")
# Where the list separator is ";", Excel splits a comma-separated file here despite the quotes.
_SPLIT_FORMULA = re.compile(r'(?<=[;\r\n])(?="*[=+\-@])')
_PHONE = r"\+[1-9]\d{6,14}"
_PHONES = re.compile(f"{_PHONE}(?:; {_PHONE})*")
# What Excel would read as a number or a date, and show differently: 02134, 2.165, 1-3, 1E5.
_NUMBER_LIKE = re.compile(r"0\d+|\d{12,}|\d+(?:[.,/:eE ]\d+){1,3}|\d{1,4}(?:-\d{1,4})+")


def cell(value: Any) -> Cell:
    """A plain list becomes its items between semicolons, and anything deeper becomes JSON."""
    if value is None or isinstance(value, int | float):
        return value
    if isinstance(value, list | tuple) and all(isinstance(v, str | int | float) for v in value):
        value = "; ".join(map(str, value))
    elif isinstance(value, list | tuple | dict):
        value = orjson.dumps(value).decode()
    return _UNWRITABLE.sub(" ", str(value)) or None


def fit(text: str) -> str:
    """The text, cut with an ellipsis if a cell cannot hold it."""
    if len(text) <= CELL_LIMIT // 2:
        return text
    units = text.encode("utf-16-le")
    if len(units) <= 2 * CELL_LIMIT:
        return text
    return units[: 2 * (CELL_LIMIT - 1)].decode("utf-16-le", "ignore") + "…"


def csv_text(value: Cell, *, decimal_comma: bool = False) -> str:
    """CSV has no types, so text that Excel would take for something else is marked."""
    if value is None:
        return ""
    if isinstance(value, bool):
        return "true" if value else "false"
    if not isinstance(value, str):
        return str(value).replace(".", ",") if decimal_comma else str(value)
    if _PHONES.fullmatch(value):
        return "; ".join(map(readable_phone, value.split("; ")))
    if _NUMBER_LIKE.fullmatch(value):
        return value + "\t"  # invisible, and keeps the cell text without a formula
    value = _SPLIT_FORMULA.sub(" ", value)
    return "'" + value if _FORMULA.match(value) else value


def readable_phone(number: str) -> str:
    """E.164 as "(+55) 31 3222-1010": a leading plus would start a formula."""
    import phonenumbers

    try:
        parsed = phonenumbers.parse(number)
    except phonenumbers.NumberParseException:
        return "'" + number
    written = phonenumbers.format_number(parsed, phonenumbers.PhoneNumberFormat.INTERNATIONAL)
    country, _, rest = written.partition(" ")
    return f"({country}) {rest}"
