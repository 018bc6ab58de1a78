"""Find the search forms of a page."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any
from urllib.parse import unquote_plus

import can_ada

from focused.forms.controls import Control, Part, parts_of
from focused.forms.features import form_features, query_control
from focused.forms.model import FormModel, shipped_model
from focused.forms.search_action import QUERY_SLOT, search_templates
from focused.page import Page


@dataclass(frozen=True)
class SearchForm:
    part: Part
    query: Control | None
    score: float  # log odds
    features: frozenset[str]

    @property
    def method(self) -> str:
        return "POST" if self.part.form.get("method", "").strip().lower() == "post" else "GET"


def search_forms(page: Page, model: FormModel | None = None) -> list[SearchForm]:
    """In the order of the page, one at most for each form element."""
    best: dict[object, SearchForm] = {}
    for part in parts_of(page):
        features = form_features(part)
        score = (model or shipped_model()).score(features)
        if features and score > 0 and (part.form not in best or score > best[part.form].score):
            best[part.form] = SearchForm(part, query_control(part), score, frozenset(features))
    return list(best.values())


def find_search_forms(page: Page, model: FormModel | None = None) -> list[dict[str, Any]]:
    """The `search_forms` of a page's record: its forms, then its SearchActions, each once."""
    found = [
        (action_of(page, form.part), form.method, form.query.name if form.query else None)
        for form in search_forms(page, model)
    ]
    listed = {(_endpoint(action), field) for action, _, field in found if action}
    for template in search_templates(page):
        action, field = _split_template(template, page)
        if action and (_endpoint(action), field) not in listed:
            found.append((action, "GET", field))
    return [
        {"action": action, "method": method, "query_field": field}
        for action, method, field in dict.fromkeys(found)
    ]


def action_of(page: Page, part: Part) -> str | None:
    """Where the form goes. None if only a script sends it, or if nothing says where."""
    action = part.form.get("action", "").strip()
    # An empty action is the page's own address, whatever its <base> says.
    return resolve(action, page.base_url if action else page.url)


def resolve(reference: str, base: str | None) -> str | None:
    """The http or https URL without its fragment. Session ids stay: the site may need them."""
    try:
        url = can_ada.parse(base) + reference if base else can_ada.parse(reference)
    except (ValueError, TypeError):
        return None if base or ":" in reference.partition("/")[0] else reference or None
    if url.protocol not in ("http:", "https:"):
        return None
    return f"{url.protocol}//{url.host}{url.pathname}{url.search}"


def _split_template(template: str, page: Page) -> tuple[str | None, str | None]:
    """A template's address and query field. A query in the path leaves its slot in the address."""
    address, _, query = template.partition("?")
    pairs = [pair.partition("=") for pair in query.split("&") if pair]
    field = next((unquote_plus(name) for name, _, value in pairs if QUERY_SLOT in value), None)
    fixed = "&".join("".join(pair) for pair in pairs if QUERY_SLOT not in pair[2])
    action = resolve(f"{address}?{fixed}" if fixed else address, page.base_url)
    return action and action.replace("%7BsearchTerms%7D", QUERY_SLOT), field


def _endpoint(action: str) -> str:
    return action.partition("//")[2].partition("?")[0].rstrip("/")
