from focused.store.queries import Queries
from focused.store.sqlite.database import Database

SCHEMA = ""


class SqliteQueries(Queries):
    def __init__(self, database: Database) -> None:
        self._db = database
