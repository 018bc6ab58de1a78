"""Whose address it is."""

from __future__ import annotations

import functools
import re

from focused.geo.context.listings import Listing, is_heading
from focused.geo.context.site_name import site_name
from focused.geo.countries import Countries
from focused.geo.plain import key, plain
from focused.geo.reading.labels import labels
from focused.geo.reading.parts import part_reader
from focused.page import Block, Page

_PIECES = re.compile(r" [-–—/] |[|•·:;()]|[–—]| -$|(?<=\w{5})\. ")
_COPYRIGHT = re.compile(
    r"(?i)(?:copyright|©|\(c\))[ ©]*(?:\d{4}(?: ?[-–] ?\d{4})?)?|^\d{1,4}[.)] |^\d{4} "
)
_NO_NAME = re.compile(r"@|www\.|https?:|\d{4}|\d[ .:h-]\d\d|[!?…]$|\.\.\.$|\$")
_EDGES = re.compile(r"^[^\w\"“]+|[^\w.)\"”+]+$")
_NAME_CLASS = re.compile(r"(?i)name|nome|title|titulo|\bfn\b|\borg\b")
_IN_SENTENCE = re.compile(r"\b[a-zà-ÿ]{1,3} \(?$")
_DIGIT = re.compile(r"\d")
_PROSE = re.compile(r"(?:\b[a-zà-ÿ]+,? ){2}\(?$")


class Namer:
    def __init__(self, page: Page, listings: list[Listing], countries: Countries) -> None:
        self._page = page
        self._countries = countries
        self._labels = labels(countries)
        self._title = f" {key(page.title or '')} "
        in_content = (each.address for each in listings if each.block.zone == "main")
        self._listed = len({(address.street, address.number) for address in in_content})

    @functools.cached_property
    def _site_name(self) -> str | None:
        return site_name(self._page, self._labels)

    def is_own(self, listing: Listing) -> bool:
        """Plainly the address of the site, or of the one business that the page is about."""
        if listing.block.zone in ("footer", "header"):
            return True
        labelled = (self._lead(listing), *(block.text for block in listing.before[:2]))
        if any(self._names_branch(line) for line in labelled):
            return True
        return self._listed <= 2 and not _is_prose(self._lead(listing))

    def beside(self, listing: Listing) -> str | None:
        """The name that the page writes before the address."""
        lead = self._lead(listing)
        inline = None if _IN_SENTENCE.search(lead[-20:]) else self._name_in(lead, listing)
        if _is_prose(lead):
            return inline if inline and self._is_firm(inline) else None
        if self._listed < 2 or listing.block.zone != "main":
            return self._lone_name(inline, listing)
        if inline or self._is_branch(listing):
            return inline
        lines = [(block, self._name_in(block.text, listing)) for block in listing.before]
        names = [(block, name) for block, name in lines if name]
        headed = [name for block, name in names if _stands_out(block)]
        firms = [name for _, name in names if self._is_firm(name)]
        if listing.is_card and len(names) <= 4:
            names.reverse()
        both = [name for name in headed if name in firms]
        if not listing.is_card and firms and names[0][1] == firms[0] and not both:
            return firms[0]
        return next(iter(both[:1] * listing.is_card + headed + firms + [n for _, n in names]), None)

    def _lone_name(self, inline: str | None, listing: Listing) -> str | None:
        """Before a site's one address stand menus and slogans, so a name must prove itself."""
        lines = [(block, self._name_in(block.text, listing)) for block in listing.before[:3]]
        close = [name for name in (inline, *(name for _, name in lines)) if name]
        for candidate in close:
            if self._is_firm(candidate) or f" {key(candidate)} " in self._title:
                return candidate
        block, name = lines[0] if lines else (None, None)
        if block and name and " " in name and block.element is listing.block.element:
            return inline or name
        if inline or listing.block.zone != "main":
            return inline
        return name if block and (_stands_out(block) or not self._site_name) else None

    def of_page(self, listing: Listing) -> str | None:
        """A directory's page about one clinic names it in its heading and in its title."""
        if listing.block.zone == "main":
            for block in self._page.blocks:
                if block.element.tag == "h1" and block.start < listing.address.start:
                    name = self._name_in(block.text, listing)
                    is_close = block in listing.before and not self._is_firm(self._site_name or "")
                    if not name:
                        continue
                    in_title = f" {key(name)} " in self._title
                    if self._is_firm(name) and (in_title or not self._site_name):
                        return name
                    if is_close and in_title:
                        return name
        return self._site_name

    def _lead(self, listing: Listing) -> str:
        start = max(listing.start, listing.block.start, listing.address.start - 200)
        return self._page.text[start : listing.address.start]

    def _names_branch(self, line: str) -> bool:
        """A site's name for one of its own places: "Unidade Savassi", "Kansas Headquarters"."""
        words = key(line[:60]).split()
        is_label = 0 < len(words) <= 4 and bool({words[0], words[-1]} & self._labels.branches)
        return is_label and not self._is_firm(line)

    def _is_branch(self, listing: Listing) -> bool:
        nearest = [self._lead(listing), *(block.text for block in listing.before[:1])]
        return any(
            self._names_branch(line) and not self._labels.is_generic(key(line)) for line in nearest
        )

    def _is_firm(self, name: str) -> bool:
        return " " in name and bool(self._labels.organization.search(plain(name).lower()))

    def _name_in(self, line: str, listing: Listing) -> str | None:
        if not 2 < len(line) <= 200:
            return None
        if registration := self._labels.registration.search(plain(line).lower()):
            line = line[: registration.start()]
        label, colon, value = line.partition(":")
        if colon and not self._is_firm(label):
            # "Name: Sorriso" names it and "Speciality: Orthodontics" does not.
            if key(label) in self._labels.name or self._is_firm(value.strip()):
                line = value
            elif value.strip() or self._listed < 2:
                return None
        pieces = _PIECES.split(_COPYRIGHT.sub("|", line))
        pieces = [self._trimmed(piece, listing) for piece in pieces if len(piece) > 2]
        names = [piece for piece in pieces if self._is_name(piece, listing)]
        return next((name for name in names if self._is_firm(name)), names[0] if names else None)

    def _trimmed(self, piece: str, listing: Listing) -> str:
        """Without the floor or the suite that may come between a name and its street."""
        reader = part_reader(
            self._countries.require(listing.address.country or ""), self._countries
        )
        piece = _EDGES.sub("", piece)
        unit = reader.first_complement(plain(piece)) if _DIGIT.search(piece) else None
        piece = _EDGES.sub("", piece[:unit])
        # "Katz, Marshall & Banks, LLP" ends at its legal form, and a building may follow that.
        firms = (
            list(self._labels.organization.finditer(plain(piece).lower())) if "," in piece else []
        )
        if firms and (comma := piece.find(",", firms[-1].end())) > 0:
            piece = piece[:comma]
        return piece[:-1] if re.search(r"[^\W\d]{5}\.$", piece) else piece

    def _is_name(self, piece: str, listing: Listing) -> bool:
        words, folded = piece.split(), key(piece)
        if not 3 <= len(piece) <= 90 or len(words) > 12 or _NO_NAME.search(piece):
            return False
        address = listing.address
        places = (address.city, address.neighborhood, f"{address.city} {address.state}")
        if not folded.strip("0123456789 ") or folded in (key(place or "") for place in places):
            return False
        if self._labels.is_generic(folded) or self._names_branch(piece):
            return False
        small = sum(word[0].islower() and len(word) > 3 for word in words)
        if self._is_firm(piece):
            return not piece[0].islower() and small <= 2 and not _PROSE.search(piece + " ")
        return not piece[0].islower() and small <= (len(words) > 2) and not words[-1].islower()


def _is_prose(lead: str) -> bool:
    """A sentence mentions the address, which is then anybody's."""
    is_labelled = lead.rstrip().endswith((":", "|", "•", "·", "-", "–", "."))
    small_words = sum(word.islower() for word in lead[-90:].split())
    return bool(_PROSE.search(lead[-40:])) or (small_words >= 6 and not is_labelled)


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
