"""Pick a town's name out of the words around it, with the gazetteer's help."""

from __future__ import annotations

import re

from focused.geo.countries import Country
from focused.geo.gazetteer import default_gazetteer

Span = tuple[int, int]
_LARGE = 100_000
_GAP = re.compile(r"[ -]")


class Towns:
    def __init__(self, written: str, country: Country) -> None:
        self._written = written
        self._country = country
        self._gazetteer = default_gazetteer()

    def knows(self, span: Span, state: str | None = None) -> bool:
        name = self._written[span[0] : span[1]]
        return self._gazetteer.find_city(name, self._country.code, state) is not None

    def knows_postcode(self, code: str) -> bool:
        return self._gazetteer.find_postcode(code, self._country.code) is not None

    def is_municipality(self, span: Span, state: str) -> bool:
        city = self._gazetteer.find_city(
            self._written[span[0] : span[1]], self._country.code, state
        )
        return city is not None and city.is_municipality

    def is_large(self, span: Span) -> bool:
        city = self._gazetteer.find_city(self._written[span[0] : span[1]], self._country.code)
        return city is not None and city.population >= _LARGE

    def at_start(self, span: Span, state: str | None = None) -> Span | None:
        """The longest known name that the words start with: "Sempach Besuchszentrum"."""
        ends = [gap.start() for gap in _GAP.finditer(self._written, *span)] + [span[1]]
        heads = ((span[0], end) for end in reversed(ends) if end - span[0] > 2)
        return next((head for head in heads if self.knows(head, state)), None)

    def at_end(self, span: Span, state: str | None = None) -> Span | None:
        """The longest known name that the words end with: "Taylor Brook Mall Auburn"."""
        starts = [span[0]] + [gap.end() for gap in _GAP.finditer(self._written, *span)]
        tails = ((start, span[1]) for start in starts if span[1] - start > 2)
        return next((tail for tail in tails if self.knows(tail, state)), None)
