"""Reverse searching, the paper's Algorithm 1."""

from __future__ import annotations

from typing import Any

from focused.relevance import Topic
from focused.relevance.scoring import score_text
from focused.urls import site_of


class ReverseSearch:
    def __init__(self, topic: Topic) -> None:
        self._topic = topic
        self._sites: dict[str, dict[str, float]] = {}

    def add(self, url: str, text: str = "", parent: str | None = None) -> None:
        self._sites.setdefault(site_of(url), {})[url] = score_text(f"{url} {text}", self._topic)

    def add_digest(self, seed_url: str, digest: dict[str, Any]) -> None:
        for link in digest["links"]:
            self.add(link[0], parent=seed_url)

    def sites(self) -> list[dict[str, Any]]:
        records = []
        for site, scores in self._sites.items():
            ranked = sorted(scores, key=scores.__getitem__, reverse=True)
            urls = [url for url in ranked if scores[url] >= 0.5]
            records.append(
                {
                    "site": site,
                    "url": ranked[0],
                    "score": scores[ranked[0]],
                    "relevant": bool(urls),
                    "relevant_links": len(urls),
                    "irrelevant_links": len(ranked) - len(urls),
                    "urls": urls[:20],
                }
            )
        return sorted(records, key=lambda record: -record["score"])
