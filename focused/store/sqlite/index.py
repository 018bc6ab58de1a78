from focused.store.index import Index
from focused.store.sqlite.database import Database

SCHEMA = ""


class SqliteIndex(Index):
    def __init__(self, database: Database) -> None:
        self._db = database
