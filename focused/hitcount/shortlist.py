"""The cheap first look: which few blocks of a page could state a hit number at all."""

from __future__ import annotations

import re
from collections import Counter
from typing import NamedTuple

from focused.hitcount.lexicon import lexicon
from focused.hitcount.steps import NOUNS
from focused.page import Block, Page

MAX_BLOCK_LENGTH = 320
MAX_EXAMINED = 2_000  # blocks with a digit or a negation, the first and the last half of these
MAX_SHORTLIST = 12
_SHORT = 80
_MAX_NEIGHBOUR_LENGTH = 40

_DIGITS = re.compile(r"\d[\d.,]*")
_BARE_NUMBER = re.compile(r"[(\[>~]? ?\d[\d.,' ]*[kKM万]?[+)\]]?")
_RANGE_THEN_NUMBER = re.compile(r"\d ?[-–—~] ?\d+\D{1,16}\d")
_LEADING_COUNT = re.compile(r"[(\[]?\d[\d.,' ]*\+? ?[^\W\d]{3}")
_TRAILING_COUNT = re.compile(r"[(\[（【:：] ?\d[\d.,' ]*\+?(?: ?[^\W\d]+)? ?(?:[)\]）】]|$)")
_NAMED = re.compile(r"count(?!r)|total|result|hits|found|num", re.IGNORECASE)
_HEADINGS = frozenset({"h1", "h2", "h3"})
_FORM_TAGS = frozenset({"option", "select", "textarea"})
_WEIGHTS = {"result": 3, "item": 2, "found": 2, "total": 2, "all": 1, "show": 1, "search": 1}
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
    shapes = {index: _DIGITS.sub("0", blocks[index].text) for index in numbered}
    alike = Counter(shape for shape, _ in {(shapes[i], blocks[i].text) for i in numbered})
    ranked: list[tuple[float, Listed]] = []
    seen: Counter[str] = Counter()
    for index, shape in shapes.items():
        block, first, last = blocks[index], index, index
        text = block.text
        if len(shape) < 8 and _BARE_NUMBER.fullmatch(text):
            first, last = _neighbours(blocks, index)
            text = " ".join(block.text for block in blocks[first : last + 1])
            shape = _DIGITS.sub("0", text)
        if seen[shape] < 3 and (promise := _promise(block, text, shape)) > 0:
            others = alike[shape] - 1 if first == last else seen[shape]
            seen[shape] += 1
            ranked.append((promise - min(others, 4) / 2, Listed(index, first, last, others)))
    for index in negated:
        roles = lexicon().roles_in(blocks[index].text)
        if not roles.isdisjoint(("result", "item", "found")):
            promise = 2 + 2 * len(roles & {"result", "found", "search"})
            ranked.append(
                (promise - len(blocks[index].text) / _SHORT, Listed(index, *[index] * 2, 0))
            )
    ranked.sort(key=lambda entry: -entry[0])
    best = {listed.block: listed for _, listed in ranked[:MAX_SHORTLIST]}
    return sorted(best.values())


def _examined(blocks: tuple[Block, ...]) -> tuple[list[int], list[int]]:
    """The blocks that hold a digit, and the shown ones that hold a word such as "no"."""
    known = lexicon()
    has_digit, lacks_negation = _DIGITS.search, known.negation_words.isdisjoint
    numbered, negated = [], []
    for index, block in enumerate(blocks):
        text = block.text
        if len(text) > MAX_BLOCK_LENGTH:
            continue
        if has_digit(text):
            numbered.append(index)
        if block.link_length * 2 < len(text) and not block.hidden:
            lower = text.lower()
            if not lacks_negation(lower.replace("’", "'").split()) or (
                (len(text) < _SHORT or not text.isascii()) and known.negation_parts.search(lower)
            ):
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


def _promise(block: Block, text: str, shape: str) -> float:
    """Above 0 if the block deserves a closer look, and higher the more it does."""
    roles = lexicon().roles_in(shape)
    promise = float(sum([_WEIGHTS.get(role, 0) for role in roles]))
    if len(text) > 2 * _SHORT:
        return promise - 4 if "result" in roles or "found" in roles else 0
    if shape.count("0") > 1 and _RANGE_THEN_NUMBER.search(text):
        promise += 3 if "of" in roles or "/" in text else 1
    elif len(text) <= _SHORT and "of" in roles and "0 " in shape and shape.count("0") > 1:
        promise += 1
    is_link = block.link_length * 2 > len(text)
    if len(text) > _SHORT:
        promise -= 2
    elif not is_link and (_LEADING_COUNT.match(text) or _TRAILING_COUNT.search(text)):
        element = block.element
        stands_out = element.tag in _HEADINGS or _NAMED.search(element.get("class", ""))
        is_plain = text[0].isdecimal() and roles.isdisjoint(("other", "unit", "month", "money"))
        promise += 2 if stands_out else 0.5 * (is_plain and element.tag != "li")
    if promise <= 0 or block.element.tag in _FORM_TAGS:
        return 0
    return promise - 1.5 * is_link - 2 * block.hidden - len(roles & {"other", "cart", "money"})
