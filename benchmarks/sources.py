"""Probe real search software over generated documents, and compare with the truth.

python benchmarks/sources.py [--documents N]      after scripts/install-search-engines
"""

from __future__ import annotations

import argparse
import asyncio
import functools
import json
import re
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

from focused.probe import Plan, Prober

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from tests.probe import engines
from tests.probe.browsing import counts, new_visitor
from tests.probe.documents import make_documents, true_count

QUERIES = ["zebra", "quartz", "walrus", "unicorn", "cancer", "the"]
ENGINES = {
    "omega": engines.omega,
    "namazu": engines.namazu,
    "datasette": engines.datasette,
    "trac": engines.trac,
    "trac /query": functools.partial(engines.trac, search_box=False),
}
COLLECTIONS = {"texts": {"mean_words": 40}, "titles": {"mean_words": 4}}


def probe(seed, *, hidden_total=None):
    """With the total blanked out of every page, the size has to be estimated."""
    fetch = new_visitor()

    async def censored(request):
        reply = await fetch(request)
        if hidden_total is None:
            return reply
        number = f"\\b(?:{hidden_total}|{hidden_total:,})\\b".encode()
        return replace(reply, body=re.sub(number, b"many", reply.body))

    return asyncio.run(Prober(Plan(QUERIES, size=True)).probe(seed, censored))


def measure(seed, documents):
    records = probe(seed)
    truth = [true_count(documents, query) for query in QUERIES]
    exact = sum(found == true for found, true in zip(counts(records), truth, strict=True))
    result = {"exact_counts": f"{exact}/{len(truth)}", "size": records[0]["size"]}
    if result["size"] and result["size"]["method"] == "stated":
        result["size_with_total_hidden"] = probe(seed, hidden_total=len(documents))[0]["size"]
    return result


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--documents", type=int, default=3000)
    parser.add_argument("--engine", action="append", choices=ENGINES, help="default: all")
    parser.add_argument("--shared", type=Path, help="not needed: the documents are generated")
    args = parser.parse_args()
    for collection, shape in COLLECTIONS.items():
        documents = make_documents(args.documents, seed=1, **shape)
        for name in args.engine or ENGINES:
            engine = ENGINES[name]
            with tempfile.TemporaryDirectory() as folder, engine(Path(folder), documents) as seed:
                result = {"engine": name, "collection": collection} | measure(seed, documents)
            print(json.dumps(result), flush=True)


if __name__ == "__main__":
    main()
