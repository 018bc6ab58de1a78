"""The host and the site of a canonical URL."""

from __future__ import annotations

import functools
import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import tldextract

_IP_HOST = re.compile(r"\[|[\d.]+(?::\d+)?$")


def host_of(url: str) -> str:
    """The host, with its port unless that is the default: the unit of politeness."""
    return url.split("/", 3)[2]


def site_of(url: str) -> str:
    """The registrable domain, or host and port for an IP address or a bare name."""
    return _site_of_host(host_of(url))


def has_public_suffix(url: str) -> bool:
    """Whether the host ends as a domain does, which "notes.txt" and "St.Louis" do not."""
    return bool(_suffixes()(host_of(url)).suffix)


@functools.lru_cache(maxsize=65_536)
def _site_of_host(host: str) -> str:
    if _IP_HOST.match(host) or "." not in host:
        return host
    name = host.partition(":")[0].rstrip(".")
    return _suffixes()(name).top_domain_under_public_suffix or ".".join(name.split(".")[-2:])


@functools.cache
def _suffixes() -> tldextract.TLDExtract:
    import tldextract

    # With no URLs it reads the list that it ships and downloads nothing.
    return tldextract.TLDExtract(
        suffix_list_urls=(), cache_dir=None, include_psl_private_domains=True
    )
