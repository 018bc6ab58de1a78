"""Street addresses and phones: found on a page, and placed on the map."""

from focused.geo.geoparser import SiteLocalities, check_country, geoparse, warm_up

__all__ = ["SiteLocalities", "check_country", "geoparse", "warm_up"]
