"""A country's street patterns, built from its words and compiled when first needed."""

from __future__ import annotations

import functools
import re
from typing import NamedTuple

from focused.geo.countries import Country
from focused.geo.plain import any_of, any_word
from focused.geo.reading.postcodes import postcode_regex

_WORD_START = r"(?<![\w@'])(?<![a-z][./-](?=[a-z]))"
# Not the tail of a price, a date, a time, a road's code or a longer number.
_NUMBER_START = r"(?<![\w$©+])(?<!\d[.,:/-])(?<![$©] )(?<!\b[A-Z]-)"
_NUMBER_END = r"(?![\w°%]|[.:]\d|,\d\d\b(?![-.°]| ?[A-Z])|/\d\d/\d{4})"
# Only a short word keeps its full stop: after a longer one the sentence has ended.
_WORD = (
    r"(?:[A-Za-z]{1,5}+°?\.(?:[A-Z]\.){0,2}°?"
    r"|[A-Za-z][A-Za-z'°]{0,24}+(?:-[A-Za-z']{1,24}+){0,4})"
)
_CAPITALIZED = rf"(?=[A-Z]){_WORD}"
_GAP = r"(?: |(?<=\.))"
_AREA = r"\d+ ?m[2|]"  # square metres, as the plain view shows them
_ORDINAL = r"\d{1,3}(?i:st|nd|rd|th|d)\b"


class Form(NamedTuple):
    """One way to write a street. Its groups are `street`, and maybe `number`, `strong`, `none`."""

    regex: re.Pattern[str]
    special: bool = False


def _either_case(words: tuple[str, ...]) -> str:
    return f"(?i:{any_word(words)})"


class Grammar:
    def __init__(self, country: Country) -> None:
        self.country = country
        self._rules = rules = country.street
        self._number_first = rules.number == "before"
        self._postcode = postcode_regex(country.postcode.shapes)
        self._number_word = rf"(?:(?i:{any_of(rules.number_words)})[ :]{{0,2}}(?:(?<=:)\n)?)"
        self._break = rf"{any_of(rules.breaks)}(?= )"
        self._connector = any_of(rules.connectors)
        self._direction = rf"{_either_case(rules.directions)}\.?"
        self._name_ending = f"(?:{rules.name_ending})?"
        parts = country.complement
        self._unit = rf"{_either_case(parts.labels)}\.? ?(?:\d|[A-Z]\b)"
        self._box = _either_case(parts.boxes)
        self._keyword = _either_case(country.postcode.words)
        prefix = rf"(?:{any_of(country.postcode.prefixes)}-)?"
        self._end = (
            rf"(?= ?[,;|\n()/:\x00]| -|- |\.?$|\.\s| {prefix}{self._postcode}| {self._unit}"
            rf"| {self._box} ?\d| \d\d?[a-z]{{0,3}} {_either_case(parts.floors)}"
            rf"| {self._keyword}| {any_of(country.states)},? {self._postcode})"
        )

    @functools.cached_property
    def forms(self) -> list[Form]:
        """The streets that have a type, or a form of their own."""
        rules = self._rules
        forms = [Form(re.compile(rf"(?<![\w$])(?<!\d[./-])(?:{r})"), True) for r in rules.special]
        streets = []
        if rules.types_after or rules.weak_types_after:
            streets.append(self._numbered(self._name_then_type()))
        if rules.endings or rules.weak_endings:
            streets.append(self._numbered(self._compound()))
        if rules.types_before or rules.weak_types_before:
            street = self._type_then_name()
            if self._number_first:
                street += rf"(?:{self._end}|(?= {self._break}))"
            streets.append(self._numbered(street))
        if rules.directions and rules.typeless:
            name = rf"{self._direction} (?:{self._typeless_name}|{_ORDINAL})"
            streets.append(self._numbered(rf"(?P<street>{name}){self._end}"))
        return forms + [Form(re.compile(street)) for street in streets]

    @functools.cached_property
    def numberless_forms(self) -> list[Form]:
        rules, streets = self._rules, []
        if rules.types_after or rules.weak_types_after:
            # A corner: 64th Street and Fifth Avenue.
            street = self._name_then_type(lead=r"(?:\w+ (?:[A-Z]\w+\.? ){1,2}(?:and|&|at) )?")
            streets.append(rf"(?=[A-Z]|{_ORDINAL})(?<![A-Za-z] (?=[A-Z][a-z]+ [a-z])){street}")
        if rules.endings or rules.weak_endings:
            streets.append(self._compound())
        if rules.types_before or rules.weak_types_before:
            streets.append(self._type_then_name())
        # With no commas: Station Road Didcot OX11 7NN.
        town = rf"(?= [A-Z][a-z]+(?: [A-Z][a-z]+){{0,2}} {self._postcode})(?<=[a-z])"
        end = f"(?:{self._end}|{town})" if rules.types_after else self._end
        return [Form(re.compile(_WORD_START + street + end)) for street in streets]

    @functools.cached_property
    def typeless_form(self) -> Form:
        """Only a postcode and a city after it tell such a street from any words and a number."""
        name = self._typeless_name + self._name_ending
        if self._number_first:
            name += r"|[A-Z]{1,2}-\d{1,3}[A-Z]?"  # a state's highway: NC-55
            return Form(re.compile(self._numbered(rf"(?P<street>{name}){self._end}")))
        prefix = rf"(?:{_either_case(self._rules.prefixes)} )?"
        return Form(re.compile(self._numbered(rf"(?P<street>{prefix}{name})")))

    @property
    def _typeless_name(self) -> str:
        more = rf"(?: (?:{self._connector} ){{0,2}}{_CAPITALIZED}){{0,3}}?"
        return rf"(?!{self._unit}|{self._box}){_CAPITALIZED}{more}"

    def _numbered(self, street: str) -> str:
        number = self._rules.house_number
        if self._number_first:
            return rf"{_NUMBER_START}(?P<number>{number})(?:, ?| | ?- ?|\n(?=[A-Z])){street}"
        kilometre = r"(?i:km)\.? ?\d{1,4}(?:[,.]\d{1,3}\b(?![-.]\d)|\+\d{3}\b)?"
        floor = rf"[oa]? ?{_either_case(self.country.complement.floors)}"
        # Across a line break only where the street's line ends in a comma or the number's is short.
        broken = rf", ?\n|\n(?={self._number_word}|\d+ ?[,\n]|\d+ -)"
        broken += r"|(?: \||\.) (?=\d+(?:,| [|-]) [A-Z])"
        district = rf"(?:,| -) [A-Z][a-z]+(?: [A-Za-z]+){{0,2}}(?=,? {self._number_word}\d)"
        gap = rf"(?: \([A-Za-z][\w .-]{{2,40}}\)|{district})??"
        gap += rf"(?:\.? ?[,:] ?|(?<!\b[A-Z])(?<!\b[A-Z]{{2}})- ?|\.? - ?| |(?<=[a-z.])|{broken})"
        return (
            rf"{_WORD_START}{street}{gap}(?:(?P<none>{_either_case(self._rules.no_number)})|"
            rf"{self._number_word}?(?!{self._postcode}|\d\d?{floor}|\d\d? de [A-Z]|{_AREA})"
            rf"(?P<number>{kilometre}|(?:{number}){_NUMBER_END}))"
        )

    def _type_then_name(self) -> str:
        rules = self._rules
        kind = rf"(?:(?P<strong>{_either_case(rules.types_before)})|"
        kind += rf"{_either_case(rules.weak_types_before)})(?:\.?:? |\.|(?<=[./]))"
        date = rf"\d{{1,2}}(?:°|er)?(?= (?:{self._connector} )?[A-Za-z]{{3}})"
        word = rf"(?!{self._break}){_WORD}"
        code = r"[A-Z]{1,3}[- ]?\d{1,4}[A-Z]?\b(?=,| -| (?i:km)| [A-Z][a-z])|\"\w{1,12}\""
        numeral = r"(?:\d\.\d{3}|\d{1,4})(?:°|-?[A-Z]\b)?(?![\d.])"
        first = rf"(?:{code}|{_either_case(rules.prefixes)}|{word}|{numeral})"
        later = rf"(?:(?!{self._unit}){word}|{date}(?= de | [A-Z]\w+,? \d)|[A-Z]{{2,3}}-\d{{3}}\b)"
        later = rf'(?:{later}|"\w{{1,12}}")'
        if self._number_first:
            later = rf"(?:{word}|{date}|\d\d?(?:er)?-{_CAPITALIZED}|1[89]\d\d\b)"
        # "Rua Projetada 3, nº 45": a number is part of the name when the house number follows.
        ending = rf"(?: \d{{1,4}}(?=,? {self._number_word}\d)|{self._name_ending})"
        return rf"(?P<street>{kind}{first}(?:{_GAP}{later}){{0,9}}?{ending})"

    def _name_then_type(self, lead: str = "") -> str:
        rules = self._rules
        # Lewis and Clark Boulevard; Martin Luther King, Jr. Drive.
        joint = r"&(?<=[a-z] &)|and(?<=[a-z] and)(?= [A-Z])|[A-Z][a-z]++, Jr\.?"
        word = rf"(?:{_ORDINAL}|[A-Z]{{1,2}}-\d{{1,3}}|{joint}|(?!{self._break}){_WORD})"
        # Numbers in names: "104 Street", "W 8 Mile Road", "East Stop 18 Road".
        numeric = rf"(?:{self._direction} )?(?:[A-Z][a-z]+ )?\d{{1,3}}[A-Z]? (?:(?i:mile) )?"
        name = rf"(?:(?:{word}{_GAP}){{1,5}}?|{numeric})"
        name += rf"(?<![a-z])(?!{_either_case(rules.not_types)})"
        strong, weak = _either_case(rules.types_after), _either_case(rules.weak_types_after)
        # "Main St North Las Vegas": a whole word is the street's direction only if nothing follows.
        short = _either_case(tuple(d for d in rules.directions if len(d) <= 3 and "o" not in d))
        direction = rf"(?:,? {self._direction}{self._end}(?! ?:|-)| (?=[A-Z]){short}\.?(?=[ .]))?"
        kind = rf"(?:{name}(?P<strong>{strong})(?: (?:{strong}|{weak})(?= ?[,\n]))?|"
        kind += rf"{name}{weak}(?: {weak}{self._end})?)(?![-']\w)"
        # After a whole word, such as "Road", a full stop is the sentence's.
        shortened = "|".join(rf"(?<=\b{re.escape(word)}\.)" for word in rules.short_types)
        stop = rf"(?:\.(?i:{shortened}))?" if shortened else ""
        return rf"(?P<street>{lead}{kind}{stop}{direction})"

    def _compound(self) -> str:
        """Mühlendamm, Paula-Fuchs-Allee, Venloer Straße, Am Alten Markt."""
        rules = self._rules
        ending = (
            rf"(?:(?P<strong>{_either_case(rules.endings)})|{_either_case(rules.weak_endings)})"
        )
        prefixes = rf"(?:(?=[A-Z]){_either_case(rules.prefixes)}[ -]){{0,2}}"
        # Two names are one street only after a line break or comma: else one may be a firm's.
        given_name = r"(?:(?:(?<![^\n])|(?<=, ))[A-Z][a-z]{2,12} (?=[A-Z][a-z]+ [A-Z]))?"
        stem = r"[A-Za-z](?:[A-Za-z'-]|\.-){1,40}? ?"
        return rf"(?P<street>{prefixes}{given_name}{stem}{ending}(?:(?<![a-z]e)\.)?)"


grammar = functools.lru_cache(maxsize=64)(Grammar)
