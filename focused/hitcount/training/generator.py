"""Made-up result pages and look-alikes, for the languages and cases that real corpora lack."""

from __future__ import annotations

import re
from collections.abc import Iterator
from random import Random
from urllib.parse import quote_plus

from focused.hitcount.training.furniture import Furniture
from focused.hitcount.training.labelled import LabelledPage
from focused.hitcount.training.phrases import Phrases

_KINDS = {"total": 50, "zero": 16, "no_total": 17, "other": 20, "front": 2}
_TOTAL_NAMES = ["result-count", "results-summary", "total", "toolbar", "search-info", "paging"]
_IMPLIES_RESULTS = re.compile(r"\{[kspP]\}|\+|>|[Mm]ore|[Oo]ver|least")
_CAPS = [10, 20, 50, 100, 100, 200, 500, 1_000, 2_000, 10_000]
_HEADLINES = ["{W}"] * 4 + [
    "{W} ({y})",
    "{y} {W}",
    "{k} {w} {w} {w} {w}",
    "{k} {things} to {w} {w}",
]
_HEADLINES += ["{W} finds {m} {things} of {w} {w} {w}", "{W} {w} {w} {d} {x} {w} {w}?"]
_COUNTED_HEADINGS = ["{n} {x} {w} {w} {W}", "{n} {x} de {w} {w} en {W}", "{n} {w} in {W}"]
_TERSE = "{n} {x}"
_TOTAL_TAGS = "div div div p p h1 h2 h3"


def generated_pages(count: int, seed: int = 0) -> Iterator[LabelledPage]:
    """The same pages for the same seed."""
    for number in range(count):
        yield _page(Random(f"{seed} {number}"), f"generated-{number}")


def _page(random: Random, name: str) -> LabelledPage:
    kind = random.choices(list(_KINDS), list(_KINDS.values()))[0]
    total = 0 if kind == "zero" else int(10 ** random.uniform(0, random.choice([2, 3, 4, 7])))
    if total and random.random() < 0.08:
        total = random.choice(_CAPS)
    phrases = Phrases(random, total)
    parts = Furniture(phrases)
    is_search = parts.chance({"other": 0.03, "front": 0, "zero": 0.85}.get(kind, 0.55))
    content = _CONTENT[kind](parts)
    if kind not in ("other", "front") and parts.chance(0.4):
        content = parts.facets() + content
    if kind == "total" and total > 8 and parts.chance(0.15):
        content += parts.second_region()
    before = parts.header(phrases.query if is_search and parts.chance(0.6) else "")
    after = parts.footer()
    if kind != "zero" and parts.chance(0.12):
        message = parts.dormant_message()
        before, after = (
            (message + before, after) if parts.chance(0.6) else (before, after + message)
        )
    title = phrases.words(3) + (" - Search results" if is_search and parts.chance(0.5) else "")
    main = parts.box(content, ["content", "search-page", "main"], "div main")
    if parts.chance(0.15):
        before = after = ""
    body = f'<meta charset="utf-8"><title>{title}</title><body>{before}{main}{after}'
    path = f"search?q={quote_plus(phrases.query)}" if is_search else phrases.words(1)
    return LabelledPage(
        name=name,
        site=name,
        body=body.encode(),
        count=total if kind in ("total", "zero") else None,
        url=f"https://example.org/{path}" if parts.chance(0.6) else None,
        query=phrases.query if is_search and parts.chance(0.5) else None,
    )


def _statement(parts: Furniture, template: str) -> str:
    phrases = parts.phrases
    may_mislead = "{n}" in template and (template != _TERSE or phrases.has_plain_noun)
    if parts.chance(0.1) and "{r}" in template:
        template = phrases.in_unknown_language(template)
    text = phrases.fill(template)
    if parts.chance(0.15):
        other = phrases.fill(parts.random.choice(["{s} Next", "Sort by: {w} | {w}", "{W}", "{q}"]))
        text = f"{text} {other}" if parts.chance(0.5) else f"{other} <span>{text}</span>"
    statement = parts.box(parts.styled(text), _TOTAL_NAMES, _TOTAL_TAGS)
    if parts.chance(0.04):
        return f"<ul><li>{parts.link(phrases.words(1))}</li><li>{text}</li></ul>"
    statement = parts.box(statement, _TOTAL_NAMES, "div div div div nav header")
    return parts.wrapped(statement) if may_mislead else statement


def _results(parts: Furniture) -> str:
    phrases = parts.phrases
    records = parts.records(phrases.last - phrases.first + 1 + parts.random.choice([0, 0, 1, 3]))
    if parts.chance(0.04):
        return parts.tabs(with_total=True) + records + parts.pager()
    if parts.chance(0.03):
        count = parts.random.choice(["({n})", "({n})", "[{n}]", "{n}"])
        return phrases.fill(f"<h1>{{W}} <span class='count'>{count}</span></h1>") + records
    if parts.chance(0.04):
        return f"<h1>{phrases.fill(parts.random.choice(_COUNTED_HEADINGS))}</h1>{records}"
    if phrases.total == 1 and phrases.language == "en" and parts.chance(0.5):
        return _statement(parts, phrases.template("one")) + records
    if parts.chance(0.05):  # a script brings the list
        return parts.some_noise(1) + _statement(parts, phrases.template("total"))
    is_terse = parts.chance(0.15) and phrases.language not in ("zh", "ja", "ko")
    statement = _statement(parts, _TERSE if is_terse else phrases.template("total"))
    if parts.chance(0.05):
        return parts.some_noise(1) + parts.records(phrases.last - phrases.first + 1, statement)
    if parts.chance(0.35):
        statement = statement + parts.sorter() if parts.chance(0.7) else parts.sorter() + statement
    place = parts.random.choices(["above", "below", "both"], [70, 12, 18])[0]
    above = parts.some_noise(1) + (statement if place != "below" else "") + parts.some_noise(1)
    if parts.chance(0.1):
        above += parts.tabs(with_total=parts.chance(0.5))
    if parts.chance(0.25):
        above += parts.facets() if parts.chance(0.5) else parts.menu(90)
    below = (statement if place != "above" else "") + (parts.pager() if phrases.pages > 1 else "")
    return f"<h1>{phrases.words(2)}</h1>{above}{records}{below}{parts.some_noise(1)}"


def _no_results(parts: Furniture) -> str:
    phrases = parts.phrases
    template = phrases.template("total")
    if parts.chance(0.1):
        template = _TERSE
    elif parts.chance(0.65) or _IMPLIES_RESULTS.search(template):
        template = phrases.template("zero")
    statement = _statement(parts, template)
    if parts.chance(0.35):
        name = parts.random.choice(["no-results", "search-empty", "noResult"])
        content = statement if parts.chance(0.5) else phrases.fill(template)
        statement = f'<div class="{name}">{content}</div>'
    advice = f"<p>{phrases.words(9)}</p>{parts.menu(4)}" if parts.chance(0.5) else ""
    instead = f"<h2>{phrases.words(2)}</h2>{parts.records(6)}" if parts.chance(0.25) else ""
    before = parts.records(3) if parts.chance(0.1) else parts.some_noise(1)
    return f"<h1>{phrases.words(2)}</h1>{before}{statement}{advice}{instead}"


def _listing(parts: Furniture) -> str:
    records = parts.records(parts.phrases.size)
    heading = f"<h1>{parts.phrases.words(2)}</h1>"
    heading += parts.sorter() if parts.chance(0.35) else ""
    return heading + parts.some_noise(2) + records + parts.pager() + parts.some_noise(1)


def _other(parts: Furniture) -> str:
    title = parts.random.choice(_HEADLINES)
    heading = f"<h1>{parts.phrases.fill(title)}</h1>"
    prose = parts.prose() if parts.chance(0.75) else ""
    related = parts.records(parts.random.randint(3, 8)) if parts.chance(0.4) else ""
    prose += parts.reviews() if parts.chance(0.1) else ""
    return heading + parts.some_noise(2) + prose + parts.some_noise(2) + related


def _front(parts: Furniture) -> str:
    """A home page, whose figures describe the site."""
    heading = f"<h1>{parts.phrases.words(3)}</h1>"
    return (
        heading + parts.banner() + parts.some_noise(1) + parts.records(parts.random.randint(3, 8))
    )


_CONTENT = {
    "front": _front,
    "total": _results,
    "zero": _no_results,
    "no_total": _listing,
    "other": _other,
}
