"""Start a crawl's jobs unless it is running, and report how the earlier ones ended."""

from __future__ import annotations

import json
import logging
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

from filelock import FileLock

from focused.errors import FocusedError
from focused.schedule.nodes import NoAnswer, Node, NodeError
from focused.schedule.outcomes import Outcome, outcome_of, stored_outcome
from focused.schedule.plans import Plan

logger = logging.getLogger(__name__)


class Launcher:
    """For one crawl. Its unreported jobs are kept in a locked file, which other calls share."""

    def __init__(self, plan: Plan, folder: Path, other_nodes: Sequence[Node] = ()) -> None:
        self.plan, self.failures = plan, 0
        self._file = folder / f"{plan.job_prefix}jobs.json"
        # A crawl that was moved to another node may still be running on the old one.
        self._nodes = {node.url: node for node in (*other_nodes, *plan.nodes)}
        self._jobs: dict[str, str] = {}  # id to node
        self._down: set[str] = set()

    def start(self) -> None:
        self._down.clear()
        with self._locked():
            running, reachable = self._survey(self.plan.nodes)
            if running:
                logger.warning("%s: not started, since %s", self.plan.name, running[0])
                return
            try:
                arguments = self.plan.job_arguments() if reachable else {}
            except FocusedError as error:
                self._fail(f"not started: {error}")
                return
            for node in reachable:
                self._start_on(node, arguments)

    def watch(self) -> bool:
        """Report the jobs that have ended. True while a node still lists one."""
        with self._locked():
            running, _ = self._survey([])
            return bool(running) and any(url not in self._down for url in self._jobs.values())

    def _start_on(self, node: Node, arguments: dict[str, str]) -> None:
        plan = self.plan
        job = f"{plan.job_prefix}{datetime.now(UTC):%Y%m%dT%H%M%S}-{uuid.uuid4().hex[:6]}"
        # Noted first: the node may take the job even if its answer is lost.
        self._jobs[job] = node.url
        self._save()
        try:
            node.start(job, plan.project, plan.spider, arguments, plan.settings)
        except NoAnswer as error:
            self._fail(f"job {job} may not have started: {error}")
        except NodeError as error:
            del self._jobs[job]
            self._fail(f"not started: {error}")
        else:
            logger.info("%s: started job %s on %s", plan.name, job, node.url)

    def _survey(self, wanted: Sequence[Node]) -> tuple[list[str], list[Node]]:
        """Why the crawl counts as running, and which of the wanted nodes answer."""
        self._jobs = {job: url for job, url in self._jobs.items() if url in self._nodes}
        running: list[str] = []
        reachable: list[Node] = []
        for url, node in self._nodes.items():
            if node not in wanted and url not in self._jobs.values():
                continue
            try:
                running += self._survey_node(node)
            except NodeError as error:
                if url not in self._down:
                    self._fail(str(error))
                self._down.add(url)
                running += self._survey_store(url)
            else:
                self._down.discard(url)
                reachable += [node] if node in wanted else []
        return running, reachable

    def _survey_node(self, node: Node) -> list[str]:
        listed = node.active_jobs(self.plan.project)
        active = [job for job in listed if job.startswith(self.plan.job_prefix)]
        for job in self._jobs_on(node.url):
            if job not in active and not self._settle(job, outcome_of(self.plan, node, job)):
                active.append(job)
        self._jobs |= dict.fromkeys(active, node.url)
        return [f"job {job} is still running on {node.url}" for job in active]

    def _survey_store(self, url: str) -> list[str]:
        """The jobs of a silent node count as running, until the store says otherwise."""
        return [
            f"job {job} may still be running on {url}"
            for job in self._jobs_on(url)
            if not self._settle(job, stored_outcome(self.plan, job))
        ]

    def _jobs_on(self, url: str) -> list[str]:
        return [job for job, its_url in self._jobs.items() if its_url == url]

    def _settle(self, job: str, outcome: Outcome | None) -> bool:
        if outcome is None or outcome.word == "running":
            return False
        message = f"job {job} on {self._jobs.pop(job)} ended: {outcome}"
        if outcome.is_failure:
            self._fail(message)
        else:
            level = logging.INFO if outcome.word == "finished" else logging.WARNING
            logger.log(level, "%s: %s", self.plan.name, message)
        return True

    def _fail(self, message: str) -> None:
        self.failures += 1
        logger.error("%s: %s", self.plan.name, message)

    @contextmanager
    def _locked(self) -> Iterator[None]:
        try:
            self._file.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(self._file.with_suffix(".lock")):
                try:
                    self._jobs = dict(json.loads(self._file.read_bytes()))
                except (FileNotFoundError, ValueError, TypeError):
                    self._jobs = {}
                yield
                self._save()
        except OSError as error:
            where = f"{self._file.parent} (set FOCUSED_HOME)"
            raise FocusedError(f"cannot keep track of jobs in {where}: {error.strerror}") from None

    def _save(self) -> None:
        draft = self._file.with_suffix(".draft")
        draft.write_text(json.dumps(self._jobs), "utf-8")
        draft.replace(self._file)
