"""Whose address it is."""

from __future__ import annotations

import functools
import re
from collections.abc import Iterator

from focused.geo.context.descriptions import descriptions, is_sentence_case
from focused.geo.context.lines import PROSE, LineReader
from focused.geo.context.listings import Listing, is_heading
from focused.geo.context.site_name import site_name
from focused.geo.countries import Countries
from focused.geo.plain import key
from focused.geo.reading.labels import labels
from focused.page import Block, Page

_NAME_CLASS = re.compile(r"(?i)name|nome|title|titulo|\bfn\b|\borg\b")
_IN_SENTENCE = re.compile(r"\b[a-zà-ÿ]{1,3} \(?$")
_Line = tuple[Block, str]  # and the name in it


class Namer:
    def __init__(self, page: Page, listings: list[Listing], countries: Countries) -> None:
        self._page = page
        self._labels = labels(countries)
        self._descriptions = descriptions(countries)
        self._title = f" {key(page.title or '')} "
        self._first = listings[0].address if listings else None
        in_content = (each.address for each in listings if each.block.zone == "main")
        self._listed = len({(address.street, address.number) for address in in_content})
        self._lines = LineReader(countries, is_list=self._listed > 1)

    @functools.cached_property
    def _site_name(self) -> str | None:
        return site_name(self._page, self._labels, self._descriptions, self._first)

    @functools.cached_property
    def _headings(self) -> list[Block]:
        return [block for block in self._page.blocks if block.element.tag == "h1"]

    def is_own(self, listing: Listing) -> bool:
        """Plainly the address of the site, or of the one business that the page is about."""
        if listing.block.zone in ("footer", "header"):
            return True
        labelled = (self._lead(listing), *(block.text for block in listing.before[:2]))
        if any(self._lines.names_branch(line) for line in labelled):
            return True
        return self._listed <= 2 and not _is_prose(self._lead(listing))

    def beside(self, listing: Listing) -> str | None:
        """The name that the page writes before the address."""
        lead = self._lead(listing)
        inline = None if _IN_SENTENCE.search(lead[-20:]) else self._lines.name_in(lead, listing)
        trade = None
        if inline and self._is_trade(inline, listing):
            inline, trade = None, inline
        if _is_prose(lead):
            return inline if inline and self._lines.is_firm(inline) else None
        if self._listed < 2 or listing.block.zone != "main":
            return self._lone_name(inline, listing)
        if inline or self._is_branch(listing):
            return inline
        lines = [(block, self._lines.name_in(block.text, listing)) for block in listing.before]
        names = self._without_labels([(block, name) for block, name in lines if name], listing)
        headed = [name for block, name in names if _stands_out(block)]
        firms = [name for _, name in names if self._lines.is_firm(name)]
        if listing.is_card and len(names) <= 4:
            names.reverse()
        both = [name for name in headed if name in firms]
        if not listing.is_card and firms and names[0][1] == firms[0] and not both:
            return firms[0]
        return next(
            iter(both[:1] * listing.is_card + headed + firms + [n for _, n in names]), trade
        )

    def _without_labels(self, names: list[_Line], listing: Listing) -> list[_Line]:
        """A trade, or one of the staff, names a listing only if nothing better does."""
        if len(names) < 2:
            return names
        kept: list[_Line] = []
        for block, name in reversed(names):
            above = [(line, other) for line, other in kept if line.element.tag != "h1"]
            if self._is_trade(name, listing):
                is_label = bool(above) or self._is_outdone((block, name), names, listing)
            else:
                is_label = bool(above) and self._is_detail((block, name), above, listing)
            if not is_label:
                kept.append((block, name))
        return kept[::-1]

    def _is_outdone(self, trade: _Line, names: list[_Line], listing: Listing) -> bool:
        """Whether a trade on a listing's first line is only a badge above the name."""
        rivals = [(block, name) for block, name in names if not self._is_trade(name, listing)]
        if _stands_out(trade[0]) or not rivals:
            return False
        is_firm = self._lines.is_plain_firm
        return not is_firm(trade[1]) or any(_stands_out(b) or is_firm(n) for b, n in rivals)

    def _is_detail(self, line: _Line, above: list[_Line], listing: Listing) -> bool:
        """Whether it is a person or a phrase under the listing's name."""
        block, name = line
        if is_sentence_case(name) and not _stands_out(block):
            return True
        return (is_sentence_case(name) or self._descriptions.is_person(name)) and any(
            self._lines.is_plain_firm(other) or (listing.is_card and is_heading(over))
            for over, other in above
        )

    def _lone_name(self, inline: str | None, listing: Listing) -> str | None:
        """Before a site's one address stand menus and slogans, so a name must prove itself."""
        lines = [(block, self._lines.name_in(block.text, listing)) for block in listing.before[:3]]
        lines = [(b, None if name and self._is_trade(name, listing) else name) for b, name in lines]
        close = [name for name in (inline, *(name for _, name in lines)) if name]
        for candidate in close:
            if f" {key(candidate)} " in self._title or self._lines.is_plain_firm(candidate):
                return candidate
            if self._lines.is_firm(candidate):
                return self._subject(listing) or candidate
        if close and (subject := self._subject(listing)):
            return subject
        block, name = lines[0] if lines else (None, None)
        if block and name and " " in name and block.element is listing.block.element:
            return inline or name
        if inline or listing.block.zone != "main":
            return inline
        return name if block and (_stands_out(block) or not self._site_name) else None

    def of_page(self, listing: Listing) -> str | None:
        """A directory's page about one clinic names it in its heading and in its title."""
        site = self._site_name
        for block, name in self._headed(listing):
            # A directory's "Clínica Saúde Bucal" may be a name, but not "Dentista em Santos".
            if site and self._is_trade(name, listing):
                is_phrase = is_sentence_case(name) or not self._descriptions.is_trade(name)
                if is_phrase or self._lines.is_firm(site):
                    continue
            in_title = f" {key(name)} " in self._title
            if self._lines.is_firm(name) and (in_title or not site):
                return name
            if in_title and block in listing.before and not self._lines.is_firm(site or ""):
                return name
        return site

    def _subject(self, listing: Listing) -> str | None:
        """The firm that both heading and title name. A doubtful line does not displace it."""
        names = (name for _, name in self._headed(listing) if f" {key(name)} " in self._title)
        firms = (name for name in names if self._lines.is_firm(name))
        return next((name for name in firms if not self._is_trade(name, listing)), None)

    def _headed(self, listing: Listing) -> Iterator[_Line]:
        for block in self._headings if listing.block.zone == "main" else ():
            if block.start >= listing.address.start:
                return
            if name := self._lines.name_in(block.text, listing):
                yield block, name

    def _lead(self, listing: Listing) -> str:
        start = max(listing.start, listing.block.start, listing.address.start - 200)
        return self._page.text[start : listing.address.start]

    def _is_branch(self, listing: Listing) -> bool:
        nearest = [self._lead(listing), *(block.text for block in listing.before[:1])]
        return any(
            self._lines.names_branch(line) and not self._labels.is_generic(key(line))
            for line in nearest
        )

    def _is_trade(self, name: str, listing: Listing) -> bool:
        return self._descriptions.is_trade(name, listing.address)


def _is_prose(lead: str) -> bool:
    """A sentence mentions the address, which is then anybody's."""
    is_labelled = lead.rstrip().endswith((":", "|", "•", "·", "-", "–", "."))
    small_words = sum(word.islower() for word in lead[-90:].split())
    return bool(PROSE.search(lead[-40:])) or (small_words >= 6 and not is_labelled)


def _stands_out(block: Block) -> bool:
    element = block.element
    if is_heading(block) or _NAME_CLASS.search(element.get("class", "")):
        return True
    first = element[0] if len(element) and not (element.text or "").strip() else None
    return (
        first is not None
        and first.tag in ("b", "strong")
        and (first.text or "").strip() == block.text
    )
