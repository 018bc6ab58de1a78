"""Views of a text that keep its length, so that a match in one indexes them all."""

from __future__ import annotations

import re
import string
import unicodedata
from collections.abc import Iterable

_BEYOND_CP1252 = {"‐": "-", "‑": "-", "‒": "-", "−": "-", "―": "-", "№": "N", "⁄": "/"}
_BEYOND = re.compile(f"[{''.join(_BEYOND_CP1252)}]")
_STAND_INS = {"–": "-", "—": "-", "’": "'", "‘": "'", "´": "'", "`": "'", "“": '"', "”": '"'}
_STAND_INS |= {"º": "°", "ª": "°", "°": "°", "£": "$", "€": "$", "©": "©", "®": "|", "?": "|"}
_STAND_INS |= {"ß": "s", "ø": "o", "Ø": "O", "æ": "a", "Æ": "A", "œ": "o", "Œ": "O", "\xa0": " "}

_Trie = dict[str, "_Trie"]


def _stand_in(code: int) -> int:
    char = bytes([code]).decode("cp1252", "replace")
    base = unicodedata.normalize("NFD", char)[0]
    return ord(_STAND_INS.get(char) or (base if base.isascii() else "|"))


def _shape(char: str) -> str:
    if char in string.digits:
        return "9"
    if char in string.ascii_letters:
        return "A" if char.isupper() else "a"
    return char


_PLAIN = bytes(map(_stand_in, range(256)))
_SHAPE = bytes(ord(_shape(chr(code))) for code in range(256))
_WORDS = bytes(ord(chr(c).lower()) if c < 128 and chr(c).isalnum() else 32 for c in range(256))


def plain(text: str) -> str:
    """ASCII with its case, plus `°` for ordinal marks and `©`. Bullets and icons become `|`."""
    if text.isascii():
        return text.encode().translate(_PLAIN).decode()
    text = _BEYOND.sub(lambda char: _BEYOND_CP1252[char[0]], text)
    return text.encode("cp1252", "replace").translate(_PLAIN).decode("latin-1")


def shape(plain_text: str) -> str:
    """Each digit as 9, each capital as A and each small letter as a."""
    return plain_text.encode("latin-1").translate(_SHAPE).decode("latin-1")


def spaced(plain_text: str) -> str:
    """Lower case, with a space for everything but letters and digits."""
    return plain_text.encode("latin-1").translate(_WORDS).decode("latin-1")


def key(text: str) -> str:
    """Words alone, for comparing."""
    data = text.encode() if text.isascii() else plain(text).encode("latin-1")
    return " ".join(data.translate(_WORDS).decode().split())


def any_of(words: Iterable[str]) -> str:
    """A regex for the longest of the words, factored by prefix: `re` tries branches one by one."""
    root: _Trie = {}
    for word in words:
        node = root
        for char in word:
            node = node.setdefault(char, {})
        node[""] = {}
    return f"(?:{_branches(root)})" if root else "(?!)"


def _branches(node: _Trie) -> str:
    branches = [re.escape(char) + _branches(rest) for char, rest in node.items() if char]
    if len(branches) == 1 and "" not in node:
        return branches[0]
    return f"(?:{'|'.join(branches)}){'?' if '' in node else ''}" if branches else ""


def any_word(words: Iterable[str]) -> str:
    """Like `any_of`, where a word that ends in a letter must end there."""
    return f"(?:{any_of(words)}(?:(?<![a-zA-Z])|(?![a-zA-Z])))"
