"""Where to look: two quick passes find every country's street words and postcode shapes."""

from __future__ import annotations

import functools
import re
from collections import defaultdict
from typing import NamedTuple

from focused.geo.countries import Countries, Country
from focused.geo.plain import any_of, key, spaced

MAX_ANCHORS = 20_000


class Anchor(NamedTuple):
    start: int
    end: int
    countries: frozenset[Country]


class Anchors:
    def __init__(self, countries: Countries) -> None:
        words: dict[str, set[Country]] = defaultdict(set)
        shapes: dict[str, set[Country]] = defaultdict(set)
        for country in countries.by_code.values():
            rules = country.street
            for word in rules.types + rules.special_words:
                words[f" {key(word)} "].add(country)
            for ending in rules.endings + rules.weak_endings:
                words[f"{key(ending)} "].add(country)
            for direction in rules.directions if rules.typeless else ():
                for digit in "0123456789":
                    words[f"{digit} {key(direction)} "].add(country)
            for shape in country.postcode.shapes:
                shapes[shape].add(country)
            for shape in country.postcode.loose_shapes:
                if "A" in shape:
                    shapes[shape].add(country)
        # The text is searched backwards, where endings and whole words both follow a space:
        # `re` skips quickly to a pattern's first literal.
        self._words = {
            word[-2::-1]: frozenset().union(*(words.get(word[i:], ()) for i in range(len(word))))
            for word in words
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
                    rf"(?<={re.escape(head)}9)(?<![9a$+]{re.escape(head)}9)"
                    rf"(?<!9[.,/:-]{re.escape(head)}9)({any_of(rests)})"
                    for head, rests in by_first_digit.items()
                )
            )
        )

    def street_words(self, text: str) -> list[Anchor]:
        last = len(text) + 1
        found = [
            Anchor(max(0, last - match.end(1)), last - match.start(1), self._words[match[1]])
            for match in self._word.finditer(f" {spaced(text)[::-1]} ")
        ]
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


anchors = functools.lru_cache(maxsize=4)(Anchors)
