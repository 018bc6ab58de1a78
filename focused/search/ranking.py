"""Scores from 0 to 1: the text's match, weighed by the crawl's relevance and the profile."""

from __future__ import annotations

import math
import threading
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from focused.search.catalogue import Catalogue, Columns, locate, rows_of, union
from focused.search.matching import Term
from focused.store.index import Ids, Index
from focused.store.index_terms import COUNTS, MARK, TITLE

Scores = NDArray[np.float64]

# BM25's usual constants. The typical length is fixed, so a page's score needs no other page.
_K1, _B, _TYPICAL_LENGTH = 1.2, 0.75, 600
# At these shares a page with the words in its title leads one without, whatever their relevance.
_TITLE_SHARE, _CRAWL_SHARE, _ADJACENT_SHARE = 0.6, 0.25, 0.12
_OTHER_FORM = 0.85  # what a plural is worth when the singular was typed
_ADJACENCY_WINDOW = 100
_PROFILE_SHARE = 0.8
_HALF_AFFINITY = 2.5  # the sum of profile words' weights that earns half of the share
_PROFILES_KEPT = 24


def text_scores(terms: Sequence[Term], pages: Columns, index: Index, size: int) -> Scores:
    """The mean of the terms' scores, in which a rare term counts for more."""
    if not terms:
        return np.ones(len(pages.id))
    weights = [math.log(1 + max(size, 1) / (len(term.pages) + 0.5)) for term in terms]
    total = np.zeros(len(pages.id))
    for term, weight in zip(terms, weights, strict=True):
        total += weight * _term_scores(term, pages, index)
    return total / sum(weights)


def with_relevance(scores: Scores, pages: Columns) -> Scores:
    return scores * (1 - _CRAWL_SHARE + _CRAWL_SHARE * pages.score.astype(np.float64))


def with_adjacency(scores: Scores, words: Sequence[str], pages: Columns, index: Index) -> Scores:
    """Among the best pages, prefer those that have the words side by side, as they were typed."""
    best = np.sort(pages.id[np.argsort(-scores, kind="stable")[:_ADJACENCY_WINDOW]])
    factors = np.full(len(scores), 1 - _ADJACENT_SHARE)
    factors[rows_of(index.holding_phrase(words, best), pages.id)] = 1
    return np.asarray(scores * factors)


def _term_scores(term: Term, pages: Columns, index: Index) -> Scores:
    counts, titled = np.zeros(len(pages.id)), np.zeros(len(pages.id))
    for position, (form, holders) in enumerate(term.forms.items()):
        rows = rows_of(holders, pages.id)
        if not len(rows):
            continue
        worth = _OTHER_FORM if position else 1
        own = np.zeros(len(pages.id))
        own[rows] = 1
        for count in COUNTS:
            own[rows_of(index.marked(f"{form}{MARK}{count}"), pages.id)] = count
        counts += worth * own
        rows = rows_of(index.marked(form + TITLE), pages.id)
        titled[rows] = np.maximum(titled[rows], worth)
    return _TITLE_SHARE * titled + (1 - _TITLE_SHARE) * _saturated(counts, pages)


def _saturated(counts: Scores | float, pages: Columns) -> Scores:
    return counts / (counts + _K1 * (1 - _B + _B * pages.length / _TYPICAL_LENGTH))


class Affinities:
    """How many of a profile's words each page has. A page is looked at once for each profile."""

    def __init__(self, catalogue: Catalogue, index: Index) -> None:
        self._catalogue, self._index = catalogue, index
        self._known: dict[tuple[str, ...], tuple[Ids, Scores]] = {}
        self._lock = threading.Lock()

    def weigh(self, scores: Scores, words: tuple[str, ...], pages: Columns) -> Scores:
        # Each word counts as one mention, and so for less on a long page.
        weight = self._counts(words, pages.id) * _saturated(1.0, pages)
        return scores * (1 - _PROFILE_SHARE + _PROFILE_SHARE * weight / (weight + _HALF_AFFINITY))

    def _counts(self, words: tuple[str, ...], wanted: Ids) -> Scores:
        with self._lock:
            ids, counts = self._known.pop(words, (np.zeros(0, np.int64), np.zeros(0)))
            rows, found = locate(wanted, ids)
            if not found.all():
                since = int(wanted[~found][0])
                loaded = self._catalogue.loaded.id
                fresh = union([loaded[loaded >= since], wanted[wanted >= since]])
                fresh_counts = np.zeros(len(fresh))
                for word in words:
                    fresh_counts[rows_of(self._index.holding(word, since), fresh)] += 1
                counts = np.concatenate([counts[ids < since], fresh_counts])
                ids = np.concatenate([ids[ids < since], fresh])
                rows, _ = locate(wanted, ids)
            self._known[words] = ids, counts
            if len(self._known) > _PROFILES_KEPT:
                del self._known[next(iter(self._known))]
            return counts[rows]
