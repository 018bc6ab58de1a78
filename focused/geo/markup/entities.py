"""One shape for what each vocabulary says about a business or a venue."""

from __future__ import annotations

import html
import re
from collections.abc import Iterable
from dataclasses import dataclass, field

MAX_ENTITIES = 1_000
# Types that say only that something has a name.
_NO_CATEGORY = frozenset(
    {"Thing", "Place", "Organization", "LocalBusiness", "Corporation", "PostalAddress", "Person"}
    | {"ContactPoint", "WebSite", "WebPage"}
)
_TAG = re.compile(r"<[^<>]{0,200}>")


@dataclass(slots=True)
class Entity:
    name: str | None = None
    category: str | None = None
    street: str | None = None  # with its number, or the whole address in one string
    city: str | None = None
    state: str | None = None
    postcode: str | None = None
    country: str | None = None
    latitude: str | None = None
    longitude: str | None = None
    map_url: str | None = None
    phones: list[str] = field(default_factory=list)

    @property
    def has_address(self) -> bool:
        return bool(self.street or self.postcode)


def clean(value: object) -> str | None:
    """Text or a number as one line. Templates leave entities and tags in JSON."""
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        return None
    text = _TAG.sub(" ", html.unescape(str(value)[:300])).encode("utf-8", "replace").decode()
    return " ".join(text.replace("\0", "").split()) or None


def category_of(types: Iterable[object]) -> str | None:
    names = (re.split("[/:#]", kind)[-1] for kind in types if isinstance(kind, str))
    return next((clean(name) for name in names if name and name not in _NO_CATEGORY), None)
