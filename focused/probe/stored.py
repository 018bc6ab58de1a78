"""What a probe takes from the store: the sites of a crawl, and the work of a run that was cut."""

from __future__ import annotations

import itertools
from collections import defaultdict
from collections.abc import Sequence

from focused.errors import InputError
from focused.store import Record, Store
from focused.store.runs import Run


def seeds_of_crawl(store: Store, crawl: str) -> list[str]:
    """For each site, its page that is nearest the seeds, among those with a search box if any."""
    best: dict[str, tuple[bool, int, int, str]] = {}
    for page in store.pages.find(crawl=crawl):
        if page["url"].startswith(("http:", "https:")) and (page.get("status") or 200) < 300:
            has_box = any(form["query_field"] for form in page.get("search_forms") or ())
            rank = (not has_box, page.get("depth") or 0, len(page["url"]), page["url"])
            best[page["site"]] = min(rank, best.get(page["site"], rank))
    if not best:
        known = sorted({run.crawl for run in store.runs.find() if run.spider == "topical"})
        hint = f"; it has {', '.join(known[:10])}" if known else ""
        raise InputError(f"from_crawl: the store has no page of a crawl named {crawl!r}{hint}")
    return [url for *_, url in best.values()]


def resumed_runs(store: Store, run: Run, endings: Sequence[str]) -> list[Run]:
    """The same command's runs since one had such an outcome, the latest first."""
    earlier = (other for other in reversed(store.runs.find(run.crawl)) if other.id != run.id)
    return list(
        itertools.takewhile(
            lambda other: other.outcome not in endings and other.arguments == run.arguments, earlier
        )
    )


def finished_before(store: Store, run: Run, queries: Sequence[str]) -> dict[str, list[Record]]:
    """The records, by seed, that the same command completed since it last ran to its end."""
    cut = resumed_runs(store, run, ["finished"])
    if not cut:
        return {}
    latest: dict[str, dict[str, Record]] = defaultdict(dict)
    for record in store.sources.find():
        is_ours = record.get("crawl") == run.crawl and record["probed_at"] >= cut[-1].started_at
        if is_ours and record["status"] != "error":
            latest[record["url"]][record["query"]] = record
    return {
        seed: [records[query] for query in queries]
        for seed, records in latest.items()
        if records.keys() >= set(queries)
    }
