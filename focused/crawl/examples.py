"""The pages that a crawl is shown as examples: URLs, saved pages, and pages sent in an argument."""

from __future__ import annotations

import base64
import gzip
import hashlib
import io
import os
import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from focused.errors import InputError
from focused.export.files import replacing
from focused.home import focused_home
from focused.seeds import parse_seeds

MAX_EXAMPLES = 200
MAX_PACKED_BYTES = 10 * 1024 * 1024  # of one page, unpacked; a crawl reads no more of an example

_PACKED = "data:application/gzip;base64,"
_COMMA = re.compile(r",(?=\s*\S+[/.])")


@dataclass(frozen=True)
class Examples:
    urls: tuple[str, ...] = ()
    files: tuple[Path, ...] = ()

    def as_text(self) -> str:
        """An argument that gives the same examples from any folder."""
        return "\n".join([*self.urls, *(str(path.absolute()) for path in self.files)])

    def packed(self) -> str:
        """An argument that gives the same examples on any machine."""
        return "\n".join([*self.urls, *map(_pack, self.files)])


def read_examples(text: str, folder: Path = Path()) -> Examples:
    """A relative path starts from `folder`."""
    urls: list[str] = []
    files: list[Path] = []
    for part in _parts(text, folder):
        if part.startswith(_PACKED):
            files.append(_unpack(part))
        elif "://" in part:
            urls += parse_seeds(part).urls
        elif path := _existing(part, folder):
            files += _files_in(path) if path.is_dir() else [path]
        else:
            raise InputError(f"{part!r} is neither a URL nor a saved page")
        if len(urls) + len(files) > MAX_EXAMPLES:
            raise InputError(f"give at most {MAX_EXAMPLES} pages")
    return Examples(tuple(urls), tuple(files))


def _parts(text: str, folder: Path) -> Iterator[str]:
    for line in filter(None, map(str.strip, text.split("\n"))):
        is_whole = line.startswith(_PACKED) or _existing(line, folder)
        yield from [line] if is_whole else filter(None, map(str.strip, _COMMA.split(line)))


def _existing(name: str, folder: Path) -> Path | None:
    # Unlike Path's, these take an unknown user and a name that is too long for a file.
    path = folder / os.path.expanduser(name)  # noqa: PTH111
    return path if os.path.exists(path) else None  # noqa: PTH110


def _files_in(folder: Path) -> list[Path]:
    try:
        return sorted(filter(Path.is_file, folder.iterdir()))
    except OSError as error:
        raise InputError(f"{folder} cannot be read: {error.strerror}") from None


def read_example(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(MAX_PACKED_BYTES)
    except OSError as error:
        raise InputError(f"the example {path} cannot be read: {error.strerror}") from None


def _pack(path: Path) -> str:
    return _PACKED + base64.b64encode(gzip.compress(read_example(path), mtime=0)).decode()


def _unpack(text: str) -> Path:
    """The file is named by its content, so that a resumed crawl knows it has seen the page."""
    try:
        packed = base64.b64decode(text.removeprefix(_PACKED), validate=True)
        body = gzip.GzipFile(fileobj=io.BytesIO(packed)).read(MAX_PACKED_BYTES)
    except (OSError, EOFError, ValueError, zlib.error):
        raise InputError("a page that was sent along is damaged") from None
    path = focused_home() / "examples" / hashlib.sha256(body).hexdigest()
    if not path.exists():
        with replacing(path) as file:
            file.write(body)
    return path
