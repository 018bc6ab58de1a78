import gzip

import pytest

from focused.seeds import listings
from focused.seeds.listings import is_listing, parse_listing

URL = "http://a.org/maps/sitemap.xml"
SITEMAP = """<?xml version="1.0" encoding="UTF-8"?>
<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9" xmlns:image="i" xmlns:news="n">
<url><image:image><image:loc>http://a.org/i.png</image:loc></image:image>
<loc> http://a.org/?a=1&copy=2&amp;c=3 </loc></url>
<url><loc><![CDATA[/saúde?a=1&b=2]]></loc><news:news><news:title>Saúde</news:title></news:news></url>
<url><loc>http://[bad</loc></url></urlset>"""
PAGES = [("http://a.org/?a=1&copy=2&c=3", ""), ("http://a.org/sa%C3%BAde?a=1&b=2", "Saúde")]


@pytest.mark.parametrize(
    "body",
    [
        SITEMAP.encode(),
        b"\n<b>Warning</b>: headers sent\n" + SITEMAP.encode(),
        SITEMAP.encode("utf-16"),
        SITEMAP.encode("cp1252"),
        SITEMAP.encode()[:-30],
        gzip.compress(gzip.compress(SITEMAP.encode())),
    ],
    ids=["clean", "warning", "utf-16", "misdeclared", "cut", "gzip twice"],
)
def test_sitemap(body):
    assert is_listing(body)
    assert parse_listing(body, URL).pages == PAGES


def test_index_and_plain_text():
    index = parse_listing(b"<sitemapindex><sitemap><loc>a.gz</loc></sitemap></sitemapindex>", URL)
    assert (index.pages, index.sitemaps) == ([], ["http://a.org/maps/a.gz"])
    assert parse_listing(b"http://a.org/1\r\nNot found\n", URL).pages == [("http://a.org/1", "")]


def test_rss_and_atom():
    rss = """<?xml version="1.0" encoding="windows-1251"?><rss><channel><title>All</title>
    <link>/</link><image><url>/logo.png</url><link>/</link></image>
    <item><title>Мир&nbsp;&amp; caf&eacute;</title><link>/1</link></item>
    <item><guid>http://a.org/2</guid></item></channel></rss>"""
    assert parse_listing(rss.encode("cp1251"), URL).pages == [
        ("http://a.org/1", "Мир & café"),
        ("http://a.org/2", ""),
    ]
    atom = b"""<feed xmlns="http://www.w3.org/2005/Atom"><link href="/"/><entry>
    <title type="xhtml"><div>One <b>two</b></div></title><link rel="edit" href="/e"/>
    <link href="/1?a=1&amp;b=2"/></entry></feed>"""
    assert parse_listing(atom, URL).pages == [("http://a.org/1?a=1&b=2", "One two")]


def test_an_error_page_lists_nothing():
    body = b"<html><body><pre>\nhttp://a.org/\n<feed ></pre>"
    assert not is_listing(body)
    assert parse_listing(body, URL).pages == []


def test_entities_are_never_expanded(tmp_path):
    (tmp_path / "private").write_text("private")
    body = f"""<!DOCTYPE rss [<!ENTITY own "grown"><!ENTITY out SYSTEM "file://{tmp_path}/private">]>
    <rss><item><link>/1</link><title>&own; &out;</title></item></rss>"""
    assert parse_listing(body.encode(), URL).pages == [("http://a.org/1", "&own; &out;")]


def test_limits_leave_a_reason(monkeypatch):
    body = b"<urlset>" + b"".join(b"<url><loc>/%d</loc></url>" % n for n in range(5000))
    few = parse_listing(body, URL, max_urls=10)
    assert (len(few.pages), few.notes) == (10, ["only the first 10 URLs were read"])
    bomb = parse_listing(gzip.compress(body + b" " * 5_000_000), URL, max_bytes=1_000_000)
    assert (len(bomb.pages), bomb.notes) == (5000, ["only the first 1,000,000 bytes were read"])
    monkeypatch.setattr(listings, "MAX_ELEMENTS", 100)
    assert parse_listing(body, URL).notes == ["only the first 100 elements were read"]
