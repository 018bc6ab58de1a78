import zlib

from tests.support.web import Reply, filler, page, redirect


def with_etags(pages):
    def answer(hit):
        body = pages.get(hit.path)
        if not isinstance(body, str):
            return body
        tag = f'"{zlib.crc32(body.encode())}"'
        if hit.headers["If-None-Match"] == tag:
            return Reply(status=304)
        return Reply(body, headers={"ETag": tag})

    return answer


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
