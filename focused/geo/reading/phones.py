"""Phone numbers. Cheap checks of their form come first, since validating one takes 0.1 ms."""

from __future__ import annotations

import functools
import re
from collections.abc import Iterator
from typing import NamedTuple

import phonenumbers

from focused.geo.countries import Countries, Country
from focused.geo.plain import shape
from focused.geo.reading.labels import labels

MAX_RUNS = 20_000  # of digits, looked at on one page
MAX_CHECKS = 4_000  # of numbers, validated on one page

_RUN = re.compile(r"9(?:[ ().\-/]{0,4}9){7,40}")
_GROUP = re.compile(r"\d+")
_OPENING = re.compile(r"(?:\(? ?\+ ?\(?|\( ?(?:0?xx ?)?|\b0?xx ?)\Z", re.IGNORECASE)
_NO_PHONE = re.compile(
    r"\d\d?([./-])\d\d?\1(?:19|20)\d\d\b|(?:19|20)\d\d([./-])[01]?\d\2[0-3]?\d\b"  # dates
    r"|\d\d?([./])\d\d?\3(?:\d\d)? ?- ?\d\d?\3|\d\d?\.\d\d ?- ?\d\d?\.\d\d\b"  # days, hours
    r"|(?:(?:25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)\.){3}(?:25[0-5]|2[0-4]\d|1?\d?\d)$"  # IP addresses
    r"|\d{2,3}\.\d{3}\.\d{3}[/-]|97[89]-\d"  # CNPJ, CPF, ISBN
    r"|(?:\d\d? )?(?:19|20)\d\d ?[ /-] ?(?:19|20)\d\d$"  # years
    r"|\d{3}[.-]\d{3}\.? (?:19|20)\d\d$"  # pages and year of a citation
)
_IBAN = re.compile(r"[A-Z]{2}\d\d(?: \d{4}){2}[\d ]*")
_BAD_END = re.compile(r"[A-Za-wyz_%°]|,\d\d\b|:\d| ?[%$]| (?i:euros?|reais|EUR|USD)\b")
_BAD_START = re.compile(r"(?:[A-Za-z0-9_=#][/_=]?|\$ ?|\d[,:]|[A-Z]{2}-)\Z")
_SECOND = re.compile(
    r"(?: ?[/|,;] ?| (?:-|e|ou|or|and|y|o|oder) |\n| )"
    r"(?:[A-Za-z/]{3,9}[.:]{1,2} ?)?"
    r"(\d(?:[ .]?\d){2,4}[ .-]?\d{4})(?![\w%]|[.,/-]\d)"
)
_OTHER_ENDING = re.compile(r"(?<=[-. ]\d{4}) ?/ ?(\d{4})(?![\w%]|[ .,/-]\d| [A-Z][a-z]+ [A-Z])")
_FIGURES = re.compile(r" \d{3,4} [(\d]")
_LETTERED = re.compile(r"9(?<![9Aa]9)99\)?[ .-](?:999[ .-]|99?-?)?A[A9-]{2,11}(?![a9A])")


class Phone(NamedTuple):
    start: int
    end: int
    number: str  # E.164
    is_fax: bool = False


@functools.lru_cache(maxsize=8192)
def e164(written: str, region: str | None) -> str | None:
    """The number, if it is valid with its area code (the paper's first guard)."""
    try:
        number = phonenumbers.parse(written, region)
    except phonenumbers.NumberParseException:
        return None
    if not phonenumbers.is_valid_number(number):
        return None
    return phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.E164)


@functools.lru_cache(maxsize=8192)
def region_of(international: str) -> str | None:
    try:
        region = phonenumbers.region_code_for_number(phonenumbers.parse(international[:60]))
    except phonenumbers.NumberParseException:
        return None
    return region if region in phonenumbers.SUPPORTED_REGIONS else None


def dialled(written: str, country: Country) -> str | None:
    """A number that is known to be meant as a phone, however it is written."""
    written = re.sub("(?i)xx", "", written[:60])
    digits = "".join(_GROUP.findall(written))
    if "+" not in written and re.fullmatch(country.phone.needs_area_code, digits):
        return None
    if "+" not in written and digits.startswith("00"):
        return e164("+" + digits[2:], None)
    return e164(written, country.code)


@functools.lru_cache(maxsize=64)
def _usual_form(country: Country) -> re.Pattern[str]:
    return re.compile("|".join(country.phone.forms) or r"\(?0\d{1,4}\)?[ ./-][\d .-]+", re.I)


class PhoneReader:
    def __init__(self, text: str, shapes: str, countries: Countries) -> None:
        self._text, self._shapes = text, shapes
        self._labels = labels(countries)
        self._checks_left = MAX_CHECKS

    def read(self, country: Country, start: int = 0, end: int | None = None) -> list[Phone]:
        end = len(self._text) if end is None else end
        found: list[Phone] = []
        for count, run in enumerate(_RUN.finditer(self._shapes, start, end)):
            if count == MAX_RUNS or self._checks_left <= 0:
                break
            self._read_run(run.start(), run.end(), country, found)
        if country.phone.letters:
            found += self._lettered(country, start, end)
        return sorted(found)

    def _read_run(self, start: int, end: int, country: Country, found: list[Phone]) -> None:
        """A run of digits may hold a postcode, several phones and a house number."""
        text = self._text
        if _NO_PHONE.fullmatch(text, start, end):
            return
        if _IBAN.fullmatch(text, max(0, start - 2), end):
            return
        groups = [group.span() for group in _GROUP.finditer(text, start, end)]
        for index, (first, _) in enumerate(groups):
            if found and first < found[-1].end:
                continue
            after_phone = bool(found) and first - found[-1].end <= 4
            if index and not after_phone and not _may_follow(text, groups[index - 1], first):
                continue
            phone = self._number_at(groups[index : index + 8], country, after_phone, index == 0)
            while phone:
                found.append(phone)
                phone = self._second_number(phone, country)

    def _number_at(
        self, groups: list[tuple[int, int]], country: Country, after_phone: bool, opens_run: bool
    ) -> Phone | None:
        text, start = self._text, groups[0][0]
        if opening := _OPENING.search(text[max(0, start - 6) : start]):
            start -= len(opening[0].lstrip())
        international = "+" in text[start : groups[0][0]]
        label = self._labels.before_number(text, start) if opens_run else None
        glued = text[start].isdigit() and _BAD_START.search(text[max(0, start - 3) : start])
        if not international and (label == "other" or (glued and not (label or after_phone))):
            return None
        digits = sum(last - first for first, last in groups)
        for first, end in reversed(groups):
            written, count, digits = text[start:end], digits, digits - (end - first)
            if not 8 <= count <= 17 or _BAD_END.match(text, end):
                continue
            if end < groups[-1][1] and text[end] in ".-" and text[end + 1].isdigit():
                continue
            usual = not international and _usual_form(country).fullmatch(written)
            if not (international or usual or label or _is_dialled_abroad(written)):
                continue
            if not international and _NO_PHONE.match(written) and not (usual and label):
                continue
            if not (international or label or after_phone) and _is_in_row(text, start, end):
                continue
            self._checks_left -= 1
            if number := dialled(written, country):
                is_fax = label == "fax" or bool(
                    self._labels.fax_after.match(text[end:][:16].lower())
                )
                return Phone(start, end, number, is_fax)
        return None

    def _second_number(self, first: Phone, country: Country) -> Phone | None:
        """The 3222-1011 of "(31) 3222-1010 / 3222-1011", or of "(31) 3222-1010/1011"."""
        if ending := _OTHER_ENDING.match(self._text, first.end):
            second = e164(first.number[:-4] + ending[1], None)
            return Phone(*ending.span(1), second, first.is_fax) if second else None
        match = _SECOND.match(self._text, first.end)
        if match is None or _NO_PHONE.match(match[1]):
            return None
        label = self._labels.before_number(self._text, match.start(1))
        if label == "other" or (":" in match[0] and not label):
            return None
        number = phonenumbers.parse(first.number)
        national = phonenumbers.national_significant_number(number)
        local = "".join(_GROUP.findall(match[1]))
        area = phonenumbers.length_of_national_destination_code(number)
        if not area or abs(len(national) - area - len(local)) > 1:
            return None
        if _usual_form(country).fullmatch(match[1]) and dialled(match[1], country):
            return None
        second = e164(f"+{number.country_code}{national[:area]}{local}", None)
        return (
            Phone(*match.span(1), second, label == "fax" if label else first.is_fax)
            if second
            else None
        )

    def _lettered(self, country: Country, start: int, end: int) -> Iterator[Phone]:
        """1-800-FLOWERS. Letters beyond the tenth digit are not dialled."""
        for match in _LETTERED.finditer(self._shapes, start, end):
            written = self._text[match.start() : match.end()]
            keys = re.sub("[^A-Z0-9]", "", written)
            toll_free = re.match(r"8(\d)\1[).-]", written)
            if len(keys) < 10 or not (toll_free or re.match(r"\d{3}(\) |[.-])\d{3}[.-]", written)):
                continue
            self._checks_left -= 1
            if self._checks_left > 0 and (number := e164(keys[:10], country.code)):
                yield Phone(match.start(), match.end(), number)


def _may_follow(text: str, group: tuple[int, int], start: int) -> bool:
    """A phone may follow a postcode, but not start in the middle of a row of figures."""
    gap = text[group[1] : start]
    ends_postcode = (
        group[1] - group[0] >= 5 or text[group[0] - 1] == "-" or text[group[0] - 2].isalpha()
    )
    return "(" in gap or len(gap) > 1 or (gap == " " and ends_postcode)


def _is_in_row(text: str, start: int, end: int) -> bool:
    """Figures of a table, as in "807 876 1011 1219 1491", and not one phone after another."""
    written = text[start:end]
    if not (_FIGURES.match(text, end) and written.replace(" ", "").isdigit()):
        return False
    return text[start] != "0" and shape(text[end + 1 : end + 1 + len(written)]) != shape(written)


def _is_dialled_abroad(written: str) -> bool:
    return bool(re.match(r"00 ?[1-9]\d{0,2}[ ./(-]", written))
