"""Find where a WARC file can be continued."""

from __future__ import annotations

import contextlib
import mmap
import re
import zlib
from pathlib import Path

from focused.errors import InputError

_GZIP_START = b"\x1f\x8b\x08"
_RECORD_HEAD = re.compile(rb"WARC/1\.\d\r\n(?:.+\r\n)*?Content-Length: (\d+)\r\n(?:.+\r\n)*?\r\n")
_FOREIGN = "it holds something else; name a new file"


def whole_length(path: Path) -> int:
    """Where the last whole record ends: a kill may have torn the next."""
    if not path.stat().st_size:
        return 0
    zipped = path.suffix == ".gz"
    with path.open("rb") as f, mmap.mmap(f.fileno(), 0, access=mmap.ACCESS_READ) as data:
        whole = _last_member_end(data) if zipped else _last_record_end(data)
        # Cut only the start of one record, never something else that the file holds.
        rest = data[whole : whole + 1024]
        if zipped:
            rest = _inflate(rest) if _GZIP_START.startswith(rest[:3]) else b"?"
        if not b"WARC/".startswith(rest[:5]):
            raise InputError(_FOREIGN)
        return whole


def _last_record_end(data: mmap.mmap) -> int:
    end = 0
    while (head := _RECORD_HEAD.match(data, end)) and head.end() + int(head[1]) + 4 <= len(data):
        end = head.end() + int(head[1]) + 4
    if not head and b"\r\n\r\n" in data[end : end + 65_536]:
        raise InputError(_FOREIGN)
    return end


def _last_member_end(data: mmap.mmap) -> int:
    """Searched from the end, so that resuming does not read a large file again."""
    start = len(data)
    while (start := data.rfind(_GZIP_START, 0, start)) >= 0:
        if not _inflate(data[start : start + 1024]).startswith(b"WARC/"):
            continue
        inflater, position = zlib.decompressobj(wbits=31), start
        with contextlib.suppress(zlib.error):
            while not inflater.eof and (chunk := data[position : position + 65_536]):
                inflater.decompress(chunk)
                position += len(chunk)
            if inflater.eof:
                return position - len(inflater.unused_data)
    return 0


def _inflate(start: bytes) -> bytes:
    try:
        return zlib.decompressobj(wbits=31).decompress(start, 5)
    except zlib.error:
        return b"?"
