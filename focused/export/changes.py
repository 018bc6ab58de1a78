"""The pages that are new, changed or gone since a moment: what a search index has to follow."""

from __future__ import annotations

import re
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta

from focused.errors import InputError
from focused.store import Record, Store
from focused.text.times import timestamp

LAST = "last"

_UNITS = {
    **dict.fromkeys(("s", "sec", "secs", "second", "seconds"), 1),
    **dict.fromkeys(("m", "min", "mins", "minute", "minutes"), 60),
    **dict.fromkeys(("h", "hr", "hrs", "hour", "hours"), 3600),
    **dict.fromkeys(("d", "day", "days"), 86_400),
    **dict.fromkeys(("w", "week", "weeks"), 7 * 86_400),
}
_SPAN = re.compile(rf"(\d+(?:\.\d+)?) ?({'|'.join(_UNITS)})(?![a-z]) ?")
_EPOCH_SECONDS = re.compile(r"@?(\d{9,10}(?:\.\d+)?)")


def parse_since(text: str, now: datetime | None = None) -> str:
    """LAST, or the timestamp of a time or of a duration ago. A time with no zone is local."""
    typed = " ".join(text.lower().split()).removesuffix(" ago")
    if typed == LAST:
        return LAST
    try:
        if typed and not _SPAN.sub("", typed):
            seconds = sum(float(amount) * _UNITS[unit] for amount, unit in _SPAN.findall(typed))
            return timestamp((now or datetime.now(UTC)) - timedelta(seconds=seconds))
        if epoch := _EPOCH_SECONDS.fullmatch(typed):
            return timestamp(datetime.fromtimestamp(float(epoch[1]), UTC))
        return timestamp(datetime.fromisoformat(typed.upper()))
    except (ValueError, OverflowError, OSError):
        raise InputError(
            "--since takes a time (2026-03-01, 2026-03-01T02:00Z), "
            f"a duration (90m, 24h, 7d) or 'last', not {text!r}"
        ) from None


def changed_pages(
    store: Store, since: str, *, crawl: str | None = None, relevant: bool = False
) -> Iterator[Record]:
    """Records with `deleted` added. With `relevant`, one that left the topic is deleted too."""
    starts = _latest_starts(store, crawl) if since == LAST else {crawl: since}
    crawls = set() if crawl else {run.crawl for run in store.runs.find()}
    deletions = []
    for name, start in starts.items():
        for record in store.pages.find(crawl=name, changed_since=start):
            if (row := _row(record, relevant)) and not row["deleted"]:
                yield row
            elif row and not _is_held_elsewhere(store, crawls, record, relevant):
                deletions.append((record["crawl"], record["url"]))
    # These come last, so that another crawl's older record of the URL cannot undo one.
    for key in deletions:
        if row := _row(store.pages.get(*key) or {}, relevant):
            yield row


def _row(record: Record, relevant: bool) -> Record | None:
    change = record.get("change")
    off_topic = relevant and not record.get("relevant")
    if change is None or (off_topic and change == "new"):
        return None
    # A later visit found it unchanged, but the reader has not seen the change before that.
    change = "changed" if change == "unchanged" else change
    return {**record, "change": change, "deleted": change == "gone" or off_topic}


def _is_held_elsewhere(store: Store, crawls: set[str], record: Record, relevant: bool) -> bool:
    """Whether another crawl still wants the page, and has seen it since it went, if it did."""
    since = (record["change"] == "gone" and record.get("fetched_at")) or ""
    others = (store.pages.get(crawl, record["url"]) for crawl in crawls - {record["crawl"]})
    return any(
        other.get("change") not in (None, "gone")
        and (other.get("fetched_at") or "") >= since
        and (other.get("relevant") or not relevant)
        for other in filter(None, others)
    )


def _latest_starts(store: Store, crawl: str | None) -> dict[str | None, str]:
    """When each crawl's last pass but one ended, since pages may be placed anew between passes."""
    runs = store.runs.find(crawl)
    if not runs:
        raise InputError(f"--since last needs a run, and {store.location} has none")
    starts: dict[str | None, str] = {}
    for name in dict.fromkeys(run.crawl for run in runs):
        own = [run for run in runs if run.crawl == name]
        latest = max(run.round for run in own)
        began = min(run.started_at for run in own if run.round == latest)
        ends = (run.ended_at for run in own if run.round == latest - 1 and run.ended_at)
        starts[name] = min(began, max(ends, default=began))
    return starts
