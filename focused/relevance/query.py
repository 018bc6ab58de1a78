"""What the user typed: words, "quoted phrases" and -exclusions."""

from __future__ import annotations

import re
from dataclasses import dataclass

from focused.errors import InputError
from focused.text import is_unspaced, stop_words, words

MAX_QUERY_LENGTH = 1000

Phrase = tuple[str, ...]  # folded words that follow one another

_QUOTES = str.maketrans(dict.fromkeys("“”„‟«»「」『』＂", '"') | dict.fromkeys("−–－", "-"))
_PART = re.compile(r'(?P<minus>(?<!\S)-)?(?:"(?P<quoted>[^"]*)"?|(?P<bare>[^\s"]+))')
_PARTICLE = re.compile("[\u3040-\u309f的和与與及]")


@dataclass(frozen=True, slots=True)
class Query:
    text: str
    words: tuple[str, ...]  # folded, without stop words and without the phrases' words
    phrases: tuple[Phrase, ...]  # a relevant page holds each of them
    excluded: tuple[Phrase, ...]  # and none of these

    @classmethod
    def parse(cls, text: str) -> Query:
        """Raises InputError if there is nothing to look for."""
        if len(text) > MAX_QUERY_LENGTH:
            raise InputError(f"the query is longer than {MAX_QUERY_LENGTH} characters")
        loose: list[str] = []
        phrases: list[Phrase] = []
        excluded: list[Phrase] = []
        for part in _PART.finditer(text.translate(_QUOTES)):
            found = tuple(words(part["bare"] or part["quoted"] or ""))
            if found and part["minus"]:
                excluded.append(found)
            elif found and part["quoted"]:
                phrases.append(found)
            else:
                loose += _without_particles(found)
        meaningful = [word for word in loose if word not in stop_words()]
        if not meaningful and not phrases:
            meaningful = loose
        if not meaningful and not phrases:
            raise InputError(f"the query {text!r} has no word to look for")
        return cls(
            " ".join(text.split()),
            tuple(dict.fromkeys(meaningful)),
            tuple(dict.fromkeys(phrases)),
            tuple(dict.fromkeys(excluded)),
        )

    @property
    def terms(self) -> tuple[Phrase, ...]:
        """All that is wanted: the phrases, then each word as a phrase of one."""
        return tuple(dict.fromkeys(self.phrases + tuple((word,) for word in self.words)))


def _without_particles(found: Phrase) -> list[str]:
    """Pairs of characters that span a particle (東京の歯科) belong to neither word beside it."""
    kept = [word for word in found if not (is_unspaced(word) and _PARTICLE.search(word))]
    return kept or list(found)
