"""The full-text index in SQLite's FTS5."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from focused.store.index import LAST_CHARACTER, Change, Ids, Index
from focused.store.index_terms import Entry, Terms
from focused.store.sqlite.database import Database, Parameters, from_json, to_json

# The text arrives folded and split, so the plainest tokenizer will do.
SCHEMA = """
CREATE TABLE IF NOT EXISTS index_entries (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    key TEXT NOT NULL UNIQUE,
    fingerprint TEXT NOT NULL,
    crawl TEXT NOT NULL,
    url TEXT NOT NULL,
    original TEXT,
    site TEXT NOT NULL,
    language TEXT,
    score REAL NOT NULL,
    length INTEGER NOT NULL,
    has_address INTEGER NOT NULL,
    has_form INTEGER NOT NULL
);
CREATE VIRTUAL TABLE IF NOT EXISTS index_text
    USING fts5(text, marked, tokenize = 'ascii', columnsize = 0);
INSERT INTO index_text (index_text, rank) VALUES ('automerge', 8);
CREATE TABLE IF NOT EXISTS index_words (
    word TEXT PRIMARY KEY,
    weight INTEGER NOT NULL
) WITHOUT ROWID
"""
_FIELDS = ", ".join(Entry._fields)
_IN_LIST = "IN (SELECT value FROM json_each(?))"
# Up to this many pages, reading their text is quicker than joining the words' positions.
_FEW_PAGES = 500
_ROWS_AT_ONCE = 500


class SqliteIndex(Index):
    def __init__(self, database: Database) -> None:
        super().__init__()
        self._db = database

    # A crawl writes from a thread that waits for the GIL after each statement and each row
    # fetched, so a batch takes few statements and their answers take one row.

    def _fingerprints(self, keys: Sequence[str]) -> dict[str, str]:
        sql = f"SELECT json_group_object(key, fingerprint) FROM index_entries WHERE key {_IN_LIST}"
        return dict(from_json(self._db.execute(sql, (to_json(keys),)).fetchone()[0]))

    def _write(self, changes: Sequence[Change], replaced: Sequence[str]) -> None:
        added = [(key, fingerprint, terms) for key, fingerprint, terms in changes if terms]
        with self._db.transaction():
            if replaced:
                old, keys = f"index_entries WHERE key {_IN_LIST}", (to_json(replaced),)
                texts = f"index_text WHERE rowid IN (SELECT id FROM {old})"
                self._db.execute(f"DELETE FROM {texts}", keys)
                self._db.execute(f"DELETE FROM {old}", keys)
            for start in range(0, len(added), _ROWS_AT_ONCE):
                self._add(added[start : start + _ROWS_AT_ONCE])

    def _add(self, pages: list[tuple[str, str, Terms]]) -> None:
        entries = [(None, key, fingerprint, *terms.entry) for key, fingerprint, terms in pages]
        first = self._insert("index_entries", entries) - len(pages) + 1
        texts = [
            (page_id, terms.text, " ".join([*terms.marked(), *terms.letters]))
            for page_id, (_, _, terms) in enumerate(pages, first)
        ]
        self._insert("index_text (rowid, text, marked)", texts)

    def _insert(self, table: str, rows: Sequence[Sequence[Any]]) -> int:
        slots = ", ".join([f"({', '.join('?' * len(rows[0]))})"] * len(rows))
        values = [value for row in rows for value in row]
        return self._db.execute(f"INSERT INTO {table} VALUES {slots}", values).lastrowid or 0

    def _add_words(self, weights: Mapping[str, int]) -> None:
        self._db.execute(
            "INSERT INTO index_words SELECT key, value FROM json_each(?) WHERE true ON CONFLICT "
            "(word) DO UPDATE SET weight = weight + excluded.weight WHERE excluded.weight > 0",
            (to_json(weights),),
        )

    def size(self) -> int:
        return int(self._db.execute("SELECT count(*) FROM index_entries").fetchone()[0])

    def entries(self, since: int = 0) -> Iterable[Sequence[Any]]:
        sql = f"SELECT id, {_FIELDS} FROM index_entries WHERE id >= ? ORDER BY id"
        return self._db.execute(sql, (since,)).fetchall()

    def every(self) -> Ids:
        return self._ids("index_entries", ())

    def holding(self, word: str, since: int = 0) -> Ids:
        return self._ids("index_text(?) WHERE rowid >= ?", (_quoted(word), since))

    def marked(self, token: str) -> Ids:
        return self.holding(token)

    def holding_phrase(self, phrase: Sequence[str], among: Ids) -> Ids:
        import numpy as np

        text = " ".join(phrase)
        if len(among) <= _FEW_PAGES:
            source = f"index_text WHERE rowid {_IN_LIST} AND instr(text, ?)"
            return self._ids(source, (to_json(among.tolist()), f" {text} "))
        # Naming the column is slow, and only lone characters can run together in the other one.
        column = "text : " if all(len(word) == 1 for word in phrase) else ""
        found = self._ids("index_text(?)", (column + _quoted(text),))
        return found[np.isin(found, among)]

    def together(self, words: Sequence[str]) -> bool:
        query = " AND ".join(map(_quoted, words))
        return bool(
            self._db.execute("SELECT rowid FROM index_text(?) LIMIT 1", (query,)).fetchall()
        )

    def completions(self, prefix: str, limit: int) -> list[str]:
        sql = (
            "SELECT word FROM index_words WHERE word >= ? AND word < ? "
            "ORDER BY weight DESC, word LIMIT ?"
        )
        return [word for (word,) in self._db.execute(sql, (prefix, prefix + LAST_CHARACTER, limit))]

    def spellings(self, initial: str, shortest: int, longest: int) -> list[str]:
        (found,) = self._db.execute(
            "SELECT group_concat(word, ' ') FROM index_words "
            "WHERE word >= ? AND word < ? AND length(word) BETWEEN ? AND ?",
            (initial, initial + LAST_CHARACTER, shortest, longest),
        ).fetchone()
        return str(found or "").split()

    def known(self, words: Sequence[str]) -> list[str]:
        sql = f"SELECT word FROM index_words WHERE word {_IN_LIST}"
        return [word for (word,) in self._db.execute(sql, (to_json(words),))]

    def _ids(self, source: str, parameters: Parameters) -> Ids:
        import numpy as np  # a crawl only writes, and starts sooner without it

        # One string crosses into Python some ten times faster than a row for each id.
        sql = f"SELECT group_concat(rowid) FROM {source}"
        (listed,) = self._db.execute(sql, parameters).fetchone()
        return np.sort(np.fromstring(listed or "", dtype=np.int64, sep=","))


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'
