"""What the analysers know of the crawl."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from focused.relevance import Topic


@dataclass(frozen=True)
class Brief:
    query: str | None = None
    country: str | None = None
    profile: str | None = None
    semantic: str | None = None
    limits: dict[str, Any] = field(default_factory=dict)  # for focused.page.PageLimits
    timeout: float = 0  # seconds for each step on a page; 0 for no limit

    @cached_property
    def topic(self) -> Topic | None:
        from focused.relevance import Topic

        return Topic(self.query, self.profile, self.semantic) if self.query else None
