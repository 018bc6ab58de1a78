"""Tell menus, headers and footers from content, and hidden elements from shown ones."""

from __future__ import annotations

import functools
import re

from focused.page.model import Zone

ZONE_OF_TAG: dict[str, Zone] = {
    "nav": "nav",
    "header": "header",
    "footer": "footer",
    "aside": "aside",
}
ZONE_OF_ROLE: dict[str, Zone] = {
    "navigation": "nav",
    "banner": "header",
    "contentinfo": "footer",
    "complementary": "aside",
}
_ZONE_NAME = re.compile(
    r"(?:^|\s)(?:(?:site|page|main|top|global)[-_]?)?"
    r"(?:(?P<nav>nav|navbar|navigation|menu|breadcrumbs?)|(?P<header>header|masthead)"
    r"|(?P<footer>footer|rodape)|(?P<aside>sidebar))(?:\s|$)",
    re.IGNORECASE,
)
_HIDING_CLASSES = frozenset({"hidden", "hide", "d-none", "is-hidden", "ng-hide"})
HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)


@functools.lru_cache(maxsize=16_384)
def read_names(names: str) -> tuple[Zone | None, bool]:
    """The zone that a class or id attribute names, and whether it hides its element."""
    match = _ZONE_NAME.search(names)
    zone = ZONE_OF_TAG[match.lastgroup] if match and match.lastgroup else None
    return zone, not _HIDING_CLASSES.isdisjoint(names.split())
