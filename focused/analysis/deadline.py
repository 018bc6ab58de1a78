"""Interrupt a step that takes too long."""

from __future__ import annotations

import contextlib
import signal
from collections.abc import Iterator


class Overdue(BaseException):
    """Not an Exception, so that the interrupted code cannot swallow it."""


@contextlib.contextmanager
def deadline(seconds: float) -> Iterator[None]:
    """Raise Overdue after that long. Main thread only; nothing happens for 0, or on Windows."""
    if not seconds or not hasattr(signal, "setitimer"):
        yield
        return

    def interrupt(*_: object) -> None:
        raise Overdue(f"it took over {seconds:g} s")

    previous = signal.signal(signal.SIGALRM, interrupt)
    signal.setitimer(signal.ITIMER_REAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, previous)
