from datetime import UTC, datetime

import pytest

from focused.errors import InputError
from focused.export.changes import changed_pages, parse_since
from focused.store.runs import Run

NOW = datetime(2026, 3, 10, 12, tzinfo=UTC)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("24h", "2026-03-09T12:00"),
        ("1h30m", "2026-03-10T10:30"),
        ("1.5 Days ago", "2026-03-09T00:00"),
        ("1w", "2026-03-03T12:00"),
        ("2026-03-01T02:00z", "2026-03-01T02:00"),
        ("2026-03-01 02:00-03:00", "2026-03-01T05:00"),
        ("1772330400", "2026-03-01T02:00"),
    ],
)
def test_times_and_durations(typed, meant):
    assert parse_since(typed, NOW) == f"{meant}:00.000Z"


def test_a_time_without_a_zone_is_local():
    assert datetime.fromisoformat(parse_since("2026-03-01")) == datetime(2026, 3, 1).astimezone()


@pytest.mark.parametrize("typed", ["", "24", "1 month", "01/02/2026", "9999999w", "-1h"])
def test_anything_else_is_refused(typed):
    with pytest.raises(InputError, match="--since takes"):
        parse_since(typed)


def day(number):
    return f"2026-03-{number:02}T00:00:00.000Z"


def save(store, crawl, url, change, changed_on, relevant=True):
    record = {"crawl": crawl, "url": f"https://a.com/{url}", "site": "a.com", "score": 0}
    record.update(change=change, changed_at=day(changed_on), relevant=relevant)
    record["fetched_at"] = day(changed_on)
    store.save_pages([record])


def changes(store, since, **filters):
    found = changed_pages(store, since, **filters)
    return {r["url"].rpartition("/")[2]: (r["change"], r["deleted"]) for r in found}


def test_only_the_difference_with_deletions_marked(store):
    save(store, "c", "old", "unchanged", 1)
    save(store, "c", "settled", "unchanged", 2)
    save(store, "c", "new", "new", 3)
    save(store, "c", "gone", "gone", 3, relevant=False)
    save(store, "c", "never", None, 3, relevant=False)
    save(store, "c", "strayed", "changed", 3, relevant=False)
    save(store, "c", "aside", "new", 3, relevant=False)
    both = {"settled": ("changed", False), "new": ("new", False), "gone": ("gone", True)}
    assert changes(store, day(2)) == {
        **both,
        "strayed": ("changed", False),
        "aside": ("new", False),
    }
    assert changes(store, day(2), relevant=True) == {**both, "strayed": ("changed", True)}


def test_last_covers_each_crawls_whole_latest_round(store):
    with pytest.raises(InputError, match="needs a run"):
        changes(store, "last")
    for crawl, round_, started in [("c", 1, 1), ("c", 2, 3), ("c", 2, 5), ("d", 1, 2)]:
        store.runs.save(Run(crawl, "topical", round=round_, started_at=day(started)))
    save(store, "c", "first", "unchanged", 2)
    save(store, "c", "before-the-kill", "changed", 4)
    save(store, "c", "after-the-kill", "new", 6)
    save(store, "d", "other", "new", 2)
    assert set(changes(store, "last")) == {"before-the-kill", "after-the-kill", "other"}
    assert set(changes(store, "last", crawl="d")) == {"other"}


def test_a_url_in_two_crawls_is_deleted_only_if_neither_holds_it(store):
    for crawl in "cd":
        store.runs.save(Run(crawl, "topical", started_at=day(1)))
    save(store, "c", "wanted", "changed", 3, relevant=False)
    save(store, "d", "wanted", "changed", 3)
    save(store, "c", "back", "gone", 2)
    save(store, "d", "back", "new", 3)
    save(store, "c", "went", "gone", 3)
    save(store, "d", "went", "changed", 2)
    for since in (day(2), "last"):
        assert changes(store, since, relevant=True) == {
            "wanted": ("changed", False),
            "back": ("new", False),
            "went": ("gone", True),
        }
    assert changes(store, "last", relevant=True, crawl="c")["wanted"] == ("changed", True)
