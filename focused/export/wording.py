"""Numbers and pages' text as a terminal shows them."""

from __future__ import annotations

import re

from rich import box
from rich.table import Table
from rich.text import Text

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f]")


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def percent(share: float | None) -> str:
    return "" if share is None else f"{share:.1%}"


def plain(value: object, style: str = "") -> Text:
    """A page's words can be neither Rich's markup nor the terminal's escapes."""
    if isinstance(value, int):
        return Text(f"{value:,}", style)
    return Text("" if value is None else _CONTROLS.sub(" ", str(value)), style)


def table(title: str, headings: str, rows: list[list[object]]) -> Table:
    """Headings are separated by "|", and one that begins with ">" is aligned right."""
    made = Table(
        title=plain(title, "bold"), title_justify="left", box=box.SIMPLE_HEAD, header_style="dim"
    )
    made.pad_edge, made.collapse_padding, made.min_width = False, True, len(title) + 2
    for heading in headings.split("|"):
        right = heading.startswith(">")
        made.add_column(heading.lstrip(">"), justify="right" if right else "left", overflow="fold")
    for row in rows:
        made.add_row(*(value if isinstance(value, Text) else plain(value) for value in row))
    return made
