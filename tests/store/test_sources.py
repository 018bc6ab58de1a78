def record(query, probed_at, value=1, url="https://example.org/"):
    return {"url": url, "query": query, "probed_at": probed_at, "hit_count": {"value": value}}


def test_every_run_is_kept_and_comes_back_oldest_first(store):
    old, new = record("fox", "2030-01-01", 3), record("fox", "2030-02-01", 2**40)
    store.sources.put([new])
    store.sources.put([old])
    assert store.sources.find() == [old, new]


def test_writing_again_replaces(store):
    store.sources.put([record("fox", "2030-01-01", 1)])
    store.sources.put([record("fox", "2030-01-01", 2)])
    store.sources.put([])
    assert store.sources.find() == [record("fox", "2030-01-01", 2)]


def test_a_query_is_matched_as_text(store):
    odd = record("$where ' %", "2030-01-01")
    store.sources.put([odd, record("fox", "2030-01-01")])
    assert store.sources.find(query=odd["query"]) == [odd]
    assert store.sources.find(query="%") == []
