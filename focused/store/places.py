"""The repository of places."""

from __future__ import annotations

from collections.abc import Sequence

from focused.store.pages import Record


class Places:
    def update(self, records: Sequence[Record]) -> None:
        """Follow saved records."""
