"""The index's entries as columns in memory, so that 100,000 matches are ranked at once."""

from __future__ import annotations

import threading
from collections.abc import Iterable, Sequence
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from focused.store.index import Ids, Index
from focused.store.index_terms import Entry


class Codes:
    """Small numbers that stand for names."""

    def __init__(self) -> None:
        self.names: list[Any] = []
        self._codes: dict[Any, int] = {}

    def encode(self, names: Sequence[Any]) -> NDArray[np.int32]:
        for name in dict.fromkeys(names):
            if name not in self._codes:
                self._codes[name] = len(self.names)
                self.names.append(name)
        return np.fromiter(map(self._codes.__getitem__, names), np.int32, len(names))

    def find(self, name: str) -> int:
        return self._codes.get(name, -1)

    def tally(self, codes: NDArray[np.int32]) -> list[tuple[Any, int]]:
        """Each name with how often it occurs, the commonest first. None is left out."""
        counts = np.bincount(codes)
        present = np.flatnonzero(counts)
        names = map(self.names.__getitem__, present.tolist())
        pairs = zip(names, counts[present].tolist(), strict=True)
        by_name = sorted([pair for pair in pairs if pair[0] is not None], key=itemgetter(0))
        return sorted(by_name, key=itemgetter(1), reverse=True)


class Columns(NamedTuple):
    id: Ids
    crawl: NDArray[np.int32]
    url: NDArray[np.int32]
    original: NDArray[np.int32]  # the URL that a page and its duplicates share
    site: NDArray[np.int32]
    language: NDArray[np.int32]
    score: NDArray[np.float32]
    length: NDArray[np.int32]
    has_address: NDArray[np.bool_]
    has_form: NDArray[np.bool_]

    def take(self, rows: NDArray[Any] | slice) -> Columns:
        return Columns._make(column[rows] for column in self)

    def followed_by(self, later: Columns) -> Columns:
        return Columns._make(np.concatenate((self[at], later[at])) for at in range(len(self)))


class Catalogue:
    """Reads an entry once, when a search first meets its id. Safe to share between threads."""

    def __init__(self, index: Index) -> None:
        self._index = index
        self._lock = threading.Lock()
        self.crawls, self.urls, self.sites, self.languages = Codes(), Codes(), Codes(), Codes()
        self.loaded = self._columns([])

    def of(self, ids: Ids) -> Columns:
        """The columns of those pages, but for any that was replaced a moment ago."""
        with self._lock:
            rows, found = locate(ids, self.loaded.id)
            if not found.all():
                since = int(ids[~found][0])
                kept = self.loaded.take(slice(int(np.searchsorted(self.loaded.id, since))))
                fresh = self._columns(self._index.entries(since))
                self.loaded = kept.followed_by(fresh)
                rows, found = locate(ids, self.loaded.id)
            return self.loaded.take(rows[found])

    def _columns(self, entries: Iterable[Sequence[Any]]) -> Columns:
        fields = list(zip(*entries, strict=True)) or [()] * (1 + len(Entry._fields))
        ids, crawl, url, original, site, language, score, length, has_address, has_form = fields
        return Columns(
            np.array(ids, np.int64),
            self.crawls.encode(crawl),
            self.urls.encode(url),
            self.urls.encode([first or own for first, own in zip(original, url, strict=True)]),
            self.sites.encode(site),
            self.languages.encode(language),
            np.array(score, np.float32),
            np.array(length, np.int32),
            np.array(has_address, np.bool_),
            np.array(has_form, np.bool_),
        )


def locate(ids: Ids, within: Ids) -> tuple[NDArray[np.intp], NDArray[np.bool_]]:
    """Where each id stands in an ascending array, and whether it is there at all."""
    if not len(within):
        return np.zeros(len(ids), np.intp), np.zeros(len(ids), np.bool_)
    rows = np.searchsorted(within, ids).clip(max=len(within) - 1)
    return rows, within[rows] == ids


def union(lists: Sequence[Ids]) -> Ids:
    """Many times faster than numpy's own, which hashes, on lists that are sorted already."""
    merged = np.sort(np.concatenate(lists), kind="stable")
    return merged[np.flatnonzero(np.diff(merged, prepend=-1))]


def rows_of(ids: Ids, within: Ids) -> NDArray[np.intp]:
    """The places in an ascending array of those ids that it has."""
    rows, found = locate(ids, within)
    return rows[found]
