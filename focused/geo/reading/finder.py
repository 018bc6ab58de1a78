"""Find a text's addresses: by the home country's rules, then around each postcode left over."""

from __future__ import annotations

import bisect
import re
from collections.abc import Iterator

from focused.geo.countries import Countries, Country
from focused.geo.reading.anchors import Anchor, anchors
from focused.geo.reading.grammar import grammar
from focused.geo.reading.mentions import Mention, MentionReader
from focused.geo.reading.streets import find_streets

MAX_MENTIONS = 2_000  # of streets, and again of postcodes, on one page
_BEFORE, _AFTER = 70, 110  # how far a street and its number reach from its type
_REACH = 170  # from a street to its postcode
_NUMBER = re.compile(r"[0-9]|O(?i:ne) |Two |Three ")
_YEAR = re.compile(r"(?:19|20)\d\d")


class Finder:
    def __init__(self, written: str, text: str, shapes: str, countries: Countries) -> None:
        """`text` is the plain view of `written`, with its phones masked."""
        self._written, self._text, self._shapes = written, text, shapes
        self._countries = countries
        self._words = anchors(countries).street_words(text)
        self._readers: dict[Country, MentionReader] = {}

    def find(self, home: Country) -> list[Mention]:
        mentions = self._numbered(home)
        tried = 0
        for postcode in anchors(self._countries).postcodes(self._shapes):
            index = bisect.bisect(mentions, postcode.start, key=lambda mention: mention.start)
            holder = mentions[index - 1] if index else None
            if holder and holder.end > postcode.start:
                if holder.locality.postcode_at != postcode.start or holder.is_settled:
                    continue
            elif self._text[postcode.start] == "\x00":
                continue
            rivals = list(self._around(postcode, home, mentions[max(0, index - 2) : index]))
            if rivals:
                _replace(mentions, max(rivals, key=lambda rival: _rank(rival, home)), home)
                if (tried := tried + 1) == MAX_MENTIONS:
                    break
        return mentions

    def _reader(self, country: Country) -> MentionReader:
        if country not in self._readers:
            reader = MentionReader(self._written, self._text, country, self._countries)
            self._readers[country] = reader
        return self._readers[country]

    def _numbered(self, home: Country) -> list[Mention]:
        streets = []
        for start, end in self._windows(home):
            streets += find_streets(self._text, start, end, grammar(home).forms, home)
            if len(streets) >= MAX_MENTIONS:
                break
        mentions, limit = [], len(self._text)
        # Backwards, since an address ends where the next true one starts.
        for street in reversed(streets[:MAX_MENTIONS]):
            if street.end <= limit and (mention := self._reader(home).at_street(street, limit)):
                mentions.append(mention)
                limit = mention.start
        return mentions[::-1]

    def _windows(self, home: Country) -> list[tuple[int, int]]:
        windows: list[tuple[int, int]] = []
        text, number_first = self._text, home.street.number == "before"
        for word in self._words:
            if home not in word.countries:
                continue
            start, end = max(0, word.start - _BEFORE), word.end + _AFTER
            line = text.rfind("\n", start, word.start)
            if number_first:
                start = max(start, line - 8)
                if not _NUMBER.search(text, start, word.end):
                    continue
            else:
                start = max(start, line)
                if "9" not in self._shapes[start:end] and "/" not in text[start:end]:
                    continue
            if windows and start <= windows[-1][1]:
                windows[-1] = windows[-1][0], end
            else:
                windows.append((start, end))
        return windows

    def _around(self, postcode: Anchor, home: Country, earlier: list[Mention]) -> Iterator[Mention]:
        """What each country whose postcodes look so makes of the text before this one."""
        settled = (m.end for m in earlier if m.end <= postcode.start and m.locality.evidence >= 3)
        start = max([0, postcode.start - _REACH, *settled])
        first = bisect.bisect_left(self._words, start, key=lambda word: word.start)
        last = bisect.bisect_left(self._words, postcode.start, key=lambda word: word.start)
        typed = {country for word in self._words[first:last] for country in word.countries}
        is_year = _YEAR.fullmatch(self._text, postcode.start, postcode.end)
        for country in sorted(postcode.countries, key=lambda country: country.code):
            if is_year and country is not home and country.postcode.place == "before":
                continue
            reader = self._reader(country)
            partial = reader.at_postcode(postcode, start)
            if partial or (country is home and (country in typed or not is_year)):
                mention = reader.before_postcode(postcode, start, country in typed)
                if mention and (country is home or mention.locality.evidence >= 5):
                    yield mention
                elif partial and (country is home or partial.locality.evidence >= 5):
                    yield partial


def _rank(mention: Mention, home: Country) -> tuple[bool, float]:
    street = mention.street
    form = 2 * street.strong + street.numbered if street else 0
    return street is not None, mention.locality.evidence + form + (mention.country is home) / 2


def _replace(mentions: list[Mention], rival: Mention, home: Country) -> None:
    """Put a mention in its place, unless one that it overlaps is as good."""
    first = bisect.bisect(mentions, rival.start, key=lambda mention: mention.end)
    last = bisect.bisect_left(mentions, rival.end, key=lambda mention: mention.start)
    if all(_rank(rival, home) > _rank(mention, home) for mention in mentions[first:last]):
        mentions[first:last] = [rival]
