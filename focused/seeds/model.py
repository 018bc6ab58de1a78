"""A list of seeds, and what was wrong with it."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple
from urllib.parse import quote

from focused.urls import host_of


class Problem(NamedTuple):
    """A line, row or entry that holds no URL."""

    line: int
    text: str  # shortened, and without credentials

    def __str__(self) -> str:
        return f"line {self.line} holds no URL: {self.text!r}"


@dataclass(slots=True)
class SeedList:
    urls: list[str] = field(default_factory=list)  # canonical, distinct, in the list's order
    problems: list[Problem] = field(default_factory=list)
    credentials: dict[str, tuple[str, str]] = field(default_factory=dict, repr=False)  # by host

    def as_text(self) -> str:
        """Text from which `parse_seeds` gives these URLs and credentials on another machine."""
        return "".join(f"<{self._with_credentials(url)}>\n" for url in self.urls)

    def _with_credentials(self, url: str) -> str:
        if host_of(url) not in self.credentials:
            return url
        user, password = (quote(part, safe="") for part in self.credentials[host_of(url)])
        return url.replace("://", f"://{user}:{password}@", 1)
