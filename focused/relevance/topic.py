"""What a crawl looks for: a query, and perhaps a profile and an embedding model."""

from __future__ import annotations

import functools
from typing import TYPE_CHECKING

import numpy as np

from focused.errors import InputError
from focused.relevance.profiles import load_profile
from focused.relevance.query import Phrase, Query
from focused.relevance.vocabulary import FIRST_QUERY_BIT, MAX_QUERY_WORDS, Array, Vocabulary
from focused.text import stop_words

if TYPE_CHECKING:
    from focused.relevance.semantic import Embedder

_MAX_CACHED_WORDS = 250_000
_MAX_LANGUAGES = 64


class Topic:
    """Build it once in each process: it caches the words that it has seen."""

    def __init__(self, query: str, profile: str | None = None, semantic: str | None = None) -> None:
        self.query = Query.parse(query)
        self.profile = load_profile(profile) if profile else None
        self.semantic = semantic or None
        exact = (word for phrase in self.query.phrases + self.query.excluded for word in phrase)
        self._sought = [(word, True) for word in self.query.words]
        self._sought += [(word, False) for word in dict.fromkeys(exact)]
        if len(self._sought) > MAX_QUERY_WORDS:
            raise InputError(f"the query has more than {MAX_QUERY_WORDS} different words")
        self._vocabularies: dict[str | None, Vocabulary] = {}
        if self.semantic:
            _ = self.embedder  # a wrong name should stop the crawl before it starts

    @functools.cached_property
    def embedder(self) -> Embedder | None:
        if not self.semantic:
            return None
        from focused.relevance.semantic import Embedder

        return Embedder(self.semantic)

    def vocabulary(self, language: str | None) -> Vocabulary:
        known = self._vocabularies
        if len(known) > _MAX_LANGUAGES or sum(map(len, known.values())) > _MAX_CACHED_WORDS:
            known.clear()
        if language not in known:
            own = self.profile.words if self.profile else ()
            telling = [word for word in own if word not in self.query.words]
            known[language] = Vocabulary(language, self._sought, telling)
        return known[language]

    def terms(self, language: str | None) -> list[Phrase]:
        """The query's phrases, then those of its words that mean something in the language."""
        loose = [(word,) for word in self.query.words if word not in stop_words(language)]
        return [*self.query.phrases, *loose] or [(word,) for word in self.query.words]

    def wanted(self, codes: Array, language: str | None) -> Array:
        """A row for each of `terms`: true at the words where it starts."""
        quoted = len(self.query.phrases)
        terms = enumerate(self.terms(language))
        return np.array([self._starts(codes, term, index >= quoted) for index, term in terms])

    def unwanted(self, codes: Array) -> Array:
        """True where an excluded word or phrase starts."""
        found = np.zeros(len(codes), bool)
        for phrase in self.query.excluded:
            found |= self._starts(codes, phrase, False)
        return found

    def _starts(self, codes: Array, phrase: Phrase, tolerant: bool) -> Array:
        found = np.arange(len(codes)) <= len(codes) - len(phrase)
        for shift, word in enumerate(phrase[: len(codes)]):
            bit = 1 << (FIRST_QUERY_BIT + self._sought.index((word, tolerant)))
            found[: len(codes) - shift] &= (codes[shift:] & bit) != 0
        return found
