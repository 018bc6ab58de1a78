"""Describe each candidate of a page for the classifier."""

from __future__ import annotations

import math
import re
from typing import NamedTuple

from focused.hitcount.candidates import Candidate, find_candidates
from focused.hitcount.layout import layout_features
from focused.hitcount.lexicon import lexicon
from focused.hitcount.query import MAX_QUERY_LENGTH, query_in_search_box, query_in_url
from focused.hitcount.region import find_region
from focused.hitcount.wording import Features, is_hopeless, wording_features
from focused.page import Page
from focused.text.numbers import find_numbers

_SEARCH_URL = re.compile(r"search|result|busca|pesquisa|such|recherche|zoek|query|find", re.I)
_TITLE_LENGTH = 200


class Described(NamedTuple):
    candidates: list[Candidate]
    features: list[Features]
    query: str | None  # as the page's URL or search box shows it, else as given


def describe(page: Page, query: str | None) -> Described:
    own_query = query_in_url(page.url) or query_in_search_box(page)
    queries = [" ".join(q[:MAX_QUERY_LENGTH].split()) for q in (own_query, query) if q]
    candidates = find_candidates(page, queries)
    worded = [(candidate, wording_features(candidate)) for candidate in candidates]
    worded = [(candidate, row) for candidate, row in worded if not is_hopeless(row)]
    if not worded:
        return Described([], [], own_query or query)
    candidates = [candidate for candidate, _ in worded]
    region = find_region(page)
    title = (page.title or "")[:_TITLE_LENGTH]
    shared = _page_features(page, title, own_query)
    in_title = {number.value for number in find_numbers(title)}
    rows = [row | layout_features(c, page, region) | shared for c, row in worded]
    for candidate, row in zip(candidates, rows, strict=True):
        row["value in title"] = candidate.value in in_title
        row["is the title"] = len(candidate.line.text) > 12 and candidate.text in title
        _add_rivals(row, candidate, candidates, rows)
        _add_settings(row, candidate)
    return Described(candidates, rows, own_query or query)


def _page_features(page: Page, title: str, own_query: str | None) -> Features:
    roles = lexicon().roles_in(title)
    signs = (
        bool(own_query),
        "search" in roles or "result" in roles,
        _SEARCH_URL.search((page.url or "")[:2_000].partition("//")[2]) is not None,
    )
    return {
        "signs of a search": sum(signs),
        "page length": math.log2(len(page.text) + 1),
        "is an article": page.meta.get("og:type", "").lower() in ("article", "product"),
    }


def _add_settings(row: Features, candidate: Candidate) -> None:
    """Wording and layout together: a total heads a list, and "none" stands where no list is."""
    is_alone = not (row["alike blocks"] or row["repeats"] or row.get("in link") or row["hidden"])
    is_free = is_alone and row.get("inside region", 0) <= 2 and "zone main" in row
    row["free statement"] = is_free * row["strength"]
    if candidate.value:
        is_listing = row.get("records", 0) > 2 and not row["region is prose"]
        row["heads a list"] = is_free and is_listing and row.get("above region", 0) > 0.1
    else:
        row["zero"] = 1
        row["zero after a search"] = row["signs of a search"]
        row["zero beside a list"] = row.get("records", 0) * row.get("region share", 0)


def _add_rivals(
    row: Features, candidate: Candidate, candidates: list[Candidate], rows: list[Features]
) -> None:
    """What the page's other candidates say: a total is often repeated, and seldom contested."""
    in_line = elsewhere = agreeing = larger = earlier = 0.0
    for other, theirs in zip(candidates, rows, strict=True):
        strength = theirs["strength"]
        if other is candidate or theirs["hidden"]:
            continue
        if other.listed is candidate.listed:
            in_line = max(in_line, strength * (other.value != candidate.value))
        elif other.value == candidate.value:
            agreeing = max(agreeing, strength * (not other.in_words))
        else:
            elsewhere = max(elsewhere, strength)
            if strength >= max(row["strength"], 1):
                larger += other.value > candidate.value
                earlier += other.listed < candidate.listed
    row["lead in line"] = row["strength"] - in_line
    row["lead on page"] = row["strength"] - elsewhere
    row["agreement"] = agreeing
    row["larger rivals"] = larger
    row["earlier rivals"] = earlier
