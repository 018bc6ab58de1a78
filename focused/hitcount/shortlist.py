"""The cheap first look: which few blocks of a page could state a hit number at all."""

from __future__ import annotations

import re
from collections import Counter
from typing import NamedTuple

from focused.hitcount.lexicon import label_roles, lexicon
from focused.hitcount.steps import NOUNS
from focused.page import Block, Page

MAX_BLOCK_LENGTH = 320
MAX_EXAMINED = 2_000  # blocks with a digit or a negation, the first and the last half of these
MAX_SHORTLIST = 6
_MAX_ALIKE = 3
_LONGEST_LINK = 32  # a longer one is a title
_LEAST_PROMISE = 0.3
_EARNS_A_LOOK = 1.5  # however promising the best block is
_PLAIN_TOTAL = 5
_MAX_NEGATED = 2
_OPENING = 100  # characters of a block in which its negation must lie
_SHORT = 80
_MAX_NEIGHBOUR_LENGTH = 40

_ANY_DIGIT = "0-9０-９\u0660-\u0669\u06f0-\u06f9\u0966-\u096f"  # much faster than \d
_DIGIT = re.compile(f"[{_ANY_DIGIT}]")
_PART_OF_WHOLE = re.compile(r"\d\D{2,24} \d")
_DIGITS = re.compile(f"[{_ANY_DIGIT}][{_ANY_DIGIT}.,]*")
_BARE_NUMBER = re.compile(r"[(\[>~]? ?\d[\d.,' ]*[kKM万]?[+)\]]?")
_RANGE_THEN_NUMBER = re.compile(r"\d ?[-–—~] ?\d+\D{1,16}\d")
_LEADING_COUNT = re.compile(r"[(\[]?\d[\d.,' ]*\+? ?[^\W\d]{3}")
_TRAILING_COUNT = re.compile(r"[(\[（【:：] ?\d[\d.,' ]*\+?(?: ?[^\W\d]+)? ?(?:[)\]）】]|$)")
_MAY_LACK_CLUES = re.compile(r"^.?0|0(?! 0)[^0]{1,24}0|[(\[（【:：] ?0")
_NAMED = re.compile(r"count(?!r)|total|result|hits|found|num", re.IGNORECASE)
_HEADINGS = frozenset({"h1", "h2", "h3"})
_FORM_TAGS = frozenset({"option", "select", "textarea"})
_WEIGHTS = {"result": 3, "item": 2, "found": 2, "total": 2, "all": 2, "show": 1, "search": 1}
_WEIGHTS |= {"about": 1, "sort": 1}
_CLUES = frozenset(_WEIGHTS)
_NEGATED = frozenset({"result", "found", "search"})
_NO_TOTAL = frozenset({"other", "cart", "money", "unit", "month"})
_LEADS_TO_NUMBER = NOUNS | {"found", "total", "of", "show"}


class Listed(NamedTuple):
    """Blocks first to last are read as one line, since a number may stand in a box of its own."""

    block: int
    first: int
    last: int
    alike: int  # how many other blocks differ from this one in their numbers alone


def shortlist(page: Page) -> list[Listed]:
    blocks = page.blocks
    ranked = _with_numbers(blocks, _numbered(blocks))
    # Beside "1-10 of 45 results", a "nothing found" or a weak line is not about the main list.
    sure = (blocks[one.block] for promise, one in ranked if promise >= _PLAIN_TOTAL)
    if any(_RANGE_THEN_NUMBER.search(block.text) and not block.hidden for block in sure):
        return sorted(_best(ranked, MAX_SHORTLIST, _PLAIN_TOTAL / 2).values())
    best = _best(_with_negations(blocks), _MAX_NEGATED) | _best(ranked, MAX_SHORTLIST)
    return sorted(best.values())


def _best(
    ranked: list[tuple[float, Listed]], most: int, enough: float = _EARNS_A_LOOK
) -> dict[int, Listed]:
    ranked.sort(key=lambda entry: -entry[0])
    floor = max(_LEAST_PROMISE, min(ranked[0][0] / 2, enough)) if ranked else 0
    return {one.block: one for promise, one in ranked[:most] if promise >= floor}


def _with_numbers(blocks: tuple[Block, ...], numbered: list[int]) -> list[tuple[float, Listed]]:
    """Blocks that differ in their numbers alone are judged once, and few of them are kept."""
    roles_in = lexicon().roles_in
    by_shape: dict[str, list[tuple[int, int, int]]] = {}
    for index in numbered:
        first = last = index
        text = blocks[index].text
        if len(text) > _SHORT and not _may_be_long(roles_in(text)):
            continue
        shape = _DIGITS.sub("0", text)
        if len(shape) < 8 and _BARE_NUMBER.fullmatch(shape):
            first, last = _neighbours(blocks, index)
            if first == last:
                continue
            shape = _DIGITS.sub("0", _text(blocks, first, last))
        by_shape.setdefault(shape, []).append((index, first, last))
    ranked = []
    for shape, group in by_shape.items():
        roles = roles_in(shape)
        if roles.isdisjoint(_CLUES) and not _MAY_LACK_CLUES.search(shape):
            index = group[0][0]
            if shape[-1] == "0" and _is_counted_heading(blocks[index]):
                ranked.append((_EARNS_A_LOOK, Listed(index, index, index, 0)))
            continue
        for index, first, last in group[:_MAX_ALIKE]:
            text = _text(blocks, first, last)
            promise = _promise(blocks[index], text, roles) - len(text) / _SHORT
            if promise > 0:
                alike = len({_text(blocks, *span[1:]) for span in group[:20]}) - 1
                ranked.append((promise - min(alike, 4) / 2, Listed(index, first, last, alike)))
                if alike >= _MAX_ALIKE:
                    break
    return ranked


def _is_counted_heading(block: Block) -> bool:
    """A page's heading that ends in a number with an element of its own."""
    element = block.element
    return (
        element.tag == "h1"
        and len(element) > 0
        and _BARE_NUMBER.fullmatch(" ".join((element[-1].text or "").split())) is not None
    )


def _text(blocks: tuple[Block, ...], first: int, last: int) -> str:
    if first == last:
        return blocks[first].text
    return " ".join(block.text for block in blocks[first : last + 1])


def _numbered(blocks: tuple[Block, ...]) -> list[int]:
    has_digit = _DIGIT.search
    found = [
        index
        for index, block in enumerate(blocks)
        if (length := len(text := block.text)) <= MAX_BLOCK_LENGTH
        and not _LONGEST_LINK < length < block.link_length + 3
        and has_digit(text)
        and block.element.tag not in _FORM_TAGS
    ]
    return _ends(found)


def _with_negations(blocks: tuple[Block, ...]) -> list[tuple[float, Listed]]:
    """The shown blocks that hold a word such as "no" or "one" and one such as "results"."""
    known = lexicon()
    lacks_word, has_part = known.negation_words.isdisjoint, known.negation_parts.search
    negated = [
        index
        for index, block in enumerate(blocks)
        if block.link_length * 2 < len(text := block.text) <= MAX_BLOCK_LENGTH
        and not block.hidden
        and (
            not lacks_word((opening := text[:_OPENING]).lower().split())
            or (not opening.isascii() and has_part(opening))
        )
        and block.element.tag not in _FORM_TAGS
    ]
    ranked, negated = [], _ends(negated)
    # A message that stands several times belongs to a widget.
    times = Counter([blocks[index].text for index in negated])
    for index in negated:
        text = blocks[index].text
        roles = known.roles_in(text)
        promise = 2 * len(roles & _NEGATED) + ("item" in roles) - len(text) / _SHORT
        if "none" not in roles and len(text) > _SHORT // 2:
            continue
        if promise > 0 and not roles.isdisjoint(NOUNS | {"found"}):
            ranked.append((promise, Listed(index, index, index, times[text] - 1)))
    return ranked


def _ends(indexes: list[int]) -> list[int]:
    half = MAX_EXAMINED // 2
    return indexes if len(indexes) <= MAX_EXAMINED else indexes[:half] + indexes[-half:]


def _neighbours(blocks: tuple[Block, ...], index: int) -> tuple[int, int]:
    def roles(at: int) -> frozenset[str]:
        if not 0 <= at < len(blocks) or len(blocks[at].text) > _MAX_NEIGHBOUR_LENGTH:
            return frozenset()
        block = blocks[at]
        if block.hidden != blocks[index].hidden or block.link_length > blocks[index].link_length:
            return frozenset()
        return label_roles(block.text)

    before = roles(index - 1)
    first = index - (not before.isdisjoint(_LEADS_TO_NUMBER))
    if "of" in before and first and len(blocks[first - 1].text) <= _MAX_NEIGHBOUR_LENGTH:
        first -= 1
    return first, index + (not roles(index + 1).isdisjoint(NOUNS | {"found"}))


def _weight(roles: set[str]) -> int:
    return sum(map(_WEIGHTS.__getitem__, _CLUES & roles))


def _may_be_long(roles: set[str]) -> bool:
    """A long line needs several clues, or it is prose."""
    return not roles.isdisjoint(("result", "found", "of")) and _weight(roles) >= 3


def _promise(block: Block, text: str, roles: set[str]) -> float:
    """Above 0 if the block deserves a closer look, and higher the more it does."""
    promise: float = _weight(roles)
    is_link = block.link_length * 2 > len(text)
    if len(text) > _SHORT and not _may_be_long(roles):
        return 0
    if _RANGE_THEN_NUMBER.search(text):
        promise += 3 if "of" in roles or "/" in text else 1
    elif "of" in roles and ("total" in roles or _PART_OF_WHOLE.search(text)):
        promise += 1 + ("to" in roles or "show" in roles)
    if not is_link and len(text) <= _SHORT:
        leads = _LEADING_COUNT.match(text)
        if promise or leads or _TRAILING_COUNT.search(text):
            element = block.element
            if element.tag in _HEADINGS or _NAMED.search(element.get("class", "")):
                promise += 2
            elif leads and element.tag != "li" and roles.isdisjoint(_NO_TOTAL):
                promise += 0.7
    if promise <= 0:
        return 0
    is_doubtful = "hit" not in roles and not roles.isdisjoint(_NO_TOTAL)
    return promise - 1.5 * is_link - 2 * block.hidden - is_doubtful
