"""The words that label a number or a line, in the languages of all the countries together."""

from __future__ import annotations

import functools
import re
from typing import Literal

from focused.geo.countries import Countries, Country
from focused.geo.plain import any_of, any_word, key

NumberLabel = Literal["phone", "fax", "other"]
_FILLER = (
    r"(?:[ .:#°|=(\n-]|\b(?:n|no|nr|number|numero|us|on|at|pelo|para|sob o|unter|au|al)\b){0,8}"
)


class Labels:
    def __init__(self, countries: Countries) -> None:
        def gathered(kind: str) -> list[str]:
            return sorted({w for c in countries.by_code.values() for w in getattr(c.words, kind)})

        phone, fax, other = gathered("phone"), gathered("fax"), gathered("not_phone")
        self._number_label = re.compile(
            rf"(?<![a-z])(?:(?P<other>{any_of(other)})|(?P<phone>{any_of(phone)})"
            rf"(?: ?/ ?{any_of(fax)})?|(?P<fax>{any_of(fax)})){_FILLER}\Z"
        )
        self.fax_after = re.compile(rf" ?\(?{any_word(fax)}(?![ .:]*[\d(+])")
        # A phone or a registration number may stand between a street and its city.
        self.aside = re.compile(
            rf"(?:{any_word(phone + fax)}[ ./:-]{{0,3}}){{0,2}}\x00+"
            rf"|{any_word(set(other) - {'cep'})}[ .:]{{1,3}}\d[\d./-]{{7,}}"
        )
        self.address = frozenset(map(key, gathered("address")))
        self.generic = self.address | frozenset(map(key, gathered("generic") + phone + fax))
        phrases = (phrase for phrase in self.generic if " " in phrase and len(phrase) > 9)
        self._stock_phrase = re.compile(rf"\b{any_word(sorted(phrases))}")
        self.name = frozenset(map(key, gathered("name")))
        self.branches = frozenset(map(key, gathered("branches")))
        self.organization = re.compile(rf"(?<![a-z]){any_word(gathered('organizations'))}")
        self.registration = re.compile(rf"(?<![a-z]){any_word(other)}[ ./:a-z°]{{0,8}}\d.*")
        self.work = re.compile(rf"\b{any_word(map(key, gathered('works')))}")
        self.numbered = frozenset(map(key, gathered("numbered")))
        self.months = frozenset(map(key, gathered("months")))

    def introduces_place(self, before: str, country: Country) -> bool:
        """Whether the text ends as "Address:" and "meet us at" do."""
        word = key(before).rpartition(" ")[2]
        return word in self.address or word in country.words.at

    def is_generic(self, folded: str) -> bool:
        """A heading that any site could have: "Contact us", "Endereço e telefone"."""
        words = [word for word in folded.split() if len(word) > 3 or word in self.generic]
        return (
            folded in self.generic
            or bool(self._stock_phrase.search(folded))
            or (bool(words) and self.generic.issuperset(words))
        )

    def before_number(self, text: str, start: int) -> NumberLabel | None:
        match = self._number_label.search(text[max(0, start - 28) : start].lower())
        if match is None:
            return None
        return "other" if match["other"] else "phone" if match["phone"] else "fax"


labels = functools.lru_cache(maxsize=4)(Labels)
