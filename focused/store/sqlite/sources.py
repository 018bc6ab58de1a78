from focused.store.sources import Sources
from focused.store.sqlite.database import Database

SCHEMA = ""


class SqliteSources(Sources):
    def __init__(self, database: Database) -> None:
        self._db = database
