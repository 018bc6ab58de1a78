"""Find a text's addresses: by the home country's rules, then around each postcode left over."""

from __future__ import annotations

import bisect
import itertools
import re
from collections.abc import Iterator

from focused.geo.countries import Countries, Country
from focused.geo.reading.anchors import REACH_BEFORE, Anchor, anchors, windows
from focused.geo.reading.around_postcodes import PostcodeReader
from focused.geo.reading.grammar import grammar
from focused.geo.reading.labels import labels
from focused.geo.reading.mentions import Mention
from focused.geo.reading.postcodes import YEAR
from focused.geo.reading.streets import Street, find_streets

MAX_MENTIONS = 2_000  # on one page
_MAX_FOREIGN = 100
_NAMED = re.compile(r"[A-Z][a-z]*\.? (?:[a-z]{1,5} ){0,2}[A-Z\d]|[a-z]+\.? \d|[A-Z][a-z]+\.?,|rue ")
_REACH = 170  # from a street to its postcode
_NUMBER_OR_PREFIX = re.compile(r"(?:\d[a-z]?[ ,.|\n-]{1,3}|[A-Z]-)\Z")
_NAME_BEFORE = re.compile(r"[A-Z][A-Za-z]*[ .,:|)\n-]{0,4}\Z")
_NAME_AFTER = re.compile(r"[ ,\n-]{1,3}[A-Z]")
_COLON = re.compile(r":[ \n](?=[A-Z\d])")
_STATE = re.compile(r"[-,/(] ?([A-Z]{2,3})\b")


class Finder:
    def __init__(self, written: str, text: str, shapes: str, countries: Countries) -> None:
        """`text` is the plain view of `written`, with its phones masked."""
        self._written, self._text, self._shapes = written, text, shapes
        self._countries = countries
        self._words = anchors(countries).street_words(text)
        self._attempts = 0
        self._readers: dict[Country, PostcodeReader] = {}

    def find(self, home: Country, is_guess: bool) -> list[Mention]:
        mentions = self._numbered(home, [word for word in self._words if home in word.countries])
        if len(mentions) == MAX_MENTIONS:
            return mentions
        self._add_around_postcodes(mentions, home)
        self._add_after_towns(mentions)
        self._add_labelled(mentions, home)
        self._add_numberless(mentions, home)
        self._add_foreign(mentions, home, is_guess)
        return mentions

    def _add_around_postcodes(self, mentions: list[Mention], home: Country) -> None:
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
            if self._attempts >= 2 * MAX_MENTIONS:
                return

    def _add_after_towns(self, mentions: list[Mention]) -> None:
        for index in reversed(range(len(mentions))):
            partial = mentions[index]
            if not partial.street and partial.locality.known_city:
                limit = mentions[index + 1].start if index + 1 < len(mentions) else len(self._text)
                mention = self._reader(partial.country).after_town(partial, limit)
                if mention and mention.end <= limit:
                    mentions.insert(index + 1, mention)

    def _add_labelled(self, mentions: list[Mention], home: Country) -> None:
        """After "Address:", a street with no type needs only a known town."""
        if not home.street.typeless:
            return
        address_labels = labels(self._countries).address
        for colon in itertools.islice(_COLON.finditer(self._text), MAX_MENTIONS):
            start = colon.end()
            word = self._text[max(0, start - 20) : colon.start()].lower().rsplit(None, 1)[-1:]
            if address_labels.isdisjoint(word):
                continue
            index = bisect.bisect(mentions, start, key=lambda mention: mention.end)
            limit = mentions[index].start if index < len(mentions) else len(self._text)
            forms = [grammar(home).typeless_form]
            for street in find_streets(self._text, start, min(limit, start + 60), forms, home)[:1]:
                mention = street.start == start and self._reader(home).at_street(street, limit)
                if mention and mention.locality.known_city:
                    mentions.insert(index, mention)

    def _add_foreign(self, mentions: list[Mention], home: Country, is_guess: bool) -> None:
        """With no postcode, another country's street needs a type of its own and a known town."""
        words: dict[Country, list[Anchor]] = {}
        for word in self._words:
            if (
                word.strong_in
                and home not in word.strong_in
                and _NAMED.match(self._text, word.start)
            ):
                for country in word.strong_in:
                    words.setdefault(country, []).append(word)
        for country in filter(words.__contains__, self._countries.by_code.values()):
            for mention in self._numbered(country, words[country][:_MAX_FOREIGN]):
                street = mention.street
                if street and street.strong and (mention.locality.known_city or is_guess):
                    _replace(mentions, mention, home)

    def _add_numberless(self, mentions: list[Mention], home: Country) -> None:
        """A street with no number and no postcode counts if its city and state follow."""
        if not home.states:
            return
        searched = tried = 0
        for word in self._words:
            if word.start < searched or home not in word.countries:
                continue
            index = bisect.bisect(mentions, word.start, key=lambda mention: mention.start)
            floor = mentions[index - 1].end if index else 0
            limit = mentions[index].start if index < len(mentions) else len(self._text)
            state = _STATE.search(self._text, word.end, min(limit, word.end + _REACH))
            if floor > word.start or not state or state[1] not in home.states:
                continue
            searched, forms = state.end(), grammar(home).numberless_forms
            start = max(floor, word.start - REACH_BEFORE)
            for street in find_streets(self._text, start, state.start() + 1, forms, home):
                mention = street.strong and self._reader(home).at_street(street, limit)
                if mention and not mention.locality.interrupted:
                    mentions.insert(index, mention)
                    break
            if (tried := tried + 1) == MAX_MENTIONS:
                return

    def _reader(self, country: Country) -> PostcodeReader:
        if country not in self._readers:
            reader = PostcodeReader(self._written, self._text, country, self._countries)
            self._readers[country] = reader
        return self._readers[country]

    def _numbered(self, home: Country, words: list[Anchor]) -> list[Mention]:
        streets: list[Street] = []
        for start, end in windows(words, self._text, home):
            start = max(start, streets[-1].end) if streets else start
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

    def _around(self, postcode: Anchor, home: Country, earlier: list[Mention]) -> Iterator[Mention]:
        """What each country whose postcodes look so makes of the text before this one."""
        settled = (m.end for m in earlier if m.end <= postcode.start and m.locality.evidence >= 3)
        start = max([0, postcode.start - _REACH, *settled])
        first = bisect.bisect_left(self._words, (start,))
        last = bisect.bisect_left(self._words, (postcode.start,))
        typed = {country for word in self._words[first:last] for country in word.countries}
        is_bare = self._text[postcode.start : postcode.end].isdigit()
        follows_number = _NUMBER_OR_PREFIX.search(
            self._text[max(0, postcode.start - 8) : postcode.start]
        )
        is_year = YEAR.fullmatch(self._text, postcode.start, postcode.end)
        for country in sorted(postcode.countries, key=lambda country: country.code):
            # Any number before a capitalized word looks like a European postcode.
            is_doubtful = is_year or (is_bare and country not in typed and not follows_number)
            if is_doubtful and country is not home and country.postcode.place == "before":
                continue
            reader = self._reader(country)
            partial = reader.at_postcode(postcode, start)
            is_untyped = country is home and country.street.typeless and not is_year
            if (
                partial
                or (country is home and country in typed)
                or (is_untyped and self._is_beside_name(postcode))
            ):
                self._attempts += 1
                mention = reader.before_postcode(postcode, start, country in typed)
                if mention and (country is home or mention.locality.evidence >= 5):
                    yield mention
                # Abroad, "2000 Watt" is a Swiss village: a bare number needs more than a town.
                elif partial and (country is home or partial.locality.evidence >= 5 + is_bare):
                    yield partial

    def _is_beside_name(self, postcode: Anchor) -> bool:
        """Without a town or a state beside it, no postcode vouches for a street with no type."""
        before = self._text[max(0, postcode.start - 24) : postcode.start]
        return bool(_NAME_AFTER.match(self._text, postcode.end) or _NAME_BEFORE.search(before))


def _rank(mention: Mention, home: Country) -> tuple[bool, float]:
    street = mention.street
    form = 2 * street.strong + street.numbered if street else 0
    evidence = mention.locality.evidence
    # At home, a town with its state outweighs a type that is commoner abroad: "Via Anchieta".
    at_home = (0.5 if evidence < 4 else 2.5) * (mention.country is home)
    return street is not None, evidence + form + at_home


def _replace(mentions: list[Mention], rival: Mention, home: Country) -> None:
    """Put a mention in its place, unless one that it overlaps is as good."""
    first = bisect.bisect(mentions, rival.start, key=lambda mention: mention.end)
    last = bisect.bisect_left(mentions, rival.end, key=lambda mention: mention.start)
    if all(_rank(rival, home) > _rank(mention, home) for mention in mentions[first:last]):
        mentions[first:last] = [rival]
