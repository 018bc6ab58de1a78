"""Score the search-form finder on sites left out, time it, and train the shipped model.

python benchmarks/forms.py [--shared DIR] [--misses] [--train]
"""

from __future__ import annotations

import argparse
import gc
import gzip
import json
import random
import sys
import time
from collections import Counter
from pathlib import Path

from focused.forms import find_search_forms
from focused.forms.training import train
from focused.forms.vocabulary import concepts
from focused.page import parse_page

MODEL_FILE = Path(__file__).resolve().parent.parent / "focused/forms/data/model.json"
EXAMPLES_FILE = Path(__file__).with_name("forms_examples.txt")
FOLDS = 5
SHUFFLES = 5


def load_forms(corpora):
    with gzip.open(corpora / "forms/forms.jsonl.gz") as lines:
        rows = [json.loads(line) for line in lines]
    for row in rows:
        body = f'<!DOCTYPE html><meta charset="utf-8"><body>{row["html"]}</body>'.encode()
        row["page"] = parse_page(body, url=row["url"])
    return rows


def fit(rows):
    lines = EXAMPLES_FILE.read_bytes().splitlines()
    written = [(parse_page(line[2:]), line[:1] == b"+") for line in lines if line[:1] != b"#"]
    return train([(row["page"], row["searchable"]) for row in rows] + written)


def left_out(rows, seed):
    """Each row with what a model that never saw its site finds."""
    sites = sorted({row["site"] for row in rows})
    random.Random(seed).shuffle(sites)
    for fold in range(FOLDS):
        held = set(sites[fold::FOLDS])
        model = fit(row for row in rows if row["site"] not in held)
        yield from ((r, find_search_forms(r["page"], model)) for r in rows if r["site"] in held)


def validate(rows, show_misses):
    n = Counter()
    for seed in range(SHUFFLES):
        for row, found in left_out(rows, seed):
            right = bool(found) and row["searchable"]
            n.update(found=int(bool(found)), labels=int(row["searchable"]), right=int(right))
            miss = None
            if right and row["query_field"]:
                same = found[0]["query_field"] == row["query_field"]
                n.update(fields=1, fields_right=int(same))
                miss = (
                    None if same else f"field {found[0]['query_field']}, not {row['query_field']}"
                )
            elif bool(found) != row["searchable"]:
                miss = f"a {row['type']} form was {'taken' if found else 'missed'}"
            if miss and show_misses and seed == 0:
                print(f"{rows.index(row)} {row['url']}: {miss}", file=sys.stderr)
    return {
        "forms": len(rows),
        "precision": round(n["right"] / n["found"], 3),
        "recall": round(n["right"] / n["labels"], 3),
        "query_field": round(n["fields_right"] / n["fields"], 3),
    }


def milliseconds_a_page(corpora):
    """On whole real pages, each seen once, so that the caches are as cold as in a wide crawl."""
    files = sorted(corpora.glob("*/pages/*.gz"))
    concepts.cache_clear()
    gc.freeze()  # the corpus in memory is no part of a page's cost
    spent = 0.0
    for file in files:
        page = parse_page(gzip.decompress(file.read_bytes()), url="https://example.org/")
        start = time.process_time()
        find_search_forms(page)
        spent += time.process_time() - start
        del page  # freed any later, its tree would be tidied up on the next page's clock
    gc.unfreeze()
    return {"pages": len(files), "cpu_ms_a_page": round(1000 * spent / len(files), 2)}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", type=Path, default=Path("../shared"))
    parser.add_argument("--misses", action="store_true", help="list misses on standard error")
    parser.add_argument("--train", action="store_true", help="rewrite the shipped model first")
    args = parser.parse_args()
    corpora = args.shared / "corpora"
    rows = load_forms(corpora)
    if args.train:
        MODEL_FILE.write_text(fit(rows).to_json(), encoding="utf-8")
    print(json.dumps(validate(rows, args.misses) | milliseconds_a_page(corpora)))


if __name__ == "__main__":
    main()
