"""Which country a page is from, when the user does not say."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable
from urllib.parse import urlsplit

from focused.geo.address import Address
from focused.geo.countries import Countries, Country
from focused.geo.gazetteer import default_gazetteer
from focused.geo.plain import key
from focused.page import Page

_LOCALE = re.compile(r"([a-z]{2,3})[-_]([a-z]{2})\b", re.IGNORECASE)
_DWARFS = 30  # times the population
# Votes. An address or a phone outweighs the language, and two outweigh the domain.
_DOMAIN, _LANGUAGE, _WORDING, _LOCALE_REGION, _GEO_TAG, _FOUND = 7.0, 1.0, 2.0, 2.0, 4.0, 4.0


class Ballot:
    def __init__(self, page: Page, countries: Countries) -> None:
        self._countries = countries
        self._votes = dict.fromkeys(countries.by_code, 0.0)
        ending = _top_level_domain(page)
        for country in countries.by_code.values():
            self._votes[country.code] += _DOMAIN * (ending in country.domains)
            self._votes[country.code] += _LANGUAGE * (page.language in country.languages)
        # Templates declare English whatever the page is written in.
        words = set(key(f"{page.text[:1500]} {page.text[-1500:]}").split())
        shared = {
            c.code: len(words.intersection(c.words.common)) for c in countries.by_code.values()
        }
        most = max(3, *shared.values())
        for code, count in shared.items():
            self._votes[code] += _WORDING * (count == most)
        for tag in (page.root.get("lang", ""), page.meta.get("og:locale", "")):
            # en-US is what templates say everywhere.
            if (locale := _LOCALE.match(tag)) and locale[2].upper() != "US":
                self._vote(locale[2].upper(), _LOCALE_REGION)
        self._vote(page.meta.get("geo.region", "")[:2].upper(), _GEO_TAG)

    def _vote(self, code: str, weight: float) -> None:
        if code in self._votes:
            self._votes[code] += weight

    def add(self, codes: Iterable[str | None]) -> None:
        """The countries of addresses, or of phones with a country code."""
        for code, count in Counter(codes).items():
            self._vote(code or "", _FOUND * min(count, 3))

    def add_towns(self, addresses: Iterable[Address]) -> None:
        """With no state or postcode, London is not the one in Ohio."""
        for address in addresses:
            if address.city and not (address.state or address.postcode):
                language = self._countries.require(address.country or "").languages[:1]
                rivals = [
                    c.code for c in self._countries.by_code.values() if c.languages[:1] == language
                ]
                towns = {code: default_gazetteer().find_city(address.city, code) for code in rivals}
                sizes = {code: town.population for code, town in towns.items() if town}
                largest = max(sizes, key=sizes.__getitem__, default=None)
                if largest and sizes[largest] > _DWARFS * sizes.get(address.country or "", 0):
                    self._vote(largest, _LOCALE_REGION)

    @property
    def is_empty(self) -> bool:
        """No more than a declared language, which templates get wrong."""
        return max(self._votes.values()) <= _LANGUAGE

    @property
    def winner(self) -> Country:
        return self._countries.by_code[max(self._votes, key=self._votes.__getitem__)]


def _top_level_domain(page: Page) -> str:
    for url in (page.url, page.canonical_url, page.meta.get("og:url")):
        try:
            host = urlsplit(url or "").hostname or ""
        except ValueError:
            continue
        if "." in host and not host[-1].isdigit():
            return host.rpartition(".")[2]
    return ""
