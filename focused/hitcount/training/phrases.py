"""Fill in the sentences of `sentences/`, one file a language.

A file lists `total`, `zero` and (in English) `one` statements, `noise` that states no total, and
the `nouns` for results, of which the `rare` ones are not in the lexicon. Placeholders: {n} the
total; {x}, {X} a noun; {q} the query; {w}, {W} any word; {a}, {b} the ends of the range {r}; {k} a
page size; {p}, {P} this page and the last; {s} a pager; {t} seconds; {y} a year; {d}, {m}, {big}
other numbers: small, middling and above the total. A `banner` praises the site, with a {round}
number of {things}.
"""

from __future__ import annotations

import functools
import re
import tomllib
from importlib import resources
from random import Random

from focused.hitcount.lexicon import lexicon

_PLACEHOLDER = re.compile(r"\{(\w+)\}")
_FOREIGN_WORD = re.compile(r"\{\w+\}|([^\W\d_]+)")
_EMPHASIS = (
    "<b>{}</b>",
    "<strong>{}</strong>",
    "<span>{}</span>",
    '<span class="count">{}</span>',
    '<font color="#c00">{}</font>',
    '<span style="color:#06c;font-weight:bold">{}</span>',
)
_SYLLABLES = [c + v for c in "bdfgklmnprstvz" for v in ("a", "e", "i", "o", "u", "ar", "el")]


@functools.cache
def sentences() -> dict[str, dict[str, list[str]]]:
    files = (resources.files("focused.hitcount.training") / "sentences").iterdir()
    return {
        file.name.removesuffix(".toml"): tomllib.loads(file.read_text("utf-8"))
        for file in sorted(files, key=lambda file: file.name)
    }


def _names_hits(noun: str) -> bool:
    return "hit" in lexicon().roles_in(noun)


class Phrases:
    """The wording of one page: its language, query, total and way of writing numbers."""

    def __init__(self, random: Random, total: int) -> None:
        self.random, self.total = random, total
        self.language = "en" if random.random() < 0.5 else random.choice(list(sentences()))
        self._sentences = sentences()[self.language]
        self.noun = random.choice(self._sentences["rare" if random.random() < 0.15 else "nouns"])
        self.has_plain_noun = "result" in lexicon().roles_in(self.noun)
        self.query = self.words(random.randint(1, 3))
        if random.random() < 0.12:
            self.query += f" {random.choice([2, 11, 66, 365, 1984, 2024])}"
        self.size = random.choice([5, 10, 10, 10, 12, 15, 20, 20, 24, 25, 30])
        self.pages = max(1, -(-total // self.size))
        self.page = 1 if random.random() < 0.75 else random.randint(1, min(self.pages, 9))
        self.first = min((self.page - 1) * self.size + 1, total)
        self.last = min(self.page * self.size, total)
        self._separator = random.choice(["", "", ",", ",", ".", " "])
        self._emphasis = random.choice(_EMPHASIS) if random.random() < 0.45 else "{}"

    def words(self, count: int) -> str:
        pick = self.random
        return " ".join(
            "".join(pick.choices(_SYLLABLES, k=pick.randint(2, 3))) for _ in range(count)
        )

    def template(self, kind: str) -> str:
        return self.random.choice(self._sentences.get(kind) or sentences()["en"][kind])

    def in_unknown_language(self, template: str) -> str:
        return _FOREIGN_WORD.sub(lambda m: self.words(1) if m[1] else m[0], template)

    def fill(self, template: str, total: int | None = None) -> str:
        stated = self.total if total is None else total
        return _PLACEHOLDER.sub(lambda match: self._value(match[1], stated), template)

    def number(self, value: int) -> str:
        return f"{value:,}".replace(",", self._separator)

    def _value(self, name: str, total: int) -> str:
        pick = self.random
        match name:
            case "n":
                return self._emphasis.format(self.number(total))
            case "x" | "X":
                return self.noun if name == "x" else self.noun.capitalize()
            case "w" | "W":
                return self.words(1) if name == "w" else self.words(pick.randint(1, 3)).title()
            case "q":
                return pick.choice(['"{}"', "“{}”", "{}", "<b>{}</b>", "'{}'"]).format(self.query)
            case "r":
                return f"{self.first}{pick.choice(['-', ' - ', '–', ' – '])}{self.last}"
            case "s":
                return " ".join(
                    f'<a href="?page={i}">{i}</a>' for i in range(1, pick.randint(3, 9))
                )
            case "t":
                return f"0.{pick.randint(1, 99):02}"
            case "y":
                return str(pick.randint(1850, 2025))
            case "d":
                return str(pick.randint(0, 6))
            case "m":
                return self._emphasis.format(self.number(int(10 ** pick.uniform(0, 3.6))))
            case "round":
                return self.number(pick.randint(1, 30) * 10 ** pick.randint(3, 5))
            case "things":
                return pick.choice([n for n in self._sentences["nouns"] if not _names_hits(n)])
            case "big":
                return self.number(int((total + 50) * 10 ** pick.uniform(0.2, 2.5)))
        shown = min(self.size, total) or self.size
        fixed = {"a": self.first, "b": self.last, "k": shown, "p": self.page, "P": self.pages}
        return str(fixed[name])
