"""Read a user's categories and their probe queries."""

from __future__ import annotations

import json
import re
import tomllib
from collections.abc import Iterator

from focused.errors import InputError
from focused.probe.plan import Categories
from focused.seeds.source import Source, load
from focused.text import words
from focused.text.tables import read_rows

_FORMS = 'write "category: query, query" on each line, or give a table, TOML or JSON'
_HEADINGS = frozenset({"category", "categories", "subject", "subjects", "topic", "name"})
_NAMED_LINE = re.compile(r"""([^:=,;\t"]+)[:=](.*)""")


def read_categories(argument: str) -> Categories:
    """From a file, or from the argument's own lines."""
    source = load(argument, "subjects")
    if source is None and not re.search("[:=,;\t\n{]", argument):
        raise InputError(f"the file of subjects {argument} does not exist")
    source = source or Source("the argument subjects", argument)
    categories: dict[str, dict[str, None]] = {}
    for name, *queries in _rows(source):
        queries = [" ".join(query.split()) for query in queries if words(query)]
        if not name or not queries:
            raise InputError(
                f"{source.name}: {name or queries!r} lacks a name or a query; {_FORMS}"
            )
        categories.setdefault(name, {}).update(dict.fromkeys(queries))
    if len(categories) < 2:
        raise InputError(f"{source.name} needs at least two categories: {_FORMS}")
    return {name: list(queries) for name, queries in categories.items()}


def _rows(source: Source) -> Iterator[list[str]]:
    """Each row is a category's name and some of its queries."""
    text = source.text.strip()
    if source.name.lower().endswith((".toml", ".json")) or text.startswith("{"):
        yield from _mapping_rows(source.name, text)
        return
    lines = [line.strip() for line in text.splitlines() if line.strip()[:1] not in ("", "#")]
    named = [match for line in lines if (match := _NAMED_LINE.fullmatch(line))]
    if lines and len(named) == len(lines):
        yield from ([match[1].strip(), *re.split("[,;]", match[2])] for match in named)
        return
    table = source.sheets[0] if source.sheets else read_rows(f"{line}\n" for line in lines)
    for index, (_, (name, *cells)) in enumerate(table):
        if index or name.casefold() not in _HEADINGS:
            yield [name, *(query for cell in cells for query in re.split("[,;]", cell))]


def _mapping_rows(name: str, text: str) -> Iterator[list[str]]:
    try:
        mapping = tomllib.loads(text) if name.lower().endswith(".toml") else json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{name} cannot be read: {error}") from error
    if not isinstance(mapping, dict):
        raise InputError(f"{name} must map each category to a list of queries")
    for category, queries in mapping.items():
        if not isinstance(queries, list) or not all(isinstance(q, str) for q in queries):
            raise InputError(f"{name}: the category {category!r} must be a list of queries")
        yield [category, *queries]
