"""Where crawls and their results are kept: SQLite or MongoDB, behind one interface."""

from __future__ import annotations

import warnings

from focused.errors import InputError
from focused.store.base import Store
from focused.store.errors import StoreError, store_errors
from focused.store.pages import Record
from focused.urls import redact

__all__ = ["Record", "Store", "StoreError", "open_store", "store_errors"]


def open_store(location: str, *, create: bool = True) -> Store:
    """Open a SQLite path or a mongodb:// URI. Without `create`, a missing file is an error."""
    with store_errors(location):
        if location.startswith(("mongodb://", "mongodb+srv://")):
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")  # the driver warns of its own dependencies
                from focused.store.mongo import MongoStore

            return MongoStore(location)
        if "://" in location or not location.strip():
            raise InputError(
                f"FOCUSED_STORE must be a SQLite path or a mongodb:// URI, not {redact(location)!r}"
            )
        from focused.store.sqlite import SqliteStore

        return SqliteStore(location, create=create)
