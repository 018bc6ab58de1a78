"""Read text and tables as people save them, streaming: any common encoding and delimiter."""

from __future__ import annotations

import codecs
import csv
import gzip
import io
import itertools
import re
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import IO, Any, TextIO, TypeAlias

from focused.errors import InputError

Row: TypeAlias = tuple[int, list[str]]  # the number of its first line, and its cells

# An error handler for UTF-8 that reads what is not UTF-8 as Windows-1252.
WINDOWS_FALLBACK = "focused-windows-1252"

_DELIMITERS = "\t;,|"
_SAMPLE_LINES = 60
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?\W*$', re.IGNORECASE)  # Excel's hint
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def _read_as_windows(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error(WINDOWS_FALLBACK, _read_as_windows)


def unicode_encoding(head: bytes) -> str | None:
    """The codec that a byte-order mark names, or UTF-16 where every other byte is zero."""
    for mark, encoding in _MARKS:
        if head.startswith(mark):
            return encoding
    even, odd = head[:400:2], head[1:400:2]
    for zeros, others, encoding in ((odd, even, "utf-16-le"), (even, odd, "utf-16-be")):
        if zeros.count(0) > len(zeros) / 2 and others.count(0) <= len(others) / 10:
            return encoding
    return None


def decode_text(data: bytes) -> str:
    """UTF-8, UTF-16, UTF-32, Windows-1252, or a mix of the first and the last."""
    return data.decode(*_codec(data))


def text_lines(binary: IO[bytes]) -> Iterator[str]:
    """The lines of a stream, gzipped or not, decoded as by `decode_text`. Each ends in "\\n"."""
    try:
        yield from _open_text(binary)
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise InputError(f"the gzip data is damaged or cut short: {error}") from error


def sniff_delimiter(lines: Sequence[str]) -> str | None:
    """The delimiter that cuts most of these lines into equally many cells; None for one column."""
    sample = [line for line in lines[:_SAMPLE_LINES] if line.strip() and line[0] != "#"]
    best, best_rank = None, (0, 0)
    for delimiter in _DELIMITERS:
        try:
            rows = csv.reader(sample, delimiter=delimiter, skipinitialspace=True)
            widths = Counter(map(len, rows))
        except csv.Error:
            continue
        rank = max(((count, width) for width, count in widths.items() if width > 1), default=(0, 0))
        if rank > best_rank and 2 * rank[0] >= widths[1]:
            best, best_rank = delimiter, rank
    return best


def read_rows(lines: Iterable[str], delimiter: str | None = None) -> Iterator[Row]:
    """The rows of delimited text, cells trimmed, without empty rows. Titles and comments stay."""
    lines = iter(lines)
    sample = list(itertools.islice(lines, _SAMPLE_LINES))
    if sample and (hint := _SEPARATOR_LINE.match(sample[0])):
        sample[0], delimiter = "\n", hint[1]
    delimiter = delimiter or sniff_delimiter(sample) or "\t"
    reader = csv.reader(itertools.chain(sample, lines), delimiter=delimiter, skipinitialspace=True)
    number = 1
    try:
        for row in reader:
            cells = [cell.strip() for cell in row]
            if any(cells):
                yield number, cells
            number = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"line {number}: {error}; is a quotation mark left open?") from error


def _codec(head: bytes) -> tuple[str, str]:
    encoding = unicode_encoding(head) or "utf-8-sig"
    return encoding, WINDOWS_FALLBACK if encoding == "utf-8-sig" else "replace"


def _open_text(binary: IO[bytes]) -> TextIO:
    stream: io.BufferedReader[Any] = io.BufferedReader(binary)
    if stream.peek(2).startswith(b"\x1f\x8b"):
        stream = io.BufferedReader(gzip.GzipFile(fileobj=stream))
    return io.TextIOWrapper(stream, *_codec(stream.peek(400)))
