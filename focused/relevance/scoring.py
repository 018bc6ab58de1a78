"""A page's score from the query alone: how often title, text and forms hold its words."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from focused.page import Block, Page
from focused.relevance.topic import Topic
from focused.relevance.vocabulary import PROFILE, Array, Tokens

RELEVANT = 0.5
MAX_TEXT_LENGTH = 200_000

_OPENING_WORDS = 80
_MAX_FORMS = 5
_FORM_ATTRIBUTES = ("placeholder", "aria-label", "title", "value")
_LINK_LIST_WEIGHT, _MARGIN_WEIGHT = 0.25, 0.2


class Match(NamedTuple):
    """Each figure is in 0..1."""

    score: float
    title: float  # the share of the query's terms in the title
    opening: float  # and in the first words
    density: float  # the terms' mean frequency, saturated
    least: float  # the rarest term's
    present: float  # the share of the terms that occur at all
    focus: float  # their frequency, less saturated: high only if they are the page's subject
    early: float  # how soon they come
    allowed: float  # 0 if the page holds an exclusion, low if it lacks a phrase
    fit: float  # with the profile; 1 without one


class Reading:
    """A page's words, each weighed by where it stands."""

    def __init__(self, page: Page, topic: Topic) -> None:
        self.page, self.topic = page, topic
        self.vocabulary = topic.vocabulary(page.language)
        self.text: Tokens = self.vocabulary.read(page.text[:MAX_TEXT_LENGTH])
        self.title = self.vocabulary.read((page.title or "")[:300]).codes
        has_main = any(block.zone == "main" for block in page.blocks)
        by_block = np.array([0.0] + [_weight(block, has_main) for block in page.blocks])
        starts = np.array([block.start for block in page.blocks], np.intp)
        self.weights: Array = by_block[starts.searchsorted(self.text.places, "right")]
        self.words_before: Array = self.weights.cumsum()
        self.is_opening: Array = self.words_before <= _OPENING_WORDS
        self.hits = topic.wanted(self.text.codes, page.language)

    def match(self) -> Match:
        page, topic, weights = self.page, self.topic, self.weights
        extra = self.vocabulary.read(_extra_text(page)).codes
        title = topic.wanted(self.title, page.language).any(axis=1)
        in_extra = topic.wanted(extra, page.language).any(axis=1)
        weighed = self.hits * weights
        counts = weighed.sum(axis=1)
        opening = weighed[:, self.is_opening].max(axis=1, initial=0)
        density = counts / (counts + 1 + weights.sum() / 250)
        missing = (1 - 0.55 * title) * (1 - 0.25 * opening) * (1 - density) * (1 - 0.3 * in_extra)
        present = title | in_extra | (counts > 0)
        allowed = 1.0 if present[: len(topic.query.phrases)].all() else 0.3
        if topic.unwanted(self.title).any() or topic.unwanted(self.text.codes)[weights == 1].any():
            allowed = 0.0
        fit = self._fit()
        # A mean of roots, so that an eye clinic is well under half a dental clinic.
        score = np.sqrt(1 - missing).mean() ** 2 * allowed * fit
        figures = (score, title.mean(), opening.mean(), density.mean(), density.min())
        focus = counts / (counts + 2 + weights.sum() / 80)
        before = np.array([self.words_before[row > 0.2].min(initial=1e4) for row in weighed])
        early = 1 / (1 + before / 40)
        more = (present.mean(), focus.mean(), early.mean(), allowed, fit)
        return Match._make(map(float, figures + more))

    def _fit(self) -> float:
        if not self.topic.profile:
            return 1.0
        codes = np.concatenate([self.title, self.text.codes[self.weights == 1]])
        distinct = len(np.unique(codes[codes & PROFILE != 0]))
        return 0.6 + 0.4 * min(1.0, distinct / (2 + len(codes) ** 0.5 / 5))


def score_page(page: Page, topic: Topic) -> tuple[float, bool]:
    """The page's score in 0..1, and whether that makes it relevant."""
    score = round(Reading(page, topic).match().score, 4)
    return score, score >= RELEVANT


def _weight(block: Block, has_main: bool) -> float:
    """Menus repeat on every page of a site, so they say little about this one."""
    is_links = block.link_length > 0.7 * len(block.text)
    if block.zone != "main" and has_main:
        return 0.0 if is_links else _MARGIN_WEIGHT
    return _LINK_LIST_WEIGHT if is_links or block.hidden else 1.0


def _extra_text(page: Page) -> str:
    """The description, and what the forms ask for: their labels, hints and choices."""
    parts = [page.meta.get("description", "")[:500]]
    for form in page.forms[:_MAX_FORMS]:
        for index, field in enumerate(form.iter("input", "label", "legend", "option", "button")):
            if index == 100:
                break
            if field.get("type") != "hidden":
                parts += [field.text or "", *(field.get(name, "") for name in _FORM_ATTRIBUTES)]
    return " ".join(parts)[:10_000]
