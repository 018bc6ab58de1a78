"""Films and books named after an address, such as "10 Cloverfield Lane", are no addresses."""

from __future__ import annotations

import re

from focused.geo.address import Address
from focused.geo.countries import Countries
from focused.geo.plain import key
from focused.geo.reading.labels import Labels, labels
from focused.page import Page

_REACH = 60
_YEAR_AFTER = re.compile(r"[\"”’']? ?\((?:19|20)\d\d\)")
_QUOTES = ('""', "“”", "‘’", "«»")


def without_titles(page: Page, addresses: list[Address], countries: Countries) -> list[Address]:
    """One mention that shows itself a title speaks for the page's other bare mentions."""
    bare = [address for address in addresses if _is_bare(address)]
    titles = {key(a.text) for a in bare if _is_title(page, a, labels(countries))}
    dropped = {address for address in bare if titles and key(address.text) in titles}
    return [address for address in addresses if address not in dropped]


def _is_bare(address: Address) -> bool:
    number_first = bool(address.number) and address.text.startswith(address.number or "")
    return number_first and not (address.city or address.postcode or address.complement)


def _is_title(page: Page, address: Address, words: Labels) -> bool:
    before = page.text[max(0, address.start - _REACH) : address.start]
    after = page.text[address.end : address.end + _REACH].partition("\n")[0]
    if words.introduces_place(before):
        return False
    if _YEAR_AFTER.match(after) or before[-1:] + after.lstrip(",.")[:1] in _QUOTES:
        return True
    line_before = before.rpartition("\n")[2]
    heading = page.title if page.title and address.text in page.title else ""
    return bool(words.work.search(key(f"{line_before} {after} {heading}")))
