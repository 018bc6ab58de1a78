"""From a request to its pages in order: match, filter, score, fold duplicates."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from focused.search import ranking
from focused.search.catalogue import Catalogue, Columns
from focused.search.matching import Match, match
from focused.search.request import SearchRequest
from focused.store import Store
from focused.text import words


@dataclass(frozen=True, slots=True)
class Ranked:
    match: Match
    pages: Columns  # every page that matches and passes the filters
    scores: ranking.Scores
    order: NDArray[np.intp]  # rows of `pages`, best first, one for each set of duplicates


class Finder:
    def __init__(self, store: Store) -> None:
        self._store, self._index = store, store.index
        self.catalogue = Catalogue(store.index)
        self._affinities = ranking.Affinities(self.catalogue, store.index)

    def rank(self, request: SearchRequest) -> Ranked:
        query = request.parsed()
        found = match(query, self._index)
        pages = self._filtered(self.catalogue.of(found.pages), request)
        if not len(pages.id):
            return Ranked(found, pages, np.zeros(0), np.zeros(0, np.intp))
        scores = ranking.text_scores(found.terms, pages, self._index, self._index.size())
        scores = ranking.with_relevance(scores, pages)
        if request.profile:
            scores = self._affinities.weigh(scores, request.profile.words, pages)
        if query and query.words and len(found.terms) > 1:
            typed = " ".join(part for part in request.query.split() if not part.startswith("-"))
            phrase = [found.corrections.get(word, word) for word in words(typed)]
            scores = ranking.with_adjacency(scores, phrase, pages, self._index)
        return Ranked(found, pages, scores, _folded_order(scores, pages))

    def _filtered(self, pages: Columns, request: SearchRequest) -> Columns:
        known, keep = self.catalogue, np.ones(len(pages.id), np.bool_)
        if request.crawl:
            keep &= pages.crawl == known.crawls.find(request.crawl)
        if request.domain:
            keep &= pages.site == known.sites.find(request.domain.lower())
        if request.language:
            keep &= pages.language == known.languages.find(request.language.lower())
        if request.has_address is not None:
            keep &= pages.has_address == request.has_address
        if request.has_search_form is not None:
            keep &= pages.has_form == request.has_search_form
        if request.near:
            urls = self._store.places.page_urls(near=request.near, radius_km=request.radius_km)
            keep &= np.isin(pages.url, [known.urls.find(url) for url in urls])
        return pages if keep.all() else pages.take(keep)


def _folded_order(scores: ranking.Scores, pages: Columns) -> NDArray[np.intp]:
    """Each set of duplicates is shown by its original if that matches, else by its best copy."""
    order = np.argsort(-scores, kind="stable")
    preference = np.arange(len(order)) + len(order) * (pages.url != pages.original)[order]
    sets = pages.original[order]
    chosen = np.full(sets.max() + 1, 2 * len(order))
    np.minimum.at(chosen, sets, preference)
    return order[np.flatnonzero(chosen[sets] == preference)]
