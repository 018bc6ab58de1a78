from focused.store.places import Places
from focused.store.mongo.database import Database


def create_indexes(database: Database) -> None:
    pass


class MongoPlaces(Places):
    def __init__(self, database: Database) -> None:
        self._db = database
