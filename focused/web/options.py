"""How a server was asked to run."""

from __future__ import annotations

import ipaddress
import os
import re
import secrets
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from focused.errors import InputError

DEFAULT_TILES = "https://tile.openstreetmap.org/{z}/{x}/{y}.png"
DEFAULT_ATTRIBUTION = "© OpenStreetMap contributors"

_TOKEN = re.compile(r"[\w.~+/=-]{8,200}", re.ASCII)
_TILES = re.compile(r"https?://(\{s\}\.)?[\w.-]+(:\d+)?/\S*", re.ASCII)


def _tiles_from_environment() -> str:
    return os.environ.get("FOCUSED_MAP_TILES", DEFAULT_TILES)


@dataclass
class ServerOptions:
    host: str = "127.0.0.1"
    port: int = 8000
    token: str | None = None  # made up if others can reach the server and none is given
    allowed_hosts: tuple[str, ...] = ()  # further names for the Host header, such as a proxy's
    allow_private: bool = False  # whether crawls from the page may reach private addresses
    map_tiles: str = field(default_factory=_tiles_from_environment)  # "" or "none" for no tiles
    map_attribution: str | None = None
    scrapyd: str | None = None  # run crawls there, and not as processes of the server's own
    crawl_settings: dict[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if not 0 <= self.port <= 65535:
            raise InputError(f"the port must be from 0 to 65535, not {self.port}")
        if self.token and not _TOKEN.fullmatch(self.token):
            raise InputError("the token must be 8 to 200 letters, digits or any of . _ ~ + / = -")
        if not self.token and (self.allowed_hosts or not is_loopback(self.host)):
            self.token = secrets.token_urlsafe(24)
        if self.map_tiles.lower() == "none":
            self.map_tiles = ""
        if self.map_tiles and not _TILES.fullmatch(self.map_tiles):
            raise InputError(f"FOCUSED_MAP_TILES must be none or a URL like {DEFAULT_TILES}")
        if self.map_attribution is None and self.map_tiles == DEFAULT_TILES:
            self.map_attribution = DEFAULT_ATTRIBUTION

    @property
    def tile_origin(self) -> str:
        """Where tiles come from, as a content security policy names it."""
        parts = urlsplit(self.map_tiles.replace("{s}", "*"))
        return f"{parts.scheme}://{parts.netloc}" if self.map_tiles else ""


def ip_address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host.strip("[]"))
    except ValueError:
        return None


def is_loopback(host: str) -> bool:
    address = ip_address(host)
    return address.is_loopback if address else host.lower().rstrip(".") == "localhost"
