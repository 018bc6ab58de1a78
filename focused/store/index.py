"""The full-text index: which pages hold a word. focused.search does the ranking.

A page has an id that changes whenever the page does, and is never used again. So readers may
keep an Entry for as long as they like.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import filterfalse
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from focused.store.frontier import row_key
from focused.store.index_terms import Terms, fingerprint, is_searchable, terms_of
from focused.store.pages import Record
from focused.text import is_unspaced

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Ids: TypeAlias = "NDArray[np.int64]"  # ascending

LAST_CHARACTER = "\U0010ffff"
_MAX_REMEMBERED_WORDS = 200_000


class Change(NamedTuple):
    key: str
    fingerprint: str
    terms: Terms | None  # None takes the page out


class Index(ABC):
    def __init__(self) -> None:
        self._saved_words: set[str] = set()  # spares the vocabulary most of its writes
        self._last_written: dict[str, str] = {}

    def update(self, records: Sequence[Record]) -> None:
        """Follow saved records. Error pages are left out, and unchanged ones cost little."""
        latest = {row_key(record["crawl"], record["url"]).hex(): record for record in records}
        last = self._last_written
        stored = self._fingerprints([*latest, *last])
        rolled_back = not last.items() <= stored.items()
        if rolled_back or len(self._saved_words) > _MAX_REMEMBERED_WORDS:
            self._saved_words = set()
        changes = [
            Change(key, mark, terms_of(record) if is_searchable(record) else None)
            for key, record in latest.items()
            if stored.get(key) != (mark := fingerprint(record))
        ]
        if changes:
            # Words first: if the pages fail to follow, a retry sees them as changed still.
            self._extend_vocabulary(changes, replaced=stored.keys())
            self._write(changes, [change.key for change in changes if change.key in stored])
        if added := [change for change in changes if change.terms]:
            self._last_written = {added[-1].key: added[-1].fingerprint}

    def _extend_vocabulary(self, changes: list[Change], replaced: Iterable[str]) -> None:
        saved, old = self._saved_words, set(replaced)
        fresh: set[str] = set()
        topics: Counter[str] = Counter()
        for key, _, terms in changes:
            if terms:
                fresh.update(filterfalse(saved.__contains__, terms.counts))
                topics.update(() if key in old else terms.topics())
        weights = {word: 0 for word in fresh if _is_spelled(word)}
        weights |= {word: pages for word, pages in topics.items() if _is_offered(word)}
        if weights:
            self._add_words(dict(sorted(weights.items())))
        saved |= fresh

    @abstractmethod
    def _fingerprints(self, keys: Sequence[str]) -> dict[str, str]: ...

    @abstractmethod
    def _write(self, changes: Sequence[Change], replaced: Sequence[str]) -> None: ...

    @abstractmethod
    def _add_words(self, weights: Mapping[str, int]) -> None: ...

    @abstractmethod
    def size(self) -> int: ...

    @abstractmethod
    def entries(self, since: int = 0) -> Iterable[Sequence[Any]]:
        """An id and then the fields of its Entry, for the ids from `since` up, in order."""

    @abstractmethod
    def every(self) -> Ids: ...

    @abstractmethod
    def holding(self, word: str, since: int = 0) -> Ids:
        """The pages that have the folded word in title or text."""

    @abstractmethod
    def marked(self, token: str) -> Ids:
        """The pages that have one of the tokens of `Terms.marked`."""

    @abstractmethod
    def holding_phrase(self, phrase: Sequence[str], among: Ids) -> Ids: ...

    @abstractmethod
    def together(self, words: Sequence[str]) -> bool:
        """Whether any page holds all the words."""

    @abstractmethod
    def completions(self, prefix: str, limit: int) -> list[str]:
        """The words with that start, the most written about first. Their pages may be gone."""

    @abstractmethod
    def spellings(self, initial: str, shortest: int, longest: int) -> list[str]:
        """The words with that first letter and a length in that range."""

    @abstractmethod
    def known(self, words: Sequence[str]) -> list[str]:
        """Those of the words that the vocabulary has."""


def _is_offered(word: str) -> bool:
    return 1 < len(word) <= 30 and word.isalpha()


def _is_spelled(word: str) -> bool:
    return 2 < len(word) <= 30 and word.isalpha() and (word.isascii() or not is_unspaced(word))
