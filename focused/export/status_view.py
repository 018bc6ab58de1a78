"""The status report for a person."""

from __future__ import annotations

from datetime import datetime, timedelta

from rich.console import Console
from rich.table import Table

from focused.export.status import PATTERNS, Report
from focused.export.wording import counted, percent, plain, table

_RUNS_SHOWN = 5
_COLOURS = {"finished": "green", "running": "cyan", "stopped": "yellow"}


def show_status(console: Console, report: Report, *, all_runs: bool = False) -> None:
    console.print(plain(f"Store: {report['store']}"), soft_wrap=True)
    if not report["crawls"]:
        console.print("It holds no crawl yet.")
    for crawl in report["crawls"]:
        console.print()
        console.rule(plain(crawl["crawl"], "bold"), align="left", style="dim")
        _show_totals(console, crawl)
        runs = [run for run in report["runs"] if run["crawl"] == crawl["crawl"]]
        if runs:
            _show_runs(console, runs, runs if all_runs else runs[-_RUNS_SHOWN:])
        if crawl["best_sites"]:
            sites = [
                [site["site"], site["pages"], site["relevant"], f"{site['score']:.2f}"]
                for site in crawl["best_sites"]
            ]
            console.print(table("Best sites", "Site|>Pages|>Relevant|>Mean score", sites))
        if any(row["extracted"] for row in crawl["patterns"]):
            console.print(*_pattern_tables(crawl["patterns"]))


def _show_totals(console: Console, crawl: Report) -> None:
    if crawl["query"]:
        console.print(plain(f'A {crawl["spider"]} crawl for "{crawl["query"]}".'))
    if crawl["pages"]:
        sites = f" on {counted(crawl['sites'], 'site')}" if crawl["sites"] else ""
        console.print(
            plain(
                f"{counted(crawl['pages'], 'page')}{sites}, "
                f"{crawl['relevant']:,} relevant ({percent(crawl['harvest'])}). "
                f"{counted(crawl['places'], 'place')}, {crawl['relevant_places']:,} on the topic."
            )
        )
    console.print()


def _show_runs(console: Console, runs: list[Report], shown: list[Report]) -> None:
    title = "Runs" if shown == runs else f"The last {len(shown)} of {len(runs)} runs (--crawl: all)"
    if any("pages" in run["counts"] for run in shown):
        headings = "Started|>Took|Outcome|>Pages|>Harvest|>New|>Changed|>Gone"
        rows = [[*_outcome(run), *_page_counts(run)] for run in shown]
    else:  # a probe counts sites, by their status
        headings = "Started|>Took|Outcome|Counts"
        rows = [[*_outcome(run), _ranked(run["counts"])] for run in shown]
    console.print(table(title, headings, rows))
    details: list[list[object]] = []
    for run in shown:
        notes = [("Ended", run["message"])] if run["outcome"] != "finished" else []
        notes += [(kind.capitalize(), _ranked(run[kind])) for kind in ("skipped", "failed")]
        details += [[_started(run), what, why] for what, why in notes if why]
    if details:
        console.print(table("What was not fetched", "Run|What|Why", details))


def _outcome(run: Report) -> list[object]:
    start, end = run["started_at"], run["ended_at"] or run["updated_at"]
    took = datetime.fromisoformat(end) - datetime.fromisoformat(start)
    return [
        _started(run),
        timedelta(seconds=round(took.total_seconds())),
        plain(run["outcome"], _COLOURS.get(run["outcome"], "red")),
    ]


def _page_counts(run: Report) -> list[object]:
    return [
        run["counts"].get("pages", 0),
        percent(run["harvest"]),
        *(run["counts"].get(change, 0) for change in ("new", "changed", "gone")),
    ]


def _started(run: Report) -> str:
    return f"{datetime.fromisoformat(run['started_at']).astimezone():%Y-%m-%d %H:%M:%S}"


def _ranked(counts: dict[str, int]) -> str:
    ranked = sorted(counts.items(), key=lambda item: -item[1])
    return ", ".join(f"{name} ({number:,})" for name, number in ranked)


def _pattern_tables(rows: list[Report]) -> tuple[Table, Table]:
    pages = [[PATTERNS[row["pattern"]], row["pages"], percent(row["page_share"])] for row in rows]
    addresses = [
        [
            PATTERNS[row["pattern"]],
            row["extracted"],
            percent(row["geocoded_share"]),
            percent(row["on_street_share"]),
        ]
        for row in rows
    ]
    return (
        table("Pages that include each pattern", "Pattern|>Pages|>Share", pages),
        table(
            "Addresses extracted and geocoded",
            "Pattern|>Extracted|>Geocoded|>To a street",
            addresses,
        ),
    )
