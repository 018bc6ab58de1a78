import json
import subprocess
import sys

import pytest

import focused
from focused.store import open_store

CLINIC = b"""<title>Dental clinic</title><h1>Dental clinic</h1><p>Results 1-10 of about 1,259
<footer>Rua da Bahia, 1148 - Centro, Belo Horizonte - MG, 30160-011</footer>"""


def analyze(folder, *arguments):
    command = [sys.executable, "-m", "focused", "analyze", *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "pages").mkdir()
    (tmp_path / "pages/a.pdf").write_bytes(b"%PDF-1.4 cut")
    (tmp_path / "pages/b.html").write_bytes(CLINIC)
    return tmp_path


def test_records_are_those_of_the_library_and_a_bad_file_stops_nothing(folder):
    done = analyze(folder, "pages", "--query", "dental", "--country", "br", "--url", "a.org")
    broken, clinic = map(json.loads, done.stdout.splitlines())
    expected = focused.analyze(CLINIC, url="http://a.org/b.html", query="dental", country="BR")
    assert clinic == json.loads(json.dumps(expected)) | {"file": "pages/b.html"}
    assert (clinic["relevant"], clinic["addresses"][0]["number"]) == (True, "1148")
    assert "damaged" in broken["error"]
    assert (done.returncode, "pages/a.pdf" in done.stderr) == (0, True)


def test_into_a_store_and_a_spreadsheet(folder, store_location):
    store = f"FOCUSED_STORE={store_location}"
    done = analyze(folder, "pages/b.html", "--store", "-s", store, "-o", "pages.csv")
    assert (done.returncode, done.stdout) == (0, "")
    assert "Rua da Bahia" in (folder / "pages.csv").read_text(encoding="utf-8")
    with open_store(store_location) as opened:
        (record,) = opened.pages.find(crawl="analyze")
        assert (record["url"], record["change"]) == ((folder / "pages/b.html").as_uri(), "new")
        assert opened.places.count() == 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["absent.html"], "cannot read absent.html"), (["pages", "-o", "a.doc"], "format of a.doc")],
)
def test_wrong_arguments(folder, arguments, message):
    done = analyze(folder, *arguments)
    assert (done.returncode, done.stderr.count("\n"), message in done.stderr) == (2, 1, True)
