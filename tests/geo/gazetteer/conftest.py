import pytest

from focused.geo.gazetteer import default_gazetteer
from focused.geo.gazetteer.importing import import_file
from focused.geo.gazetteer.index_file import builtin_index
from focused.home import focused_home


@pytest.fixture
def home(tmp_path, monkeypatch):
    """A home with no imports, which borrows the compiled index."""
    index = builtin_index(focused_home() / "gazetteer")
    folder = tmp_path / "home" / "gazetteer"
    folder.mkdir(parents=True)
    (folder / index.name).symlink_to(index)
    monkeypatch.setenv("FOCUSED_HOME", str(folder.parent))
    return folder.parent


@pytest.fixture
def load(home, tmp_path):
    def load(content, name="points.csv", **options):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return import_file(path, **options)

    return load


@pytest.fixture
def located(home):
    def located(country="BR", **fields):
        address = dict.fromkeys(["street", "number", "postcode", "city", "state", "phone"])
        address.update(fields, country=country)
        default_gazetteer().locate(address)
        return address

    return located
