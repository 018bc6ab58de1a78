"""A Page in, its hit number out."""

from __future__ import annotations

from focused.hitcount.decision import decide
from focused.hitcount.features import describe
from focused.hitcount.model import current_model
from focused.hitcount.reading import HitReading
from focused.page import Page


def read_hits(page: Page, *, query: str | None = None) -> HitReading:
    """What the page says of its hits. `query` is what was searched for, where that is known."""
    described = describe(page, query)
    if not described.candidates:
        return HitReading(query=described.query)
    return decide(described, current_model())
