"""One scheduled crawl, and the arguments that its jobs get."""

from __future__ import annotations

import hashlib
import logging
import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from focused.crawl.examples import read_examples
from focused.errors import InputError
from focused.geo import check_country
from focused.geo.gazetteer import resolve_area
from focused.relevance.profiles import portable_profile
from focused.schedule.cron import Cron
from focused.schedule.nodes import Node
from focused.seeds import read_queries, read_seeds
from focused.text import words

logger = logging.getLogger(__name__)

# scrapyd passes each argument on a command line, where Linux allows one 128 KiB.
MAX_ARGUMENT_BYTES = 130_000
_EXAMPLES = ("examples", "counterexamples")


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
    # For further arguments that may name a file: each turns its value into one that needs none.
    spellers: Mapping[str, Callable[[str], str]] = field(default_factory=dict)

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
        """With files read and places found now, since a node cannot see this disk."""
        arguments = {}
        for name, value in self.arguments.items():
            try:
                arguments[name] = self._spell_out(name, value) if value.strip() else value
            except ValueError as error:
                raise InputError(f"{name}: {error}") from None
            if (size := len(arguments[name].encode())) > MAX_ARGUMENT_BYTES:
                is_list = name not in _EXAMPLES
                advice = "split the list over several crawls" if is_list else "give some as URLs"
                raise InputError(
                    f"{name} takes {size:,} bytes, and scrapyd can pass on "
                    f"{MAX_ARGUMENT_BYTES:,}: {advice}"
                )
        return arguments

    def _spell_out(self, name: str, value: str) -> str:
        if name == "seeds":
            listed = read_seeds(self._from_folder(value))
            for problem in listed.problems:
                logger.warning("%s: seeds: %s", self.name, problem)
            return listed.as_text()
        if name == "queries":
            return "".join(f"{query}\n" for query in read_queries(self._from_folder(value)))
        if name == "profile":
            return portable_profile(value, self.folder)
        if name in _EXAMPLES:
            return read_examples(value, self.folder).packed()
        if name == "near":
            country = self.arguments.get("country", "").strip()
            area = resolve_area(value, check_country(country) if country else None)
            return "{:.6f},{:.6f},{:.3f}".format(*area)
        if name == "semantic" and not value.startswith(("/", "~")):
            if value.startswith(".") or os.path.isdir(self.folder / value):  # noqa: PTH112
                raise InputError("a model cannot be sent along: give its absolute path on the node")
        elif name in self.spellers:
            return self.spellers[name](self._from_folder(value))
        return value

    def _from_folder(self, value: str) -> str:
        if value.strip() == "-":
            raise InputError("a schedule cannot read a list from standard input")
        path = os.path.join(self.folder, os.path.expanduser(value.strip()))  # noqa: PTH111, PTH118
        # Unlike Path's, this one is False for a list that is too long to be a path.
        return path if os.path.isfile(path) else value  # noqa: PTH113
