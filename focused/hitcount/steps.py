"""Rule out the numbers that cannot be a hit number: prices, dates, page sequences and ranges."""

from __future__ import annotations

import re

from focused.hitcount.lexicon import UNSPACED_RUN
from focused.hitcount.tokens import Token

NOUNS = frozenset({"result", "item"})
PAGE_SIZES = frozenset({5, 10, 12, 15, 20, 24, 25, 30, 36, 40, 48, 50, 60, 100})
_SIZE_CHOICES = PAGE_SIZES | {16, 18, 32, 64, 72, 75, 96, 120, 150, 200, 250, 500, 1_000}
# A web address, a phone number with its area code, or a fraction such as .551.
_NOT_PROSE = re.compile(
    r"(?:://|www\.|\.[a-z]{2,4}/)[!-~]+|\(\d{2,4}\) ?\d{3,5}[-. ]\d{4}|(?<![^ (])\.\d+"
)
_EDGE = Token("mark", -9, -9)  # stands before the first token and after the last


def token_at(tokens: list[Token], index: int) -> Token:
    return tokens[index] if 0 <= index < len(tokens) else _EDGE


def rule_out(tokens: list[Token], text: str) -> list[Token]:
    """The tokens with each range made one, and impossible numbers marked as dropped."""
    for match in _NOT_PROSE.finditer(text) if "." in text or "(" in text else ():
        for token in tokens:
            if token.kind == "number" and match.start() <= token.start < match.end():
                token.kind = "dropped"
    if sum([token.kind in ("number", "dropped") for token in tokens]) > 1:
        _drop_codes(tokens, text)
        _drop_sequences(tokens)
        _drop_sizes(tokens)
        tokens = _join_ranges(tokens)
    for index, token in enumerate(tokens):
        if token.kind == "number" and _is_no_count(tokens, index, text):
            token.kind = "dropped"
    return tokens


def _is_counted(tokens: list[Token], index: int) -> bool:
    return not NOUNS.isdisjoint(token_at(tokens, index + 1).roles)


def _drop_codes(tokens: list[Token], text: str) -> None:
    """Dates, times and phone numbers: 25/12/2024, 2024-12-25, 10:30."""
    index = 0
    while index < len(tokens) - 2:
        last = index
        if tokens[index].kind in ("number", "dropped"):
            mark = text[tokens[index].end : tokens[index].end + 1]
            while (
                mark in "/-–:"
                and token_at(tokens, last + 2).kind in ("number", "dropped")
                and text[tokens[last].end : tokens[last + 2].start] == mark
            ):
                last += 2
            is_time = mark == ":" and last > index and not _is_counted(tokens, last)
            is_score = mark in "-–" and last > index and _falls(tokens, index, last)
            if last - index >= 4 or is_time or is_score:
                for token in tokens[index : last + 1]:
                    token.kind, token.roles = "dropped", frozenset()
        index = last + 1


def _falls(tokens: list[Token], first: int, last: int) -> bool:
    """A score or a part number such as 27-22, which no range would be."""
    is_whole = "of" in token_at(tokens, last + 1).roles or _is_counted(tokens, last)
    return tokens[first].value > tokens[last].value and not is_whole


def _drop_sizes(tokens: list[Token]) -> None:
    """The choice in "24 items | 48 items"."""
    for index in range(len(tokens) - 4):
        if tokens[index].value not in _SIZE_CHOICES:
            continue
        small, noun, bar, large, same = tokens[index : index + 5]
        if (
            small.value < large.value
            and large.value in _SIZE_CHOICES
            and "stop" in bar.roles
            and noun.roles == same.roles
            and not NOUNS.isdisjoint(noun.roles)
        ):
            small.kind = large.kind = "dropped"


def _drop_sequences(tokens: list[Token]) -> None:
    """A pager's 1 2 3, [1] [2] [3] or 1 | 2 | 3 ... 57, and the page sizes 10 25 50."""
    runs: list[list[Token]] = [[]]
    for index, token in enumerate(tokens):
        if token.kind == "mark" and token.roles.isdisjoint(("to", "of", "colon")):
            continue
        run = runs[-1]
        follows_of = "of" in token_at(tokens, index - 1).roles
        starts_range = "to" in token_at(tokens, index + 1).roles
        if token.kind != "number" or follows_of or starts_range or _is_counted(tokens, index):
            runs.append([])
        elif run and (token.value == run[-1].value + 1 or _skips_ahead(tokens, index, run)):
            run.append(token)
        else:
            runs.append([token])
    for run in runs:
        if len(run) > 1:
            for token in run:
                token.kind = "dropped"


def _skips_ahead(tokens: list[Token], index: int, run: list[Token]) -> bool:
    last, value = run[-1].value, tokens[index].value
    is_next_size = last < value and last in _SIZE_CHOICES and value in _SIZE_CHOICES
    return is_next_size or (len(run) > 2 and "stop" in tokens[index - 1].roles)


def _join_ranges(tokens: list[Token]) -> list[Token]:
    joined, index = [], 0
    while index < len(tokens):
        token = tokens[index]
        if token.kind == "number" and (last := _range_end(tokens, index)):
            low, high = token.value, tokens[last].value
            are_years = 1000 < low < high <= 2100 and not _fits_a_page(low, high)
            token = Token("dropped" if are_years else "range", token.start, tokens[last].end)
            token.value = high
            index = last
        joined.append(token)
        index += 1
    return joined


def _range_end(tokens: list[Token], first: int) -> int | None:
    # A counter may follow the lower end, as in 1件～10件.
    link = first + 1
    if "result" in token_at(tokens, link).roles and tokens[link].start == tokens[first].end:
        link += 1
    last = link + 1
    if "to" not in token_at(tokens, link).roles or token_at(tokens, last).kind != "number":
        return None
    low, high = tokens[first].value, tokens[last].value
    after = token_at(tokens, last + 1).roles
    if "of" in after and "slash" not in after:
        return last
    before = token_at(tokens, first - 1).roles
    if low > high or (_is_counted(tokens, last) and not before.isdisjoint(("page", "of"))):
        return None
    # "Model 12 - 345 results" is no range, since no page of results would start at 12.
    return last if _fits_a_page(low, high) or not _is_counted(tokens, last) else None


def _fits_a_page(low: int, high: int) -> bool:
    return low <= 1 or (low - 1) % (high - low + 1) == 0 or (low - 1) % 5 == 0


def _is_no_count(tokens: list[Token], index: int, text: str) -> bool:
    """A price, a measure, part of a date, or part of a name such as U8180."""
    token, before, after = tokens[index], token_at(tokens, index - 1), token_at(tokens, index + 1)
    counted = _is_counted(tokens, index)
    if before.kind == "mark" and not before.roles.isdisjoint(("money", "label")):
        # In "under 50 € 12 results" the sign belongs to the number before it.
        return not counted or before.end == token.start
    in_name = _is_glued(before, token, text) and (
        not before.roles or text[before.end - 1].isupper()
    )
    if counted or in_name:
        return in_name
    is_tied = "dash" in before.roles and token_at(tokens, index - 2).end + 1 == token.start
    if (is_tied or "slash" in before.roles) and token_at(tokens, index - 2).kind == "dropped":
        return True
    if token.value == 404 and any("none" in word.roles for word in tokens):
        return True
    if index == 0 and text[token.end : token.end + 2] == ". ":  # 1. Register
        return True
    if "money" in before.roles or not after.roles.isdisjoint(("money", "unit")):
        return True
    if token.value <= 31 or 1900 <= token.value <= 2100:
        near = (before, after)
        if "stop" in before.roles or "of" in before.roles:
            near = (token_at(tokens, index - 2), after)
        if any("month" in word.roles for word in near):
            return True
        if token.value > 31 and "month" in token_at(tokens, index - 3).roles:
            return True
    if "dash" in after.roles and after.start == token.end:  # 10-inch
        return _is_glued(after, token_at(tokens, index + 2), text)
    return _is_glued(token, after, text)


def _is_glued(left: Token, right: Token, text: str) -> bool:
    word = left if left.kind == "word" else right
    return (
        left.end == right.start and word.kind == "word" and not UNSPACED_RUN.match(text, word.start)
    )
