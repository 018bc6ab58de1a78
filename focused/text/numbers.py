"""Numbers as people write them: 1,434 1.434 1 434 1'434 12,34,567 1.2K 3,5 mil 1.2万 １２３."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

MAX_DIGITS = 15

_SCALE_WORDS = {
    10**3: "k thousand mil mille mila tsd tausend duizend tys tis тыс тысяч тысячи тысяча тис "
    "ribu rb nghìn",
    10**5: "lakh lakhs",
    10**6: "mi mio mln mill million millions millionen milhão milhões millón millones milione "
    "milioni miljoen miljoner milyon млн миллион миллиона миллионов juta triệu",
    10**7: "crore crores",
    10**9: "bn billion mrd mld milliard milliards milliarden miliardi miljard bilhão bilhões млрд",
}
_SCALES = {word: scale for scale, words in _SCALE_WORDS.items() for word in words.split()}
_CAPITAL_SCALES = {"M": 10**6, "B": 10**9}  # in lower case they are metres and house numbers
_ASIAN_SCALES = {
    **dict.fromkeys("千천", 10**3),
    **dict.fromkeys("万萬만", 10**4),
    **dict.fromkeys("亿億억", 10**8),
}
_NUMERAL = re.compile(
    r"\d{1,3}(?:[ \u00a0\u2009\u202f]\d{3}(?!\d))+(?:[.,]\d+)?"
    # A full-width comma after plain digits ends a clause, so it joins only full-width ones.
    r"|\d+(?:(?:[.,'’٬٫．]|(?<=[０-９])，)\d+)*"
)
_SEPARATOR = re.compile(r"(\D)")
_NEXT_WORD = re.compile(r"[ \u00a0\u202f]?([^\W\d_]{1,12})")
_DECIMAL_MARKS = frozenset(".,．٫")


class Number(NamedTuple):
    """`scaled` is a rounded figure such as 1.2K; a `code` is a date, a version or the like."""

    value: int | None  # None for a decimal or a code
    start: int
    end: int
    kind: Literal["integer", "scaled", "decimal", "code"]


def find_numbers(text: str) -> Iterator[Number]:
    """Each number of the text, in order. Three digits after a separator are read as thousands."""
    position = 0
    while match := _NUMERAL.search(text, position):
        number = _read(text, match)
        position = number.end
        yield number


def _read(text: str, match: re.Match[str]) -> Number:
    start, end = match.span()
    whole, fraction = _split(match[0])
    if whole is None:
        return Number(None, start, end, "code")
    scale, scaled_end = _scale(text, end)
    if scale == 1:
        if fraction:
            return Number(None, start, end, "decimal")
        return Number(whole, start, end, "integer")
    value = whole * scale + int(fraction or 0) * scale // 10 ** len(fraction)
    # Chinese, Japanese and Korean go on after the unit: 1億2345万6789.
    while text[scaled_end - 1] in _ASIAN_SCALES and (rest := _NUMERAL.match(text, scaled_end)):
        part, fraction = _split(rest[0])
        part_scale, part_end = _scale(text, rest.end())
        if not part or fraction or part * part_scale >= scale:
            break
        value, scale, scaled_end = value + part * part_scale, part_scale, part_end
    if value >= 10**MAX_DIGITS:
        return Number(None, start, scaled_end, "code")
    return Number(value, start, scaled_end, "scaled" if scale > 1 else "integer")


def _split(numeral: str) -> tuple[int | None, str]:
    """The whole part and the digits of the fraction."""
    if len(numeral) > 2 * MAX_DIGITS:
        return None, ""
    if numeral.isdecimal():
        padded = len(numeral) > 1 and int(numeral[0]) == 0
        return (None if padded or len(numeral) > MAX_DIGITS else int(numeral)), ""
    parts = _SEPARATOR.split(numeral)
    groups, marks = parts[::2], parts[1::2]
    if _is_grouped(groups, marks):
        return int("".join(groups)), ""
    if marks[-1] in _DECIMAL_MARKS and (
        len(marks) == 1 or (marks[-1] != marks[0] and _is_grouped(groups[:-1], marks[:-1]))
    ):
        return int("".join(groups[:-1])), groups[-1]
    return None, ""


def _is_grouped(groups: list[str], marks: list[str]) -> bool:
    sizes = [len(group) for group in groups]
    if len(set(marks)) > 1 or sizes[-1] != 3 or int(groups[0][0]) == 0 or sum(sizes) > MAX_DIGITS:
        return False
    middle = set(sizes[1:-1])
    indian = middle == {2} and sizes[0] <= 2 and marks[0] == ","
    return indian or (middle <= {3} and sizes[0] <= 3)


def _scale(text: str, end: int) -> tuple[int, int]:
    """The multiplier that follows a numeral, and where it ends."""
    match = _NEXT_WORD.match(text, end)
    if not match:
        return 1, end
    word, start = match[1], match.start(1)
    if word[0] in _ASIAN_SCALES:
        if word[:2] in ("千万", "千萬", "천만"):
            return 10**7, start + 2
        return _ASIAN_SCALES[word[0]], start + 1
    if start > end and word in ("mi", "K", "B"):  # miles, kelvins, bytes
        return 1, end
    scale = _CAPITAL_SCALES.get(word) or _SCALES.get(word.lower())
    if not scale or text[match.end() : match.end() + 1].isdecimal():
        return 1, end
    return scale, match.end()
