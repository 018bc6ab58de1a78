"""What comes back from the analysis of one page."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from focused.analysis.fields import Record

HIT_NUMBERS = "focused.analysis.analysers.hit_numbers"
ADDRESSES = "focused.analysis.analysers.addresses_and_phones"


@dataclass
class Analysis:
    record: Record  # without what the pipelines fill in
    findings: dict[str, Any] = field(default_factory=dict)  # by analyser
    digest: Any = None  # words and links, for the strategy
    sketch: str | None = None  # for finding near duplicates
    refresh_url: str | None = None
    feed_urls: list[str] = field(default_factory=list)
    noindex: bool = False
    nofollow: bool = False

    def add_error(self, message: str) -> None:
        self.record["error"] = "; ".join(filter(None, (self.record["error"], message)))
