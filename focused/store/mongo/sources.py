from focused.store.sources import Sources
from focused.store.mongo.database import Database


def create_indexes(database: Database) -> None:
    pass


class MongoSources(Sources):
    def __init__(self, database: Database) -> None:
        self._db = database
