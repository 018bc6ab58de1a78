import json
import subprocess
import sys

import httpx

from focused.store import open_store
from tests.search.samples import LIBRARY, page


def command(location, *arguments):
    return [sys.executable, "-m", "focused", *arguments, "-s", f"FOCUSED_STORE={location}"]


def search(location, *arguments):
    return subprocess.run(command(location, "search", *arguments), capture_output=True, text=True)


def test_the_terminal_and_the_server_give_the_same_results(store, store_location):
    store.save_pages(LIBRARY)
    printed = json.loads(search(store_location, "java", "--profile", "geographer", "--json").stdout)
    assert printed["results"][0]["url"] == "https://atlas.org/java"
    serve = command(store_location, "serve", "--port", "0", "-s", "FOCUSED_MAP_TILES=none")
    with subprocess.Popen(serve, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = next(line for line in server.stdout if line.startswith("Open")).split()[1]
            assert address.startswith("http://127.0.0.1:")
            with httpx.Client(base_url=address, trust_env=False, timeout=60) as api:
                assert api.get("/api/suggest").json()["suggestions"] == ["java"]
                assert api.get("/api/overview").json()["map_tiles"] is None
                store.queries.clear()
                served = api.get("/api/search?q=java&profile=geographer").json()
        finally:
            server.terminate()
    assert served | {"milliseconds": 0} == printed | {"milliseconds": 0}


def test_plain_output_with_a_typo_exclusions_and_no_escape_codes(tmp_path):
    with open_store(str(tmp_path / "a.db")) as store:
        store.save_pages([page("a.org/", "[red]Otters\x1b[2J", "All about otters.\x07")])
        store.save_pages([page("b.org/", "Sea otters", "")])
    printed = search(tmp_path / "a.db", "oters", "-sea", "-hotel").stdout
    assert "Showing results for otters" in printed
    assert "1. [red]Otters [2J" in printed and "\x07" not in printed
    assert "1 result, page 1 of 1 (a.org 1)" in printed


def test_a_missing_store_is_one_line(tmp_path):
    done = search(tmp_path / "absent.db", "otters")
    assert done.returncode == 2
    assert done.stderr.startswith("focused: there is no store") and done.stderr.count("\n") == 1
