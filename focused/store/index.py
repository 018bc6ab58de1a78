"""The full-text index of the pages."""

from __future__ import annotations

from collections.abc import Sequence

from focused.store.pages import Record


class Index:
    def update(self, records: Sequence[Record]) -> None:
        """Follow saved records."""
