import gzip
import io

import pytest

from focused.errors import InputError
from focused.text.tables import decode_text, read_rows, text_lines


def rows(data):
    return list(read_rows(text_lines(io.BytesIO(data))))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("delimiter", ",;\t|")
def test_a_table_as_people_save_it(encoding, delimiter):
    text = 'Title\r\n\r\nstreet^lat\r\n"São\r\nJoão" ^"-19,9"\r\n^\r\nB^ 2\r\n'
    data = text.replace("^", delimiter).encode(encoding)
    expected = [
        (1, ["Title"]),
        (3, ["street", "lat"]),
        (4, ["São\nJoão", "-19,9"]),
        (7, ["B", "2"]),
    ]
    assert rows(data) == rows(gzip.compress(data)) == expected


def test_decimal_commas_do_not_outvote_semicolons():
    assert rows(b"lat;lon\n1,5;2,5\n3,5;4,5\n")[1] == (2, ["1,5", "2,5"])


def test_utf8_with_lines_from_windows():
    assert decode_text("São ".encode() + "João".encode("cp1252")) == "São João"


def test_damage_is_named():
    with pytest.raises(InputError, match="cut short"):
        rows(gzip.compress(b"a,b\n" * 100)[:-10])
    with pytest.raises(InputError, match=r"line 2: .*quotation mark"):
        rows(b'a,b\n"c,d\n' + b"e,f\n" * 50_000)
