"""Start, stop and watch crawls. Progress comes from the store, wherever a crawl runs."""

from __future__ import annotations

import threading
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from fastapi import HTTPException

from focused.store import Store
from focused.store.runs import Run
from focused.text.times import timestamp
from focused.web.jobs import Job, ProcessJob
from focused.web.options import ServerOptions
from focused.web.progress import progress_of
from focused.web.scrapyd_job import Scrapyd, ScrapydJob

MAX_RUNNING = 4

_SPIDERS = ("topical", "reverse")


@dataclass
class _Started:
    job: Job
    spider: str
    arguments: Mapping[str, str]
    earlier_runs: set[str]
    started_at: str = field(default_factory=timestamp)
    is_stopping: bool = False


class Crawls:
    def __init__(self, store: Store, location: str, options: ServerOptions) -> None:
        self._store, self._location, self._options = store, location, options
        self._started: dict[str, _Started] = {}
        self._lock = threading.RLock()
        self._scrapyd = Scrapyd(options.scrapyd) if options.scrapyd else None

    def start(self, spider: str, arguments: Mapping[str, str]) -> None:
        name = arguments["crawl"]
        with self._lock:
            if any(c["crawl"] == name and not c["can_resume"] for c in self.progress()):
                raise HTTPException(409, f"the crawl {name} is already running")
            if sum(started.job.is_alive() for started in self._started.values()) >= MAX_RUNNING:
                raise HTTPException(429, f"{MAX_RUNNING} crawls are running: stop one, or wait")
            earlier_runs = {run.id for run in self._store.runs.find(name)}
            job = self._launch(spider, arguments)
            if name in self._started:
                self._started[name].job.close()
            self._started[name] = _Started(job, spider, arguments, earlier_runs)

    def resume(self, name: str) -> None:
        if started := self._started.get(name):  # these still have the seeds' passwords
            return self.start(started.spider, started.arguments)
        runs = [run for run in self._store.runs.find(name) if run.spider in _SPIDERS]
        if not runs:
            raise HTTPException(404, "there is no such crawl")
        given = {key: str(value) for key, value in runs[-1].arguments.items() if value is not None}
        return self.start(runs[-1].spider, {"seeds": "", **given, "crawl": name})

    def stop(self, name: str) -> None:
        with self._lock:
            started = self._started.get(name)
            if not started or not started.job.is_alive():
                raise HTTPException(409, "this server is running no such crawl")
            if not started.is_stopping:
                started.job.stop()
                started.is_stopping = True

    def progress(self) -> list[dict[str, Any]]:
        with self._lock:
            # Asked before the runs are read: a job that has ended has saved its last word.
            alive = {name for name, started in self._started.items() if started.job.is_alive()}
            runs: dict[str, list[Run]] = defaultdict(list, {name: [] for name in self._started})
            for run in self._store.runs.find():
                if run.spider in _SPIDERS:
                    runs[run.crawl].append(run)
            crawls = [self._describe(name, runs[name], name in alive) for name in runs]
        return sorted(crawls, key=lambda crawl: crawl["started_at"], reverse=True)

    def close(self) -> None:
        with self._lock:
            for started in self._started.values():
                started.job.close()

    def _launch(self, spider: str, arguments: Mapping[str, str]) -> Job:
        settings = dict(self._options.crawl_settings)
        settings["FOCUSED_ALLOW_PRIVATE"] = "always" if self._options.allow_private else "never"
        if self._scrapyd:
            # The node has another working folder, where a relative path would name another file.
            store = self._location if "://" in self._location else self._store.location
            return ScrapydJob(self._scrapyd, spider, arguments, settings | {"FOCUSED_STORE": store})
        settings.pop("FOCUSED_STORE", None)
        return ProcessJob(spider, arguments, settings, self._location)

    def _describe(self, name: str, runs: list[Run], is_alive: bool) -> dict[str, Any]:
        crawl = {"crawl": name, **progress_of(runs)}
        if started := self._started.get(name):
            own = [run for run in runs if run.id not in started.earlier_runs]
            if not own:
                budget = started.arguments.get("max_pages")
                crawl |= {
                    "query": started.arguments.get("query"),
                    "budget": int(budget) if budget else None,
                    "started_at": started.started_at,
                    "state": "stopped" if started.is_stopping else "failed",
                    "message": None,
                }
            if is_alive:
                state = "stopping" if started.is_stopping else "running" if own else "starting"
                crawl |= {"state": state, "message": None}
            elif len(own) <= 1 and (failure := started.job.failure()):
                crawl |= {"state": "failed", "message": failure}
        is_active = is_alive or crawl["state"] == "running"
        can_stop = is_alive and crawl["state"] != "stopping"
        return crawl | {"can_stop": can_stop, "can_resume": not is_active}
