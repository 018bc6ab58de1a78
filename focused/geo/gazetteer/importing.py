"""Import, list and remove gazetteer files. Each becomes one SQLite file, whole or not at all."""

from __future__ import annotations

import os
import re
import sqlite3
import tempfile
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import closing
from dataclasses import asdict
from pathlib import Path
from typing import IO

import orjson

from focused.errors import FocusedError, InputError
from focused.geo.gazetteer.formats import read_entries
from focused.geo.gazetteer.formats.entries import Entry, Skipped
from focused.geo.gazetteer.geocoder import default_gazetteer
from focused.geo.gazetteer.source import About, open_sources, sources_folder
from focused.geo.gazetteer.writer import OutsideCountry, SourceWriter
from focused.home import focused_home
from focused.text.times import timestamp

# Called with the rows and the bytes read so far.
Progress = Callable[[int, int], None]

_EXTENSIONS = re.compile(r"(\.(csv|tsv|txt|(geo)?jsonl?|osm|pbf|xlsx|zip|gz))+$", re.IGNORECASE)
_NAME = re.compile(r"\w[\w.-]{0,99}")


def import_file(
    path: Path,
    *,
    country: str | None = None,
    name: str | None = None,
    progress: Progress = lambda rows, size: None,
) -> About:
    """Importing a file again replaces its earlier import."""
    if name is not None and not _NAME.fullmatch(name):
        raise InputError(f"the name {name!r} may hold up to 100 letters, digits, '.', '-' and '_'")
    try:
        file = path.open("rb")
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    folder = sources_folder(focused_home())
    try:
        with file:
            code = _country_code(country)
            if not file.seekable():
                raise InputError("give a file, not a pipe")
            folder.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=folder.parent, prefix="importing-") as scratch:
                draft = Path(scratch) / "draft"
                about = _write(draft, path, file, code, progress)
                about.name = name or _free_name(path, about)
                draft.replace(folder / f"{about.name}.sqlite")
    except InputError as error:
        raise InputError(f"{path}: {error}; nothing was imported") from None
    except (OSError, sqlite3.Error) as error:
        raise FocusedError(f"cannot import {path} into {folder}: {error}") from error
    return about


def _write(
    draft: Path, path: Path, file: IO[bytes], country: str | None, progress: Progress
) -> About:
    size = os.fstat(file.fileno()).st_size
    with closing(sqlite3.connect(draft)) as db, db:
        writer = SourceWriter(db, default_gazetteer(), country)
        entries = read_entries(path, file, draft.parent)
        skipped = _copy(
            entries, writer, lambda n: progress(n, size if file.closed else file.tell())
        )
        box, countries = writer.finish(), sorted(writer.countries)
        origin = str(path.resolve()).encode(errors="replace").decode()
        about = About(origin, timestamp(), countries, box, dict(writer.counts), skipped)
        db.execute("INSERT INTO about VALUES (?)", (orjson.dumps(asdict(about)),))
    with draft.open("r+b") as written:
        os.fsync(written.fileno())
    return about


def list_imports() -> list[About]:
    return [source.about for source in open_sources(sources_folder(focused_home()))]


def remove_import(name: str) -> None:
    files = {path.stem: path for path in sources_folder(focused_home()).glob("*.sqlite")}
    path = files.get(name) or files.get(_default_name(Path(name)))
    if path is None:
        raise InputError(f"no import is named {name!r}; there is {', '.join(files) or 'none'}")
    try:
        path.unlink()
    except OSError as error:
        raise FocusedError(f"cannot remove {path}: {error.strerror}") from error


def _country_code(country: str | None) -> str | None:
    code = default_gazetteer().builtin.country_code(country) if country else None
    if country and not code:
        raise InputError(f"unknown country {country!r}: give a two-letter code such as BR")
    return code


def _copy(
    entries: Iterable[Entry | Skipped], writer: SourceWriter, progress: Callable[[int], None]
) -> dict[str, int]:
    skipped: Counter[str] = Counter()
    first_at: dict[str, str] = {}
    for count, entry in enumerate(entries, 1):
        if isinstance(entry, Skipped):
            skipped[entry.reason] += 1
            first_at.setdefault(entry.reason, f" (first at row {entry.line})")
        else:
            try:
                writer.add(entry)
            except OutsideCountry as error:
                skipped[str(error)] += 1
        if count % 2000 == 0:
            progress(count)
    reasons = {reason + first_at.get(reason, ""): n for reason, n in skipped.most_common()}
    if not writer.counts:
        why = "; ".join(f"{reason}: {count:,}" for reason, count in reasons.items())
        raise InputError(f"no row can be used: {why}" if why else "the file holds no rows of data")
    return reasons


def _default_name(path: Path) -> str:
    return re.sub(r"[^\w.-]+", "-", _EXTENSIONS.sub("", path.name)).strip(".-")[:90] or "import"


def _free_name(path: Path, new: About) -> str:
    """OpenAddresses calls many files statewide.csv: one of another region replaces nothing."""
    taken = {about.name: about for about in list_imports()}
    name, copies = _default_name(path), 1
    while old := taken.get(name):
        same_region = all(abs(a - b) < 0.02 for a, b in zip(old.box, new.box, strict=True))
        if same_region and old.counts.keys() & new.counts.keys():
            break
        if old.file == new.file and old.countries == new.countries:
            break
        copies += 1
        name = f"{_default_name(path)}-{copies}"
    return name
