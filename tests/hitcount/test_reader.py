import json
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from focused.hitcount import HitReading, read_hits
from focused.hitcount.region import find_region
from focused.page import parse_page

RECORDS = "<ol>{}</ol>".format(
    "".join(f"<li><a href='/{c}'>Entry {c}</a><p>About entry {c}.</p></li>" for c in "ABCDEFGHIJ")
)


def page_of(markup, records=RECORDS, url=None):
    return parse_page(f"<title>Search</title><h1>Catalogue</h1>{markup}{records}".encode(), url=url)


def hit(markup, query=None, **page):
    return read_hits(page_of(markup, **page), query=query).hit_count


@pytest.mark.parametrize("line", ["More than 1,200 results", "1.2K results", "1'200 Treffer"])
def test_a_total_is_read_though_a_script_brings_the_list(line):
    page = parse_page(f"<title>Library</title><p>{line}</p>".encode(), url="http://a.test/list")
    assert read_hits(page).hit_count["value"] == 1200


@pytest.mark.parametrize(
    ("line", "value", "qualifier"),
    [
        ("Results 11 - 20 of about 1,259 (0.31 seconds)", 1259, "about"),
        ("1-10 of exactly 23 matches", 23, "exact"),
        ("Found 31 of 2,870 searched", 31, "exact"),
        ("Showing 10 of 512 entries", 512, "exact"),
        ("1,234 rows where search matches &#34;moth&#34;", 1234, "exact"),
        ("&gt;10,000 rows", 10_000, "at_least"),
        ("Custom Query <span class='numrows'>(12 matches)</span>", 12, "exact"),
        ("Total <!-- HIT -->48<!-- HIT --> documents matching your query.", 48, "exact"),
        ("Showing the single result", 1, "exact"),
        ("Found 57 pages", 57, "exact"),
        ("当前第1页/共6页 共57条", 57, "exact"),
        ("Records 1 - 10 of 57 (no more than 1000 records are sorted)", 57, "exact"),
        ("500+ jobs", 500, "at_least"),
        ("1.2K results", 1200, "about"),
        ("12,34,567 results", 1_234_567, "exact"),
        ("Your search returned 2019 results from 12 March 2020 to 01/02/2021", 2019, "exact"),
        ("87 products from $20 to $350", 87, "exact"),
        ("Model 12 - 345 results", 345, "exact"),
        ("<a href=1>1</a><a href=2>2</a><a href=3>3</a><span>456 results</span>", 456, "exact"),
        ("Cerca de 3,5 mil resultados", 3500, "about"),
        ("Se encontraron más de 2.000 resultados", 2000, "at_least"),
        ("Résultats 1 à 10 sur 1&nbsp;434", 1434, "exact"),
        ("1'434 Treffer", 1434, "exact"),
        ("273 Wohnungen", 273, "exact"),
        ("Trovati 1.434 documenti", 1434, "exact"),
        ("Ongeveer 860 resultaten gevonden", 860, "about"),
        ("Нашлось 12 тыс. результатов", 12_000, "about"),
        ("找到约1.2万条结果", 12_000, "about"),
        ("１，４３４件中 １～１０件を表示", 1434, "exact"),
        ("검색결과 총 1,434건", 1434, "exact"),
        ("Znaleziono 318 wyników", 318, "exact"),
        ("Niðurstöður 1-10 af 318", 318, "exact"),
    ],
)
def test_reads_a_total(line, value, qualifier):
    found = hit(f"<p>{line}</p>")
    assert (found["value"], found["qualifier"]) == (value, qualifier)


@pytest.mark.parametrize(
    "line",
    [
        "No documents match your query",
        "No matches found.",
        "We couldn’t find any books for “moth”",
        "0 results",
        "Nenhum resultado foi encontrado.",
        "No se encontraron resultados",
        "Aucune notice trouvée",
        "Ihre Suche ergab keine Treffer.",
        "Nessun documento trovato",
        "Er zijn geen resultaten gevonden",
        "По вашему запросу ничего не найдено",
        "抱歉，未找到相关结果",
        "該当する資料が見つかりませんでした",
        "Brak wyników wyszukiwania",
    ],
)
def test_reads_zero(line):
    assert hit(f"<p>{line}</p>", records="")["value"] == 0


@pytest.mark.parametrize(
    "markup",
    [
        "<p>Page 2 of 31</p>",
        "<p>Show 20 results per page</p>",
        "<p>3 items in your cart</p>",
        "<div class='minicart'>0 items</div>",
        "<p>128 reviews</p>",
        "<p>Item #: 9SA67VU4762</p>",
        "<p>A traveller (1304 - 1368 / 1377)</p>",
        "<select><option>does not contain</option></select>",
        "<p>This index contains 3,000 documents and 41,200 keywords.</p>",
        "<div style='display:none'>No results found</div>",
        "<p>Can't find what you need?</p>",
        "<ul><li><a href=a>Books (31)</a></li><li><a href=b>Maps (12)</a></li></ul>",
    ],
)
def test_other_numbers_are_no_total(markup):
    assert hit(markup) is None


def test_numbers_of_the_query_are_not_the_total():
    line = "<p>Search for apollo 13 results: 7</p>"
    assert hit(line, query="apollo 13")["value"] == 7
    assert hit(line, url="https://example.org/?q=apollo+13")["value"] == 7
    assert hit(f"<form><input name=q value='apollo 13'></form>{line}")["value"] == 7
    assert hit("<p>1984 results for 1984</p>", query="1984")["value"] == 1984


def test_a_number_in_a_box_of_its_own():
    found = hit("<table><tr><td>Records found:</td><td>640</td></tr></table>")
    assert (found["value"], found["text"]) == (640, "Records found: 640")


def test_the_main_total_comes_first_and_the_others_are_listed():
    aside = "<aside><p>4 results in News</p></aside>"
    found = hit("<p>Showing 1-10 of 230 results</p>", records=RECORDS + aside)
    assert found["value"] == 230
    assert [other["value"] for other in found["others"]] == [4]


def test_the_data_region_is_the_list():
    page = page_of("<p>Sorted by date</p>", RECORDS + "<p>Imprint</p>")
    region = find_region(page)
    assert region.records == 10
    assert page.blocks[region.first].text == "Entry A"
    assert page.blocks[region.last].text == "About entry J."


def test_a_total_is_found_after_thousands_of_numbered_blocks():
    filler = "".join(f"<p>Lot {i}</p>" for i in range(5000))
    assert hit("", records=f"{filler}<p>Results 1-10 of 9,120</p>")["value"] == 9120


def test_reading_does_not_import_scikit_learn():
    code = (
        "import sys; from focused.hitcount import read_hits; from focused.page import parse_page;"
        "print(read_hits(parse_page(b'<p>1-10 of 52 results')).hit_count['value'],"
        "'sklearn' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "52 False\n"


PIECES = '1 20 3,000 0 - / : ( ) " of to no results found page 件 中 万 İ <b> </b> <p> <h1> <br> $'


@given(st.lists(st.sampled_from([*PIECES.split(), " ", " "]), max_size=30), st.text(max_size=4))
def test_any_page_gives_a_reading_that_survives_json(pieces, query):
    reading = read_hits(page_of("".join(pieces), records=""), query=query)
    assert HitReading.from_json(json.loads(json.dumps(reading.to_json()))) == reading
