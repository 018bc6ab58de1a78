"""Run a schedule: once, or until the process is told to stop."""

from __future__ import annotations

import logging
import signal
import time
from collections.abc import Callable, Sequence
from datetime import UTC, datetime

from apscheduler.executors.pool import ThreadPoolExecutor
from apscheduler.schedulers.background import BackgroundScheduler

from focused.errors import FocusedError
from focused.home import focused_home
from focused.schedule.launcher import Launcher
from focused.schedule.plans import Plan
from focused.urls import redact

logger = logging.getLogger(__name__)

_WATCH_SECONDS = 15
_WAIT_SECONDS = 2
_SIGNAL_SECONDS = 0.2


def launchers_for(chosen: Sequence[Plan], plans: Sequence[Plan]) -> list[Launcher]:
    nodes = [node for plan in plans for node in plan.nodes]
    for plan in chosen:
        if any(redact(value) != value for value in plan.settings.values()):
            logger.warning(
                "%s: scrapyd writes a job's settings, passwords too, to its own log; "
                "set FOCUSED_STORE in the nodes' environment to keep it out",
                plan.name,
            )
    return [Launcher(plan, focused_home() / "schedule", nodes) for plan in chosen]


def next_start(plan: Plan) -> str:
    moment = plan.cron.next_after(datetime.now(UTC)) if plan.cron else None
    return f"next on {moment:%a %Y-%m-%d %H:%M} {moment.tzinfo}" if moment else "only with --once"


def run_once(launchers: Sequence[Launcher], *, wait: bool = False) -> None:
    for launcher in launchers:
        launcher.start()
    waiting = launchers if wait else []
    while waiting := [launcher for launcher in waiting if launcher.watch()]:
        time.sleep(_WAIT_SECONDS)
    if failed := [launcher.plan.name for launcher in launchers if launcher.failures]:
        raise FocusedError(f"there were failures in {', '.join(failed)}")


def run_forever(launchers: Sequence[Launcher]) -> None:
    """Until SIGINT or SIGTERM. Jobs that have started go on."""
    scheduler = BackgroundScheduler(
        timezone=UTC,
        executors={"default": ThreadPoolExecutor(2 * len(launchers))},
        # APScheduler would drop a start that is a second late, as after a suspend.
        job_defaults={"misfire_grace_time": None, "coalesce": True},
    )
    for launcher in launchers:
        launcher.watch()  # also finds out now, not at night, that the home is read-only
        scheduler.add_job(_reporting, launcher.plan.cron, [launcher.start])
        scheduler.add_job(_reporting, "interval", [launcher.watch], seconds=_WATCH_SECONDS)
    # Only noted: a KeyboardInterrupt is lost if it strikes in a finalizer.
    received: list[int] = []
    handlers = {
        number: signal.signal(number, lambda caught, _: received.append(caught))
        for number in (signal.SIGINT, signal.SIGTERM)
    }
    for launcher in launchers:
        logger.info("%s: %s", launcher.plan.name, next_start(launcher.plan))
    scheduler.start()
    while not received:
        time.sleep(_SIGNAL_SECONDS)
    for number, handler in handlers.items():  # a second signal need not wait for a silent node
        signal.signal(number, handler)
    scheduler.shutdown()
    logger.info("Stopped; the jobs that have started go on")


def _reporting(step: Callable[[], object]) -> None:
    try:
        step()
    except FocusedError as error:
        logger.error("%s", error)
