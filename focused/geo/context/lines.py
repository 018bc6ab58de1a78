"""The name that one line of text holds, if any."""

from __future__ import annotations

import re

from focused.geo.context.descriptions import descriptions, is_sentence_case
from focused.geo.context.listings import Listing
from focused.geo.countries import Countries
from focused.geo.plain import key, plain
from focused.geo.reading.labels import labels
from focused.geo.reading.parts import part_reader

_PIECES = re.compile(r" [-–—/] |[|•·:;()]|[–—]| -$|(?<=\w{5})\. ")
_COPYRIGHT = re.compile(
    r"(?i)(?:copyright|©|\(c\))[ ©]*(?:\d{4}(?: ?[-–] ?\d{4})?)?|^\d{1,4}[.)] |^\d{4} "
)
_NO_NAME = re.compile(r"@|www\.|https?:|\d{4}|\d[ .:h-]\d\d|[!?…]$|\.\.\.$|\$")
_EDGES = re.compile(r"^[^\w\"“]+|[^\w.)\"”+]+$")
_DIGIT = re.compile(r"\d")
PROSE = re.compile(r"(?:\b[a-zà-ÿ]+,? ){2}\(?$")


class LineReader:
    def __init__(self, countries: Countries, *, is_list: bool) -> None:
        self._countries, self._is_list = countries, is_list
        self._labels, self._descriptions = labels(countries), descriptions(countries)

    def names_branch(self, line: str) -> bool:
        """A site's name for one of its own places: "Unidade Savassi", "Kansas Headquarters"."""
        words = key(line[:60]).split()
        is_label = 0 < len(words) <= 4 and bool({words[0], words[-1]} & self._labels.branches)
        return is_label and not self.is_firm(line)

    def is_firm(self, name: str) -> bool:
        return " " in name and bool(self._labels.organization.search(plain(name).lower()))

    def is_plain_firm(self, name: str) -> bool:
        """Neither one of the staff, nor a phrase such as "Laboratório próprio"."""
        return self.is_firm(name) and not (
            is_sentence_case(name) or self._descriptions.is_person(name)
        )

    def name_in(self, line: str, listing: Listing) -> str | None:
        if not 2 < len(line) <= 200:
            return None
        if registration := self._labels.registration.search(plain(line).lower()):
            line = line[: registration.start()]
        label, colon, value = line.partition(":")
        head, _, field = label.rpartition(" - ") if colon else ("", "", "")
        if colon and self._descriptions.labels_another(field) and not self.is_plain_firm(field):
            line = head
        elif colon and not self.is_firm(label):
            # "Name: Sorriso" names it and "Speciality: Orthodontics" does not.
            if key(label) in self._labels.name or self.is_firm(value.strip()):
                line = value
            elif value.strip() or not self._is_list:
                line = head if self._is_list else ""
        pieces = _PIECES.split(_COPYRIGHT.sub("|", line))
        pieces = [self._trimmed(piece, listing) for piece in pieces if len(piece) > 2]
        names = [piece for piece in pieces if self._is_name(piece, listing)]
        if len(names) > 1:
            names = [
                name for name in names if not self._descriptions.is_trade(name, listing.address)
            ] or names
            return next(filter(self.is_firm, names), names[0])
        return names[0] if names else None

    def _trimmed(self, piece: str, listing: Listing) -> str:
        """Without the floor or the suite that may come between a name and its street."""
        piece = _EDGES.sub("", piece)
        if _DIGIT.search(piece):
            country = self._countries.require(listing.address.country or "")
            unit = part_reader(country, self._countries).first_complement(plain(piece))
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
        if self._labels.is_generic(folded) or self.names_branch(piece):
            return False
        if self._descriptions.points_to_another(folded):
            return False
        small = sum(word[0].islower() and len(word) > 3 for word in words)
        if self.is_firm(piece):
            return not piece[0].islower() and small <= 2 and not PROSE.search(piece + " ")
        return not piece[0].islower() and small <= (len(words) > 2) and not words[-1].islower()
