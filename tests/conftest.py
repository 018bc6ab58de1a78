import os
import uuid

import pymongo
import pytest
from hypothesis import settings

from focused.store import open_store
from tests.support.daemons import Mongod
from tests.support.needs import ROOT

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# Tests never touch the user's own store or home. The gazetteer index is kept between runs.
os.environ.pop("FOCUSED_STORE", None)
os.environ["FOCUSED_HOME"] = str(ROOT / ".tools" / "test-home")


@pytest.fixture(scope="session")
def mongod(tmp_path_factory):
    server = Mongod(tmp_path_factory.mktemp("mongod"))
    yield server
    server.stop()


@pytest.fixture
def mongo_uri(mongod):
    database = f"test_{uuid.uuid4().hex}"
    yield f"{mongod.uri}/{database}"
    with pymongo.MongoClient(mongod.uri) as client:
        client.drop_database(database)


@pytest.fixture(params=["sqlite", "mongo"])
def store_location(request, tmp_path):
    """A new store's location. The test runs once for each kind of store."""
    if request.param == "mongo":
        return request.getfixturevalue("mongo_uri")
    return str(tmp_path / "focused.db")


@pytest.fixture
def store(store_location):
    with open_store(store_location) as opened:
        yield opened
