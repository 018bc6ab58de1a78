"""How a country writes its places, read from `countries/` and `languages/`."""

from __future__ import annotations

import re
import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

from focused.text import fold, words

_NOT_ALPHANUMERIC = re.compile("[^0-9A-Z]")
_UMLAUT = re.compile("(?<=[aou])e")


@dataclass(frozen=True)
class Conventions:
    country: str
    names: list[str]
    # GeoNames' first-level code to the postal abbreviation, where addresses carry a state.
    states: dict[str, str] | None
    local_names: dict[str, str]
    nicknames: dict[str, str]
    # A postcode's first characters to a town in the middle of that zone.
    zones: dict[str, str]
    # The leading part of a postcode that files list when they lack whole ones.
    short_postcode: re.Pattern[str] | None
    postcode_digits: int
    area_codes_name_towns: bool
    particles: frozenset[str]
    # Each of these maps a folded spelling to the one that keys use.
    city_words: dict[str, str]
    street_words: dict[str, str]
    street_types: dict[str, str]
    titles: dict[str, str]
    directions: dict[str, str]
    numerals: dict[str, int]
    glued_types: tuple[str, ...]
    type_comes_first: bool
    spells_umlauts: bool

    def words(self, name: str) -> list[str]:
        return words(_UMLAUT.sub("", fold(name)) if self.spells_umlauts else name)

    def city_key(self, name: str) -> str:
        """Equal for the spellings of one name: "S. João d'El-Rei" and "São João del Rei"."""
        parts = self.words(name)
        if len(parts) == 1:
            return parts[0]
        if len(parts) > 2:
            parts[1:-1] = [word for word in parts[1:-1] if word not in self.particles]
        return "".join([self.city_words.get(word, word) for word in parts])

    def postcode_keys(self, code: str) -> list[str]:
        """The whole code, then its short form: SW1A1AA and SW1A."""
        key = postcode_key(code)
        short = self.short_postcode.match(key) if self.short_postcode else None
        return [key, short[0]] if short and short[0] != key else [key]


def postcode_key(code: str) -> str:
    return _NOT_ALPHANUMERIC.sub("", code.upper().partition("CEDEX")[0])


@cache
def described_countries() -> tuple[str, ...]:
    folder = files(__package__) / "countries"
    names = (entry.name for entry in folder.iterdir())
    return tuple(sorted(name[:2].upper() for name in names if name.endswith(".toml")))


@cache
def conventions(country: str) -> Conventions:
    """A country without a file still has its cities and postcodes, with no abbreviations."""
    data = _read("countries", country.lower()) if country in described_countries() else {}
    languages = [_read("languages", name) for name in data.get("languages", ())]

    def spellings(table: str) -> dict[str, str]:
        return {
            spelling: word
            for language in reversed(languages)
            for word, others in language.get(table, {}).items()
            for spelling in (word, *others.split())
        }

    def listed(key: str) -> list[str]:
        return [word for language in languages for word in language.get(key, "").split()]

    titles = spellings("titles")
    return Conventions(
        country=country,
        names=data.get("names", []),
        states=data.get("states"),
        local_names=data.get("local_names", {}),
        nicknames=data.get("nicknames", {}),
        zones=data.get("zones", {}),
        short_postcode=re.compile(data["short_postcode"]) if "short_postcode" in data else None,
        postcode_digits=data.get("postcode_digits", 0),
        area_codes_name_towns=data.get("area_codes_name_towns", True),
        particles=frozenset(listed("particles")),
        city_words=titles | spellings("directions") | spellings("words"),
        street_words=spellings("words"),
        street_types=spellings("street_types"),
        titles=titles,
        directions=spellings("directions"),
        numerals={k: v for language in languages for k, v in language.get("numerals", {}).items()},
        glued_types=tuple(listed("glued_types")),
        type_comes_first=bool(languages and languages[0].get("type_comes_first")),
        spells_umlauts=bool(languages and languages[0].get("spells_umlauts")),
    )


@cache
def _read(folder: str, name: str) -> dict[str, Any]:
    return tomllib.loads((files(__package__) / folder / f"{name}.toml").read_text("utf-8"))
