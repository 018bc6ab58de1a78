import json

import openpyxl
import pytest

from focused.errors import InputError
from focused.seeds import read_queries

CLEAN = ["saúde pública", '"Paris, Texas" -film', "1984"]
LISTS = {
    "plain.txt": "\n".join(CLEAN),
    "typed.txt": '# subjects\r\n- saúde  pública\r\n\r\n2. "Paris, Texas" -film\r\n1984\r\n1984',
    "headed.txt": "Query\n" + "\n".join(CLEAN),
    "table.csv": 'Spring;\nn;Subject\n1;saúde pública\n2;"""Paris, Texas"" -film"\n3;1984\n',
    "list.json": json.dumps({"queries": CLEAN}),
    "records.jsonl": "\n".join(json.dumps({"site": "a.org", "query": q}) for q in CLEAN),
}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("name", LISTS)
def test_every_form_gives_the_clean_list(tmp_path, name, encoding):
    (tmp_path / name).write_bytes(LISTS[name].encode(encoding))
    assert read_queries(str(tmp_path / name)) == CLEAN


def test_workbook(tmp_path):
    book = openpyxl.Workbook()
    for row in ([None, "Keywords"], [1, CLEAN[0]], [2, CLEAN[1]], [3, 1984]):
        book.active.append(row)
    book.save(tmp_path / "q.xlsx")
    assert read_queries(str(tmp_path / "q.xlsx")) == CLEAN


def test_queries_typed_in_place():
    assert read_queries("Paris, Texas\nnode.js\nTCP/IP") == ["Paris, Texas", "node.js", "TCP/IP"]


def test_refusals(tmp_path):
    (tmp_path / "two.csv").write_text("cats,Ana\ndogs,Bo\n")
    with pytest.raises(InputError, match="several columns"):
        read_queries(str(tmp_path / "two.csv"))
    with pytest.raises(InputError, match="does not exist"):
        read_queries("subjects.txt")
    with pytest.raises(InputError, match="holds no query"):
        read_queries("# nothing\n")


def test_queries_that_differ_in_case_alone_count_once():
    assert read_queries("Dental Clinic\ndental clinic\nmoths") == ["Dental Clinic", "moths"]
