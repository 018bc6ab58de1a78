"""Split what follows a street into parts: complements, place names, a postcode, a state."""

from __future__ import annotations

import functools
import re
from typing import Literal, NamedTuple

from focused.geo.countries import Countries, Country
from focused.geo.plain import any_of, any_word, key
from focused.geo.reading.labels import labels
from focused.geo.reading.postcodes import postcode_regex

Kind = Literal["postcode", "loose", "state", "country", "complement", "box", "place", "other"]
MASK = "\x00"  # stands for the characters of a phone number
MAX_LINES = 7

_SEPARATOR = re.compile(r"""[ \n,;|/\\()\[\]*~>.:"_=-]*""")
_WORD = re.compile(r"""(?:[A-Za-z]{1,4}\.(?=[ -]?[A-Za-z]{2})|[^ \n,;|/()\[\]."\x00-]+)""")
_WORD_STARTS = re.compile(r"(?<![^ ,])[^ ,]")
_CAPITALIZED_WORDS = re.compile(r"[A-Z][A-Za-z'-]++(?: [A-Z][A-Za-z'-]++){0,3}(?= )")
# The next field on the same line: a label, an e-mail or web address, a time or a copyright.
_NO_NAME = re.compile(r"[A-Z][A-Za-z-]+:|[\w.-]+@|www\.|https?:|\d\d?[:h]\d|©")
_JOINT = re.compile(r"[ -]?")
_PLACE = re.compile(r"[A-Za-z][A-Za-z'.& -]*(?:\d{1,2}(?: de [A-Za-z]+)?)?")


class Part(NamedTuple):
    kind: Kind
    start: int
    end: int
    line: int  # 0 is the street's own
    value: str = ""  # a state's or a country's code, or the keyword before a postcode


def _marker_regex(country: Country, states: set[str]) -> re.Pattern[str]:
    """Matches, in lower case, any part that has a fixed form."""
    rules = country.postcode
    strict = postcode_regex(rules.shapes)
    either = postcode_regex(rules.shapes + rules.loose_shapes)
    keyword = rf"{any_word(rules.words)}[ .:°n-]{{0,4}}\n?"
    prefix = rf"{any_of(prefix.lower() for prefix in rules.prefixes)} ?- ?"
    name = rf"(?<![a-z]){any_word(name for name in country.names if len(name) > 2)}"
    codes = [code.lower() for code in states]
    codes += [".".join(code) + end for code in codes if len(code) == 2 for end in ("", ".")]
    after_state = rf"[ .]*(?:[^a-z ]|$|{keyword}|{name}|{either})| (?P<followed>)"
    box_number = r"[ .:#n°]{0,4}\d[\d.]{0,6}(?<!\.)(?: \d{2,3}\b){0,2}"
    return re.compile(
        rf"(?P<keyword>{keyword}|{prefix})(?P<keyed>{either})"
        rf"|(?P<postcode>{strict})"
        rf"|(?P<box>{any_word(country.complement.boxes)}{box_number})"
        rf"|(?P<state>{any_of(codes)})(?![a-z'])(?={after_state})"
        rf"|(?P<zone>{country.locality.zone or '(?!)'})"
        rf"|(?P<complement>{_complement_regex(country, strict)})"
        rf"|(?P<loose>{either})"
        rf"|(?P<country>{name}|us\b(?! [a-z]))(?! [a-z]{{3}})"
        rf"|(?P<suffix>{any_word(country.locality.suffixes)}(?: \d\d?\b)?)"
    )


def _complement_regex(country: Country, postcode: str) -> str:
    rules = country.complement
    # "Suite 12101" is a suite, but in "local 28013 Madrid" the number is a postcode.
    guard = rf"(?!{postcode})" if country.postcode.place != "after" else ""
    number = rf"{guard}\d{{1,5}}(?:[.,]\d\b|°|-?[a-z]\b)?"
    unit = rf"(?:{number}|[a-z]-?\d{{0,4}}\b|[ivx]{{2,4}}\b)"
    units = rf"{unit}(?:(?: e | and | ?& ?|[/-]){unit}){{0,3}}"
    ordinal = r"\d{1,3}(?:\.? ?°|st|nd|rd|th|er|eme|[oae.])?|first|second|third|[a-z]{3,6}th"
    return (
        rf"(?:{ordinal}) ?{any_word(rules.floors)}"
        rf"|{any_word(rules.labels)}[.:]? ?(?:#|n[°.o]+)? ?{units}"
        r"|\d{1,2}\.?°(?: ?[a-z]\b| ?\d°?(?!\d))?"
        r"|(?<=/)\d{1,4}(?:/\d{1,3}){0,2}(?![\d.-])"
        rf"|{any_word(rules.alone)}(?! [a-z]{{3}})"
    )


class PartReader:
    def __init__(self, country: Country, countries: Countries) -> None:
        self._rules = country.street
        self._districts = country.locality.neighborhoods
        self.states = {key(n): code for code, names in country.states.items() for n in names}
        self.codes = {*country.states, *country.locality.state_codes}
        self.state_endings = {name.rpartition(" ")[2] for name in self.states}
        self.keywords = {word.replace(".", "").split()[-1] for word in country.postcode.words}
        self.keywords -= {"code"}
        self._marker = _marker_regex(country, self.codes)
        introductions = country.locality.introductions
        # A field's label may have a line or a cell of its own, with or without its colon.
        fields = any_of(word[:-1] for word in introductions if word.endswith(":"))
        self._field = re.compile(rf"{fields}(?: ?:\n?|\n)")
        self._introduction = re.compile(rf"{any_of(introductions)} ")
        self._break = re.compile(
            any_of(set(self._rules.breaks) - set(self._rules.connectors)) + " "
        )
        self._connector = re.compile(f"{any_of(self._rules.connectors)} ")
        self._aside = labels(countries).aside
        # The house number may come late: "Av. T-9, Qd. 5, Lt. 4, nº 2310".
        late = self._rules.number_words if self._rules.number == "after" else ()
        self._number = re.compile(rf"{any_of(late)} ?\d[\d.]{{0,5}}(?=,| -)")

    def read(self, text: str, start: int, end: int, any_case: bool = False) -> list[Part]:
        tail = text[start:end]
        lower = tail.lower()
        parts: list[Part] = []
        position = line = others = 0
        while others <= 3 and len(parts) < 12:
            gap = _span(_SEPARATOR, tail, position)
            line += tail.count("\n", position, gap)
            position = gap
            if position >= len(tail) or line >= MAX_LINES:
                break
            if aside := self._aside.match(lower, position) or self._number.match(lower, position):
                parts.append(Part("other", start + position, start + aside.end(), line, "aside"))
                position = aside.end()
                continue
            if label := self._field.match(lower, position):
                position = label.end()
                continue
            if (lead := self._introduction.match(lower, position)) and (
                tail[position].islower()
                # In "Bairro da Luz" it is part of the name.
                or (len(lead[0]) > 4 and not self._connector.match(tail, lead.end()))
            ):
                position = lead.end()
                continue
            kind, first, position, value = self._part(tail, lower, position, any_case)
            if kind == "other" and parts and parts[-1].kind in ("postcode", "loose"):
                # The town ends where its capitals do: "10969 Berlin seit 1990".
                town = _CAPITALIZED_WORDS.match(tail, first, position)
                kind, position = ("place", town.end()) if town else (kind, position)
            others += kind == "other"
            if value != "suffix":
                parts.append(Part(kind, start + first, start + position, line, value))
        return parts

    def first_complement(self, text: str) -> int | None:
        lower = text.lower()
        for start in _WORD_STARTS.finditer(lower):
            match = self._marker.match(lower, start.start())
            if match and (match["box"] or any(map(str.isdigit, match["complement"] or ""))):
                return match.start()
        return None

    def is_complement(self, text: str) -> bool:
        match = self._marker.fullmatch(text.lower())
        return bool(match and match["complement"])

    def _part(self, tail: str, lower: str, at: int, any_case: bool) -> tuple[Kind, int, int, str]:
        if marker := self._marker_at(tail, lower, at, any_case, after_word=False):
            return marker
        end = position = at
        while word := _WORD.match(tail, position):
            end = word.end()
            position = _span(_JOINT, tail, end)
            marker = self._marker_at(tail, lower, position, any_case, after_word=True)
            # "Jardim Brasil" and "New South Wales" end in a country's name.
            if marker and (marker[0] != "country" or tail[position : marker[2]].isupper()):
                break
            if tail[end - 1] == ":" or self._aside.match(lower, position):
                break
            if tail[end:position] == " " and _NO_NAME.match(tail, position):
                break
            if tail[at].isupper() and self._break.match(tail, position):
                break
        end = max(end, at + 1)
        return "place" if self._is_place(tail[at:end], any_case) else "other", at, end, ""

    def _marker_at(
        self, tail: str, lower: str, at: int, any_case: bool, after_word: bool
    ) -> tuple[Kind, int, int, str] | None:
        match = self._marker.match(lower, at)
        if match is None:
            return None
        if match["keyed"]:
            return "postcode", match.start("keyed"), match.end(), match["keyword"]
        if match["state"]:
            written, following = tail[at : match.end("state")], tail[match.end() + 1 :][:2]
            if match["followed"] is not None:
                # LA JOLLA and La Paz are cities, but "SP Brasil" and "IL Phone" hold states.
                valid = written.isupper() and not following.isupper()
            else:
                valid = written.isupper() or any_case or not after_word or following[:1].isdigit()
            code = written.replace(".", "").upper()
            return ("state", at, match.end("state"), code) if valid else None
        if match["suffix"] or match["zone"]:
            return "complement", at, match.end(), "suffix"
        for kind in ("postcode", "box", "complement", "loose", "country"):
            if match[kind]:
                return kind, at, match.end(), ""
        return None

    def _is_place(self, words: str, any_case: bool) -> bool:
        if len(words) > 50 or not _PLACE.fullmatch(words) or words.count(" ") > 6:
            return False
        names = [word for word in words.split() if word not in self._rules.connectors]
        small = sum(word[0].islower() and len(word) > 3 and "'" not in word for word in names)
        return (
            any_case or words.split()[0] in self._districts or (words[0].isupper() and small <= 1)
        )


def _span(regex: re.Pattern[str], text: str, position: int) -> int:
    match = regex.match(text, position)
    return match.end() if match else position


part_reader = functools.lru_cache(maxsize=64)(PartReader)
