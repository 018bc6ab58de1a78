"""What one page says of its hits, as plain values that cross processes."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True, slots=True)
class HitReading:
    hit_count: dict[str, Any] | None = None
