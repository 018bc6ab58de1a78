"""One scheduled crawl, and the arguments that its jobs get."""

from __future__ import annotations

import hashlib
import logging
import os
from dataclasses import dataclass
from pathlib import Path

from focused.errors import InputError
from focused.schedule.cron import Cron
from focused.schedule.nodes import Node
from focused.seeds import read_queries, read_seeds
from focused.text import words

logger = logging.getLogger(__name__)

# scrapyd passes each argument on a command line, where Linux allows one 128 KiB.
MAX_ARGUMENT_BYTES = 130_000


@dataclass(frozen=True)
class Plan:
    name: str
    project: str
    spider: str
    cron: Cron | None
    nodes: list[Node]
    arguments: dict[str, str]
    settings: dict[str, str]
    folder: Path  # the schedule file's, from which relative paths start

    @property
    def job_prefix(self) -> str:
        """scrapyd lists no arguments of a running job, so its id says which crawl it is of."""
        digest = hashlib.sha256(self.name.encode()).hexdigest()[:8]
        return "-".join(
            [*(word[:20] for word in words(self.name)[:4] if word.isascii()), digest, ""]
        )

    @property
    def shared_store(self) -> str | None:
        """A store that can be read from here. A SQLite path is on the node's disk."""
        store = self.settings.get("FOCUSED_STORE", "")
        return store if store.startswith(("mongodb://", "mongodb+srv://")) else None

    def job_arguments(self) -> dict[str, str]:
        """With the lists read now and spelled out, since a node cannot see this disk."""
        arguments = dict(self.arguments)
        if seeds := arguments.get("seeds"):
            listed = read_seeds(self._from_folder(seeds))
            for problem in listed.problems:
                logger.warning("%s: seeds: %s", self.name, problem)
            arguments["seeds"] = listed.as_text()
        if queries := arguments.get("queries"):
            arguments["queries"] = "".join(
                f"{q}\n" for q in read_queries(self._from_folder(queries))
            )
        for name, value in arguments.items():
            if (size := len(value.encode())) > MAX_ARGUMENT_BYTES:
                raise InputError(
                    f"{name} takes {size:,} bytes, and scrapyd can pass on "
                    f"{MAX_ARGUMENT_BYTES:,}: split the list over several crawls"
                )
        return arguments

    def _from_folder(self, value: str) -> str:
        if value.strip() == "-":
            raise InputError("a schedule cannot read a list from standard input")
        path = os.path.join(self.folder, os.path.expanduser(value.strip()))  # noqa: PTH111, PTH118
        # Unlike Path's, this one is False for a list that is too long to be a path.
        return path if os.path.isfile(path) else value  # noqa: PTH113
