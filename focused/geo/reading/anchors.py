"""Where to look: two quick passes find every country's street words and postcode shapes."""

from __future__ import annotations

import functools
import re
from collections import defaultdict
from typing import NamedTuple

from focused.geo.countries import Countries, Country
from focused.geo.plain import any_of, key, spaced

MAX_ANCHORS = 20_000
REACH_BEFORE, _REACH_AFTER = 70, 110  # of a street and its number, from its type
_MAX_WINDOW = 20_000
_NUMBER_BEFORE = re.compile(r"[0-9]|[OTFS](?:ne|NE|wo|hree|our|ive|ix|even|en) ")
_NUMBER_AFTER = re.compile(r"[0-9/]|\bs\.?n", re.IGNORECASE)


class Anchor(NamedTuple):
    start: int
    end: int
    countries: frozenset[Country]
    strong_in: frozenset[Country] = frozenset()


class Anchors:
    def __init__(self, countries: Countries) -> None:
        words: dict[str, set[Country]] = defaultdict(set)
        strong: dict[str, set[Country]] = defaultdict(set)
        shapes: dict[str, set[Country]] = defaultdict(set)
        for country in countries.by_code.values():
            rules = country.street
            for word in rules.types + rules.special_words:
                words[f" {key(word)} "].add(country)
            for word in rules.types_before + rules.types_after + rules.endings:
                strong[f"{' ' * (word not in rules.endings)}{key(word)} "].add(country)
            for ending in rules.endings + rules.weak_endings:
                words[f"{key(ending)} "].add(country)
            for direction in rules.directions if rules.typeless else ():
                for digit in "0123456789":
                    words[f"{digit} {key(direction)} "].add(country)
            for shape in country.postcode.shapes:
                shapes[shape].add(country)
            for shape in country.postcode.loose_shapes:
                if "A" in shape or shape.count("9") > 6:
                    shapes[shape].add(country)
        # The text is searched backwards, where endings and whole words both follow a space:
        # `re` skips quickly to a pattern's first literal.
        self._words = {
            word[-2::-1]: (_owners(word, words), _owners(word, strong)) for word in words
        }
        self._word = re.compile(f" (?=({any_of(self._words)}))")
        self._shapes = {shape: frozenset(owners) for shape, owners in shapes.items()}
        by_first_digit = defaultdict(list)
        for shape in shapes:
            head, _, rest = shape.partition("9")
            by_first_digit[head].append(rest)
        # Each alternative starts at its first digit, for the same reason.
        self._heads = list(by_first_digit)
        self._shape = re.compile(
            "9(?:{})(?![9Aa%°]|[.,/:-]9)".format(
                "|".join(
                    rf"(?<={re.escape(head)}9)(?<![9a$+{head[:1]}]{re.escape(head)}9)"
                    rf"(?<!9[.,/:-]{re.escape(head)}9)({any_of(rests)})"
                    for head, rests in by_first_digit.items()
                )
            )
        )

    def street_words(self, text: str) -> list[Anchor]:
        found = []
        for match in self._word.finditer(f" {spaced(text)[::-1]} "):
            end = len(text) - match.start()
            found.append(Anchor(end - len(match[1].rstrip()), end, *self._words[match[1]]))
        return sorted(found[-MAX_ANCHORS:], key=lambda anchor: anchor.start)

    def postcodes(self, shapes: str) -> list[Anchor]:
        found = []
        for match in self._shape.finditer(shapes):
            head = self._heads[(match.lastindex or 1) - 1]
            found.append(
                Anchor(match.start() - len(head), match.end(), self._shapes[head + match[0]])
            )
            if len(found) == MAX_ANCHORS:
                break
        return found


def _owners(word: str, table: dict[str, set[Country]]) -> frozenset[Country]:
    """The countries of a word, and of any ending that it has."""
    return frozenset().union(*(table.get(word[index:], ()) for index in range(len(word))))


def windows(words: list[Anchor], text: str, country: Country) -> list[tuple[int, int]]:
    """The stretches around street words that also hold a number, merged where they touch."""
    found: list[tuple[int, int]] = []
    for word in words:
        start, end = max(0, word.start - REACH_BEFORE), word.end + _REACH_AFTER
        line = text.rfind("\n", start, word.start)
        if country.street.number == "before":
            start = max(start, line - 8)
            number = _NUMBER_BEFORE.search(text, start, word.end)
        else:
            start = max(start, line)
            number = _NUMBER_AFTER.search(text, start, end)
        if number and found and start <= found[-1][1] and end - found[-1][0] < _MAX_WINDOW:
            found[-1] = found[-1][0], end
        elif number:
            found.append((start, end))
    return found


anchors = functools.lru_cache(maxsize=4)(Anchors)
