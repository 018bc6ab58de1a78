"""Part words that only a style sheet kept apart: "12 Main StreetSpringfield", "1010Fax"."""

from __future__ import annotations

import bisect
import re

from focused.geo.plain import plain, shape

# In shapes. Each starts at the rarer character, which is the first of the second word.
_JOINS = (
    re.compile(r"A(?<=[aA9]A)(?:(?<=aaaA)(?!A[^A.]|A$)|(?<=9A)(?=aa)|(?<=AAA)(?=aaaa))"),
    re.compile(r"9(?<=aaa9)"),
)


class Unglued:
    """A text with spaces put in, in its three views, and the way back to its own positions."""

    def __init__(self, original: str) -> None:
        text = plain(original)
        shapes = shape(text)
        joins = sorted(match.start() for regex in _JOINS for match in regex.finditer(shapes))
        pieces = [slice(*span) for span in zip([0, *joins], [*joins, None], strict=True)]
        self.written, self.text, self.shapes = (
            " ".join([view[piece] for piece in pieces]) for view in (original, text, shapes)
        )
        self._spaces = [position + count for count, position in enumerate(joins)]

    def original(self, position: int) -> int:
        return position - bisect.bisect_left(self._spaces, position)
