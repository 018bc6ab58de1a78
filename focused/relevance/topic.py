"""What a crawl looks for."""

from __future__ import annotations

from focused.relevance.query import Query


class Topic:
    def __init__(self, query: str, profile: str | None = None, semantic: str | None = None) -> None:
        self.query = Query.parse(query)
