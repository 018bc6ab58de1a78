"""The settings that a running crawl needs."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Limits:
    concurrency: int
    retries: int
    backoff: float
    redirects: int
    obey_robots: bool
    trap_patience: int
    worker_timeout: float
