"""A page's phones: those in its text, and those that only its tel: links give."""

from __future__ import annotations

import bisect
from urllib.parse import unquote

from focused.geo.countries import Country
from focused.geo.reading.phones import MAX_CHECKS, Phone, dialled
from focused.page import Page


def with_links(page: Page, visible: list[Phone], country: Country) -> list[Phone]:
    """Where a link shows one number and dials another, the one shown is the one kept up to date."""
    linked = []
    for link in page.other_links[:MAX_CHECKS]:
        index = bisect.bisect(visible, link.start, key=lambda phone: phone.end)
        if link.url[:4].lower() != "tel:" or (
            index < len(visible) and visible[index].start < link.end
        ):
            continue
        target = unquote(link.url[4:]).strip("/ ")
        shown = link.anchor if sum(map(str.isdigit, link.anchor)) >= 8 else ""
        if number := (shown and dialled(shown, country)) or dialled(target, country):
            linked.append(Phone(link.start, link.end, number))
    return sorted(visible + linked)
