"""Fold case and accents, and split text into words."""

from __future__ import annotations

import re
import unicodedata

_ACCENTS = re.compile("[\u0300-\u036f\u00ad\u200b]")
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff"
_WORD = re.compile(f"[{_UNSPACED}]+|[^\\W_{_UNSPACED}]+")
_ASCII_WORD = re.compile("[a-z0-9]+")
_HAS_UNSPACED = re.compile(f"[{_UNSPACED}]")


def fold(text: str) -> str:
    """Lower case without accents. The length may change, so offsets do not carry over."""
    if text.isascii():
        return text.lower()
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", text))
    return unicodedata.normalize("NFC", bare).casefold()


def words(text: str) -> list[str]:
    """The folded words. Chinese and Japanese have no spaces, and give pairs of characters."""
    folded = fold(text)
    if folded.isascii():
        return _ASCII_WORD.findall(folded)
    found: list[str] = _WORD.findall(folded)
    if not _HAS_UNSPACED.search(folded):
        return found
    return [part for word in found for part in _pairs(word)]


def _pairs(word: str) -> list[str]:
    if len(word) < 3 or not _HAS_UNSPACED.match(word):
        return [word]
    return [word[i : i + 2] for i in range(len(word) - 1)]


def is_unspaced(word: str) -> bool:
    """Whether a word is in a script that is written without spaces."""
    return _HAS_UNSPACED.match(word) is not None
