"""The total that a site states of itself: "Searching 3,000 documents"."""

from __future__ import annotations

import functools
import re
import tomllib
from collections.abc import Iterable, Iterator
from importlib import resources
from typing import NamedTuple

from focused.text import fold
from focused.text.numbers import find_numbers

_MAX_LINE = 300
_YEARS = range(1900, 2100)
_BEFORE_YEAR = re.compile(r"(?:^|[^\w\s]|\b(?:the|our|from|since))\s*$")


class Total(NamedTuple):
    value: int
    high: int  # above the value where that is rounded, or follows "more than"


def stated_totals(lines: Iterable[str]) -> Iterator[Total]:
    noun, vague, partial = _patterns()
    for line in lines:
        text = line if len(line) <= _MAX_LINE else ""
        for value, start, end, kind in find_numbers(text):
            before, after = fold(text[max(0, start - 30) : start]), fold(text[end : end + 50])
            if not value or not noun.match(after) or partial.search(f"{before} {after}"):
                continue
            if value in _YEARS and text[start:end].isdigit() and _BEFORE_YEAR.search(before):
                continue
            is_vague = kind == "scaled" or after.startswith("+") or vague.search(before)
            step = 10 ** (len(str(value)) - len(str(value).rstrip("0"))) if is_vague else 0
            yield Total(value, value + step)


@functools.cache
def _patterns() -> tuple[re.Pattern[str], ...]:
    text = resources.files("focused.probe").joinpath("data", "totals.toml").read_text("utf-8")
    languages = tomllib.loads(text).values()
    nouns, vague, partial = (
        "|".join(fold(word) for language in languages for word in language[kind].split("|"))
        for kind in ("nouns", "vague", "partial")
    )
    return (
        re.compile(rf"\+?\s*(?:[^\W\d]+ )?(?:{nouns})(?![a-z])"),
        re.compile(rf"(?:{vague})\s*$"),
        re.compile(rf"(?<![a-z])(?:{partial})(?![a-z])"),
    )
