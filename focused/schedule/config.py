"""Read a schedule file, and refuse a wrong one with its line or key."""

from __future__ import annotations

import difflib
import json
import os
import re
import tomllib
import unicodedata
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, tzinfo
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

from focused.errors import InputError
from focused.schedule.cron import Cron
from focused.schedule.nodes import Node
from focused.schedule.plans import Plan
from focused.text.tables import decode_text
from focused.urls import redact

# Raises InputError for a spider's name and arguments that a job would refuse.
SpiderCheck = Callable[[str, Mapping[str, str]], None]

MAX_FILE_BYTES = 5_000_000
_SHARED_KEYS = ("timezone", "nodes", "project", "store", "settings")
_CRAWL_KEYS = ("name", "spider", "cron", "args", *_SHARED_KEYS)
_SCRAPYDS_OWN = ("project", "spider", "jobid", "priority", "setting", "settings", "name")
_VARIABLE = re.compile(r"\$\{(\w+)\}")


def read_schedule(
    path: Path,
    check: SpiderCheck,
    *,
    needs_cron: bool = True,
    check_settings: Callable[[Mapping[str, str]], None] | None = None,
    spellers: Mapping[str, Callable[[str], str]] | None = None,
) -> list[Plan]:
    with _at(str(path)):
        document = _load(path)
        _refuse_unknown(document, ("crawl", *_SHARED_KEYS))
        crawls = document.pop("crawl", None)
        if not crawls or not isinstance(crawls, list):
            raise InputError("there is no crawl: begin each with a line [[crawl]]")
        plans: list[Plan] = []
        for number, crawl in enumerate(crawls, 1):
            name = crawl.get("name") if isinstance(crawl, dict) else None
            with _at(f"crawl {number}" + (f" ({name})" if name else "")):
                plan = _plan(_table(crawl), document, path.absolute().parent)
                plan = replace(plan, spellers=spellers or {})
                if needs_cron and plan.cron is None:
                    raise InputError('cron is missing: add cron = "0 2 * * *", or use --once')
                if any(plan.name == other.name for other in plans):
                    raise InputError("name: an earlier crawl is the same; give each its own name")
                check(plan.spider, plan.job_arguments())
                if check_settings:
                    check_settings(plan.settings)
                plans.append(plan)
        return plans


@contextmanager
def _at(where: str) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise InputError(f"{where}: {redact(str(error))}") from None


def _load(path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot read it: {error.strerror}") from None
    if len(data) > MAX_FILE_BYTES:
        raise InputError(f"a schedule may hold {MAX_FILE_BYTES:,} bytes")
    try:
        return tomllib.loads(re.sub(r"\r+\n?", "\n", decode_text(data)).rstrip("\x1a"))
    except RecursionError:
        raise InputError("its values are nested too deeply") from None


def _plan(crawl: dict[str, Any], shared: dict[str, Any], folder: Path) -> Plan:
    _refuse_unknown(crawl, _CRAWL_KEYS, hint="the spider's arguments go under [crawl.args]")

    def read(key: str, reader: Callable[[Any], Any], default: Any = None) -> Any:
        with _at(key):
            return (
                reader(value) if (value := crawl.get(key, shared.get(key))) is not None else default
            )

    settings: dict[str, str] = {}
    for table in (shared, crawl):
        with _at("settings"):
            settings |= _texts(table.get("settings", {}), _setting)
        with _at("store"):
            settings |= {"FOCUSED_STORE": _text(table["store"])} if "store" in table else {}
    arguments = read("args", lambda table: _texts(table, _argument), {})
    if taken := next((name for name in _SCRAPYDS_OWN if name in arguments), None):
        raise InputError(f"args: {taken} is not an argument of a spider")
    if name := read("name", _text):
        arguments.setdefault("crawl", name)
    spider, zone = read("spider", _text, "topical"), read("timezone", _zone, UTC)
    plan = Plan(
        name=arguments.get("crawl") or _unnamed(spider, arguments),
        project=read("project", _text, "focused"),
        spider=spider,
        cron=read("cron", lambda value: Cron(_text(value), zone)),
        nodes=read("nodes", _nodes, []),
        arguments=arguments,
        settings=settings,
        folder=folder,
    )
    if not plan.nodes:
        raise InputError('nodes is missing: add nodes = ["http://host:6800"]')
    if len(plan.nodes) > 1 and "FOCUSED_STORE" in settings and not plan.shared_store:
        raise InputError("store: several nodes can share a crawl only through a mongodb:// URI")
    return plan


def _unnamed(spider: str, arguments: Mapping[str, str]) -> str:
    """A label for the log. The job derives the crawl's own name from the URLs."""
    parts = (arguments.get(key, "") for key in ("query", "queries", "profile", "seeds"))
    text = redact(" ".join(" ".join([spider, *parts]).split()))
    return text if len(text) <= 80 else f"{text[:70]} {zlib.crc32(text.encode()):08x}"


def _refuse_unknown(table: Mapping[str, Any], known: Sequence[str], hint: str = "") -> None:
    for key in table:
        if key not in known:
            close = difflib.get_close_matches(key.lower(), known, n=1, cutoff=0.7)
            advice = f"did you mean {close[0]}?" if close else hint or f"use {', '.join(known)}"
            raise InputError(f"unknown key {key!r}: {advice}")


def _table(value: Any) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise InputError("must be a table")
    return value


def _texts(table: Any, write: Callable[[Any], str]) -> dict[str, str]:
    texts = {}
    for key, value in _table(table).items():
        with _at(key):
            texts[key] = write(value)
    return texts


def _text(value: Any) -> str:
    """With each ${NAME} taken from the environment, which keeps passwords out of the file."""
    if not isinstance(value, str) or not value.strip() or "\0" in value:
        raise InputError("must be text in quotation marks, and not empty")
    if unset := next((name for name in _VARIABLE.findall(value) if name not in os.environ), None):
        raise InputError(f"the environment variable {unset} is not set")
    text = unicodedata.normalize("NFC", value.strip())
    return _VARIABLE.sub(lambda match: os.environ[match[1]], text)


def _argument(value: Any) -> str:
    if isinstance(value, dict):
        raise InputError("must be text, a number or a list")
    if isinstance(value, list):
        return "\n".join(map(_argument, value))
    return _text(value) if isinstance(value, str) and value.strip() else str(value)


def _setting(value: Any) -> str:
    """As Scrapy reads `-s`: a table as JSON, a list with commas."""
    if isinstance(value, dict):
        return json.dumps(value, default=str)
    return ",".join(map(_argument, value)) if isinstance(value, list) else _argument(value)


def _zone(value: Any) -> tzinfo:
    name = _text(value)
    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        raise InputError(f"unknown zone {name!r}: use a name such as America/Sao_Paulo") from None


def _nodes(value: Any) -> list[Node]:
    nodes = [Node(_text(url)) for url in (value if isinstance(value, list) else [value])]
    return list({node.url: node for node in nodes}.values())
