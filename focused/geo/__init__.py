"""Street addresses and phones: found on a page, and placed on the map."""

from __future__ import annotations

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from focused.geo.geoparser import check_country, geoparse, warm_up
    from focused.geo.localities import SiteLocalities

__all__ = ["SiteLocalities", "check_country", "geoparse", "warm_up"]


def __getattr__(name: str) -> object:
    # Imported late, so that the gazetteer and the places can be used without the geoparser.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module = "localities" if name == "SiteLocalities" else "geoparser"
    return getattr(importlib.import_module(f"{__name__}.{module}"), name)
