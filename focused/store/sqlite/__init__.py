"""The store as one SQLite file."""

from __future__ import annotations

import hashlib
import sqlite3
import time
from contextlib import AbstractContextManager, suppress
from pathlib import Path

from focused.errors import InputError
from focused.store.base import FORMAT_VERSION, Store
from focused.store.errors import StoreError
from focused.store.sqlite import documents, frontier, index, pages, places, queries, sources
from focused.store.sqlite.database import Database
from focused.store.sqlite.lock import Lock

_APPLICATION_ID = int.from_bytes(b"FOCS")
_SCHEMAS = (pages, frontier, documents, index, queries, places, sources)


class SqliteStore(Store):
    def __init__(self, location: str, *, create: bool) -> None:
        path = Path(location).expanduser().resolve()
        self.location = str(path)
        if not create and not path.exists():
            raise InputError(f"there is no store at {path}: crawl first, or set FOCUSED_STORE")
        if not path.parent.is_dir():
            raise StoreError(f"the store {path} cannot be opened: its folder does not exist")
        self._db = Database(path)
        self._locks: list[Lock] = []
        self._prepare()
        self.pages = pages.SqlitePages(self._db)
        self.frontier = frontier.SqliteFrontier(self._db)
        self.documents = documents.SqliteDocuments(self._db)
        self.index = index.SqliteIndex(self._db)
        self.queries = queries.SqliteQueries(self._db)
        self.places = places.SqlitePlaces(self._db)
        self.sources = sources.SqliteSources(self._db)

    def _prepare(self) -> None:
        owner, version, tables = self._db.execute(
            "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master) "
            "FROM pragma_application_id, pragma_user_version"
        ).fetchone()
        if owner == _APPLICATION_ID:
            self._check_format(version)
            return
        if tables:
            raise StoreError(f"{self.location} is another program's database, not a focused store")
        # When two processes create the file together, one of them switches it for both.
        with suppress(sqlite3.OperationalError):
            self._db.execute("PRAGMA journal_mode = WAL")
        schema = ";".join(module.SCHEMA for module in _SCHEMAS)
        self._db.connection.executescript(
            f"BEGIN IMMEDIATE; {schema}; PRAGMA application_id = {_APPLICATION_ID};"
            f"PRAGMA user_version = {FORMAT_VERSION}; COMMIT; PRAGMA journal_mode = WAL"
        )

    def transaction(self) -> AbstractContextManager[object]:
        return self._db.transaction()

    def lock_crawl(self, crawl: str) -> bool:
        name = hashlib.sha256(crawl.encode()).hexdigest()[:12]
        lock = Lock.acquire(Path(f"{self.location}-lock-{name}"))
        if lock is None:
            raise StoreError(
                f"another process is already running the crawl {crawl!r} in {self.location}: "
                "wait for it, or use MongoDB to share a crawl"
            )
        self._locks.append(lock)
        return True

    def now(self) -> float:
        return time.time()

    def close(self) -> None:
        self._db.close()
        while self._locks:
            self._locks.pop().release()
