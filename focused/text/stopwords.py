"""Stop words, one file a language, and the language of a text."""

from __future__ import annotations

import functools
import re
from collections import Counter
from importlib import resources

from focused.text.folding import fold, words

_SAMPLE_LENGTH = 1500
_MIN_STOP_WORDS = 3
_KANA = re.compile("[\u3040-\u30ff]")
_SCRIPTS = {
    "zh": re.compile("[\u3040-\u30ff\u3400-\u9fff]"),
    "ko": re.compile("[\uac00-\ud7af]"),
    "th": re.compile("[\u0e00-\u0e7f]"),
    "el": re.compile("[\u0370-\u03ff]"),
    "he": re.compile("[\u0590-\u05ff]"),
}


@functools.cache
def _lists() -> dict[str, list[str]]:
    """A `*` marks a stop word that is also a name, or a word with meaning in another language."""
    lists = {}
    for file in resources.files("focused.text").joinpath("languages").iterdir():
        if file.name.endswith(".txt"):
            lines = file.read_text(encoding="utf-8").splitlines()
            text = " ".join(line for line in lines if not line.startswith("#"))
            lists[file.name.removesuffix(".txt")] = fold(text).split()
    return dict(sorted(lists.items(), key=lambda item: (item[0] != "en", item[0])))


@functools.lru_cache(maxsize=256)
def stop_words(language: str | None = None) -> frozenset[str]:
    """A language's folded stop words. With None, those that mean nothing in any language."""
    if language is None:
        every = {word for listed in _lists().values() for word in listed}
        return frozenset(w for w in every if not w.endswith("*") and f"{w}*" not in every)
    return frozenset(word.rstrip("*") for word in _lists().get(language, ()))


def detect_language(text: str) -> str | None:
    """The ISO 639-1 code, from the script or the stop words of a sample. None if unsure."""
    start = max(0, (len(text) - _SAMPLE_LENGTH) // 2)  # pages begin and end with menus
    sample = text[start : start + _SAMPLE_LENGTH]
    if not sample.isascii():
        for language, script in _SCRIPTS.items():
            if (letters := len(script.findall(sample))) > len(sample) / 5:
                is_japanese = len(_KANA.findall(sample)) > letters / 10
                return "ja" if is_japanese else language
    counts = Counter(words(sample))
    votes = {
        language: sum(min(counts[word], 3) for word in stop_words(language).intersection(counts))
        for language in _lists()
    }
    first, second = sorted(votes, key=votes.__getitem__, reverse=True)[:2]
    enough = max(_MIN_STOP_WORDS, counts.total() / 20)
    return first if votes[first] >= enough and votes[first] > votes[second] else None
