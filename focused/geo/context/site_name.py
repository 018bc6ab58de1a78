"""What a site calls itself."""

from __future__ import annotations

import re

from focused.geo.markup.entities import clean
from focused.geo.markup.schema_org import site_names
from focused.geo.plain import key, plain
from focused.geo.reading.labels import Labels
from focused.page import Page

_TITLE_PARTS = re.compile(r" [-–—:»>/~]+ |[|•·–—]|: ")
_COPYRIGHT = re.compile(r"©[ \d,–-]*(?:Copyright[ \d,–-]*)?(?:by )?([A-ZÀ-Ý][^\n.,|©]{2,60})")
_HOST = re.compile(r"//(?:www\.)?([^/.:]+)")


def site_name(page: Page, labels: Labels) -> str | None:
    declared = clean(page.meta.get("og:site_name")) or next(site_names(page.json_ld), None)
    declared = None if "://" in (declared or "") else declared
    parts = _parts(declared, labels) or _parts(page.title, labels)
    best = max(parts, key=lambda part: _likeness(part, page, labels), default=None)
    if best and (declared or any(_likeness(best, page, labels))):
        return best
    # A title that nothing bears out may be an article's or a query's.
    owner = _COPYRIGHT.search(page.text[-1500:])
    is_name = best is not None and best[0].isupper() and len(best.split()) <= 6
    return next(iter(_parts(owner and owner[1], labels)), best if is_name else None)


def _parts(title: str | None, labels: Labels) -> list[str]:
    parts = [part.strip() for part in _TITLE_PARTS.split((title or "")[:300])]
    return [part for part in parts if 2 < len(part) <= 70 and not labels.is_generic(key(part))]


def _likeness(part: str, page: Page, labels: Labels) -> tuple[bool, bool, bool]:
    """A title's part is the name if the domain spells it, or the page's last lines repeat it."""
    host = _HOST.search(page.url or "")
    domain, letters = key(host[1]).replace(" ", "") if host else "", key(part).replace(" ", "")
    in_domain = min(len(domain), len(letters)) > 3 and (domain in letters or letters in domain)
    signed = key(part) in key(page.text[-400:])
    return in_domain, signed, bool(labels.organization.search(plain(part).lower()))
