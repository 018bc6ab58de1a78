"""Turn text into one number a word, so that the rest of the analysis is array arithmetic."""

from __future__ import annotations

import functools
import tomllib
import zlib
from collections.abc import Iterable, Sequence
from importlib import resources
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from focused.text import is_unspaced, same_word, stem, stemmer, stop_words, words

Array = NDArray[Any]

# A word's code: the hash of its stem (0 for a stop word), flags, and a bit for each query word.
TERM_COUNT = 1 << 16
PROFILE, ADDRESS_CUE, FORM_CUE = 1 << 16, 1 << 17, 1 << 18
FIRST_QUERY_BIT = 19
MAX_QUERY_WORDS = 63 - FIRST_QUERY_BIT

_COMPOUNDING = frozenset({"de", "nl", "sv", "da", "no", "nb", "fi", "hu"})
_MIN_COMPOUND_PART = 5
_MAX_CACHED_LENGTH, _MAX_CACHED_DIGITS = 40, 4
_BREAKS = bytes(c if c > 127 or chr(c).isalnum() else 32 for c in range(256)).lower()
_IS_LETTER = np.frombuffer(_BREAKS, np.uint8) != 32


class Tokens(NamedTuple):
    codes: Array
    places: Array  # each word's offset in its text; from `read_all`, the index of its text


class Vocabulary(dict[bytes, bytes]):
    """The codes of each run of letters met so far, in one language and for one topic."""

    def __init__(
        self, language: str | None, sought: Sequence[tuple[str, bool]], profile: Iterable[str]
    ) -> None:
        """`sought` holds the query's words, each with whether a near spelling will do."""
        self._language = language
        self._stem = stemmer(language)
        self._stop_words = stop_words(language or "en") | stop_words()
        self._flags: dict[str, int] = {}
        self._tolerant: dict[str, list[tuple[str, int]]] = {}  # by first letter
        self._parts: list[tuple[str, int]] = []  # found inside longer words too
        for flag, listed in ((PROFILE, profile), *_cues()):
            for word in listed:
                self._flag(word, flag)
        for index, (word, tolerant) in enumerate(sought):
            bit = 1 << (FIRST_QUERY_BIT + index)
            self._flag(word, bit)
            if is_unspaced(word):
                self._parts.append((word, bit))
            elif tolerant:
                self._tolerant.setdefault(word[0], []).append((word, bit))
                if language in _COMPOUNDING and len(word) >= _MIN_COMPOUND_PART:
                    self._parts.append((max(stem(word, language), word[:5], key=len), bit))

    def read(self, text: str) -> Tokens:
        # Splitting bytes and looking the pieces up is several times faster than a regex.
        found = list(map(self.__getitem__, _utf8(text).translate(_BREAKS).split()))
        characters = np.frombuffer(f" {text}".encode("utf-32-le", "replace"), np.uint32)
        letters = _IS_LETTER.take(characters, mode="clip")
        starts = np.flatnonzero(letters[1:] & ~letters[:-1])
        sizes = np.fromiter(map(len, found), np.intp, len(found)) // 8
        codes = np.frombuffer(b"".join(found), "<i8")
        # In an unspaced run, each word starts one character after the last.
        return Tokens(
            codes, (starts - sizes.cumsum() + sizes).repeat(sizes) + np.arange(len(codes))
        )

    def read_all(self, texts: Sequence[str]) -> Tokens:
        codes, offsets = self.read("\n".join(texts))
        ends = (np.fromiter(map(len, texts), np.intp, len(texts)) + 1).cumsum()
        return Tokens(codes, ends.searchsorted(offsets, "right").clip(max=len(texts) - 1))

    def __missing__(self, run: bytes) -> bytes:
        text = run.decode()
        if len(run) > _MAX_CACHED_DIGITS and run.isdigit():  # an id, seldom seen twice
            return self._flags.get(text, 0).to_bytes(8, "little")
        if run.isascii():
            codes = self._code(text).to_bytes(8, "little")
        else:
            found = words(text)[: len(text)]
            codes = b"".join([self._code(word).to_bytes(8, "little") for word in found])
        if len(run) <= _MAX_CACHED_LENGTH:
            self[run] = codes
        return codes

    def _code(self, word: str) -> int:
        if word.isdigit():
            return self._flags.get(word, 0)
        root = self._stem(word)
        code = self._flags.get(root, 0)
        if word in self._stop_words:
            return code & ~PROFILE
        for sought, bit in self._tolerant.get(word[0], ()):
            if len(root) > 5 and same_word(word, sought, self._language):
                code |= bit
        for part, bit in self._parts:
            if part in word:
                code |= bit
        return code | (zlib.crc32(root.encode()) % (TERM_COUNT - 1) + 1 if len(word) > 1 else 0)

    def _flag(self, word: str, flag: int) -> None:
        root = self._stem(word)
        self._flags[root] = self._flags.get(root, 0) | flag


def _utf8(text: str) -> bytes:
    return text.encode("utf-8", "replace")


@functools.cache
def _cues() -> list[tuple[int, list[str]]]:
    goals = tomllib.loads(resources.files(__package__).joinpath("goals.toml").read_text("utf-8"))
    return [
        (flag, words(" ".join(goals[goal].values())))
        for flag, goal in ((ADDRESS_CUE, "addresses"), (FORM_CUE, "forms"))
    ]
