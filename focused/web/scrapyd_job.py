"""A crawl that the server started on scrapyd."""

from __future__ import annotations

import contextlib
import time
import uuid
from collections.abc import Mapping

from focused.errors import InputError
from focused.schedule.nodes import Node, NodeError

PROJECT = "focused"

_SECONDS_BETWEEN_QUESTIONS = 0.5
_SECONDS_OF_SILENCE = 60


class Scrapyd(Node):
    def __init__(self, url: str) -> None:
        try:
            super().__init__(url)
        except ValueError as error:
            raise InputError(f"the address of scrapyd {error}") from None

    def cancel(self, job: str) -> None:
        self._call("POST", "cancel.json", data={"project": PROJECT, "job": job})


class ScrapydJob:
    def __init__(
        self, node: Scrapyd, spider: str, arguments: Mapping[str, str], settings: Mapping[str, str]
    ) -> None:
        self._node, self._spider, self._id = node, spider, uuid.uuid4().hex
        node.start(self._id, PROJECT, spider, arguments, settings)
        self._is_alive, self._answered_at = True, time.monotonic()
        self._failure: str | None = None

    def is_alive(self) -> bool:
        silence = time.monotonic() - self._answered_at
        if self._is_alive and silence > _SECONDS_BETWEEN_QUESTIONS:
            try:
                self._is_alive = self._id in self._node.active_jobs(PROJECT)
            except NodeError as error:
                if silence > _SECONDS_OF_SILENCE:
                    self._is_alive, self._failure = False, str(error)
                return self._is_alive
            self._answered_at = time.monotonic()
            if not self._is_alive:
                self._failure = self._complaint()
        return self._is_alive

    def failure(self) -> str | None:
        return self._failure

    def stop(self) -> None:
        self._node.cancel(self._id)

    def close(self) -> None:
        """The job outlives the server."""

    def _complaint(self) -> str | None:
        """Scrapyd keeps no exit status, so an error must be read from the end of the log."""
        with contextlib.suppress(NodeError):
            log = self._node.log_tail(self._id, PROJECT, self._spider) or ""
            for line in reversed(log.splitlines()):
                if cause := line.partition(" ended: failed: ")[2]:
                    return cause
        return None
