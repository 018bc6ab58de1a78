"""Read a list of queries: one on each line, a column of a table, or JSON."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterator

from focused.errors import InputError
from focused.seeds.formats import json_documents, split_lines
from focused.seeds.source import Source, load
from focused.seeds.typed import clean_line, visible
from focused.text import words
from focused.text.tables import Row, read_rows, sniff_delimiter

_QUERY_NAMES = frozenset(
    {"q", "query", "queries", "term", "terms", "search term", "search terms", "search query"}
    | {"keyword", "keywords", "subject", "subjects", "topic", "topics", "consulta", "consultas"}
    | {"termo", "termos", "assunto", "tema", "suchbegriff", "requete", "sujet"}
)


def read_queries(argument: str) -> list[str]:
    """The distinct queries in a file, on standard input ("-"), or on the argument's lines."""
    source = load(argument, "queries")
    return parse_queries(argument) if source is None else _queries(source)


def parse_queries(text: str) -> list[str]:
    """The queries in the text itself, which never names a file."""
    return _queries(Source("the list of queries", text))


def _queries(source: Source) -> list[str]:
    written = _written(source)
    found = (" ".join(unicodedata.normalize("NFC", visible(query)).split()) for query in written)
    queries: dict[str, str] = {}
    for query in filter(words, found):
        queries.setdefault(query.casefold(), query)
    if not queries:
        raise InputError(f"{source.name} holds no query")
    return list(queries.values())


def _written(source: Source) -> Iterator[str]:
    for rows in source.sheets:
        yield from _column(rows, source.name)
    lines = split_lines(source.text)
    if documents := json_documents(lines):
        yield from _json_queries([document for _, document in documents])
        return
    # Commas and quotation marks belong to the queries, unless the file is clearly a table.
    delimiter = sniff_delimiter(lines)
    head = [cells for _, cells in read_rows(lines[:20], delimiter) if len(cells) > 1]
    if source.is_table or delimiter == "\t" or any(_is_name(c) for row in head[:3] for c in row):
        yield from _column(list(read_rows(line + "\n" for line in lines)), source.name)
        return
    content = [cleaned for line in lines if (cleaned := clean_line(line))]
    yield from content[1:] if len(content) > 1 and _is_name(content[0]) else content


def _is_name(cell: str) -> bool:
    return " ".join(words(cell)) in _QUERY_NAMES


def _column(rows: list[Row], name: str) -> list[str]:
    table = [cells for _, cells in rows if cells[0] in ("", "#") or clean_line(cells[0])]
    for index, header in enumerate(table[:10]):
        for column, cell in enumerate(header):
            if _is_name(cell):
                body = (cells for cells in table[index + 1 :] if cells != header)
                return [cells[column] for cells in body if column < len(cells)]
    worded = {i for cells in table for i, cell in enumerate(cells) if any(map(str.isalpha, cell))}
    if len(worded) > 1:
        raise InputError(f'{name} has several columns: head the one to use with "query"')
    column = min(worded, default=0)
    return [cells[column] for cells in table if column < len(cells)]


def _json_queries(value: object, depth: int = 0) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif depth < 10 and isinstance(value, list):
        for item in value:
            yield from _json_queries(item, depth + 1)
    elif depth < 10 and isinstance(value, dict):
        named = [item for key, item in value.items() if _is_name(key)]
        lists = [item for item in value.values() if isinstance(item, list)]
        yield from _json_queries(named[:1] or lists, depth + 1)
