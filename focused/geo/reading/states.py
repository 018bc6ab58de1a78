"""Find the state among an address's parts."""

from __future__ import annotations

from focused.geo.plain import key
from focused.geo.reading.parts import Part, PartReader
from focused.geo.reading.towns import Span, Towns


def mark_states(parts: list[Part], written: str, reader: PartReader, towns: Towns) -> list[Part]:
    """A state's full name, which may also be a city's: "São Paulo", "New York, New York"."""
    if not reader.states or any(part.kind == "state" for part in parts):
        return parts
    for index in reversed(range(len(parts))):
        part = parts[index]
        if part.kind != "place":
            continue
        words, span = written[part.start : part.end].split(" "), (part.start, part.end)
        for cut in range(len(words)):
            code = reader.states.get(key(" ".join(words[cut:])))
            if code is None:
                continue
            start = part.end - len(" ".join(words[cut:]))
            before = [*parts[:index], part._replace(end=start - 1)] if cut else parts[:index]
            town = next((p for p in reversed(before[-2:]) if p.kind == "place"), None)
            is_town = towns.knows(span, code if not cut else None)
            if town and (not is_town or (not cut and _outranks(towns, town[1:3], span, code))):
                state = Part("state", start, part.end, part.line, code)
                return [*before, state, *parts[index + 1 :]]
            break
    return parts


def _outranks(towns: Towns, town: Span, capital: Span, state: str) -> bool:
    """Campinas is a city in "Campinas, São Paulo", while Consolação is only a district."""
    if towns.is_municipality(capital, state):
        return towns.is_municipality(town, state)
    return towns.knows(town, state)


def state_index(core: list[Part], postcode: int | None) -> int | None:
    for index, part in enumerate(core):
        if part.kind != "state":
            continue
        after_place = index > 0 and core[index - 1].kind == "place"
        if postcode is None:
            # The paper's third guard, a city and its state, also rules out a stray "OR".
            if after_place and core[index - 1].line >= part.line - 1:
                return index
        elif abs(index - postcode) <= (3 if after_place else 1):
            return index
    return None
