"""Pages a second and harvest of one worker and of two, on slow responses and one MongoDB."""

import argparse
import importlib
import statistics
import subprocess
import sys
import tempfile
import time
import uuid
from pathlib import Path

import pymongo
from processes import crawl_command, serving


def run_workers(count: int, mongo: str, concurrency: int, **arguments: object) -> float:
    """Seconds from their start to the end of the last."""
    database = f"workers_{uuid.uuid4().hex}"
    command = crawl_command(f"{mongo}/{database}", crawl="shared", **arguments)
    command += ["-s", f"CONCURRENT_REQUESTS={concurrency}", "-s", "FOCUSED_PROCESSES=1"]
    began = time.monotonic()
    if any([worker.wait() for worker in [subprocess.Popen(command) for _ in range(count)]]):  # noqa: C419
        raise SystemExit("a worker failed")
    seconds = time.monotonic() - began
    with pymongo.MongoClient(mongo) as client:
        client.drop_database(database)
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mongo", help="a server, as mongodb://127.0.0.1:27017")
    parser.add_argument("--shared", type=Path, default=Path("../shared"))
    parser.add_argument("--latency-ms", default="500")
    parser.add_argument("--concurrency", type=int, default=4, help="requests in flight, each")
    parser.add_argument("--topics", nargs="*", help="by default all")
    parser.add_argument("--pages", type=int, help="by default each topic's own budget")
    options = parser.parse_args()
    sys.dont_write_bytecode = True
    sys.path.insert(0, str(options.shared / "tools"))
    harvest = importlib.import_module("harvest")
    topics = [t for t in harvest.load_topics().values() if t.name in (options.topics or [t.name])]
    with tempfile.NamedTemporaryFile() as file:
        log, slow = Path(file.name), ("--latency-ms", options.latency_ms, "--log", file.name)
        with serving(options.shared / "tools" / "serve_web.py", *slow) as base:
            for count in (1, 2):
                scores, seconds = [], 0.0
                for topic in topics:
                    log.write_text("")
                    seeds = ",".join(harvest.seed_urls(topic, int(base.rpartition(":")[2])))
                    crawl = {"query": topic.query, "seeds": seeds}
                    crawl["max_pages"] = options.pages or topic.budget
                    seconds += run_workers(count, options.mongo, options.concurrency, **crawl)
                    scores.append(harvest.score(log, topic))
                rate = sum(score.requests for score in scores) / seconds
                mean = statistics.mean(score.harvest for score in scores)
                print(
                    f"{count} worker(s): {rate:.2f} pages a second, harvest {mean:.3f}", flush=True
                )


if __name__ == "__main__":
    main()
