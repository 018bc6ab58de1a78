"""Lines that look like a firm's name, but describe the place or speak of another."""

from __future__ import annotations

import functools
import re

from focused.geo.address import Address
from focused.geo.countries import Countries
from focused.geo.plain import any_word, key


class Descriptions:
    def __init__(self, countries: Countries) -> None:
        def gathered(kind: str) -> frozenset[str]:
            lists = (getattr(country.words, kind) for country in countries.by_code.values())
            return frozenset(key(word) for words in lists for word in words)

        self._trades, self._titles = gathered("trades"), gathered("titles")
        self._others, self._at = gathered("others"), gathered("at")
        phrases = sorted(phrase for phrase in self._others if " " in phrase)
        self._other_phrase = re.compile(any_word(phrases))

    def is_trade(self, name: str, address: Address | None = None) -> bool:
        """As "Clínica odontológica" or "Dentist in Austin" is, and "Austin Dental" is not."""
        words = key(name).split()
        if not words or words[0] not in self._trades:
            return False
        own = [word for word in words if word not in self._trades]
        if not own or address is None:
            return not own
        # Only a preposition makes the town a whereabouts: "Clínica Savassi" is a name.
        place = key(f"{address.city or ''} {address.neighborhood or ''} {address.state or ''}")
        return words[words.index(own[0]) - 1] in self._at and set(own) <= set(place.split())

    def is_person(self, name: str) -> bool:
        return key(name[:12]).partition(" ")[0] in self._titles

    def labels_another(self, label: str) -> bool:
        """As "Responsável técnico:" or "Insurance accepted:" does."""
        folded = key(label)
        return folded.partition(" ")[0] in self._others or self.points_to_another(folded)

    def points_to_another(self, folded: str) -> bool:
        """As "Next to Mercy Hospital" does."""
        return self._other_phrase.match(folded) is not None


def is_sentence_case(name: str) -> bool:
    return name.partition(" ")[2].islower()


descriptions = functools.lru_cache(maxsize=4)(Descriptions)
