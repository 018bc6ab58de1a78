import random
from collections import deque
from urllib.parse import parse_qsl, urlencode

import pytest

from focused.frontier.admission import Admission
from focused.frontier.traps import Traps
from tests.support.web import filler, page

SITE = "http://a.test"
FACETS = {"city": "abcde", "kind": "fghij", "open": "klmno", "price": "12345"}


def walk(start, links_of, seed=0, budget=500):
    """How many pages a crawl in random order fetches before nothing is left."""
    traps, admission, pick = Traps(patience=12), Admission(), random.Random(seed)
    queue, seen, fetched = deque([(SITE + start, None)]), {SITE + start}, 0
    while queue and fetched < budget:
        queue.rotate(pick.randrange(len(queue)))
        url, parent = queue.popleft()
        if admission.refusal(url, 1) or traps.refusal(url, parent):
            continue
        fetched += 1
        links = [SITE + path for path in links_of(url.removeprefix(SITE))]
        traps.observe(url, [f"{SITE}/", *links])
        queue += [(link, url) for link in links if link not in seen]
        seen.update(links)
    return fetched


def calendar(form):
    months = {form.format(y=n // 12, m=n % 12 + 1, n=n): n for n in range(23_000, 26_000)}
    paths = {number: path for path, number in months.items()}
    return paths[24_300], lambda path: [paths[months[path] + step] for step in (-1, 1)]


def query_facets(path):
    chosen = dict(parse_qsl(path.partition("?")[2]))
    choices = ((name, value) for name, values in FACETS.items() for value in values)
    return [f"/find?{urlencode(chosen | {name: value})}" for name, value in choices]


def appended_facets(path):
    joiner = "&" if "?" in path else "?"
    return [f"{path}{joiner}tag={tag}" for tag in "abcdefgh" if f"tag={tag}" not in path]


def listed_facets(path):
    return [f"{path},{tag}" for tag in "abcdefgh"]


def path_facets(path):
    return [
        f"{path}{tag}/" for tag in ("red", "blue", "big", "new", "old", "cheap") if tag not in path
    ]


@pytest.mark.parametrize(
    ("start", "links_of"),
    [
        calendar("/events/{y}/{m:02}/"),
        calendar("/events/{y}-{m:02}-01.html"),
        calendar("/events?year={y}&month={m}"),
        calendar("/index.php?page=events&date={y}-{m:02}"),
        calendar("/calendar/{n}"),
        calendar("/calendar.php?offset={n}"),
        ("/find", query_facets),
        ("/find", appended_facets),
        ("/find?tags=a", listed_facets),
        ("/shop/", path_facets),
        ("/a/", lambda path: [f"{path}more/", f"{path}other/"]),
        ("/a/", lambda path: [f"{path}1/"]),
    ],
)
@pytest.mark.parametrize("seed", range(3))
def test_a_trap_stops_within_a_few_dozen_fetches(start, links_of, seed):
    assert walk(start, links_of, seed) <= 48


def numbered(form):
    paths = [form.format(n=n) for n in range(2000)]
    return paths[0], lambda path: paths[paths.index(path) + 1 :][:5]


def archive(path):
    if path.count("/") > 3:
        return []
    year = int(path.split("/")[2])
    return [f"/news/{year + 1}/01", *(f"{path}/story-{n}" for n in range(3))]


def directory(path):
    if path.startswith("/clinic/"):
        return [] if path.count("/") > 2 else [f"{path}/{part}" for part in ("team", "map", "fees")]
    number = int(dict(parse_qsl(path.partition("?")[2])).get("page", 0))
    return [f"/find?q=x&page={number + n}" for n in range(1, 6)] + [f"/clinic/name{number}"]


@pytest.mark.parametrize(
    ("start", "links_of"),
    [
        numbered("/item/{n}"),
        numbered("/index.php?option=content&view=article&id={n}"),
        numbered("/wiki?title=name{n}"),
        numbered("/view?lang=en&title=name{n}"),
        numbered("/doc.php?lang=en&p={n}"),
        numbered("/people?candidate={n}"),
        numbered("/blog/2024/05/post-{n}"),
        ("/news/1900/01", archive),
        ("/find?q=x&page=0", directory),
    ],
)
def test_a_large_useful_site_goes_on(start, links_of):
    assert walk(start, links_of, budget=400) == 400


def test_a_finite_wiki_and_a_faceted_catalogue_are_crawled_whole():
    def wiki(path):
        titles = random.Random(path).sample(range(120), 16)
        return [f"/index.php?lang=en&title=T{title}" for title in titles]

    assert walk("/index.php?lang=en&title=T0", wiki) == 120
    items = set()

    def catalogue(path):
        if path.startswith("/item/"):
            items.add(path)
            return []
        chosen = dict(parse_qsl(path.partition("?")[2]))
        number = int(chosen.get("page", 0))
        first = number * 3 if chosen.keys() <= {"q", "page"} else 0
        later = f"/find?{urlencode(chosen | {'page': min(number + 1, 19)})}"
        return [*query_facets(path), later, *(f"/item/{first + n}" for n in range(3))]

    assert walk("/find?q=dental", catalogue) < 60 + 20 + 48
    assert len(items) == 60


def test_a_calendar_that_passes_its_url_to_a_login_page_stops_too():
    start, months = calendar("/events/{y}/{m:02}")
    assert walk(start, lambda p: [] if "login" in p else [*months(p), f"/login?next={p}"]) <= 48


def test_a_crawl_leaves_traps_that_match_its_query(web, crawler):
    start, months = calendar("/events/{y}/{m:02}/")

    def answer(hit):
        path = hit.path
        if path == "/":
            links = [
                start,
                "/find",
                "/loop/",
                "/doc/0",
                "/doc/0?utm_source=x",
                "/copy;jsessionid=1",
            ]
        elif path.startswith("/doc/"):
            links = [f"/doc/{n}" for n in range(int(path[5:]) + 1, 150)][:5]
        elif path == "/copy":
            return page("Dental clinic", filler("/doc/0"), [("/doc/1", "dental clinic")] * 5)
        else:
            makers = {"/eve": months, "/fin": query_facets, "/loo": lambda _: ["loop/"]}
            links = makers[path[:4]](path)
        return page("Dental clinic", filler(path), [(link, "dental clinic") for link in links])

    site = web.site(answer)
    records = crawler.crawl(seeds=site.url, max_pages=1000).by_path()
    assert sum(path.startswith("/doc/") for path in site.paths) == 150
    assert len(site.paths) < 150 + 60
    reasons = {"trap: calendar", "trap: faceted filter", "trap: repeated path"}
    assert crawler.runs()[0].skipped.keys() == reasons
    assert records["/copy"]["duplicate_of"] or records["/doc/0"]["duplicate_of"]
