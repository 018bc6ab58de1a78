"""Estimate how many documents a search covers."""

from __future__ import annotations

import itertools
import re
import statistics
from collections import Counter
from typing import Any

from focused.probe.search import Search
from focused.probe.totals import stated_totals
from focused.text import detect_language, is_unspaced, words

Size = dict[str, Any]

_COMMON_TERMS = 8  # asked of the site
_PAIRED_TERMS = 4
_PAIRS = 3
_MIN_OVERLAP = 5
_MARGIN = 1.5  # terms go together in long documents, and avoid each other across topics
_MIN_SAMPLE_WORDS = 4
_WORD = re.compile(r"[^\W\d_]{2,20}")
# Engines read these as operators.
_OPERATORS = frozenset({"and", "or", "not", "near", "adj", "xor", "und", "oder", "et", "ou"})
# Where the pages so far show no document, one of these finds some.
_OPENERS = ("the", "de", "der", "di", "на", "の", "的")


async def estimate_size(search: Search) -> Size | None:
    """The size with its range and method. No site holds less than it found for one query."""
    await _ask_common_terms(search, 2)
    if size := _stated_size(search):
        return size
    if not _floor(search):
        return None
    everything = (await search.ask("")).hit_count
    await _ask_common_terms(search, _COMMON_TERMS - 2)
    floor = _floor(search)
    if everything and everything["qualifier"] != "at_least" and everything["value"] >= floor:
        return _size(floor, floor, floor, "empty query")
    if estimates := await _resample(search):
        floor = _floor(search)
        value = max(floor, statistics.median(estimates))
        low = max(floor, min(*estimates, value) / _MARGIN)
        return _size(value, low, max(*estimates, value) * _MARGIN, "resampling")
    if not search.queries_left:  # the commonest term so far may be a rare one
        return _size(_floor(search), _floor(search), None, "commonest term")
    return _size_from_excerpts(search)


def _stated_size(search: Search) -> Size | None:
    # A line on both the form's page and the control's is no result. Nor is a count for nonsense.
    lines = [block.text for block in search.page.blocks if not block.hidden]
    if search.controls:
        everywhere = set(search.controls[0].lines)
        lines += everywhere.intersection(*(results.lines for results in search.results.values()))
    totals = [total for total in stated_totals(lines) if total.high >= _floor(search)]
    if not totals:
        return None
    value, high = max(totals)
    value = max(value, _floor(search))
    return _size(value, value, high, "stated")


async def _ask_common_terms(search: Search, count: int) -> None:
    """Each answer shows more documents, and so improves the choice of the next term."""
    for _ in range(count):
        sample = _sample(search)
        seen = Counter(term for line in sample for term in dict.fromkeys(_terms(line)))
        language = search.page.language or detect_language(search.page.text)
        openers = sorted(_OPENERS, key=lambda word: word not in search.page.text.split())
        own = Counter(_terms(search.page.text)).most_common(3)
        guesses = ["the"] if language == "en" else openers[:2]
        terms = [term for term, _ in seen.most_common()] + guesses + [term for term, _ in own]
        term = next((term for term in terms if not search.has_asked(term)), None)
        if term is None or not search.queries_left:
            return
        await search.ask(term)


async def _resample(search: Search) -> list[float]:
    """Take one common term's documents as a sample, and see what share holds another.

    The site does the counting, so the sample is not limited to the top of its ranking.
    """
    frequencies = _frequencies(search)
    commonest = sorted(filter(_WORD.fullmatch, frequencies), key=lambda t: -frequencies[t])
    estimates: list[float] = []
    for first, second in itertools.combinations(commonest[:_PAIRED_TERMS], 2):
        a, b = frequencies[first], frequencies[second]
        both = await _exact(search, f"{first} {second}")
        if both is None or both in (
            a,
            b,
        ):  # an estimate, or a stop word that the engine has dropped
            continue
        # An engine that looks for the phrase minds the order of its words.
        if not estimates and both != await _exact(search, f"{second} {first}"):
            return []
        overlap = both if both < b else a + b - both  # the engine joins words by AND, or by OR
        if _MIN_OVERLAP <= overlap < b:
            estimates.append(a * b / overlap)
        if len(estimates) == _PAIRS:
            break
    return estimates


def _size_from_excerpts(search: Search) -> Size:
    """Resample on the lines of the results. A line is at most a document, so that is a ceiling."""
    frequencies, floor = _frequencies(search), _floor(search)
    term = max(frequencies, key=frequencies.__getitem__, default="")
    sample = _sample(search, without=term)
    holding = sum(term in line.casefold() for line in sample)
    if frequencies.get(term) != floor or holding < _MIN_OVERLAP:
        return _size(floor, floor, None, "commonest term")
    ceiling = floor * len(sample) / holding
    return _size((floor * ceiling) ** 0.5, floor, ceiling * _MARGIN, "resampling excerpts")


def _sample(search: Search, without: str | None = None) -> list[str]:
    """The distinct lines that come from documents, not from the site's template."""
    template = {block.text for block in search.page.blocks}
    template.update(line for control in search.controls for line in control.lines)
    pages = (results for query, results in search.results.items() if query != without)
    lines = dict.fromkeys(line for results in pages for line in results.lines)
    lines_of_documents = [line for line in lines if line not in template]
    long_lines = [line for line in lines_of_documents if len(_terms(line)) >= _MIN_SAMPLE_WORDS]
    return long_lines or lines_of_documents


def _terms(text: str) -> list[str]:
    """Words as the site spells them, since not every engine folds accents."""
    found = _WORD.findall(text.casefold())
    pieces = (piece for word in found for piece in (words(word) if is_unspaced(word) else [word]))
    return [piece for piece in pieces if piece not in _OPERATORS]


async def _exact(search: Search, query: str) -> int | None:
    count = (await search.ask(query)).hit_count
    return int(count["value"]) if count and count["qualifier"] == "exact" else None


def _frequencies(search: Search) -> dict[str, int]:
    """The counts above zero, less those that the site cuts off with "more than"."""
    counts = {query: search.answer(query).hit_count for query in search.results if query}
    return {
        query: count["value"]
        for query, count in counts.items()
        if count and count["value"] and count["qualifier"] != "at_least"
    }


def _floor(search: Search) -> int:
    counts = (search.answer(query).hit_count for query in search.results)
    return max((int(count["value"]) for count in counts if count), default=0)


def _size(value: float, low: float, high: float | None, method: str) -> Size:
    return {
        "value": round(value),
        "low": round(low),
        "high": high and round(high),
        "method": method,
    }
