"""URLs that name a date, as a calendar's pages do, and some documents."""

from __future__ import annotations

import datetime
import re

_YEAR = r"(?:1[89]|2\d)\d\d"
_MONTH = r"(?:0?[1-9]|1[0-2]|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_DAY = r"(?:0[1-9]|[12]\d|3[01])"
_DATE_AT_END = re.compile(
    rf"(?<![^\W_])(?:{_YEAR}[-/_.]w?{_MONTH}(?:[-/_.]\d\d?)?|{_MONTH}[-_]{_YEAR}"
    rf"|{_YEAR}(?:0[1-9]|1[0-2]){_DAY}|\d\d[-_.]\d\d[-_.]{_YEAR})(?:\.\w{{3,5}}|/)?$",
    re.IGNORECASE,
)
_DATE_PARAMETER = re.compile(
    r"(?:^|&)(?:(?:[\w%-]*?(?:[_-]|%5b)|cal|start|end|from|to|event)?(?:year|month|week|date)"
    r"(?:%5d|\])?|day|ano|mes|dia|jahr|monat|mois|annee)="
    rf"[-\d]|={_YEAR}[-/]\d\d?(?:[-/]\d\d?)?(?:&|$)|(?:^|&)(?:y|yr)={_YEAR}(?:&|$)",
    re.IGNORECASE,
)
_CALENDAR = re.compile(r"/(?:[ck]alend\w*|cal|agenda)(?:\.\w+)?(?=[-/\d]*$)", re.IGNORECASE)
_DAY_AT_END = re.compile(
    rf"(?<!\d)(?:({_YEAR})[-/_.]?(\d\d)[-/_.]?(\d\d)|(\d\d)[-_.](\d\d)[-_.]({_YEAR}))"
    r"(?:\.\w{3,5}|/)?$"
)
_SPEAKS_OF_CALENDAR = re.compile(r"[ck]alend|agenda|\bcal\b|\bevent|\btermine\b", re.IGNORECASE)


def is_dated(url: str) -> bool:
    """Whether the URL ends in a date, has one as a parameter, or is that of a calendar."""
    path, _, query = url.partition("?")
    dated = _DATE_AT_END.search(path, max(len(path) - 24, 0)) or _CALENDAR.search(path)
    return bool(dated or (query and _DATE_PARAMETER.search(query)))


def may_be_dated_document(url: str) -> bool:
    """Whether its path ends in a day that has come, and does not speak of a calendar."""
    path = url.split("/", 3)[-1]
    day = _DAY_AT_END.search(path)
    if not day or "?" in path or _SPEAKS_OF_CALENDAR.search(path):
        return False
    written = day.group(1, 2, 3) if day[1] else day.group(6, 5, 4)
    return "-".join(written) <= datetime.date.today().isoformat()
