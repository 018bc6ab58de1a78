import random
import string
import uuid

import pytest

from focused.urls import canonical, redact


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("HTTP://Ana:pw@A.org:80/x/../y#top", "http://a.org/y"),
        ("../%7eb/%c3%a9/é", "http://a.org/~b/%C3%A9/%C3%A9"),
        ("//saúde.de", "http://xn--sade-rra.de/"),
        ("?utm_source=a&q=1&&PHPSESSID=2&sid=7", "http://a.org/x/y?q=1&sid=7"),
        ("/a;jsessionid=F00?", "http://a.org/a"),
        ("/@ana?to=b@c.org", "http://a.org/@ana?to=b@c.org"),
        ("/a/..;sid=1/", "http://a.org/"),
        ("/%%34%31", "http://a.org/%%34%31"),
        ("/a;sid=%u/%41", "http://a.org/a/A"),
        ("http://[bad", None),
        ("javascript:go()", None),
        ("/\ud800", None),
        ("/" + "é" * 500, None),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_one_spelling(url, expected):
    assert canonical(url, "http://a.org/x/y") == expected
    assert expected is None or canonical(expected) == expected


GENERIC_NAMES = ["session_id", "sessionId", "session-id", "sessid", "session", "sess", "sid"]


@pytest.mark.parametrize("name", GENERIC_NAMES)
def test_a_generic_name_with_a_readable_value_names_a_page(name):
    values = """1 48213 20240105 A12 WED-101 BRK2024a keynote opening-keynote-2024 2024-01-05-am
        OpeningKeynote2024 Sess%C3%A3o%20de%20abertura oral_surgery_track_2"""
    for value in values.split():
        url = f"http://a.org/prog?{name}={value}"
        assert canonical(url) == url


@pytest.mark.parametrize("name", GENERIC_NAMES)
def test_a_generic_name_with_a_token_is_a_session(name):
    pick = random.Random(1)
    alphabets = ["0123456789abcdef", string.digits, string.ascii_letters + string.digits + "-_"]
    tokens = ["".join(pick.choices(one, k=k)) for one in alphabets for k in range(20, 64)]
    tokens += [uuid.UUID(int=pick.getrandbits(128)) for _ in range(50)]
    for token in (*tokens, "abcdef0123456789", "123-1234567-1234567"):
        assert canonical(f"http://a.org/?{name}={token}&q=1") == "http://a.org/?q=1"


@pytest.mark.parametrize("value", ["", "k3x9q2mz", "abc12345", "1704412800"])
def test_a_session_id_may_be_short(value):
    assert canonical(f"http://a.org/?sessionid={value}") == "http://a.org/"


def test_redact():
    assert redact("no mongodb://ana:p@ss@db/x@y") == "no mongodb://db/x@y"
