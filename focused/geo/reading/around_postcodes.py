"""Start from a postcode: it may be a partial address, or vouch for a doubtful street before it."""

from __future__ import annotations

import re

from focused.geo.plain import key, shape
from focused.geo.reading.anchors import Anchor
from focused.geo.reading.grammar import grammar
from focused.geo.reading.locality import Locality
from focused.geo.reading.mentions import SEGMENT_START, Mention, MentionReader
from focused.geo.reading.postcodes import YEAR
from focused.geo.reading.streets import find_streets

_NEXT_WORDS = re.compile(r"(?: | ?[-,] ?)([A-Z][A-Za-z'.-]+(?: [A-Za-z'.-]+){0,3})")
_COMMA = re.compile(r", ?| [-|] ")
_LIST_GOES_ON = re.compile(r" ?(?:[,;|/\n)\x00]|-|\.?$|\.\s)")
_LAST_WORD = re.compile(r"(?<![A-Za-z.])([A-Za-z.]++)[ ,:|\n-]{0,4}\Z")
_PLACE_BEFORE = re.compile(r"(?:[A-Z][A-Za-z'.]*+(?: d[aeo]s?)?[ ,/:\n-]{1,3}){1,6}\Z")


class PostcodeReader(MentionReader):
    def at_postcode(self, postcode: Anchor, floor: int) -> Mention | None:
        """A partial address: a postcode that a keyword, a state or a town vouches for."""
        text, rules = self._text, self._country.postcode
        before = text[max(floor, postcode.start - 70) : postcode.start]
        last = _LAST_WORD.search(before[-24:])
        word = last[1].replace(".", "") if last else ""
        keyed = word.lower() in self._parts.keywords or (
            word in rules.prefixes and before.endswith("-")
        )
        written = text[postcode.start : postcode.end]
        distinct = not written.isdigit() and (
            "A" in (form := shape(written)) or form in rules.shapes
        )
        if rules.place == "before":
            after = _NEXT_WORDS.match(text, postcode.end)
            vouched = bool(after and self._localities.towns.at_start(after.span(1)))
        else:
            vouched = word in self._parts.codes or word.lower() in self._parts.state_endings
        if not (keyed or distinct or vouched):
            return None
        if not keyed and self._labels.before_number(text, postcode.start) and not vouched:
            return None
        place = _PLACE_BEFORE.search(before) if keyed or rules.place != "before" else None
        start = postcode.start - (len(place[0]) if place else 0)
        if keyed and last and not place:
            start -= len(last[0])
        locality = self._locality(start, postcode.end + 60)
        if locality.postcode_at != postcode.start or not locality.postcode:
            return None
        if not (keyed or distinct or locality.state or rules.place == "before"):
            return None
        knows = self._localities.towns.knows_postcode
        if not (
            keyed
            or locality.known_city
            or (distinct and (locality.city or knows(locality.postcode)))
        ):
            return None
        locality.complements.clear()
        locality.neighborhood = None
        start = min(postcode.start, locality.city[0] if locality.city else postcode.start)
        return Mention(start, locality.end, None, locality, self._country)

    def before_postcode(self, postcode: Anchor, floor: int, has_type: bool) -> Mention | None:
        """The best street, with or without type and number, that this postcode belongs to."""
        rules, country = grammar(self._country), self._country
        kinds = [rules.forms, rules.numberless_forms] if has_type else []
        kinds += [[rules.typeless_form]] if country.street.typeless else []
        found = []
        for kind in kinds:
            for street in find_streets(self._text, floor, postcode.end, kind, country)[-3:]:
                if street.end > postcode.start:
                    continue
                typeless = kind[0] is rules.typeless_form if country.street.typeless else False
                mention = self.at_street(street, postcode.end + 80)
                owns = mention and mention.locality.postcode_at == postcode.start
                if mention and owns and self._stands_alone(mention, typeless):
                    found.append(mention)
        return max(found, key=_preference, default=None)

    def after_town(self, partial: Mention, limit: int) -> Mention | None:
        """The street of "1010 Wien, Graben 19", whatever its type, if it ends its line or list."""
        gap = _COMMA.match(self._text, partial.end)
        if not gap or self._country.street.number == "before":
            return None
        rules, country = grammar(self._country), self._country
        forms = rules.forms + [rules.typeless_form] * country.street.typeless
        end = min(limit, gap.end() + 60)
        for street in find_streets(self._text, gap.end(), end, forms, country)[:1]:
            name = self._text[slice(*street.name)].lower()
            is_label = self._labels.is_generic(name) or self._labels.before_number(name, len(name))
            is_whole = street.start == gap.end() and _LIST_GOES_ON.match(self._text, street.end)
            if is_whole and street.tidy and not is_label and name not in self._labels.months:
                return Mention(street.start, street.end, street, Locality(), country)
        return None

    def _stands_alone(self, mention: Mention, typeless: bool) -> bool:
        street, locality = mention.street, mention.locality
        assert street is not None
        if street.numbered and not typeless:
            return True
        name = self._text[slice(*street.name)].lower()
        is_other = name in self._labels.generic or name in self._labels.numbered
        if typeless and (is_other or self._labels.organization.search(name)):
            return False
        words = self._text[street.start : street.end].lower().split()
        has_month = not self._labels.months.isdisjoint(words[-2:-1])
        if typeless and has_month and len(locality.postcode or "") == 4:  # May 27, 1756 Salzburg
            return False
        lines = self._text.count("\n", street.end, locality.postcode_at)
        if typeless and self._country.street.number == "after":
            if self._country.postcode.place == "before":
                return bool(locality.city) and lines <= 1 and not locality.neighborhood
            if not locality.state:
                return False
        if typeless and not (locality.known_city or locality.state or _has_letter(locality)):
            return False
        if typeless and "\n" in self._text[street.start : street.end]:
            return False
        before = self._text[max(0, street.start - 12) : street.start]
        # A leading number itself parts the street from a name: "Smile Dental 66 Bootham".
        is_parted = (
            self._text[street.start].isdigit()
            and locality.evidence >= 5
            and not YEAR.match(self._text, street.start)
            and key(before).rpartition(" ")[2] not in self._labels.numbered
        )
        if typeless and (not (is_parted or SEGMENT_START.search(before)) or "©" in before):
            return False
        return lines <= 4 and (street.strong or bool(locality.city))


def _has_letter(locality: Locality) -> bool:
    return any(map(str.isalpha, locality.postcode or ""))


def _preference(mention: Mention) -> tuple[bool, bool, bool, int]:
    street = mention.street
    assert street is not None
    return (
        street.tidy,
        street.strong,
        street.numbered,
        -mention.start if street.strong else street.end,
    )
