"""Read a list of seeds in any of the forms that people keep one in."""

from __future__ import annotations

from urllib.parse import unquote

import can_ada

from focused.errors import InputError
from focused.seeds.formats import entries
from focused.seeds.model import Problem, SeedList
from focused.seeds.source import Source, load
from focused.urls import canonical, host_of, redact


def read_seeds(argument: str) -> SeedList:
    """The seeds in a file, on standard input ("-"), or in the argument itself."""
    source = load(argument, "seeds", hyperlinks=True)
    return parse_seeds(argument) if source is None else _seeds(source)


def parse_seeds(text: str) -> SeedList:
    """The seeds in the text itself. It never names a file, so it may come from anyone."""
    return _seeds(Source("the list of seeds", text))


def _seeds(source: Source) -> SeedList:
    seeds = SeedList()
    for entry in entries(source):
        found = [(written, url) for written in entry.urls if (url := canonical(written))]
        if not found:
            seeds.problems.append(Problem(entry.line, redact(entry.text)[:80]))
        for written, url in found:
            seeds.urls.append(url)
            if "@" in written and (parsed := can_ada.parse(written)).username:
                login = unquote(parsed.username), unquote(parsed.password)
                seeds.credentials.setdefault(host_of(url), login)
    if not seeds.urls:
        example = (
            f" (line {seeds.problems[0].line} is {seeds.problems[0].text!r})"
            if seeds.problems
            else ""
        )
        raise InputError(f"{source.name} holds no http or https URL{example}")
    seeds.urls = list(dict.fromkeys(seeds.urls))
    return seeds
