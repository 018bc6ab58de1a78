"""Find the seeds in a table: its header, its column of URLs, and the rows that lack one."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from focused.seeds.typed import clean_line, find_urls
from focused.text import words
from focused.text.tables import Row

# Best first. Our own records have a "site" and a "parent" beside their "url".
_URL_NAMES = (
    {"url", "urls", "uri", "href", "seed", "seeds", "loc", "start urls"},
    {"url", "urls", "website", "websites", "homepage", "web", "webseite", "www", "link", "links"}
    | {"site", "sites", "sitio", "domain", "domains", "dominio", "enlace", "lien", "host"},
)


class Entry(NamedTuple):
    """One line, row or item of a list."""

    line: int
    urls: list[str]  # as written; none makes it a problem
    text: str


def name_rank(name: str) -> int:
    """2 if a column or key of this name is sure to hold the URL, 1 if it may, else 0."""
    parts = words(name[:60])
    if " ".join(parts) in _URL_NAMES[0]:
        return 2
    return int(len(parts) <= 3 and not _URL_NAMES[1].isdisjoint(parts))


def table_entries(rows: list[Row]) -> Iterator[Entry]:
    rows = [(line, cells) for line, cells in rows if not _is_comment(cells)]
    found = [[find_urls(cell) if len(cell) < 5000 else [] for cell in cells] for _, cells in rows]
    header_index = _header_index(rows, found)
    header = rows[header_index][1] if header_index >= 0 else []
    body = list(zip(rows, found, strict=True))[header_index + 1 :]
    filled = {column for _, urls in body for column, cell in enumerate(urls) if cell}
    ranks = {column: name_rank(name) for column, name in enumerate(header) if column in filled}
    best = max(ranks.values(), default=0)
    chosen = [column for column, rank in ranks.items() if best and rank == best]
    for (line, cells), urls in body:
        if cells == header:
            continue
        named = [url for column in chosen if column < len(urls) for url in urls[column]]
        if not named:
            # A full URL outranks a name such as "Amazon.com" in another cell.
            full = [cell for cell, text in zip(urls, cells, strict=True) if "://" in text]
            named = [url for cell in full or urls for url in cell]
        yield Entry(line, named, ", ".join(filter(None, cells)))


def _is_comment(cells: list[str]) -> bool:
    return cells[0] not in ("", "#") and not clean_line(cells[0]) and not cells[0][1:].isdigit()


def _header_index(rows: list[Row], found: list[list[list[str]]]) -> int:
    """The row that names the columns, or -1. What lies above it is a title."""
    plain = [index for index, urls in enumerate(found[:20]) if not any(urls)]
    first_url = next((index for index, urls in enumerate(found) if any(urls)), len(found))
    width = max((len(cells) for _, cells in rows[:20]), default=0)

    def filled(index: int) -> int:
        return sum(map(bool, rows[index][1]))

    # A title of one cell may name a site, as in "Exported from example.org".
    candidates = [
        index
        for index in plain
        if index < first_url or (filled(index) > 1 and all(filled(i) == 1 for i in range(index)))
    ]
    named = [index for index in candidates if any(map(name_rank, rows[index][1]))]
    if named:
        return max(named, key=lambda index: (filled(index), index))
    return next((i for i in candidates if i < first_url and filled(i) == width > 1), -1)
