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


def test_redact():
    assert redact("no mongodb://ana:p@ss@db/x@y") == "no mongodb://db/x@y"
