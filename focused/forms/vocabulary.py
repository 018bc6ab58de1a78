"""What the words of a form are about, in any language that has a file under data/words."""

from __future__ import annotations

import functools
import itertools
import re
import tomllib
from importlib import resources

from focused.text import fold

_MAX_TEXT = 200
_NO_CONCEPT = frozenset({"ignore"})
_CAMEL_HUMP = re.compile(r"[A-Z](?<=[a-z].)")
_NOT_LETTERS = re.compile(r"[\W\d_]+")


@functools.lru_cache(maxsize=16_384)
def concepts(text: str) -> frozenset[str]:
    """The concepts that a name or a phrase mentions: {"search"} for "btnBuscar"."""
    pattern, concept_of = _lexicon()
    found = pattern.findall(f" {_spaced(text[:_MAX_TEXT])} ")
    return frozenset(map(concept_of.__getitem__, found)) - _NO_CONCEPT


def _spaced(text: str) -> str:
    # Two spaces part the words, so that each match can take one on either side as its boundary.
    return _NOT_LETTERS.sub("  ", fold(text if text.islower() else _CAMEL_HUMP.sub(_apart, text)))


def _apart(capital: re.Match[str]) -> str:
    return " " + capital[0]


@functools.cache
def _lexicon() -> tuple[re.Pattern[str], dict[str, str]]:
    concept_of = {}
    files = resources.files("focused.forms").joinpath("data", "words").iterdir()
    for file in sorted((f for f in files if f.name.endswith(".toml")), key=lambda f: f.name):
        for concept, entries in tomllib.loads(file.read_text("utf-8")).items():
            for entry in entries:
                before = "" if entry.startswith("*") else " "
                after = "" if entry.endswith("*") else " "
                concept_of[before + _spaced(entry.strip("*")) + after] = concept
    return re.compile(_trie(sorted(concept_of))), concept_of


def _trie(entries: list[str]) -> str:
    """A pattern for the longest of the sorted entries, far faster than their plain alternation."""
    if len(entries) == 1:
        return re.escape(entries[0])
    groups = itertools.groupby(filter(None, entries), key=lambda entry: entry[0])
    branches = [re.escape(first) + _trie([e[1:] for e in group]) for first, group in groups]
    return f"(?:{'|'.join(branches)})" + ("" if entries[0] else "?")
