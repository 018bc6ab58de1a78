"""Tell complement, neighbourhood, city, state and postcode apart among an address's parts."""

from __future__ import annotations

from dataclasses import dataclass, field

from focused.geo.countries import Country
from focused.geo.plain import key
from focused.geo.reading.parts import Part, PartReader
from focused.geo.reading.postcodes import YEAR, standard_postcode
from focused.geo.reading.states import mark_states, state_index
from focused.geo.reading.towns import Span, Towns


@dataclass(slots=True)
class Locality:
    end: int = 0
    complements: list[Span] = field(default_factory=list)
    neighborhood: Span | None = None
    city: Span | None = None
    known_city: bool = False
    state: str | None = None
    postcode: str | None = None
    postcode_at: int = -1
    names_country: bool = False
    interrupted: bool = False  # words that are no part of an address precede the identifiers

    @property
    def evidence(self) -> int:
        """How surely these are the identifiers of this country and no other."""
        found = 3 * bool(self.postcode) + 2 * bool(self.state) + 2 * self.known_city
        return found + 4 * self.names_country


class LocalityReader:
    def __init__(self, written: str, country: Country, reader: PartReader) -> None:
        self._written = written
        self._country = country
        self._reader = reader
        self.towns = Towns(written, country)

    def read(self, parts: list[Part]) -> Locality:
        parts = mark_states(_until_interrupted(parts), self._written, self._reader, self.towns)
        core = [part for part in parts if part.kind not in ("country", "box") and not _aside(part)]
        postcode = self._postcode(core)
        state = state_index(core, postcode)
        found = Locality(state=None if state is None else core[state].value)
        self._find_city(found, core, postcode, state)
        if found.city is None and postcode is None:
            found.state = state = None
        ends = [core[index].end for index in (postcode, state) if index is not None]
        found.end = max([*ends, found.city[1] if found.city else 0])
        if postcode is not None:
            found.postcode_at = core[postcode].start
            found.postcode = standard_postcode(self._text(core[postcode]), self._country)
        self._sort_the_rest(found, parts)
        return found

    def _text(self, part: Part) -> str:
        return self._written[part.start : part.end]

    def _postcode(self, core: list[Part]) -> int | None:
        for index, part in enumerate(core):
            if part.kind in ("postcode", "loose") and self._is_postcode(core, index):
                return index
        return None

    def _is_postcode(self, core: list[Part], index: int) -> bool:
        """A bare number needs a keyword, a state or a town beside it (the paper's second guard)."""
        part, written = core[index], self._text(core[index])
        if part.value or (part.kind == "postcode" and not written.isdigit()):
            return True
        before = core[max(0, index - 1) : index]
        beside = before + [p for p in core[index + 1 : index + 2] if p.line <= part.line + 1]
        if any(p.kind == "state" for p in core[max(0, index - 2) : index + 2]):
            return True
        towns = [p for p in beside if p.kind == "place"]
        if any(self.towns.at_start(p[1:3]) or self.towns.at_end(p[1:3]) for p in towns):
            return not YEAR.fullmatch(written) or all(p.kind != "other" for p in core[:index])
        if YEAR.fullmatch(written) or (part.kind == "loose" and written.isdigit()):
            return False
        if self._country.postcode.place == "before":
            return any(p.start > part.start and p.line == part.line for p in towns)
        return all(p.kind != "other" for p in core[: index + 2] if p.line <= part.line)

    def _find_city(
        self, found: Locality, core: list[Part], postcode: int | None, state: int | None
    ) -> None:
        towns, place = self.towns, self._country.postcode.place
        guess: Span | None = None
        known: Span | None = None
        if postcode is not None and (place != "after" or state is None):
            following = [p for p in core[postcode + 1 : postcode + 2] if p.kind == "place"]
            for part in following:
                same_line = part.line == core[postcode].line
                if place == "before" or (place == "either" and state is None and same_line):
                    known = towns.at_start(part[1:3], found.state)
                    guess = part[1:3] if same_line and place == "before" else None
                elif state is None and same_line and towns.knows(part[1:3]):
                    known = part[1:3]
        if guess and known and self._continues(known, guess):
            known = guess
        if not (known or guess):
            last = state if state is not None else postcode
            known, guess = self._city_before(core, last, found.state)
        if not (known or guess) and postcode is not None and place == "either":
            later = (p[1:3] for p in core[postcode + 1 : postcode + 3] if p.kind == "place")
            known = next((span for span in later if towns.knows(span)), None)
        found.city, found.known_city = known or guess, known is not None

    def _continues(self, known: Span, whole: Span) -> bool:
        """Whether a known name is only the head of a longer one: "Frankfurt am Main"."""
        rest = self._written[known[1] : whole[1]]
        is_joined = key(rest).partition(" ")[0] in self._country.street.connectors
        return rest[:1] == "-" or (is_joined and not rest.islower())

    def _city_before(
        self, core: list[Part], last: int | None, state: str | None
    ) -> tuple[Span | None, Span | None]:
        """A town that the gazetteer knows, and the likeliest words where it knows none."""
        towns, regions = self.towns, self._country.locality.regions
        if last is None:
            return self._bare_city(core), None
        places = [p[1:3] for p in core[:last] if p.kind == "place"][-3:]
        no_towns = regions + self._country.locality.neighborhoods
        places = [p for p in places if self._written[slice(*p)].lower() not in no_towns]
        if not places:
            return None, None
        if state and (known := towns.at_end(places[-1], state)):
            return known, None
        known = next((span for span in reversed(places) if towns.knows(span, state)), None)
        if state:
            return (None, places[-1]) if core[last - 1].kind != "other" else (known, None)
        if self._country.postcode.place == "after":
            return known or towns.at_end(places[-1]) or towns.at_start(places[-1]), places[-1]
        return known, None

    def _bare_city(self, core: list[Part]) -> Span | None:
        """With no state or postcode, only a known town close to the street counts."""
        city, follows_place = None, False
        for part in core[:4]:
            if part.kind == "other" or part.line > (1 if city else 2):
                break
            if (
                part.kind == "place"
                and not (city and part.line)
                and self._is_city(part, follows_place)
            ):
                city = part[1:3]
            follows_place = part.kind == "place"
        return city

    def _is_city(self, part: Part, follows_place: bool) -> bool:
        """Where addresses name the district, the first name is one, even if a small town has it."""
        districts = self._country.locality.neighborhoods
        if not districts or self.towns.is_large(part[1:3]):
            return self.towns.knows(part[1:3])
        before = key(self._written[max(0, part.start - 12) : part.start]).split()[-1:]
        is_introduced = any(
            w in self._country.street.breaks + self._country.street.connectors for w in before
        )
        is_district = key(self._text(part)).partition(" ")[0] in districts
        return (follows_place or is_introduced) and not is_district and self.towns.knows(part[1:3])

    def _sort_the_rest(self, found: Locality, parts: list[Part]) -> None:
        rules, identified = self._country, found.end
        for index, part in enumerate(parts):
            inside = part.start < identified
            name = key(self._text(part)).split()
            if part.kind == "country":
                found.names_country = True
            elif part.kind in ("complement", "box") and (inside or part.line == 0 or index == 0):
                found.complements.append(part[1:3])
            elif not inside and (identified or part.line or not self._is_district(part, name)):
                break
            elif part.kind == "other":
                found.interrupted |= not _aside(part)
            elif part.kind != "place" or self._text(part).lower() in rules.locality.regions:
                continue
            elif found.city and part.start <= found.city[0] < part.end:
                if part.start < found.city[0] and rules.locality.neighborhoods:
                    found.neighborhood = part.start, found.city[0] - 1
                continue
            elif {name[0], name[-1]} & set(rules.complement.buildings):
                found.complements.append(part[1:3])
            elif not found.city or part.start < found.city[0]:
                found.neighborhood = part[1:3]
            found.end = max(found.end, part.end)

    def _is_district(self, part: Part, name: list[str]) -> bool:
        ends_line = self._written[part.end : part.end + 1] in ("", "\n")
        named = bool(name) and name[0] in self._country.locality.neighborhoods
        return part.kind == "place" and (named or ends_line)


def _aside(part: Part) -> bool:
    return part.kind == "other" and bool(part.value)


def _until_interrupted(parts: list[Part]) -> list[Part]:
    """An address may hold a remark ("next to the station"), but not lines of other matter."""
    lines = set()
    for index, part in enumerate(parts):
        if part.kind == "other" and part.line:
            lines.add(part.line)
            if len(lines) > 1:
                return parts[:index]
    return parts
