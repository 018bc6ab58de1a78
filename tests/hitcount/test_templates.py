from focused.hitcount import HitReading, SiteTemplates, read_hits, templates
from focused.hitcount.decision import ACCEPTED
from focused.hitcount.reading import Statement
from focused.page import parse_page


def reading(query, *numbers):
    """`numbers` are the value, confidence and template of each statement of one block."""
    statements = tuple(Statement(v, "exact", "text", c, 0, t) for v, c, t in numbers)
    best = statements[0]
    hit_count = best.as_field() | {"others": []} if best.confidence >= ACCEPTED else None
    return HitReading(hit_count, statements, query)


def part_and_whole(query, part, whole, confidence=0.6):
    return reading(query, (whole, confidence, "# of <>"), (part, 0.3, "<> of #"))


def test_the_number_that_follows_the_query_wins_over_the_one_that_stays():
    sites = SiteTemplates()
    assert sites.refine("a", part_and_whole("moth", 7, 157))["value"] == 157
    assert sites.refine("a", part_and_whole("wasp", 12, 157))["value"] == 12
    assert sites.refine("b", part_and_whole("bee", 9, 157))["value"] == 157


def test_later_pages_of_one_query_keep_their_total():
    sites = SiteTemplates()
    for shown in (10, 20, 30):
        assert sites.refine("a", part_and_whole("moth", shown, 157))["value"] == 157
        assert sites.refine("a", part_and_whole(None, shown, 157))["value"] == 157


def test_a_capped_total_stays_for_every_query():
    sites = SiteTemplates()
    for number, query in enumerate(["moth", "wasp", "bee"], start=1):
        page = parse_page(f"<p>Showing {number * 10} of 1,000 results</p>".encode())
        assert sites.refine("a", read_hits(page, query=query))["value"] == 1000


def test_a_doubtful_number_counts_where_the_site_has_put_a_sure_one():
    sites = SiteTemplates()
    assert sites.refine("a", reading(None, (3, 0.2, "<> x"))) is None
    sites.refine("a", reading(None, (120, 0.95, "<> x")))
    assert sites.refine("a", reading(None, (3, 0.2, "<> x")))["value"] == 3
    assert sites.refine("a", reading(None, (3, 0.2, "<> y"))) is None


def test_a_doubtful_number_counts_once_it_changes_with_the_query():
    sites = SiteTemplates()
    assert sites.refine("a", reading("moth", (31, 0.2, "<>"))) is None
    assert sites.refine("a", reading("wasp", (31, 0.2, "<>"))) is None
    assert sites.refine("a", reading("bee", (8, 0.2, "<>")))["value"] == 8


def test_old_templates_are_forgotten(monkeypatch):
    monkeypatch.setattr(templates, "MAX_TEMPLATES", 3)
    sites = SiteTemplates()
    for site in "abcd":
        sites.refine(site, reading(None, (120, 0.95, "<>")))
    assert sites.refine("d", reading(None, (3, 0.2, "<>")))["value"] == 3
    assert sites.refine("a", reading(None, (3, 0.2, "<>"))) is None
