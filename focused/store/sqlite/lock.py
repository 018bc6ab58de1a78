"""A lock between processes. SQLite's own works on every system, and dies with its process."""

from __future__ import annotations

import sqlite3
from contextlib import suppress
from pathlib import Path


class Lock:
    def __init__(self, path: Path, connection: sqlite3.Connection) -> None:
        self._path, self._connection = path, connection

    @classmethod
    def acquire(cls, path: Path) -> Lock | None:
        """None if another process holds it."""
        while True:
            connection = sqlite3.connect(path, timeout=1, check_same_thread=False)
            opened = _inode(path)
            try:
                connection.execute("PRAGMA journal_mode = OFF")
                connection.execute("BEGIN EXCLUSIVE")
            except sqlite3.OperationalError as error:
                connection.close()
                if error.sqlite_errorname == "SQLITE_BUSY":
                    return None
                raise
            if opened is not None and opened == _inode(path):
                return cls(path, connection)
            connection.close()  # its last holder removed the file while we waited

    def release(self) -> None:
        with suppress(OSError):  # Windows does not remove an open file
            self._path.unlink()
        self._connection.close()


def _inode(path: Path) -> int | None:
    try:
        return path.stat().st_ino
    except FileNotFoundError:
        return None
