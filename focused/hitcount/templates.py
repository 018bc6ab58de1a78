"""Compare the blocks of one site."""

from __future__ import annotations

from typing import Any

from focused.hitcount.reading import HitReading


class SiteTemplates:
    def refine(self, site: str, reading: HitReading) -> dict[str, Any] | None:
        return reading.hit_count
