"""Sample catalogues, whose forms really search their generated titles."""

from __future__ import annotations

from collections.abc import Mapping
from html import escape
from urllib.parse import urlencode

from focused.demo.layout import Spec, cards, link, page
from focused.text import words

_PAGE_SIZE = 10


def catalogue_home(site: Spec) -> str:
    subjects = cards(
        link("/search?" + urlencode({site["field"]: subject}), subject.capitalize())
        for subject in site["subjects"]
    )
    return page(site, None, f"<p>{escape(site['about'])}</p>{_form(site, '')}{subjects}")


def catalogue_results(site: Spec, fields: Mapping[str, str]) -> str:
    query = fields.get(site["field"], "")
    titles = search(site, query)
    if not titles:
        return page(site, site["button"], f"{_form(site, query)}<p>{site['nothing']}</p>")
    total = f"{len(titles):,}"
    found = site["found"].format(
        shown=min(_PAGE_SIZE, len(titles)),
        total=total.replace(",", ".") if site["language"] == "pt" else total,
    )
    listed = "".join(f"<li>{escape(title)}</li>" for title in titles[:_PAGE_SIZE])
    return page(site, site["button"], f"{_form(site, query)}<p>{found}</p><ol>{listed}</ol>")


def search(site: Spec, query: str) -> list[str]:
    """The titles in which each word of the query begins a word."""
    wanted = words(query)
    found = []
    for subject, held in site["subjects"].items():
        series = [pattern.format(subject) for pattern in site["titles"]]
        matching = {
            title
            for title in series
            if all(any(word.startswith(start) for word in words(title)) for start in wanted)
        }
        volumes = (divmod(number, len(series)) for number in range(held))
        found += [f"{series[i]}, vol. {n + 1}" for n, i in volumes if series[i] in matching]
    return found


def _form(site: Spec, query: str) -> str:
    return (
        f'<form action="/search" method="{site["method"]}" role="search">'
        f'<input type="text" name="{site["field"]}" value="{escape(query)}" '
        f'aria-label="{site["button"]}"><button>{site["button"]}</button></form>'
    )
