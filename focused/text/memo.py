"""A cache for the hottest look-ups."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

_Value = TypeVar("_Value")


class Memo(dict[str, _Value]):
    """Empties itself when full. `lru_cache` keeps an order, which makes each hit much dearer."""

    def __init__(self, compute: Callable[[str], _Value], size: int) -> None:
        self._compute, self._size = compute, size

    def __missing__(self, key: str) -> _Value:
        if len(self) >= self._size:
            self.clear()
        value = self[key] = self._compute(key)
        return value
