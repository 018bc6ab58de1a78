"""`focused crawl probe` against real search software."""

import functools

import pytest

from tests.probe import engines
from tests.probe.browsing import counts
from tests.probe.documents import TOPIC_WORDS, make_documents, true_count

DOCUMENTS = make_documents(1100)
QUERIES = ["zebra", "quartz", "walrus", "unicorn", "the"]
ENGINES = {
    "omega": (engines.omega, "stated"),
    "namazu": (engines.namazu, "stated"),
    "datasette": (engines.datasette, "stated"),
    "trac": (engines.trac, "resampling"),
    "trac-post": (functools.partial(engines.trac, search_box=False), "empty query"),
}


@pytest.mark.parametrize("name", ENGINES)
def test_counts_are_exact_and_the_size_is_near(name, tmp_path, crawler):
    engine, method = ENGINES[name]
    subjects = "\n".join(f"{topic}: {words[0]}" for topic, words in TOPIC_WORDS.items())
    with engine(tmp_path, DOCUMENTS) as seed:
        asked = {"queries": "\n".join(QUERIES), "size": "true", "subjects": subjects}
        records = crawler.crawl("probe", query=None, seeds=seed, **asked).feed
    assert counts(records) == [true_count(DOCUMENTS, query) for query in QUERIES]
    size = records[0]["size"]
    assert size["method"] == method
    assert size["low"] <= len(DOCUMENTS) <= size["high"]
    assert 0.5 <= size["value"] / len(DOCUMENTS) <= 2
    assert records[0]["subject"] == "health"
