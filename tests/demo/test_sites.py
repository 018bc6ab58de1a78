from urllib.error import HTTPError, URLError
from urllib.parse import urljoin
from urllib.request import ProxyHandler, build_opener

import pytest
from parsel import Selector

from focused.demo.sites import sample_sites
from focused.errors import FocusedError


def fetch(url, data=None):
    with build_opener(ProxyHandler({})).open(url, data, timeout=10) as response:
        return response.read().decode()


@pytest.fixture(scope="module")
def sites():
    with sample_sites() as served:
        yield served


def test_every_link_works_and_stays_on_the_sample_sites(sites):
    seen, waiting = {sites.seed}, [sites.seed]
    while waiting:
        url = waiting.pop()
        assert url.startswith(tuple(sites.urls.values()))
        links = {urljoin(url, href) for href in Selector(fetch(url)).css("::attr(href)").getall()}
        waiting += links - seen
        seen |= links
    assert seen >= set(sites.urls.values())
    assert set(sites.requests) >= seen


def test_catalogues_really_search(sites):
    medical, municipal, science = sites.catalogues
    assert "Results 1-10 of 1,259" in fetch(medical + "search?q=dental+clinic")
    assert "of 1,739" in fetch(medical + "search?q=Dental")
    assert "No results" in fetch(medical + "search?q=zebra")
    assert "1.120 resultados" in fetch(municipal + "search?busca=poesia")
    assert "returned 12 records" in fetch(science + "search", b"terms=dental+clinic")


def test_a_query_stays_text(sites):
    assert "<b>" not in fetch(sites.catalogues[0] + "search?q=%22%3E%3Cb%3E")


def test_pages_can_be_removed_and_the_servers_stop_with_the_block():
    with sample_sites() as served:
        del served.pages["stars"]["/saturn"]
        with pytest.raises(HTTPError, match="404"):
            fetch(served.urls["stars"] + "saturn")
    with pytest.raises(URLError):
        fetch(served.seed)


def test_a_port_in_use_is_named(sites):
    port = int(sites.seed.rstrip("/").rpartition(":")[2])
    with pytest.raises(FocusedError, match=f"port {port}"), sample_sites(port):
        pass
