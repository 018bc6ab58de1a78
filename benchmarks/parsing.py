"""CPU time of parse_page: on real pages, next to lxml alone, and on hostile ones."""

import argparse
import gzip
import time
from pathlib import Path

from lxml import etree

from focused.page import parse_page

URL = "http://example.org/a/b"
HOSTILE = {
    "100,000 nested tags": lambda: b"<div>" * 100_000 + b"deep",
    "50,000 links": lambda: b"".join(b"<li><a href=/%d>link</a>" % n for n in range(50_000)),
    "50,000 menus": lambda: b"<main><nav><a href=/a>link</a></nav>text</main>" * 50_000,
    "10 MB of digits": lambda: b"<p>" + b"1234567 " * 1_250_000,
    "10 MB of tags": lambda: b"x<br>" * 2_000_000,
    "one line of 200,000 tags": lambda: b"<b>some few words</b> " * 200_000,
    "10 MB of stray end tags": lambda: b"<b>" * 2000 + b"</i>" * 2_500_000,
    "500,000 attributes": lambda: b"<p %s>x" % b" ".join(b"a%d" % n for n in range(500_000)),
    "10 MB of lines of plain text": lambda: b"a\n" * 5_000_000,
    "10 MB in no encoding": lambda: bytes(range(128, 256)) * 80_000,
}


def seconds(work, body):
    start = time.process_time()
    work(body)
    return time.process_time() - start


def parse(body):
    return parse_page(body, url=URL)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", type=Path, default=Path("../shared"))
    paths = sorted(parser.parse_args().shared.glob("corpora/*/pages/*.html.gz"))
    if not paths:
        parser.error("found no pages under --shared")
    bodies = [gzip.decompress(path.read_bytes()) for path in paths]
    print(f"{len(bodies)} pages of {sum(map(len, bodies)) / len(bodies) / 1000:.0f} KB, best of 3")
    ours = bare = 0
    for body in bodies:
        ours += min(seconds(parse, body) for _ in range(3))
        bare += min(seconds(etree.HTML, body) for _ in range(3))
    print(f"parse_page {ours / len(bodies) * 1000:.1f} ms, lxml {bare / len(bodies) * 1000:.1f} ms")
    for name, make in HOSTILE.items():
        print(f"{name}: {seconds(parse, make()):.2f} s", flush=True)


if __name__ == "__main__":
    main()
