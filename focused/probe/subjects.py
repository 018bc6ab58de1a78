"""Tell a site's subject from its hits for the probe queries of each category."""

from __future__ import annotations

import functools
import itertools
import tomllib
from collections import Counter
from importlib import resources
from typing import Any

from focused.probe.plan import Categories
from focused.probe.search import Search

MIN_COVERAGE = 5
MIN_SPECIFICITY = 0.3


async def measure_subjects(search: Search, categories: Categories) -> list[dict[str, Any]]:
    """Coverage is a category's hits, and specificity their share of all. The largest first."""
    coverage = Counter(dict.fromkeys(categories, 0))
    # Round by round, so that the cap on queries cuts every category alike.
    for queries in itertools.zip_longest(*categories.values()):
        asked = [(name, query) for name, query in zip(categories, queries, strict=True) if query]
        if sum(not search.has_asked(query) for _, query in asked) > search.queries_left:
            break
        counts = [(name, (await search.ask(query)).hit_count) for name, query in asked]
        if search.stopped_by:
            break
        for name, count in counts:
            coverage[name] += count["value"] if count else 0
    total = coverage.total()
    return [
        {"name": name, "coverage": hits, "specificity": round(hits / total, 3)}
        for name, hits in coverage.most_common()
        if total
    ]


def main_subject(subjects: list[dict[str, Any]]) -> str | None:
    """The category that stands out. A general collection has none."""
    if not subjects:
        return None
    best = subjects[0]
    # Among a few categories, even shares are large ones.
    needed = max(MIN_SPECIFICITY, min(1.0, 1.2 / len(subjects)))
    stands_out = best["coverage"] >= MIN_COVERAGE and best["specificity"] >= needed
    return str(best["name"]) if stands_out else None


@functools.cache
def built_in_categories(language: str | None) -> Categories:
    """The categories with their queries in the site's language, or else in English."""
    files = {
        f.name: f for f in resources.files("focused.probe").joinpath("data/subjects").iterdir()
    }
    return tomllib.loads(files.get(f"{language}.toml", files["en.toml"]).read_text("utf-8"))
