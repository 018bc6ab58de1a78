"""The full-text index in MongoDB: each page's tokens in an array, under a multikey index.

A text index costs as much to write, and would split and rank words in its own way.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from pymongo import DeleteOne, IndexModel, InsertOne, ReplaceOne, ReturnDocument, UpdateMany

from focused.store.index import LAST_CHARACTER, Change, Ids, Index
from focused.store.index_terms import COUNTS, MARK, Terms
from focused.store.mongo.database import Database, write_all

# The keys of pages saved at about one time lie together. Otherwise every batch would write all
# over the index, and a page would cost more the larger the store.
_SEGMENT_PAGES = 2048
_BY_TOKEN = [("segment", 1), ("tokens", 1), ("id", 1)]
_IDS_AT_ONCE = 100_000  # well inside the 16 MB of a command or a reply


def create_indexes(database: Database) -> None:
    database.index_entries.create_indexes([IndexModel(_BY_TOKEN), IndexModel("id")])
    database.index_words.create_indexes([IndexModel([("_id", 1), ("weight", -1)])])


class MongoIndex(Index):
    def __init__(self, database: Database) -> None:
        super().__init__()
        self._entries = database.index_entries
        self._words = database.index_words
        self._meta = database.meta

    def _fingerprints(self, keys: Sequence[str]) -> dict[str, str]:
        found = self._entries.find({"_id": {"$in": keys}}, {"fingerprint": True})
        return {row["_id"]: row["fingerprint"] for row in found}

    def _write(self, changes: Sequence[Change], replaced: Sequence[str]) -> None:
        counter = self._meta.find_one_and_update(
            {"_id": "index"},
            {"$inc": {"last_id": len(changes)}},
            upsert=True,
            return_document=ReturnDocument.AFTER,
        )
        assert counter is not None
        first = counter["last_id"] - len(changes) + 1
        writes = [
            ReplaceOne({"_id": key}, _document(page_id, fingerprint, terms), upsert=True)
            if terms
            else DeleteOne({"_id": key})
            for page_id, (key, fingerprint, terms) in enumerate(changes, first)
        ]
        write_all(self._entries, writes)

    def _add_words(self, weights: Mapping[str, int]) -> None:
        # An upsert for each word would cost the server more than indexing the pages does.
        known = set(self.known(list(weights)))
        new = [InsertOne({"_id": word, "weight": 0}) for word in weights if word not in known]
        write_all(self._words, new)
        by_weight: defaultdict[int, list[str]] = defaultdict(list)
        for word, weight in weights.items():
            by_weight[weight].append(word)
        gains = [
            UpdateMany({"_id": {"$in": words}}, {"$inc": {"weight": weight}})
            for weight, words in by_weight.items()
            if weight
        ]
        write_all(self._words, gains)

    def size(self) -> int:
        return self._entries.estimated_document_count()

    def entries(self, since: int = 0) -> Iterable[Sequence[Any]]:
        found = self._entries.find({"id": {"$gte": since}}, {"_id": 0, "id": 1, "entry": 1})
        return [(row["id"], *row["entry"]) for row in found.sort("id")]

    def every(self) -> Ids:
        return self._ids({"id": {"$gte": 0}}, [("id", 1)])

    def holding(self, word: str, since: int = 0) -> Ids:
        return self._ids(_has(word) | _from(since), _BY_TOKEN)

    def marked(self, token: str) -> Ids:
        return self._ids({"tokens": token} | _from(0), _BY_TOKEN)

    def holding_phrase(self, phrase: Sequence[str], among: Ids) -> Ids:
        import numpy as np

        text = {"$regex": re.escape(f" {' '.join(phrase)} ")}
        parts = np.array_split(among, len(among) // _IDS_AT_ONCE + 1)
        return np.concatenate(
            [self._ids({"id": {"$in": ids.tolist()}, "text": text}, [("id", 1)]) for ids in parts]
        )

    def together(self, words: Sequence[str]) -> bool:
        # The index is read for the first word alone, and a long one is likely to be rare.
        every = {"$and": [_has(word) for word in sorted(words, key=len, reverse=True)]} | _from(0)
        return self._entries.find_one(every, {"_id": True}, hint=_BY_TOKEN) is not None

    def completions(self, prefix: str, limit: int) -> list[str]:
        found = self._words.find(_starting(prefix)).hint([("_id", 1), ("weight", -1)])
        best = found.sort([("weight", -1), ("_id", 1)]).limit(limit)
        return [row["_id"] for row in best]

    def spellings(self, initial: str, shortest: int, longest: int) -> list[str]:
        pattern = f"^{re.escape(initial)}.{{{shortest - 1},{longest - 1}}}$"
        return [row["_id"] for row in self._words.find({"_id": {"$regex": pattern}}, {"_id": 1})]

    def known(self, words: Sequence[str]) -> list[str]:
        parts = (words[at : at + _IDS_AT_ONCE] for at in range(0, len(words), _IDS_AT_ONCE))
        return [w for part in parts for w in self._words.distinct("_id", {"_id": {"$in": part}})]

    def _ids(self, test: dict[str, Any], index: list[tuple[str, int]]) -> Ids:
        import numpy as np  # a crawl only writes, and starts sooner without it

        # The index alone answers this. Gathering the ids with $group is many times slower.
        found = self._entries.find(test, {"_id": False, "id": True}).hint(index)
        ids = [row["id"] for row in found.batch_size(_IDS_AT_ONCE)]
        return np.sort(np.array(ids, dtype=np.int64))


def _document(page_id: int, fingerprint: str, terms: Terms) -> dict[str, Any]:
    # A repeated word is found by its marked token alone, which saves an index key.
    once = (terms.counts.keys() | terms.letters) - terms.repeats.keys()
    return {
        "id": page_id,
        "segment": page_id // _SEGMENT_PAGES,
        "fingerprint": fingerprint,
        "entry": list(terms.entry),
        "text": terms.text,
        "tokens": [*once, *terms.marked()],
    }


def _has(word: str) -> dict[str, Any]:
    return {"tokens": {"$in": [word, *(f"{word}{MARK}{count}" for count in COUNTS)]}}


def _from(page_id: int) -> dict[str, Any]:
    return {"segment": {"$gte": page_id // _SEGMENT_PAGES}, "id": {"$gte": page_id}}


def _starting(prefix: str) -> dict[str, Any]:
    return {"_id": {"$gte": prefix, "$lt": prefix + LAST_CHARACTER}}
