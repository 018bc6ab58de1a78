"""Which pages answer a query."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from dataclasses import dataclass, field

from focused.relevance.query import Query
from focused.search.catalogue import locate, union
from focused.search.spelling import inflections, near_words
from focused.store.index import Ids, Index
from focused.text import is_unspaced, stop_words


@dataclass(frozen=True, slots=True)
class Term:
    """A word of the query with the pages that hold each of its forms. The first is its own."""

    forms: dict[str, Ids]
    pages: Ids


@dataclass(frozen=True, slots=True)
class Match:
    pages: Ids
    terms: list[Term] = field(default_factory=list)
    corrections: dict[str, str] = field(default_factory=dict)  # typos, and what was sought

    @property
    def words(self) -> set[str]:
        return {form for term in self.terms for form in term.forms}


def match(query: Query | None, index: Index) -> Match:
    """The pages with every word and phrase and no exclusion. Quoted words are taken exactly."""
    if query is None:
        return Match(index.every())
    terms = {word: _inflected(word, index) for word in _without_bridges(query.words)}
    quoted = [word for phrase in query.phrases for word in _telling(phrase)]
    terms |= {word: _exact(word, index) for word in quoted}
    corrections = {}
    for word, term in terms.items():
        if len(term.pages) or word in quoted:
            continue
        context = [other.pages for other in terms.values() if len(other.pages)]
        if (meant := _correction(word, context, index)) is None:
            break
        corrections[word], terms[word] = meant, _inflected(meant, index)
    pages = _common([term.pages for term in terms.values()])
    for phrase in query.phrases:
        pages = _with_phrase(phrase, pages, index)
    for phrase in query.excluded:
        suspects = _common([pages, *map(index.holding, _telling(phrase))])
        pages = pages[~locate(pages, _with_phrase(phrase, suspects, index))[1]]
    return Match(pages, list(terms.values()), corrections)


def _telling(phrase: Sequence[str]) -> Sequence[str]:
    """Stop words are on every page: they matter only when the phrase itself is checked."""
    return [word for word in phrase if word not in stop_words()] or phrase


def _exact(word: str, index: Index) -> Term:
    pages = index.holding(word)
    return Term({word: pages}, pages)


def _inflected(word: str, index: Index) -> Term:
    forms = {form: index.holding(form) for form in [word, *inflections(word, index)]}
    return Term(forms, union(list(forms.values())))


def _correction(word: str, context: list[Ids], index: Index) -> str | None:
    """Of the near words, the one that fits the rest of the query, is nearest and is commonest."""
    others = [_common(context)] if context else []
    guesses = []
    for guess, distance in near_words(word, index):
        if len(pages := index.holding(guess)):
            fitting = len(_common([pages, *others]))
            guesses.append((not fitting, distance, -fitting, -len(pages), guess))
    return min(guesses)[-1] if guesses else None


def _with_phrase(phrase: Sequence[str], pages: Ids, index: Index) -> Ids:
    return index.holding_phrase(phrase, pages) if len(phrase) > 1 and len(pages) else pages


def _common(lists: list[Ids]) -> Ids:
    return functools.reduce(lambda few, more: few[locate(few, more)[1]], sorted(lists, key=len))


def _without_bridges(words: Sequence[str]) -> list[str]:
    """Of 東京, 京歯 and 歯科 the middle pair may only join two words, so it is not sought."""
    kept: list[str] = []
    for word, following in zip(words, [*words[1:], ""], strict=False):
        is_pair = len(word) == 2 and is_unspaced(word)
        if not (is_pair and kept and kept[-1][-1] == word[0] and following[:1] == word[1]):
            kept.append(word)
    return kept
