import gzip
import json
import subprocess
import sys

from tests.support.web import Reply, page


def test_a_resumed_crawl_archives_every_page_as_analyze_reads_it(web, crawler):
    packed = gzip.compress(page("Dental clinic", "São Paulo").encode())
    site = web.site(
        {
            "/": Reply(page("Home", links=["/a"]), headers={"Set-Cookie": "id=secret"}),
            "/a": Reply(packed, headers={"Content-Encoding": "gzip"}),
        }
    )
    seeds, archive = site.url.replace("//", "//ana:secret@"), crawler.folder / "crawl.warc.gz"
    settings = {"FOCUSED_WARC": archive}
    crawler.crawl(seeds=seeds, settings=settings | {"CLOSESPIDER_PAGECOUNT": 1})
    with archive.open("ab") as file:  # as a kill leaves it
        file.write(gzip.compress(b"WARC/1.0\r\nWARC-Type: response")[:-9])
    crawler.crawl(seeds=seeds, settings=settings)

    assert "Authorization" in site.page_hits[-1].headers
    data = gzip.decompress(archive.read_bytes())
    assert not any(word in data for word in (b"secret", b"Authorization", b"Content-Encoding"))
    command = [sys.executable, "-m", "focused", "analyze", archive]
    lines = subprocess.run(command, capture_output=True, check=True).stdout.splitlines()
    texts = {record["url"]: record["text"] for record in map(json.loads, lines)}
    assert texts == {record["url"]: record["text"] for record in crawler.stored()}
    assert texts[f"{site.url}/a"] == "Dental clinic\nSão Paulo"


def test_a_file_that_cannot_be_written_stops_the_crawl_before_it_starts(web, crawler):
    site = web.site({"/": page("Home")})
    ended = crawler.attempt(seeds=site.url, settings={"FOCUSED_WARC": crawler.folder})
    assert (ended.status, site.hits) == (2, [])
    assert "cannot write the WARC file" in ended.errors.splitlines()[-1]
