"""A street and a number with no identifier may be a title, a score or a piece of news."""

from __future__ import annotations

import bisect
import re

from focused.geo.address import Address
from focused.geo.countries import Countries
from focused.geo.plain import key, plain
from focused.geo.reading.labels import labels
from focused.geo.reading.page_text import Reading
from focused.page import Page

_REACH = 60
_PHONE_REACH = 100
_LIST_REACH = 200
_YEAR_AFTER = re.compile(r"[\"”’']? ?\((?:19|20)\d\d\)")
_QUOTES = ('""', "“”", "‘’", "«»")
# In the plain view, where bullets and icons are bars.
_OPENS = re.compile(r"(?:\A|[\n:|(,;/.-]) ?\Z")
_CLOSES = re.compile(r" ?(?:\Z|[\n|(),;/.]|- )|(?<=\.) [A-Z]")
_NEXT_WORD = re.compile(r" (\d|[a-z]+(?= ))")
_FORMAL_GAP = re.compile(r"(?:,| -|[Nn][°.o]+:?) ?\Z")


def without_passing_mentions(page: Page, reading: Reading, countries: Countries) -> list[Address]:
    """One mention that shows itself a title speaks for the page's other bare mentions."""
    phones = [phone.start for phone in reading.phones]
    bare = [
        a for a in reading.addresses if _is_bare(a) and not _is_vouched(page, a, phones, countries)
    ]
    titles = {key(a.text) for a in bare if _is_title(page, a, countries)}
    dropped = {a for a in bare if key(a.text) in titles or not _stands_out(page, a, countries)}
    return [address for address in reading.addresses if address not in dropped]


def _is_bare(address: Address) -> bool:
    identified = address.city or address.postcode or address.complement or address.neighborhood
    return bool(address.number) and not identified


def _before(page: Page, address: Address) -> str:
    return page.text[max(0, address.start - _REACH) : address.start]


def _is_vouched(page: Page, address: Address, phones: list[int], countries: Countries) -> bool:
    """By a phone beside it, by a label, or by a word such as "at"."""
    index = bisect.bisect(phones, address.start - _REACH)
    if index < len(phones) and phones[index] < address.end + _PHONE_REACH:
        return True
    before, words = _before(page, address), labels(countries)
    if _is_kilometre(address):  # as often the site of a crash
        return key(before).rpartition(" ")[2] in words.address
    return words.introduces_place(before, countries.require(address.country or ""))


def _is_kilometre(address: Address) -> bool:
    return (address.number or "")[:2].lower() == "km"


def _is_title(page: Page, address: Address, countries: Countries) -> bool:
    """Such as "10 Cloverfield Lane (2016)"."""
    if _is_formal(address):
        return False
    before = _before(page, address)
    after = page.text[address.end : address.end + _REACH].partition("\n")[0]
    if _YEAR_AFTER.match(after) or before[-1:] + after.lstrip(",.")[:1] in _QUOTES:
        return True
    if before.endswith("\n") and not after:  # an item of a list, under the list's heading
        above = page.text[max(0, address.start - _LIST_REACH) : address.start]
        before = f"{page.title or ''} {above}"
    elif page.title and address.text in page.title:
        before += f" {page.title}"
    else:
        before = before.rpartition("\n")[2]
    return bool(labels(countries).work.search(key(f"{before} {after}")))


def _is_formal(address: Address) -> bool:
    """Only an address is punctuated as "Rua Ceará, 3" or "Rua Ceará nº 3"."""
    street = plain(address.text).rpartition(plain(address.number or ""))[0]
    return bool(_FORMAL_GAP.search(street)) and not _is_kilometre(address)


def _stands_out(page: Page, address: Address, countries: Countries) -> bool:
    """Set apart by punctuation, where "left 10 Downing Street on Monday" runs on at both ends."""
    tail = plain(page.text[address.end - 1 : address.end + 20])
    opens, closes = _OPENS.search(plain(_before(page, address))), _CLOSES.match(tail, 1)
    if _is_kilometre(address):
        return bool(opens and closes)
    if closes or _is_formal(address):
        return True
    following = _NEXT_WORD.match(tail, 1)
    breaks = countries.require(address.country or "").street.breaks
    return bool(opens) and (not following or following[1] in breaks)
