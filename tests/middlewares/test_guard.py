"""A proxy on loopback stands in for the public web, and DNS is answered inside the crawler."""

from tests.support.web import page, redirect

FAKE_DNS = """
import socket
socket.gethostbyname = lambda name: "127.0.0.1"
"""


def test_a_public_seed_never_leads_to_a_private_address(web, crawler):
    inside = web.site({"/": page("Inside")})
    port = inside.port
    spellings = ("127.0.0.1", "localhost", "2130706433", "[::ffff:127.0.0.1]", "inside.test")
    links = [f"http://{host}:{port}/" for host in spellings]
    proxy = web.site(
        {
            "http://public.test/": page("Home", links=[*links, "/away"]),
            "http://public.test/away": redirect(f"{inside.url}/redirected"),
        }
    )
    (crawler.folder / "sitecustomize.py").write_text(FAKE_DNS)
    crawler.environment |= {"http_proxy": proxy.url, "no_proxy": "inside.test,localhost"}
    ended = crawler.crawl(seeds="http://public.test/")
    assert [record["url"] for record in ended.feed] == ["http://public.test/"]
    assert inside.hits == []
    assert all(hit.path.startswith("http://public.test/") for hit in proxy.hits)
    assert crawler.runs()[0].skipped == {"private address": 5, "redirected": 1}


def test_a_seed_that_is_private_by_its_name_opens_its_own_site_alone(web, crawler):
    site = web.site({})
    links = [f"http://{host}:{site.port}/next" for host in ("docs.corp.test", "other.test")]
    site.pages = {"/": page("Home", links=links), "/next": page("Next")}
    (crawler.folder / "sitecustomize.py").write_text(FAKE_DNS)
    crawler.crawl(seeds=f"http://wiki.corp.test:{site.port}/")
    hosts = [hit.headers["Host"].partition(":")[0] for hit in site.page_hits]
    assert hosts == ["wiki.corp.test", "docs.corp.test"]


def test_private_seeds_can_be_forbidden(web, crawler):
    site = web.site({"/": page("Home")})
    ended = crawler.attempt(seeds=site.url, settings={"FOCUSED_ALLOW_PRIVATE": "never"})
    assert ended.status == 1 and "private address" in ended.errors and site.hits == []
