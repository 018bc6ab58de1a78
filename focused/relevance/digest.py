"""All that a strategy needs of a page."""

from __future__ import annotations

from typing import Any

from focused.page import Page
from focused.relevance.scoring import score_page, score_text
from focused.relevance.topic import Topic


def digest_page(page: Page, topic: Topic) -> dict[str, Any]:
    urls = dict.fromkeys(link.url for link in page.links if not link.nofollow)
    return {
        "score": score_page(page, topic)[0],
        "links": [[url, score_text(url, topic)] for url in urls],
    }
