import sys

from focused.store.queries import Search


def search(query, second):
    return Search(query, query.lower(), f"2030-01-01T00:00:{second:02}.000Z", 3, 1.5)


def test_the_log_keeps_every_search_and_offers_each_query_once(store):
    searches = [search("Fox", 1), search("$den.*", 2), search("fern", 3), search("FOX", 4)]
    for each in searches:
        store.queries.log(each)
    assert store.queries.history() == searches[::-1]
    assert store.queries.history(1) == searches[-1:]
    assert [s.query for s in store.queries.recent("", 9)] == ["FOX", "fern", "$den.*"]
    assert [s.query for s in store.queries.recent("f", 9)] == ["FOX", "fern"]
    assert store.queries.recent(".*", 9) == store.queries.recent("%", 9) == []


def test_the_cache_holds_one_revision_and_a_bounded_number_of_results(store, monkeypatch):
    monkeypatch.setattr(sys.modules[type(store.queries).__module__], "MAX_CACHED_RESULTS", 2)
    for key in "abc":
        store.queries.cache(key, "r1", {"$key": key})
    assert [store.queries.cached(key, "r1") for key in "ac"] == [None, {"$key": "c"}]
    assert store.queries.cached("c", "r2") is None
    store.queries.cache("d", "r2", {})
    assert store.queries.cached("c", "r1") is None


def test_clearing_forgets_the_cache_too(store):
    store.queries.log(search("fox", 1))
    store.queries.cache("a", "r1", {"query": "fox"})
    store.queries.clear()
    assert (store.queries.history(), store.queries.cached("a", "r1")) == ([], None)
