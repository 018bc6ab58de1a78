"""URL identity: one spelling for each URL, and the host and site that it belongs to."""

from focused.urls.canonical import canonical, redact
from focused.urls.sites import host_of, site_of

__all__ = ["canonical", "host_of", "redact", "site_of"]
