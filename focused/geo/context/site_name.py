"""What a site calls itself."""

from __future__ import annotations

import re

from focused.geo.markup.entities import clean
from focused.geo.markup.schema_org import site_names
from focused.geo.plain import key, plain
from focused.geo.reading.labels import Labels
from focused.page import Page

_TITLE_PARTS = re.compile(r" [-–—:»>/~]+ |[|•·–—]|: ")
_HOST = re.compile(r"//(?:www\.)?([^/.:]+)")


def site_name(page: Page, labels: Labels) -> str | None:
    declared = clean(page.meta.get("og:site_name")) or next(site_names(page.json_ld), None)
    for title in (declared, page.title):
        parts = [part.strip() for part in _TITLE_PARTS.split((title or "")[:300])]
        parts = [part for part in parts if 2 < len(part) <= 70 and not labels.is_generic(key(part))]
        if parts:
            return max(parts, key=lambda part: _likeness(part, page, labels))
    return None


def _likeness(part: str, page: Page, labels: Labels) -> tuple[bool, bool, bool]:
    """A title's part is the name if the domain spells it, or the page's last lines repeat it."""
    host = _HOST.search(page.url or "")
    domain, letters = key(host[1]).replace(" ", "") if host else "", key(part).replace(" ", "")
    in_domain = min(len(domain), len(letters)) > 3 and (domain in letters or letters in domain)
    signed = key(part) in key(page.text[-400:])
    return in_domain, signed, bool(labels.organization.search(plain(part).lower()))
