"""Score the hit-number reader on sites left out, time it, and train the shipped model.

python benchmarks/hitcounts.py [PART ...] [--shared DIR] [--misses] [--shuffles N]

Parts: validation, tree, generated, phrases, articles, speed (the default is all of these), and
train, which rewrites the shipped model.
"""

import argparse
import functools
import gzip
import json
import subprocess
import sys
import time
from pathlib import Path

from focused.hitcount import read_hits
from focused.hitcount.model import MODEL_FILE, shipped_model
from focused.hitcount.training.fitting import example_of, fit, generated_examples
from focused.hitcount.training.labelled import read_labelled
from focused.hitcount.training.validation import cross_validate, outcomes_of, scores
from focused.page import parse_page

SHIPPED = Path(__file__).resolve().parent.parent / "focused/hitcount" / MODEL_FILE
HARD_PAGES = {
    "a megabyte of digits": "7" * 1_000_000,
    "a megabyte of numbers": "<p>" + "12 345, " * 125_000,
    "50,000 blocks": "".join(f"<p>No. {i}: found {i} results {i:x}z</p>" for i in range(50_000)),
    "deep nesting": "<div><span>5 results " * 20_000,
}
COLD_START = """
import time
from focused.page import parse_page
page = parse_page("<p>1–10 of 1,259 results".encode())
start = time.process_time()
from focused.hitcount import read_hits
read_hits(page)
print(time.process_time() - start)
"""


class Benchmark:
    def __init__(self, options):
        self.options = options
        self.corpora = options.shared / "corpora"

    @functools.cached_property
    def real(self):
        saved = read_labelled(self.corpora / "hitcounts")
        return [example_of(page, reword=True) for page in saved]

    @functools.cached_property
    def made_up(self):
        return generated_examples()

    def score(self, outcomes):
        for label, value, text in outcomes:
            if self.options.misses and value != label.count:
                print(f"{label.name}: got {value}, label {label.count}: {text}", file=sys.stderr)
        return scores(outcomes)

    def validation(self, classifier="ensemble"):
        """Five folds by site, over each shuffle of the sites."""
        outcomes = []
        for seed in range(self.options.shuffles):
            outcomes += cross_validate(self.real, self.made_up, classifier, seed)
        return self.score(outcomes)

    def tree(self):
        return self.validation("tree")

    def generated(self):
        """The real pages, read by a model that saw generated pages alone."""
        return self.score(outcomes_of(fit(self.made_up), self.real))

    def phrases(self):
        examples = [example_of(page) for page in read_labelled(self.corpora / "phrases")]
        return self.score(outcomes_of(shipped_model(), examples))

    def articles(self):
        pages = alarms = seconds = 0
        for path in sorted((self.corpora / "web").glob("pages-*.jsonl.gz")):
            with gzip.open(path) as lines:
                for row in map(json.loads, lines):
                    page = parse_page(row["body"].encode())
                    start = time.process_time()
                    hit = read_hits(page).hit_count
                    seconds += time.process_time() - start
                    pages, alarms = pages + 1, alarms + bool(hit)
                    if hit and self.options.misses:
                        print(f"article {row['id']}: {hit}", file=sys.stderr)
        return {"pages": pages, "alarms": alarms, "ms_a_page": round(1000 * seconds / pages, 2)}

    def speed(self):
        cold = subprocess.run([sys.executable, "-c", COLD_START], capture_output=True, check=True)
        read_hits(parse_page("<p>1–10 of 1,259 results".encode()))
        saved = read_labelled(self.corpora / "hitcounts")
        times = [milliseconds(parse_page(page.body, url=page.url), page.query) for page in saved]
        hard = {name: milliseconds(parse_page(html.encode())) for name, html in HARD_PAGES.items()}
        figures = {"import and load": 1000 * float(cold.stdout), "a page": sum(times) / len(times)}
        return {f"{name}, ms": round(value, 2) for name, value in (figures | hard).items()}

    def train(self):
        SHIPPED.write_bytes(fit(self.real + self.made_up).to_bytes())
        return {"bytes": SHIPPED.stat().st_size}


def milliseconds(page, query=None):
    start = time.process_time()
    read_hits(page, query=query)
    return 1000 * (time.process_time() - start)


def main():
    measures = ["speed", "validation", "tree", "generated", "phrases", "articles"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", default=measures)
    parser.add_argument("--shared", type=Path, default=Path("../shared"))
    parser.add_argument("--misses", action="store_true", help="list each miss on standard error")
    parser.add_argument("--shuffles", type=int, default=1, help="how often to draw the folds")
    options = parser.parse_args()
    if unknown := set(options.parts) - {*measures, "train"}:
        parser.error(f"unknown part: {', '.join(sorted(unknown))}")
    benchmark = Benchmark(options)
    for part in options.parts:
        print(json.dumps({part: getattr(benchmark, part)()}), flush=True)


if __name__ == "__main__":
    main()
