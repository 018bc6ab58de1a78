from focused.store.queries import Queries
from focused.store.mongo.database import Database


def create_indexes(database: Database) -> None:
    pass


class MongoQueries(Queries):
    def __init__(self, database: Database) -> None:
        self._db = database
