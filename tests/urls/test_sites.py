import pytest

from focused.urls import site_of
from focused.urls.sites import has_public_suffix
from tests.support.web import Reply, page

# Stops any look-up or connection that would leave loopback, and says so.
WATCH = """
import sys

def watch(event, arguments):
    if event in ("socket.getaddrinfo", "socket.gethostbyname", "socket.connect"):
        host = arguments[1][0] if event == "socket.connect" else arguments[0]
        if host != "127.0.0.1":
            print("left loopback for", host, file=sys.stderr)
            raise OSError

sys.addaudithook(watch)
print("watching", file=sys.stderr)
"""


@pytest.mark.parametrize(
    ("host", "site", "public"),
    [
        ("www.a.com.br:8080", "a.com.br", True),
        ("ana.github.io", "ana.github.io", True),
        ("x.clinic.test", "clinic.test", False),
        ("127.0.0.1:81", "127.0.0.1:81", False),
    ],
)
def test_site_of(host, site, public):
    assert (site_of(f"http://{host}/"), has_public_suffix(f"http://{host}/")) == (site, public)


def test_a_crawl_with_cookies_downloads_no_suffix_list(web, crawler):
    (crawler.folder / "sitecustomize.py").write_text(WATCH)
    crawler.environment["TLDEXTRACT_CACHE"] = str(crawler.folder / "empty")
    crawler.environment.pop("TLDEXTRACT_PUBLIC_SUFFIX_LIST_URLS", None)
    cookie = {"Set-Cookie": "id=1; Domain=127.0.0.1"}
    site = web.site({"/": Reply(page("Home", links=["/a"]), headers=cookie), "/a": page("A")})
    errors = crawler.crawl(seeds=site.url).errors
    assert "watching" in errors
    assert "left loopback" not in errors
    assert "leaked" not in errors
