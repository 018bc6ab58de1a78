"""A page's score from the query alone."""

from __future__ import annotations

from focused.page import Page
from focused.relevance.topic import Topic
from focused.text import stem, words


def score_text(text: str, topic: Topic) -> float:
    wanted = {stem(word) for term in topic.query.terms for word in term}
    return len(wanted.intersection(map(stem, set(words(text))))) / len(wanted)


def score_page(page: Page, topic: Topic) -> tuple[float, bool]:
    score = (score_text(page.title or "", topic) + 2 * score_text(page.text, topic)) / 3
    return score, score >= 0.5
