"""Stems of folded words, and whether two words are the same but for a slip."""

from __future__ import annotations

import functools
from collections.abc import Callable

import Levenshtein
import Stemmer

_MIN_LENGTH_FOR_ONE_EDIT = 6
_MIN_LENGTH_FOR_TWO_EDITS = 11
_MAX_SUFFIX = 3


@functools.lru_cache(maxsize=64)
def stemmer(language: str | None = None) -> Callable[[str], str]:
    """Snowball's stemmer for an ISO 639-1 code. English serves where there is none."""
    try:
        snowball = Stemmer.Stemmer(language or "en", 0)
    except (KeyError, UnicodeError):
        snowball = Stemmer.Stemmer("en", 0)
    stem_word: Callable[[str], str] = snowball.stemWord
    return stem_word


def stem(word: str, language: str | None = None) -> str:
    """The stem of a folded word."""
    return stemmer(language)(word)


def is_near(first: str, second: str) -> bool:
    """Whether two folded words are equal, or long and a slip or two apart (Levenshtein).

    Short words must be equal, since one edit turns "cat" into "car". So must first letters
    ("dental", "rental") and anything with a digit.
    """
    if first == second:
        return True
    shorter = min(len(first), len(second))
    if shorter < _MIN_LENGTH_FOR_ONE_EDIT or first[0] != second[0]:
        return False
    edits = 2 if shorter >= _MIN_LENGTH_FOR_TWO_EDITS else 1
    distance = Levenshtein.distance(first, second, score_cutoff=2)
    swapped = distance == 2 and _is_swap(first, second)
    return (distance <= edits or swapped) and (first + second).isalpha()


def same_word(first: str, second: str, language: str | None = None) -> bool:
    """Whether two folded words share a stem, or one is a derivative or a slip of the other."""
    short, long = sorted((stem(first, language), stem(second, language)), key=len)
    if short == long:
        return True
    if len(short) < _MIN_LENGTH_FOR_ONE_EDIT or not (short + long).isalpha():
        return False  # or "plants" would find "planets"
    if long.startswith(short) and len(long) - len(short) <= _MAX_SUFFIX:
        return True
    if is_near(first, second):
        return True
    # Near stems are not enough: "insects" is no slip for "infection".
    return is_near(short, long) and Levenshtein.distance(first, second) <= 2


def _is_swap(first: str, second: str) -> bool:
    swaps = (first[:i] + first[i + 1] + first[i] + first[i + 2 :] for i in range(len(first) - 1))
    return second in swaps
