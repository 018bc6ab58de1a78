from focused.store.index import Index
from focused.store.mongo.database import Database


def create_indexes(database: Database) -> None:
    pass


class MongoIndex(Index):
    def __init__(self, database: Database) -> None:
        self._db = database
