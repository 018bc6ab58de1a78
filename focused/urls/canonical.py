"""One spelling for each URL."""

from __future__ import annotations

import atexit
import functools
import re

import can_ada

from focused.urls.sessions import is_tracking

MAX_URL_LENGTH = 2048

_PATH_SESSION = re.compile(
    r";(?:jsessionid|phpsessid|sid)=[^/?;]*|/\(S\(\w{16,}\)\)", re.IGNORECASE
)
_ALREADY_CANONICAL = re.compile(r"https?://[^@?#%;(]*")
_ESCAPE = re.compile(r"%[0-9a-fA-F]{2}")
_STRAY_PERCENT = re.compile(r"%(?![0-9a-fA-F]{2})")  # decoding next to one could form an escape
_UNRESERVED = re.compile(r"[A-Za-z0-9_.~-]")
_CREDENTIALS = re.compile(r"(?<=://)[^/\s?#]*@")


def canonical(url: str, base: str | None = None) -> str | None:
    """The URL as a browser resolves it, less fragment, credentials, session and tracking ids.

    None if it is malformed, longer than MAX_URL_LENGTH, or neither http nor https.
    """
    if len(url) > MAX_URL_LENGTH:
        return None
    try:
        href: str = (_parsed_base(base) + url if base else can_ada.parse(url)).href
    except (ValueError, TypeError):  # TypeError: a lone surrogate
        return None
    if not _ALREADY_CANONICAL.fullmatch(href):
        if not href.startswith(("http://", "https://")):
            return None
        href = _cleaned(href)
    return href if len(href) <= MAX_URL_LENGTH else None


def _cleaned(href: str) -> str:
    address, _, query = href.partition("#")[0].partition("?")
    scheme, _, host, path = address.split("/", 3)
    path = "/" + path
    if "%" in path and not _STRAY_PERCENT.search(path):
        path = _ESCAPE.sub(_normal_escape, path)
    if (";" in path or "(" in path) and _PATH_SESSION.search(path):
        # Parsed again, since "/..;sid=1/" leaves a step upwards.
        return _cleaned(
            can_ada.parse(f"{scheme}//{host}{_PATH_SESSION.sub('', path)}?{query}").href
        )
    if query:
        query = "&".join([pair for pair in query.split("&") if pair and not is_tracking(pair)])
    return f"{scheme}//{host.rpartition('@')[2]}{path}{'?' if query else ''}{query}"


def redact(text: str) -> str:
    """The text with the user name and password taken out of every URI in it."""
    return _CREDENTIALS.sub("", text)


@functools.lru_cache(maxsize=16)
def _parsed_base(base: str) -> can_ada.URL:
    return can_ada.parse(base)


# can_ada prints a warning if one of its objects outlives the interpreter.
atexit.register(_parsed_base.cache_clear)


def _normal_escape(match: re.Match[str]) -> str:
    character = chr(int(match[0][1:], 16))
    return character if _UNRESERVED.match(character) else match[0].upper()
