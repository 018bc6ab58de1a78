"""Saved pages with another sentence in the place of their total.

Generated pages have varied wording in simple layouts, and saved pages the reverse. These have both.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from random import Random

from focused.hitcount.features import Described
from focused.hitcount.training.phrases import Phrases
from focused.page import Page

# Half state no total, so that the place alone does not come to prove one.
_KINDS = ("total",) * 6 + ("noise",) * 4 + ("banner",) * 2
_TAG = re.compile("<[^<>]*>")


def reworded(page: Page, described: Described, total: int) -> Iterator[tuple[Page, int | None]]:
    """Each new page with the total that it states. None come of a page that says it obscurely."""
    places = {
        candidate.listed.block
        for candidate, features in zip(described.candidates, described.features, strict=True)
        if candidate.value == total and features["strength"] >= 2
    }
    if not places:
        return
    random = Random(f"{total} {len(page.blocks)}")
    for kind in _KINDS:
        phrases = Phrases(random, total)
        text = _TAG.sub("", phrases.fill(phrases.template(kind)))
        blocks = list(page.blocks)
        for place in places:
            blocks[place] = blocks[place]._replace(text=text, link_length=0)
        yield replace(page, blocks=tuple(blocks)), total if kind == "total" else None
