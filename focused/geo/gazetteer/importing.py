"""Import, list and remove gazetteer files. Each becomes one SQLite file, whole or not at all."""

from __future__ import annotations

import itertools
import os
import re
import sqlite3
import tempfile
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import closing
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import IO

import orjson
from filelock import FileLock

from focused.errors import FocusedError, InputError
from focused.geo.gazetteer.editions import share_kept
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
# The share of an import's rows that a file must hold to be its new edition.
_KEPT_BY_SAME_FILE, _KEPT_BY_OTHER_FILE = 0.7, 0.9


@dataclass
class Imported(About):
    replaced: About | None = None
    kept: list[About] = field(default_factory=list)  # imports of other data under the file's name


def import_file(
    path: Path,
    *,
    country: str | None = None,
    name: str | None = None,
    progress: Progress = lambda rows, size: None,
) -> Imported:
    """Replaces the import called `name`, or without one an earlier edition of the same data."""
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
                return _install(draft, path, about, name, folder)
    except InputError as error:
        raise InputError(f"{path}: {error}; nothing was imported") from None
    except (OSError, sqlite3.Error) as error:
        raise FocusedError(f"cannot import {path} into {folder}: {error}") from error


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


def _install(draft: Path, path: Path, about: About, name: str | None, folder: Path) -> Imported:
    # The lock keeps two imports from choosing the same free name.
    with FileLock(folder.parent / "imports.lock"):
        taken = {old.name: old for old in list_imports()}
        plain = _default_name(path)
        namesakes = [old for old in taken.values() if _is_named_after(old, plain)]
        replaced = taken.get(name) if name else _earlier_edition(about, draft, namesakes, folder)
        about.name = name or (replaced.name if replaced else _free_name(plain, taken))
        draft.replace(folder / f"{about.name}.sqlite")
    return Imported(**asdict(about), replaced=replaced, kept=[] if name or replaced else namesakes)


def _is_named_after(about: About, plain: str) -> bool:
    is_numbered = re.fullmatch(rf"{re.escape(plain)}-\d+", about.name) is not None
    return about.name == plain or (is_numbered and _default_name(Path(about.file)) == plain)


def _earlier_edition(new: About, draft: Path, namesakes: list[About], folder: Path) -> About | None:
    """OpenAddresses calls many files statewide.csv, so neither name nor path is proof."""
    editions = []
    for old in namesakes:
        try:
            share = share_kept(old, folder / f"{old.name}.sqlite", new, draft)
        except sqlite3.DatabaseError:  # damaged, and so to be imported again
            share = float(old.file == new.file)
        if share >= (_KEPT_BY_SAME_FILE if old.file == new.file else _KEPT_BY_OTHER_FILE):
            editions.append((share * sum(old.counts.values()), old))
    return max(editions, key=lambda edition: edition[0])[1] if editions else None


def _free_name(plain: str, taken: Iterable[str]) -> str:
    folded = {name.casefold() for name in taken}  # some file systems ignore case
    names = itertools.chain([plain], (f"{plain}-{copy}" for copy in itertools.count(2)))
    return next(name for name in names if name.casefold() not in folded)
