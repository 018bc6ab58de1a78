"""A crawl that the server started: a process of its own, or a job on scrapyd."""

from __future__ import annotations

import os
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Protocol

_LOG_TAIL_BYTES = 4000
_SECONDS_TO_STOP = 30


class Job(Protocol):
    def is_alive(self) -> bool: ...

    def failure(self) -> str | None:
        """Why a job that has ended failed, if it is known to have."""

    def stop(self) -> None: ...

    def close(self) -> None:
        """The server is done with the job."""


class ProcessJob:
    def __init__(
        self, spider: str, arguments: Mapping[str, str], settings: Mapping[str, str], location: str
    ) -> None:
        self._folder = tempfile.TemporaryDirectory(prefix="focused-crawl-")
        self._log = Path(self._folder.name, "log.txt")
        self._was_stopped = False
        # Seeds and store may hold passwords, and anyone can read a command line.
        seeds = Path(self._folder.name, "seeds.txt")
        seeds.write_text(arguments["seeds"], encoding="utf-8")
        command = [sys.executable, "-P", "-m", "focused", "crawl", spider]
        for option, values in (("-a", {**arguments, "seeds": seeds}), ("-s", settings)):
            for name, value in values.items():
                command += [option, f"{name}={value}"]
        with self._log.open("wb") as log:
            self._process = subprocess.Popen(
                command,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=log,
                env={**os.environ, "FOCUSED_STORE": location, "PYTHONIOENCODING": "utf-8"},
                start_new_session=True,  # Ctrl-C and then our own signal would force it down
            )

    def is_alive(self) -> bool:
        return self._process.poll() is None

    def failure(self) -> str | None:
        status = self._process.poll()
        if not status or self._was_stopped:
            return None
        with self._log.open("rb") as log:
            log.seek(max(0, self._log.stat().st_size - _LOG_TAIL_BYTES))
            lines = log.read().decode("utf-8", "replace").strip().splitlines()
        if status < 0 or not lines:
            return f"the crawl's process ended with status {status}"
        return lines[-1].removeprefix("focused: ")

    def stop(self) -> None:
        if not self._was_stopped:  # Scrapy takes a second signal for an order to drop everything
            self._was_stopped = True
            self._process.terminate()

    def close(self) -> None:
        self.stop()
        try:
            self._process.wait(_SECONDS_TO_STOP)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()
        self._folder.cleanup()
