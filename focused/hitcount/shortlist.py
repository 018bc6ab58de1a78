"""The cheap first look: which few blocks of a page could state a hit number at all."""

from __future__ import annotations

import re
from typing import NamedTuple

from focused.hitcount.lexicon import lexicon
from focused.hitcount.steps import NOUNS
from focused.page import Block, Page

MAX_BLOCK_LENGTH = 320
MAX_EXAMINED = 2_000  # blocks with a digit or a negation, the first and the last half of these
MAX_SHORTLIST = 12
_MAX_ALIKE = 3
_SHORT = 80
_MAX_NEIGHBOUR_LENGTH = 40

_DIGIT = re.compile(r"\d")
_PART_OF_WHOLE = re.compile(r"\d\D{2,24} \d")
_DIGITS = re.compile(r"\d[\d.,]*")
_BARE_NUMBER = re.compile(r"[(\[>~]? ?\d[\d.,' ]*[kKM万]?[+)\]]?")
_RANGE_THEN_NUMBER = re.compile(r"\d ?[-–—~] ?\d+\D{1,16}\d")
_LEADING_COUNT = re.compile(r"[(\[]?\d[\d.,' ]*\+? ?[^\W\d]{3}")
_TRAILING_COUNT = re.compile(r"[(\[（【:：] ?\d[\d.,' ]*\+?(?: ?[^\W\d]+)? ?(?:[)\]）】]|$)")
_NAMED = re.compile(r"count(?!r)|total|result|hits|found|num", re.IGNORECASE)
_HEADINGS = frozenset({"h1", "h2", "h3"})
_FORM_TAGS = frozenset({"option", "select", "textarea"})
_WEIGHTS = {"result": 3, "item": 2, "found": 2, "total": 2, "all": 2, "show": 1, "search": 1}
_WEIGHTS |= {"about": 1, "sort": 1}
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
    numbered, negated = _examined(blocks)
    ranked = _with_numbers(blocks, numbered)
    for index in negated:
        text = blocks[index].text
        roles = lexicon().roles_in(text)
        promise = 2 * len(roles & _NEGATED) + ("item" in roles) - len(text) / _SHORT
        if promise > 0 and roles != {"search", "none"}:
            ranked.append((promise + 2, Listed(index, index, index, 0)))
    ranked.sort(key=lambda entry: -entry[0])
    best = {listed.block: listed for _, listed in ranked[:MAX_SHORTLIST]}
    return sorted(best.values())


def _with_numbers(blocks: tuple[Block, ...], numbered: list[int]) -> list[tuple[float, Listed]]:
    """Blocks that differ in their numbers alone are judged once, and few of them are kept."""
    by_shape: dict[str, list[Listed]] = {}
    for index in numbered:
        first = last = index
        shape = _DIGITS.sub("0", blocks[index].text)
        if len(shape) < 8 and _BARE_NUMBER.fullmatch(shape):
            first, last = _neighbours(blocks, index)
            shape = _DIGITS.sub("0", _text(blocks, first, last))
        if len(shape) > 1:
            by_shape.setdefault(shape, []).append(Listed(index, first, last, 0))
    ranked = []
    for shape, group in by_shape.items():
        roles = lexicon().roles_in(shape)
        for listed in group[:_MAX_ALIKE]:
            text = _text(blocks, listed.first, listed.last)
            promise = _promise(blocks[listed.block], text, roles) - len(text) / _SHORT
            if promise > 0:
                alike = len({_text(blocks, one.first, one.last) for one in group[:20]}) - 1
                ranked.append((promise - min(alike, 4) / 2, listed._replace(alike=alike)))
    return ranked


def _text(blocks: tuple[Block, ...], first: int, last: int) -> str:
    if first == last:
        return blocks[first].text
    return " ".join(block.text for block in blocks[first : last + 1])


def _examined(blocks: tuple[Block, ...]) -> tuple[list[int], list[int]]:
    """The blocks that hold a digit, and the shown ones that hold a word such as "no"."""
    known = lexicon()
    has_digit, lacks_negation = _DIGIT.search, known.negation_words.isdisjoint
    has_negation = known.negation_parts.search
    numbered, negated = [], []
    for index, block in enumerate(blocks):
        text = block.text
        length = len(text)
        if length > MAX_BLOCK_LENGTH:
            continue
        if has_digit(text):
            numbered.append(index)
        if block.link_length * 2 < length and not block.hidden:
            lower = text.lower()
            if not lacks_negation(lower.split()) or (not text.isascii() and has_negation(lower)):
                negated.append(index)
    return _ends(numbered), _ends(negated)


def _ends(indexes: list[int]) -> list[int]:
    half = MAX_EXAMINED // 2
    return indexes if len(indexes) <= MAX_EXAMINED else indexes[:half] + indexes[-half:]


def _neighbours(blocks: tuple[Block, ...], index: int) -> tuple[int, int]:
    def roles(at: int) -> set[str]:
        if not 0 <= at < len(blocks) or len(blocks[at].text) > _MAX_NEIGHBOUR_LENGTH:
            return set()
        block = blocks[at]
        if block.hidden != blocks[index].hidden or block.link_length > blocks[index].link_length:
            return set()
        return set() if _DIGITS.search(block.text) else lexicon().roles_in(block.text)

    before = roles(index - 1)
    first = index - (not before.isdisjoint(_LEADS_TO_NUMBER))
    if "of" in before and first and len(blocks[first - 1].text) <= _MAX_NEIGHBOUR_LENGTH:
        first -= 1
    return first, index + (not roles(index + 1).isdisjoint(NOUNS | {"found"}))


def _promise(block: Block, text: str, roles: set[str]) -> float:
    """Above 0 if the block deserves a closer look, and higher the more it does."""
    promise = float(sum([_WEIGHTS.get(role, 0) for role in roles])) if roles else 0.0
    is_link = block.link_length * 2 > len(text)
    if len(text) > _SHORT and (promise < 3 or roles.isdisjoint(("result", "found", "of"))):
        return 0
    if _RANGE_THEN_NUMBER.search(text):
        promise += 3 if "of" in roles or "/" in text else 1
    elif "of" in roles and _PART_OF_WHOLE.search(text):
        promise += 1
    if not is_link and len(text) <= _SHORT:
        leads = _LEADING_COUNT.match(text)
        if promise or leads or _TRAILING_COUNT.search(text):
            element = block.element
            if element.tag in _HEADINGS or _NAMED.search(element.get("class", "")):
                promise += 2
            elif leads and element.tag != "li" and roles.isdisjoint(_NO_TOTAL):
                promise += 0.7
    if promise <= 0 or block.element.tag in _FORM_TAGS:
        return 0
    return promise - 1.5 * is_link - 2 * block.hidden - (not roles.isdisjoint(_NO_TOTAL))
