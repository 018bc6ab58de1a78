from focused.export.sources import COLUMNS, ranked_rows, source_rows


def record(name, hits, query="fox", day=1, **more):
    return {
        "site": f"{name}.org",
        "url": f"https://{name}.org/",
        "query": query,
        "status": "error" if hits is None else "counted",
        "hit_count": None if hits is None else {"value": hits, "qualifier": "exact"},
        "size": None,
        "probed_at": f"2030-01-0{day}T00:00:00.000Z",
        **more,
    }


def pick(rows, *columns):
    return [tuple(row[column] for column in columns) for row in rows]


def test_sites_are_ranked_and_a_missing_count_comes_after_zero(store):
    assert source_rows(store) == []
    hits = {"a": None, "b": 0, "c": 40, "d": 700, "e": 40}
    store.sources.put([record(name, value) for name, value in hits.items()])
    rows = source_rows(store)
    assert pick(rows, "rank", "site", "hits") == [
        (1, "d.org", 700),
        (2, "c.org", 40),
        (2, "e.org", 40),
        (4, "b.org", 0),
        (None, "a.org", None),
    ]
    assert all(tuple(row) == COLUMNS for row in rows)


def test_each_query_has_its_ranking_and_their_sum_has_one():
    records = [record("a", 5), record("b", 9), record("a", 30, "owl"), record("b", 1, "owl")]
    assert pick(ranked_rows(records), "query", "site", "rank", "total_hits", "overall_rank") == [
        ("fox", "b.org", 1, 10, 2),
        ("fox", "a.org", 2, 35, 1),
        ("owl", "a.org", 1, 35, 1),
        ("owl", "b.org", 2, 10, 2),
    ]
    assert pick(ranked_rows(records, query=" Owl"), "hits", "total_hits") == [(30, 30), (1, 1)]


def test_history_skips_the_runs_that_failed():
    records = [record("a", 5), record("a", None, day=2), record("a", 8, day=3)]
    assert pick(ranked_rows(records), "hits", "previous_hits", "change", "history") == [
        (8, 5, 3, "2030-01-01: 5; 2030-01-03: 8")
    ]
    assert pick(ranked_rows(records, history=True), "rank", "hits") == [
        (1, 8),
        (None, None),
        (None, 5),
    ]


def test_size_and_subject_outlast_the_run_that_measured_them():
    size = {"value": 900, "low": 800, "high": 1300, "method": "resampling"}
    subjects = [{"name": "law", "coverage": 70, "specificity": 0.7}]
    measured = record("a", 5, size=size, subject="law", subjects=subjects)
    rows = ranked_rows([measured, record("a", 6, day=2)])
    columns = "size", "size_low", "size_high", "size_method", "subject", "coverage", "specificity"
    assert pick(rows, *columns) == [(900, 800, 1300, "resampling", "law", 70, 0.7)]


def test_a_mere_floor_replaces_a_size_only_if_it_is_higher():
    def size_after(floor):
        stated = {"value": 3000, "low": 3000, "high": 3000, "method": "stated"}
        cut = {"value": floor, "low": floor, "high": None, "method": "commonest term"}
        records = [record("a", 5, size=stated), record("a", 5, day=2, size=cut)]
        return ranked_rows(records)[0]["size"]

    assert (size_after(1000), size_after(4000)) == (3000, 4000)
