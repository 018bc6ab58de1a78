"""Where a page's links really lead: a visitor needs the session ids that canonical URLs lack."""

from __future__ import annotations

import re

from focused.forms.finder import resolve
from focused.page import Page
from focused.urls import canonical

_REFRESH_TARGET = re.compile(r"""[;,]\s*(?:url\s*=\s*)?['"]?([^'"]+)""", re.IGNORECASE)


def with_session(url: str, page: Page) -> str:
    """The canonical URL of one of the page's links, frames or refresh, as the page wrote it."""
    elements = page.root.iter("a", "area", "frame", "iframe")
    references = [element.get("href") or element.get("src") or "" for element in elements]
    references += _REFRESH_TARGET.findall(page.meta.get("refresh", ""))[:1]
    for reference in references:
        if ("=" in reference or "(" in reference) and canonical(reference, page.base_url) == url:
            return resolve(reference, page.base_url) or url
    return url
