"""Features of a candidate's own line: its characters and its clue words."""

from __future__ import annotations

import math
from collections.abc import Iterable

from focused.hitcount.candidates import Candidate
from focused.hitcount.steps import NOUNS, token_at
from focused.hitcount.tokens import Token

Features = dict[str, float]

_REACH = 6  # words on each side of a number
_FIGURES = ("number", "range", "dropped")
_MODIFIERS = frozenset({"about", "more", "exact", "total", "all", "first", "greater", "plus"})
_TELLING = frozenset(
    {"result", "item", "found", "search", "show", "total", "query", "cart", "question", "money"}
)
_ASIDE = frozenset({"colon", "open", "close"})


def wording_features(candidate: Candidate) -> Features:
    tokens, position = candidate.tokens, candidate.position
    features = _characters(candidate)
    for token in tokens:
        for role in token.roles & _TELLING:
            features["has " + role] = 1
    _add_closeness(features, "left ", reversed(tokens[:position]))
    _add_closeness(features, "right ", tokens[position + 1 :])
    for side in ("left ", "right "):
        features[side + "noun"] = max(features.get(side + role, 0) for role in NOUNS)
    if candidate.in_words:
        features["in words"] = 1
        features["says nothing"] = "nothing" in candidate.token.roles
        features["left found"] = max(
            features.get("left found", 0), "found" in candidate.token.roles
        )
    else:
        _add_relations(features, tokens, position)
    features["strength"] = _strength(features)
    if features["strength"] >= 2 or "has found" in features:
        # These hint at a page size or a "top 10" only where the wording is weak.
        features["is round"] = features["left first"] = 0
    if features["strength"] >= 2:
        features["plain statement"] = not features["unknown words"]
    return features


def is_hopeless(features: Features) -> bool:
    """Whether the wording leaves nothing that the page's layout could make up for."""
    if features["strength"] or features.get("whole of a range"):
        return features["strength"] < 2 and features["unknown words"] > 14
    counts_something_else = features.get("right other") == 1 or features.get("right page") == 1
    return (
        features["unknown words"] > 8
        or (features["magnitude"] > 6 and not (features["is grouped"] or features["is scaled"]))
        or features.get("left page") == 1
        or bool(features.get("whole of pages") and not features["right noun"])
        or (counts_something_else and not features.get("right result"))
        or bool(features.get("has cart"))
    )


def _characters(candidate: Candidate) -> Features:
    text, value = candidate.line.text, candidate.value
    kinds = [token.kind for token in candidate.tokens]
    numbers = [token.value for token in candidate.tokens if token.kind == "number"]
    words = kinds.count("word")
    plain = sum(token.kind == "word" and not token.roles for token in candidate.tokens)
    written = text[candidate.token.start : candidate.token.end]
    return {
        "words": words,
        "unknown words": plain,
        "clue share": 1 - plain / words if words else 0,
        "numbers": min(len(numbers), 4),
        "ranges": min(kinds.count("range"), 1),
        "dropped numbers": min(kinds.count("dropped"), 3),
        "digit share": sum(map(str.isdecimal, text)) / len(text),
        "words before": kinds[: candidate.position].count("word"),
        "magnitude": math.log10(value + 1),
        "is largest": value >= max(numbers, default=0),
        "is grouped": not written.isdecimal() and not candidate.in_words,
        "is scaled": candidate.token.scaled,
        "is like a year": 1800 <= value <= 2050 and written.isdecimal(),
        "is round": value in (5, 10, 12, 15, 20, 24, 25, 30, 36, 40, 48, 50, 60, 100),
    }


def _add_closeness(features: Features, side: str, tokens: Iterable[Token]) -> None:
    """1 for the role of the next word, 1/2 for the one after, and so on up to another number."""
    distance = 1
    for token in tokens:
        for role in token.roles:
            features.setdefault(side + role, 1 / distance)
        if "total" in token.roles and side == "left " and distance == 1:
            distance = 2  # in "6 pages, total 57", what precedes has had its number
        if token.kind in _FIGURES:
            features[side + token.kind] = 1 / distance
            return
        if token.kind == "word" and not token.roles:
            features.setdefault(side + "unknown", 1 / distance)
        if token.roles.isdisjoint(_ASIDE) and not (token.roles and token.roles <= _MODIFIERS):
            distance += 1
            if distance > _REACH:
                return
    features[side + "end"] = 1 / distance


def _add_relations(features: Features, tokens: list[Token], position: int) -> None:
    """How the number stands to its neighbours in "1-10 of 45", "page 2 of 5" and "7 of 157"."""
    value = tokens[position].value
    earlier = _next_figure(tokens, position, -1)
    if earlier is not None:
        between = {role for token in tokens[earlier + 1 : position] for role in token.roles}
        part = tokens[earlier]
        lead = _lead(tokens, earlier)
        if part.kind == "range":
            features["whole of a range"] = (1 + bool(between & {"of", "total"})) * (
                part.value <= value or "of" in between
            )
        elif part.kind == "number" and "of" in between and part.value <= value:
            features["whole of a number"] = 1
            features["whole of pages"] = "page" in lead | (between - {"of"})
            features["whole of found"] = "found" in lead | between and "first" not in lead
            features["whole of shown"] = "show" in lead | between or "first" in lead
    later = _next_figure(tokens, position, 1)
    if later is not None:
        between = {role for token in tokens[position + 1 : later] for role in token.roles}
        whole = tokens[later]
        if "among" in between or whole.kind == "range":
            features["before its part"] = (1 + ("among" in between)) * (whole.value <= value)
        elif whole.kind == "number" and "of" in between and whole.value >= value:
            features["part of a number"] = 1
            after = {role for token in tokens[later + 1 : later + 4] for role in token.roles}
            features["part of an index"] = "index" in after
            features["part of found"] = "found" in after
    features["range is beyond"] = any(t.kind == "range" and t.value > value for t in tokens)


def _next_figure(tokens: list[Token], position: int, step: int) -> int | None:
    for index in range(position + step, position + step * (_REACH + 2), step):
        if token_at(tokens, index).kind in _FIGURES:
            return index
    return None


def _lead(tokens: list[Token], position: int) -> set[str]:
    return {role for token in tokens[max(position - 2, 0) : position] for role in token.roles}


def _strength(features: Features) -> float:
    """How plainly the wording alone states a total, from 0 to 3: the trees' starting point."""

    def near(name: str, least: float = 0.5) -> bool:
        return features.get(name, 0) >= least

    if near("has cart") and (near("in words") or not near("has found")):
        return 0
    if near("whole of a range", 2) or near("before its part", 2):
        return 0 if near("right other", 1) or near("left per") else 3
    stated = near("left found", 1 / 3) or near("right found", 1 / 3) or near("left total")
    if near("in words"):
        is_missing_page = near("left page") and not near("has search")
        if near("has question") or near("left doubt", 0.2) or is_missing_page:
            return 0
        named = near("right noun", 1 / 3) or near("left noun", 1 / 3) or near("says nothing")
        return min(3, named + sum(near("has " + role) for role in ("result", "found", "search")))
    if near("right page", 1):  # web pages may be what was found
        return 2 * (near("has found") and features["numbers"] == 1)
    if near("right other", 1) or near("right index", 1) or near("left page", 1):
        return 0
    is_page_size = near("right page", 1 / 3) and (near("right per") or near("right slash"))
    if is_page_size or near("left per") or (near("left action", 1) and near("is round")):
        return 0
    if near("part of a number"):
        return 3 * (stated and not near("part of found") and not near("left first"))
    if near("whole of pages") and not near("right noun", 1):
        return 0
    if near("whole of found") or (near("left index") and not near("right found")):
        return 0
    is_labelled = near("left noun") and not (near("left unknown", 1) or near("right unknown", 1))
    clues = (
        near("right noun", 1 / 3) or is_labelled,
        near("right result") or (is_labelled and near("left result")),
        stated or near("right total", 1),
        near("whole of shown") or near("left show", 1),
        near("has search") and (near("right noun") or not near("right search", 1)),
    )
    return min(3, sum(clues))
