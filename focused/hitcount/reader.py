"""A Page in, its hit number out."""

from __future__ import annotations

import re

from focused.hitcount.reading import HitReading
from focused.page import Page
from focused.text.numbers import find_numbers

_BEFORE = re.compile(r"\d ?(?:-|–|to) ?\d+ of (?:about |exactly )?$")
_AFTER = re.compile(r" (?:results?|match(?:es)?|hits?|rows?|documents?|resultados?)\b")
_ZERO = re.compile(r"no (?:results|matches|documents?)\b")


def read_hits(page: Page, *, query: str | None = None) -> HitReading:
    for block in page.blocks:
        if block.hidden or len(block.text) > 200:
            continue
        text = block.text.lower()
        values = [
            number.value
            for number in find_numbers(text)
            if _BEFORE.search(text[: number.start]) or _AFTER.match(text, number.end)
        ] or ([0] if _ZERO.match(text) else [])
        if values and values[-1] is not None:
            count = {"value": values[-1], "qualifier": "exact", "text": block.text}
            return HitReading({**count, "confidence": 0.5, "others": []})
    return HitReading()
