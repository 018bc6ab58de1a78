"""Probe real search software over generated documents, and compare with the truth.

python benchmarks/sources.py [--documents N]      after scripts/install-search-engines
"""

from __future__ import annotations

import argparse
import asyncio
import functools
import json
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


def probe(seed, *, hide_total):
    """With `hide_total`, no page reveals the size, so that it has to be estimated."""
    fetch, total_words = new_visitor(), (b" documents", b" rows")

    async def censored(request):
        reply = await fetch(request)
        lines = reply.body.split(b"\n")
        kept = [
            line for line in lines if b"match" in line or not any(w in line for w in total_words)
        ]
        return replace(reply, body=b"\n".join(kept))

    return asyncio.run(
        Prober(Plan(QUERIES, size=True)).probe(seed, censored if hide_total else fetch)
    )


def measure(seed, documents):
    records = probe(seed, hide_total=False)
    truth = [true_count(documents, query) for query in QUERIES]
    exact = sum(found == true for found, true in zip(counts(records), truth, strict=True))
    result = {"exact_counts": f"{exact}/{len(truth)}", "size": records[0]["size"]}
    if result["size"] and result["size"]["method"] == "stated":
        result["size_with_total_hidden"] = probe(seed, hide_total=True)[0]["size"]
    return result


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--documents", type=int, default=3000)
    parser.add_argument("--shared", type=Path, help="not needed: the documents are generated")
    args = parser.parse_args()
    for collection, shape in COLLECTIONS.items():
        documents = make_documents(args.documents, seed=1, **shape)
        for name, engine in ENGINES.items():
            with tempfile.TemporaryDirectory() as folder, engine(Path(folder), documents) as seed:
                result = {"engine": name, "collection": collection} | measure(seed, documents)
            print(json.dumps(result), flush=True)


if __name__ == "__main__":
    main()
