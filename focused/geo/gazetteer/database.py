"""The gazetteer's SQLite files, which never change once they have their name."""

from __future__ import annotations

import sqlite3
from pathlib import Path


def open_read_only(path: str | Path) -> sqlite3.Connection:
    """Needs no lock and no writable folder, and may be shared between threads."""
    uri = f"{Path(path).absolute().as_uri()}?mode=ro&immutable=1"
    return sqlite3.connect(uri, uri=True, check_same_thread=False)
