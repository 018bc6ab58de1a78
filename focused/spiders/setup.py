"""All that can be checked before a crawl starts, so that a mistake costs nothing."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from scrapy.settings import BaseSettings

from focused import settings as defaults
from focused.errors import InputError
from focused.home import use_home
from focused.urls.addresses import POLICIES

if TYPE_CHECKING:
    from focused.crawl.arguments import Arguments
    from focused.store import Store
    from focused.store.runs import Run

_POSITIVE = ("CONCURRENT_REQUESTS", "CONCURRENT_REQUESTS_PER_DOMAIN", "FOCUSED_PROCESSES",
             "FOCUSED_HOST_FAILURES", "FOCUSED_WORKER_TIMEOUT")  # fmt: skip
_ANY_NUMBER = ("DOWNLOAD_DELAY", "DOWNLOAD_TIMEOUT", "FOCUSED_BACKOFF", "FOCUSED_MAX_WAIT",
               "FOCUSED_ANALYSIS_TIMEOUT", "FOCUSED_STORE_PATIENCE", "FOCUSED_WORKER_TIMEOUT",
               "AUTOTHROTTLE_START_DELAY", "AUTOTHROTTLE_MAX_DELAY", "DOWNLOAD_DELAY_JITTER",
               "DNS_TIMEOUT", "FOCUSED_RENDER_TIMEOUT")  # fmt: skip


@dataclass
class Setup:
    arguments: Arguments
    store: Store
    run: Run
    alone: bool = False  # whether it holds the crawl's lock


def prepare(
    spider: str, arguments: Arguments, given: Mapping[str, object], settings: BaseSettings
) -> Setup:
    from focused.store import open_store
    from focused.store.runs import Run

    job = given.get("_job")
    run = Run(arguments.crawl_name(spider), spider, arguments.for_record(given))
    run.job = str(job) if job else None
    return Setup(arguments, open_store(str(settings["FOCUSED_STORE"])), run)


def check_settings(settings: BaseSettings) -> None:
    use_home(settings.get("FOCUSED_HOME"))
    for name, default in vars(defaults).items():
        if name.isupper() and isinstance(default, int | float):
            _check_value(settings, name, default)
    if settings["FOCUSED_ALLOW_PRIVATE"] not in POLICIES:
        raise InputError(f"FOCUSED_ALLOW_PRIVATE must be one of {', '.join(POLICIES)}")
    _check_page_limits(settings)
    for path in local_feeds(settings):
        folder = next(parent for parent in path.absolute().parents if parent.exists())
        if path.is_dir() or not folder.is_dir() or not os.access(folder, os.W_OK):
            raise InputError(f"the feed {path} cannot be written")


def local_feeds(settings: BaseSettings) -> dict[Path, dict[str, object]]:
    """The feeds that are plain files, with their options."""
    feeds = {
        str(uri).removeprefix("file://"): how for uri, how in settings.getdict("FEEDS").items()
    }
    plain = (uri for uri in feeds if "://" not in uri and "%(" not in uri and uri != "stdout:")
    return {Path(uri): feeds[uri] for uri in plain}


def _check_value(settings: BaseSettings, name: str, default: float) -> None:
    if isinstance(default, bool):
        wanted, read = "True or False", settings.getbool
    elif name in _ANY_NUMBER:
        wanted, read = "a number", settings.getfloat  # type: ignore[assignment]
    else:
        wanted, read = "a whole number", settings.getint  # type: ignore[assignment]
    least = int(name in _POSITIVE)
    try:
        if read(name) >= least:
            return
    except (TypeError, ValueError):
        pass
    bound = "" if isinstance(default, bool) else f" of at least {least}"
    raise InputError(f"{name} must be {wanted}{bound}, not {settings[name]!r}")


def _check_page_limits(settings: BaseSettings) -> None:
    from focused.page import PageLimits

    try:
        limits = settings.getdict("FOCUSED_PAGE_LIMITS")
        PageLimits(**limits)
        if all(isinstance(value, int | float) and value > 0 for value in limits.values()):
            return
    except (TypeError, ValueError):
        pass
    names = ", ".join(PageLimits.__dataclass_fields__)
    raise InputError(f"FOCUSED_PAGE_LIMITS must be a JSON object of positive numbers for {names}")


def turn_off(settings: BaseSettings, name: str, components: list[str]) -> None:
    """Drop components of Scrapy's own. One that is only set to None would still be imported."""
    stock = settings.getdict(f"{name}_BASE")
    kept = {path: order for path, order in stock.items() if path not in components}
    settings.set(f"{name}_BASE", kept, "spider")
