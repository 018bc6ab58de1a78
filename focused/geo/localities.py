"""A street with no identifier takes its city from the rest of its page, or of its site."""

from __future__ import annotations

import re
from collections import OrderedDict
from collections.abc import Iterable
from typing import Any, NamedTuple

from focused.geo.countries import Country
from focused.geo.gazetteer import default_gazetteer
from focused.geo.plain import key
from focused.page import Page

Record = dict[str, Any]
MAX_SITES = 20_000
_BEFORE_STATE = re.compile(r"(?:, ?| ?[-–/] ?)([A-Z]{2,3})\b(?![-/]\w)")
_LAST_WORDS = re.compile(r"(?:[^\W\d][\w'’.-]* ){0,4}[^\W\d][\w'’.-]*\Z")


class Town(NamedTuple):
    city: str
    state: str | None
    country: str


def towns_of(records: Iterable[Record]) -> set[Town]:
    """Where the addresses say they are. An area code covers too many towns to count."""
    stated = (r for r in records if r["city"] and ("city" in r["pattern"] or r["postcode"]))
    towns = {
        (key(r["city"]), r["country"]): Town(r["city"], r["state"], r["country"]) for r in stated
    }
    return set(towns.values())


def towns_named(page: Page, country: Country) -> set[Town]:
    """Cities with their state, as in "Dentista em Sorocaba - SP" (the paper's third guard)."""
    text = f"{page.title or ''}\n{page.meta.get('description', '')}\n{page.text[:100_000]}"
    towns: set[Town] = set()
    for count, match in enumerate(_BEFORE_STATE.finditer(text) if country.states else ()):
        if len(towns) > 1 or count > 200:
            break
        before = _LAST_WORDS.search(text[max(0, match.start() - 50) : match.start()])
        words = before[0].split() if before and match[1] in country.states else []
        for first in range(len(words)):
            name = " ".join(words[first:])
            city = default_gazetteer().find_city(name, country.code, match[1])
            if city and name[0].isupper():
                towns.add(Town(city.name, match[1], country.code))
                break
    return towns


def lacks_town(record: Record) -> bool:
    return bool(record["street"]) and not record["city"] and not record["postcode"]


def move_to(record: Record, town: Town) -> None:
    """Unless the address's own country, or its phone's state, says otherwise."""
    if record["country"] == town.country and record["state"] in (None, town.state):
        record.update(city=town.city, state=town.state)
        default_gazetteer().locate(record)


class SiteLocalities:
    """Remembers the town of each of the last MAX_SITES sites, while it has shown only one."""

    def __init__(self) -> None:
        self._towns: OrderedDict[str, Town | None] = OrderedDict()

    def complete(self, site: str, addresses: list[Record]) -> None:
        for town in towns_of(addresses):
            known = self._towns.setdefault(site, town)
            if known and (key(known.city), known.country) != (key(town.city), town.country):
                self._towns[site] = None
        if site not in self._towns:
            return
        self._towns.move_to_end(site)
        if len(self._towns) > MAX_SITES:
            self._towns.popitem(last=False)
        if only := self._towns[site]:
            for address in filter(lacks_town, addresses):
                move_to(address, only)
