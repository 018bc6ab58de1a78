import gzip
import io
import json

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from focused.errors import InputError
from focused.seeds import parse_seeds, read_seeds, source

A, B, C = "http://a.org/", "https://b.com.br/0,12,x.html", "http://xn--sade-rra.de/"
CLEAN = [A, B, C]

LISTS = {
    "plain.txt": f"{A}\n{B}\n{C}\n",
    "typed.txt": f"# sites\n\n- a.org\n2. {B}  # best\n• saúde.de.\n",
    "markdown.md": f"* [A]({A})\n* <{B}>\n* Saúde: ({C})\n",
    "one-column.csv": f"URL\n{A}\n{B}\n{C}\n",
    "pasted.csv": f'```csv\nReport\n""\nurl\n\x1b[32m{A}\x1b[0m\n{B}\n{C}\n```',
    "commas.jsonl": "".join(f'{{"url": "{url}",}}\n' for url in CLEAN),
    "quoted.csv": f'name,website\nAmazon.com,a.org\n"B, Ltd","{B}"\nSaúde,saúde.de\n',
    "titled.csv": f"My sites;;\n;;\nid;Link;mail\n1;{A};x@y.org\n;;\n2;{B};\n3;{C};\n",
    "hinted.csv": f"sep=;\nurl;n\n{A};1\n{B};2\n{C};3\n",
    "headless.tsv": f"A\t{A}\nB\t{B}\nC\t{C}\n",
    "headless.csv": f'{A},one\n"{B}",two\n{C},three\n',
    "feed.csv": f'site,url,parent\nx.org,{A},http://p.org/\nx.org,"{B}",\nx.org,{C},\n',
    "strings.json": json.dumps(CLEAN, indent=2),
    "wrapped.json": json.dumps({"name": "x.org", "seeds": CLEAN}),
    "feed.jsonl": "\n".join(json.dumps({"site": "x.org", "url": u, "parent": A}) for u in CLEAN),
    "unclosed.json": "[\n" + "".join(json.dumps({"url": url}) + ",\n" for url in CLEAN),
    "Bookmarks": json.dumps({"roots": {"bar": {"children": [{"url": u} for u in CLEAN]}}}),
    "bookmarks.html": "<!DOCTYPE NETSCAPE-Bookmark-file-1>\n<DL><p>\n"
    + "".join(f'<DT><A HREF="{url}" ICON_URI="http://i.org/">x</A>\n' for url in CLEAN),
    "feeds.opml": "<opml><body>" + "".join(f'<outline htmlUrl="{u}"/>' for u in CLEAN),
    "sitemap.xml": '<?xml version="1.0" encoding="UTF-8"?><urlset>'
    + "".join(f"<url><loc>{url}</loc></url>" for url in CLEAN)
    + "</urlset>",
}
SAVED = {
    "utf-8": str.encode,
    "mark and CRLF": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16 without a mark": lambda text: text.encode("utf-16-le"),
    "windows": lambda text: text.encode("cp1252"),
    "gzip": lambda text: gzip.compress(text.encode()),
}


@pytest.mark.parametrize("name", LISTS)
def test_every_form_gives_the_clean_list(tmp_path, name):
    for way, save in SAVED.items():
        (tmp_path / name).write_bytes(save(LISTS[name]))
        seeds = read_seeds(str(tmp_path / name))
        assert (seeds.urls, seeds.problems) == (CLEAN, []), way


def test_workbook_with_title_links_and_formulas(tmp_path):
    book = openpyxl.Workbook()
    for row in (["Sites"], [], ["Name", "Website"], ["A", "a.org"], ["B", "here"], ["D", "none"]):
        book.active.append(row)
    book.active["B5"].hyperlink = B
    book.create_sheet().append([f'=HYPERLINK("{C}", "C")'])
    book.save(tmp_path / "sites.xlsx")
    seeds = read_seeds(str(tmp_path / "sites.xlsx"))
    assert (seeds.urls, seeds.problems) == (CLEAN, [(6, "D, none")])


def test_standard_input(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(LISTS["plain.txt"].encode())))
    assert read_seeds("-").urls == CLEAN


@pytest.mark.parametrize(
    ("argument", "urls"),
    [
        (f"{A},{B},{C}", CLEAN),
        (f"a.org, {B} , saúde.de,", CLEAN),
        (f"{B},a.org", [B, A]),
        (f"a.org;{A}#top", [A]),
        ("http://a.org/m?at=1.5,2.5&s=a.org,b.org", ["http://a.org/m?at=1.5,2.5&s=a.org,b.org"]),
        ("http://a.org/wiki/Paris,_Texas_(film)", ["http://a.org/wiki/Paris,_Texas_(film)"]),
        ("http://a.org/wiki/Washington,_D.C.", ["http://a.org/wiki/Washington,_D.C."]),
        ("http://a.org/x,1\nhttp://a.org/y,2", ["http://a.org/x,1", "http://a.org/y,2"]),
        ("127.0.0.1:81/a,localhost:82", ["http://127.0.0.1:81/a", "http://localhost:82/"]),
        ("http://[::1]:81/,http://intranet", ["http://[::1]:81/", "http://intranet/"]),
        ("a.org/sitemap.xml", ["http://a.org/sitemap.xml"]),
        ("пример.рф", ["http://xn--e1afmkfd.xn--p1ai/"]),
        ("gov.uk", ["http://gov.uk/"]),
    ],
)
def test_seeds_typed_in_place(argument, urls):
    assert read_seeds(argument).urls == urls


def test_lines_without_a_url_are_reported_with_their_number():
    seeds = parse_seeds(f"{A}\n\nask Ana\nana@a.org\n{B}, htp://c.org\nftp://u:secret@d.org\n")
    assert seeds.urls == [A, B]
    assert [problem.line for problem in seeds.problems] == [3, 4, 5, 6]
    assert str(seeds.problems[0]) == "line 3 holds no URL: 'ask Ana'"
    assert "secret" not in str(seeds.problems)


def test_credentials_are_kept_apart_and_survive_sending():
    seeds = parse_seeds("https://ana:p%40ss,w@a.org:8443/x\n<http://b.org/a,www.c.org>")
    assert seeds.urls == ["https://a.org:8443/x", "http://b.org/a,www.c.org"]
    assert seeds.credentials == {"a.org:8443": ("ana", "p@ss,w")}
    assert "p@ss" not in repr(seeds)
    assert parse_seeds(seeds.as_text()) == seeds


@pytest.mark.parametrize("name", ["sites.txt", "my sites.md", "lists/sites.csv", "./sites"])
def test_an_absent_file_is_not_a_domain(name):
    with pytest.raises(InputError, match="does not exist"):
        read_seeds(name)


def test_parse_seeds_reads_no_file(tmp_path):
    (tmp_path / "sites.txt").write_text(A)
    with pytest.raises(InputError, match="no http or https URL"):
        parse_seeds(str(tmp_path / "sites.txt"))


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "holds no http"),
        (b"PK\x03\x04junk", "no readable XLSX"),
        (b"\xd0\xcf\x11\xe0", "save it as"),
        (gzip.compress(b"a.org")[:-6], "damaged gzip"),
        (gzip.compress(b" " * 2_000_000), "larger than 1 MB"),
    ],
    ids=["empty", "zip", "xls", "cut", "bomb"],
)
def test_unreadable_files_name_the_cause(tmp_path, monkeypatch, data, message):
    monkeypatch.setattr(source, "MAX_LIST_BYTES", 1_000_000)
    (tmp_path / "list").write_bytes(data)
    with pytest.raises(InputError, match=message):
        read_seeds(str(tmp_path / "list"))


PIECES = ["http://", "a.org", "/", ",", ";", "\n", '"', " ", "[", "{", "<", ">", "@", ":", "url"]


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=2), max_size=25).map("".join))
def test_any_text_is_refused_or_survives_sending(text):
    try:
        seeds = parse_seeds(text)
    except InputError:
        return
    assert parse_seeds(seeds.as_text()).urls == seeds.urls
