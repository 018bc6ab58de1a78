"""Find URLs in text that a person typed: bare domains, bullets, quotes, commas, remarks."""

from __future__ import annotations

import re

from focused.urls import canonical
from focused.urls.sites import has_public_suffix

_INVISIBLE = re.compile(r"[\ufeff\u200b\u200e\u200f\u2060\xad\x1a\0]|\x1b\[[\d;]*m")
_COMMENT = re.compile(r"\s*(?:#|```|//(?:\s|https?:|$))")
_REMARK = re.compile(r"\s(?:#|//\s).*")
_BULLET = re.compile(r"\s*(?:[•◦▪‣·●■]\s*|(?:[-*+–—>]|\(?\d{1,4}[.)])\s+)(?:\[[ xX]\]\s+)?")
_WORD = re.compile(r"<(https?://[^\s<>]+)>|\[[^\[\]]*\]\((https?://\S+)\)|([^\s<>\"“”«»、，；]+)")
_SCHEME = re.compile(r"(?<![a-z])https?:[/\\]{1,2}", re.IGNORECASE)
_BARE = re.compile(
    r"(?P<user>[^\s/:@]+:[^\s/@]+@)?(?P<host>[^\s/:@?#,;|]+|\[[\da-fA-F:]+\])"
    r"(?P<port>:\d{1,5})?(?:[/?#]|$)"
)
_LOCAL_HOST = re.compile(
    r"(?:.+\.)?localhost|.+\.(?:local|test|example|internal|lan)|\d+(?:\.\d+){3}|\[.+\]"
)
# These top-level domains end a page's name more often than a site's.
_PAGE_ENDING = re.compile(r"\.(?:do|pl|py|sh|md|zip|ps|mov)(?:[/?#]|$)")
_ABBREVIATION = re.compile(r"[._][A-Z][a-z]{0,3}\.$")  # as in /wiki/Apple_Inc.
_SEPARATOR = re.compile(r"([,;|]+)")
_LONGEST_WORD = 1_000_000


def visible(text: str) -> str:
    """Without the marks and colour codes that come along when text is copied."""
    return _INVISIBLE.sub("", text)


def clean_line(line: str) -> str:
    """The line without its bullet or number; empty for a comment."""
    line = visible(line)
    if _COMMENT.match(line):
        return ""
    bullet = _BULLET.match(line)
    return line[bullet.end() if bullet else 0 :].strip()


def find_urls(text: str) -> list[str]:
    """The URLs in a line or cell, each with a scheme but otherwise as written."""
    return [url for url in find_entries(text) if _SCHEME.match(url) and canonical(url)]


def find_entries(text: str) -> list[str]:
    """As `find_urls`, with the words that are no URL among them."""
    written: list[str] = []
    for exact, linked, word in _WORD.findall(_REMARK.sub("", visible(text))):
        parts = [exact or linked] if not word else map(_trim, _split(word[:_LONGEST_WORD]))
        written += filter(None, parts)
    # Next to a full URL, a word such as "Amazon.com" is its name, unless a comma lists it.
    if any(map(_SCHEME.match, written)) and not re.search("[,;，、；]", text):
        return written
    return [_with_scheme(word) or word for word in written]


def _split(word: str) -> list[str]:
    """Cut at each comma, semicolon or bar that is not part of a URL."""
    first, *rest = _SEPARATOR.split(word)
    parts = [first]
    for separator, piece in zip(rest[::2], rest[1::2], strict=True):
        if _continues(parts[-1], piece):
            parts[-1] += separator + piece
        else:
            parts.append(piece)
    return parts


def _continues(url: str, piece: str) -> bool:
    if not piece or _SCHEME.match(piece.lstrip("'([")) or len(url) > 4096:
        return False
    _, slash, path = _SCHEME.sub("", url, 1).replace("?", "/?").partition("/")
    if not slash:
        return "@" in piece.partition("/")[0] and ":" in url.partition("://")[2]  # a password
    if not path or piece.startswith("www."):
        return False
    return "?" in path or bool(_PAGE_ENDING.search(piece)) or not _with_scheme(piece)


def _trim(word: str) -> str:
    """Without the label, brackets, quotes and full stop around it."""
    scheme = _SCHEME.search(word)
    if scheme and "/" not in word[: scheme.start()]:
        word = word[scheme.start() :]
    word = word.lstrip("('‘`*•")[:4096]
    while word:
        last = word[-1]
        if last == "." and _ABBREVIATION.search(word):
            break
        opening = {")": "(", "]": "["}.get(last)
        if last not in ".:'’`*。" and not (opening and word.count(last) > word.count(opening)):
            break
        word = word[:-1]
    return word


def _with_scheme(word: str) -> str | None:
    word = word.removeprefix("//")
    match = _BARE.match(word)
    if not match or _SCHEME.match(word) or word.lower().startswith("mailto:"):
        return None
    # Plain HTTP reaches old sites too, and the others redirect. A password must not travel so.
    url = f"{'https' if match['user'] or match['port'] == ':443' else 'http'}://{word}"
    host = match["host"].lower().rstrip(".")
    if _LOCAL_HOST.fullmatch(host):
        return url
    parsed = canonical(url) if "." in host else None
    return url if parsed and has_public_suffix(parsed) else None
