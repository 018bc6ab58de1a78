"""Which IP addresses a crawl may reach."""

from __future__ import annotations

import functools
import ipaddress
import socket
from collections.abc import Iterable
from urllib.parse import urlsplit

from focused.urls.sites import site_of

POLICIES = ("seeds", "never", "always")
LINK_LOCAL = "link-local"

_PRIVATE = ("10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "100.64.0.0/10", "fc00::/7")
_PRIVATE_NETWORKS = [ipaddress.ip_network(network) for network in _PRIVATE]
_NAT64 = ipaddress.ip_network("64:ff9b::/96")


@functools.lru_cache(maxsize=16_384)
def literal_address(name: str) -> str | None:
    """The address that a host name spells out, in any notation, or None for a real name."""
    name = name.strip("[]").rstrip(".").lower()
    if name == "localhost" or name.endswith(".localhost"):
        return "127.0.0.1"
    try:
        if ":" in name:
            return str(ipaddress.IPv6Address(name))
        return socket.inet_ntoa(socket.inet_aton(name))
    except (OSError, ValueError):
        return None


@functools.lru_cache(maxsize=16_384)
def range_of(address: str) -> str | None:
    """The name of the non-public range that holds the address, or None if it is public."""
    ip = ipaddress.ip_address(address)
    if isinstance(ip, ipaddress.IPv6Address):
        inner = ipaddress.IPv4Address(int(ip) & 0xFFFFFFFF) if ip in _NAT64 else None
        ip = ip.ipv4_mapped or ip.sixtofour or inner or ip
    if ip.is_loopback or ip.is_unspecified:
        return "loopback"
    if ip.is_link_local:
        return LINK_LOCAL
    for network in _PRIVATE_NETWORKS:
        if ip in network:
            return str(network)
    return None if ip.is_global and not ip.is_multicast else "reserved"


class AddressRules:
    """Public addresses are open. A private seed opens its own range, but never link-local.

    A seed that is private only by its DNS answer opens that range for its own site alone, so
    that one lapsed domain in a list of hundreds cannot open the user's network to the rest.
    """

    def __init__(self, policy: str = "seeds", *, link_local: bool = False) -> None:
        self._policy, self._link_local = policy, link_local
        self._open: set[tuple[str | None, str | None]] = set()  # range, and site or None for any
        self._unresolved: dict[str, set[str]] = {}  # named seeds, by site

    def add_seeds(self, urls: Iterable[str]) -> None:
        for name in (urlsplit(url).hostname or "" for url in urls):
            if address := literal_address(name):
                self._open.add((range_of(address), None))
            else:
                self._unresolved.setdefault(_site(name), set()).add(name)

    def seeds_to_resolve(self, name: str, address: str) -> list[str]:
        """The seeds whose own addresses decide about this one. See `seed_resolved`."""
        return sorted(self._unresolved.get(_site(name), ())) if range_of(address) else []

    def seed_resolved(self, name: str, address: str | None) -> None:
        self._unresolved[_site(name)].discard(name)
        if address:
            self._open.add((range_of(address), _site(name)))

    def refusal(self, name: str, address: str) -> str | None:
        kind = range_of(address)
        if kind == LINK_LOCAL:
            return None if self._link_local else "link-local address"
        if kind is None or self._policy == "always":
            return None
        seeded = (kind, None) in self._open or (kind, _site(name)) in self._open
        return None if seeded and self._policy == "seeds" else "private address"


def in_same_range(url: str, others: Iterable[str]) -> list[str]:
    """Those URLs that spell out an address in the private range that `url` spells out."""

    def spelled(one: str) -> str | None:
        address = literal_address(urlsplit(one).hostname or "")
        return range_of(address) if address else None

    return [other for other in others if spelled(other) and spelled(other) == spelled(url)]


def _site(name: str) -> str:
    return site_of(f"http://{name}/")
