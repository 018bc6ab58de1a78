from focused.store.places import Places
from focused.store.sqlite.database import Database

SCHEMA = ""


class SqlitePlaces(Places):
    def __init__(self, database: Database) -> None:
        self._db = database
