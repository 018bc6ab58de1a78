"""The fields of a page record."""

from __future__ import annotations

from typing import Any

from focused.urls import site_of

Record = dict[str, Any]


def blank_record(url: str | None, **known: Any) -> Record:
    """The record of a page of which nothing has been read."""
    return {
        "url": url,
        "site": site_of(url) if url else None,
        "status": None,
        "fetched_at": None,
        "depth": None,
        "parent": None,
        "title": None,
        "language": None,
        "text": None,
        "score": 0.0,
        "relevant": False,
        "duplicate_of": None,
        "hit_count": None,
        "search_forms": [],
        "phones": [],
        "addresses": [],
        "content_type": None,
        "canonical_url": None,
        "needs_javascript": False,
        "notes": [],
        "error": None,
    } | known
