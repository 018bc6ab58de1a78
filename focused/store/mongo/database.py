"""The connection to MongoDB."""

from __future__ import annotations

import warnings
from collections.abc import Sequence
from typing import Any, TypeAlias

import pymongo
import pymongo.database
from pymongo.collection import Collection
from pymongo.errors import BulkWriteError, ConfigurationError

from focused.errors import InputError
from focused.store.errors import public_location

Database: TypeAlias = pymongo.database.Database[dict[str, Any]]

# Without these the driver waits 30 s for a server that is down, and for ever for one that hangs.
_TIMEOUTS = {"serverSelectionTimeoutMS": 3000, "connectTimeoutMS": 3000, "socketTimeoutMS": 60_000}
_DUPLICATE_KEY = 11000


def connect(uri: str) -> Database:
    """The URI's database, or `focused` if it names none. Options in the URI win over ours."""
    options: Any = {name: ms for name, ms in _TIMEOUTS.items() if name.lower() not in uri.lower()}
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # they may quote the URI
            client: pymongo.MongoClient[dict[str, Any]] = pymongo.MongoClient(uri, **options)
        return client.get_default_database("focused")
    except (ConfigurationError, ValueError, pymongo.errors.InvalidName) as error:
        # The driver's message may quote a part of a password that it failed to parse.
        cause = "percent-encode its user name and password" if "@" in uri else error
        raise InputError(f"{public_location(uri)} is not a valid MongoDB URI: {cause}") from None


def write_all(collection: Collection[dict[str, Any]], operations: Sequence[Any]) -> None:
    """Apply the operations in any order. An upsert whose key is taken is left out."""
    if not operations:
        return
    try:
        collection.bulk_write(operations, ordered=False)
    except BulkWriteError as error:
        failures = [e for e in error.details["writeErrors"] if e["code"] != _DUPLICATE_KEY]
        if failures:
            first = failures[0]
            raise pymongo.errors.OperationFailure(first["errmsg"], first["code"]) from error
        if error.details["writeConcernErrors"]:
            raise
