import pytest

from focused.export.changes import changed_pages
from focused.store import open_store
from focused.text.times import timestamp
from tests.support.web import Reply, filler, page, redirect, with_etags

CLINIC = page("Dental clinic", "Av. Antônio Carlos, 6627 - Belo Horizonte - MG. Tel. 3132221010")


def changes(ended):
    return {path: record["change"] for path, record in ended.by_path().items()}


def test_a_finished_crawl_is_refreshed_by_conditional_requests(web, any_crawler):
    pages = {
        f"/{name}": page(name, filler(name)) for name in ("same", "edited", "deleted", "moved")
    }
    pages["/"] = page("Home", links=list(pages))
    site = web.site(with_etags(pages))
    first = any_crawler.crawl(seeds=site.url)
    assert set(changes(first).values()) == {"new"}
    del pages["/deleted"]
    pages["/edited"] = page("edited", filler("anew"), ["/added"])
    pages["/added"], pages["/there"] = page("added", filler("added")), pages["/moved"]
    pages["/moved"] = redirect("/there", 301)
    web.forget()
    second = any_crawler.crawl(seeds=site.url)
    assert changes(second) == {
        "/": "unchanged",
        "/same": "unchanged",
        "/edited": "changed",
        "/deleted": "gone",
        "/moved": "gone",
        "/added": "new",
        "/there": "new",
    }
    assert {hit.path for hit in site.hits if hit.status == 304} == {"/", "/same"}
    before, after = first.by_path()["/same"], second.by_path()["/same"]
    assert (after["text"], after["changed_at"]) == (before["text"], before["changed_at"])
    assert after["fetched_at"] > before["fetched_at"]
    assert second.by_path()["/there"]["duplicate_of"] is None
    assert len(any_crawler.stored()) == 7
    assert [run.round for run in any_crawler.runs()] == [1, 2]


def test_an_unchanged_copy_is_no_duplicate_once_its_original_is_gone(web, crawler):
    pages = dict.fromkeys(("/a", "/b"), page("Same", filler("same", 200)))
    site = web.site(with_etags(pages | {"/": page("Home", links=list(pages))}))
    (copy,) = [record for record in crawler.crawl(seeds=site.url).feed if record["duplicate_of"]]
    path = copy["url"].removeprefix(site.url)
    site.pages = with_etags({path: pages[path], "/": page("Home", links=list(pages))})
    again = crawler.crawl(seeds=site.url, settings={"CONCURRENT_REQUESTS": 1}).by_path()[path]
    assert (again["change"], again["duplicate_of"]) == ("unchanged", None)


def test_a_page_that_sent_visitors_away_for_a_night_is_asked_again(web, any_crawler):
    refresh = '<meta http-equiv="refresh" content="0; url=/plain">'
    pages = {"/": page("Home", links=["/x"], head=refresh), "/plain": redirect("/")}
    site = web.site(pages | {"/x": redirect("/closed"), "/closed": page("Closed")})
    first = any_crawler.crawl(seeds=site.url)
    assert sorted(record["title"] for record in first.feed) == ["Closed", "Home"]
    site.pages["/x"] = page("Open", filler("x"))
    assert changes(any_crawler.crawl(seeds=site.url))["/x"] == "new"


def test_pages_that_change_most_come_first_and_the_rest_of_the_budget_is_new_ground(
    web, any_crawler
):
    pages = {f"/{n}": page(f"Page {n}", filler(n)) for n in range(20)}
    pages["/"] = page("Home", links=list(pages))
    site = web.site(with_etags(pages))
    any_crawler.crawl(seeds=site.url, max_pages=8)
    known = site.paths
    lively = known[-1]
    pages[lively] = page("News", filler("second"))
    web.forget()
    any_crawler.crawl(seeds=site.url, max_pages=11)
    assert set(site.paths[:8]) == set(known) and len(set(site.paths)) == len(site.paths) == 11
    web.forget()
    any_crawler.crawl(seeds=site.url, max_pages=2)
    assert site.paths[0] == lively and len(site.paths) == 2


def exported(crawler, **filters):
    with open_store(crawler.store_location) as store:
        rows = changed_pages(store, "last", **filters)
        return {row["url"].rpartition("/")[2]: row["deleted"] for row in rows}


@pytest.mark.parametrize("limit", [{"max_depth": 0}, {"scope": "seeds"}, {"deny": "/far"}])
def test_lifting_a_limit_reaches_the_links_of_unchanged_pages(web, crawler, limit):
    other = web.site({"/far": page("Far", filler("far"))})
    site = web.site(with_etags({"/": page("Home", links=[f"{other.url}/far"])}))
    assert changes(crawler.crawl(seeds=site.url, **limit)) == {"/": "new"}
    assert changes(crawler.crawl(seeds=site.url)) == {"/": "unchanged", "/far": "new"}


def test_a_corrected_country_reaches_unchanged_pages(web, crawler):
    site = web.site(with_etags({"/": page("Clinic", '<a href="tel:3132221010">Call</a>')}))
    assert crawler.crawl(seeds=site.url, country="US").feed[0]["phones"] == ["+13132221010"]
    assert crawler.crawl(seeds=site.url, country="BR").feed[0]["phones"] == ["+553132221010"]


@pytest.mark.parametrize("serve", [dict, with_etags])
def test_a_better_location_outlasts_a_refresh_and_is_exported_once(web, any_crawler, serve):
    site = web.site(serve({"/clinic": CLINIC}))
    seeds = f"{site.url}/clinic"
    (record,) = any_crawler.crawl(seeds=seeds, country="BR").feed
    door = record["addresses"][0]["location"] | {"lat": -19.87, "precision": "exact"}
    record["addresses"][0]["location"] = door
    with open_store(any_crawler.store_location) as store:
        store.save_pages([record | {"changed_at": timestamp()}])  # as `focused geocode` does
    for rows in ({"clinic": False}, {}):
        (again,) = any_crawler.crawl(seeds=seeds, country="BR").feed
        assert (again["change"], again["addresses"][0]["location"]) == ("unchanged", door)
        assert exported(any_crawler) == rows


@pytest.mark.parametrize("serve", [dict, with_etags])
def test_a_new_verdict_on_an_unchanged_page_is_exported(web, crawler, serve):
    pages = {"/": page("Home", filler(0), ["/a", "/b"]), "/a": CLINIC, "/b": page("B", filler(1))}
    site = web.site(serve(pages))
    crawler.crawl(seeds=site.url, crawl="c", strategy="bfs")
    with open_store(crawler.store_location) as store:
        store.marks.set("c", f"{site.url}/a", False)
        store.marks.set("c", f"{site.url}/b", True)
    crawler.crawl(seeds=site.url, crawl="c", strategy="bfs")
    assert exported(crawler, relevant=True) == {"a": True, "b": False}


def test_a_night_of_challenges_changes_no_page(web, crawler):
    pages = {f"/{name}": page(name, filler(name)) for name in ("header", "words", "widget", "shut")}
    site = web.site(pages | {"/": page("Home", links=list(pages))})
    crawler.crawl(seeds=site.url)
    site.pages |= {
        "/header": Reply("", 403, {"cf-mitigated": "challenge"}),
        "/words": Reply(page("Just a moment..."), 403),
        "/widget": page("Are you a robot?") + '<div class="g-recaptcha"></div>',
        "/shut": Reply(page("Members only"), 403),
    }
    crawler.crawl(seeds=site.url)
    assert exported(crawler) == {"shut": True}
    assert crawler.runs()[-1].failed == {"challenge page": 3}
    crawler.crawl(seeds=site.url)
    assert [run.counts["gone"] for run in crawler.runs()] == [0, 1, 0]


def test_a_seed_that_robots_now_forbid_is_reported_as_that(web, crawler):
    site = web.site({"/": page("Home", filler(0))})
    crawler.crawl(seeds=site.url)
    site.robots = "User-agent: *\nDisallow: /"
    ended = crawler.attempt(seeds=site.url)
    assert ended.status == 1 and "robots" in ended.errors and "HTTP 403" not in ended.errors


def test_a_refresh_header_is_followed_like_the_meta_tag(web, crawler):
    site = web.site({"/": Reply("Moved", headers={"Refresh": "0; url=/new"}), "/new": CLINIC})
    assert set(changes(crawler.crawl(seeds=site.url))) == {"/", "/new"}
