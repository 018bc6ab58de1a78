"""Pages a second against a plain CrawlSpider, the time to the first request, and scale."""

import argparse
import socket
import statistics
import subprocess
import sys
import tempfile
import time
import uuid
from datetime import datetime
from pathlib import Path

import pymongo
from processes import UNPACED, Usage, crawl_command, measure, serving

from focused.store import open_store

QUERY = "dental clinic"


def focused_crawl(seed: str, pages: int, folder: Path, mongo: str | None) -> tuple[Usage, str]:
    name = uuid.uuid4().hex
    store = f"{mongo}/speed_{name}" if mongo else str(folder / f"{name}.db")
    command = crawl_command(store, query=QUERY, seeds=seed, max_pages=pages)
    return measure([*command, "-O", "focused.jsonl"], folder), store


def plain_crawl(seed: str, pages: int, folder: Path) -> float:
    """Its pages a second. It overshoots its limit, and gets the credit for that."""
    spider = str(Path(__file__).with_name("plain_spider.py").resolve())
    command = [sys.executable, "-m", "scrapy", "runspider", spider, "-a", f"seed={seed}", *UNPACED]
    for setting in (f"CLOSESPIDER_PAGECOUNT={pages}", "LOG_LEVEL=ERROR", "COOKIES_ENABLED=False"):
        command += ["-s", setting]
    command += ["-s", "TELNETCONSOLE_ENABLED=False", "-s", "REMOTE_CONTROL_ENABLED=False"]
    usage = measure([*command, "-O", "plain.jsonl"], folder)
    return len((folder / "plain.jsonl").read_bytes().splitlines()) / usage.seconds


def first_request_seconds(folder: Path) -> float:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        seed = f"http://127.0.0.1:{listener.getsockname()[1]}/"
        command = crawl_command(str(folder / f"{uuid.uuid4().hex}.db"), query=QUERY, seeds=seed)
        began = time.monotonic()
        with subprocess.Popen(command, cwd=folder) as process:
            listener.accept()
            seconds = time.monotonic() - began
            process.kill()
    return seconds


def report_ratio(seed: str, pages: int, folder: Path, rounds: int) -> None:
    """The two take turns, since a shared machine's speed drifts."""
    rates = []
    for _ in range(rounds):
        usage, _ = focused_crawl(seed, pages, folder, None)
        rates.append((pages / usage.seconds, plain_crawl(seed, pages, folder)))
        print("  {:.1f}/s, CrawlSpider {:.1f}/s;".format(*rates[-1]), end=" ")
        print(f"{usage.megabytes:.0f} MB at the peak in all our processes", flush=True)
    ours, plain = map(statistics.mean, zip(*rates, strict=True))
    print(f"{pages:,} pages: {ours:.1f}/s, CrawlSpider {plain:.1f}/s: {ours / plain:.2f} times")


def report_scale(seed: str, pages: int, folder: Path, short: int) -> None:
    """Against a short crawl just before and one just after."""
    before, _ = focused_crawl(seed, short, folder, None)
    usage, location = focused_crawl(seed, pages, folder, None)
    after, _ = focused_crawl(seed, short, folder, None)
    small = (before.seconds + after.seconds) / 2 / short * 1000
    with open_store(location) as store:
        queued = len(store.frontier.best(store.runs.find()[0].crawl, 100 * pages))
        times = sorted(datetime.fromisoformat(page["fetched_at"]) for page in store.pages.find())
    each, tenth = usage.seconds / pages * 1000, pages // 10
    first, last = (times[tenth] - times[0]), (times[-1] - times[-1 - tenth])
    print(f"{pages:,} pages: {each:.1f} ms a page, {each / small - 1:+.0%} on the short crawls")
    print(f"  the last tenth took {last / first - 1:+.0%} on the first tenth")
    print(f"  {usage.megabytes:.0f} MB at the peak in all processes, {queued:,} URLs queued")


def report_mongo(uri: str, pages: int, before: dict[str, int]) -> None:
    with pymongo.MongoClient(uri) as client:
        client.admin.command("fsync")
        after, database = operations(uri), client.get_default_database()
        each = {kind: round((after[kind] - before[kind]) / pages, 1) for kind in before}
        print(f"  MongoDB operations a page: {each}")
        for name in sorted(database.list_collection_names()):
            size = database.command("collStats", name)
            documents, kilobytes = size["count"] / pages, size["totalSize"] / pages / 1000
            print(f"  {name}: {documents:.1f} documents and {kilobytes:.1f} KB on disk a page")


def operations(uri: str) -> dict[str, int]:
    with pymongo.MongoClient(uri) as client:
        status = client.admin.command("serverStatus")
    counts = {kind: status["opcounters"][kind] for kind in ("insert", "update", "query")}
    return counts | {"round trips": status["network"]["numRequests"]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", type=Path, default=Path("../shared"))
    parser.add_argument("--pages", type=int, default=2000)
    parser.add_argument("--rounds", type=int, default=3, help="against the CrawlSpider")
    parser.add_argument("--scale", type=int, default=20_000, help="the long crawl; 0 for none")
    parser.add_argument("--mongo", help="a mongodb:// server: measure what a crawl costs it")
    options = parser.parse_args()
    server = serving(options.shared / "tools" / "serve_pages.py")
    with server as seed, tempfile.TemporaryDirectory() as scratch:
        folder, pages = Path(scratch), options.pages
        focused_crawl(seed, 20, folder, options.mongo)  # warms the caches
        print(f"first request after {first_request_seconds(folder):.2f} s")
        if options.mongo:
            before = operations(options.mongo)
            usage, location = focused_crawl(seed, pages, folder, options.mongo)
            print(f"{pages / usage.seconds:.1f} pages a second")
            report_mongo(location, pages, before)
            return
        if options.rounds:
            report_ratio(seed, pages, folder, options.rounds)
        if options.scale:
            report_scale(seed, options.scale, folder, pages)


if __name__ == "__main__":
    main()
