"""The search that a page declares with schema.org's SearchAction."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote

from focused.page import Page

QUERY_SLOT = "{searchTerms}"

_MAX_NODES = 2_000
_SLOT = re.compile(r"\{[^{}]*\}|%7B\w+%7D", re.IGNORECASE)
_SLOT_NAME = re.compile(r"name=(\S+)")


def search_templates(page: Page) -> Iterator[str]:
    """URL templates as written, with QUERY_SLOT where the query goes."""
    for action in _actions(page):
        name = _slot_name(action.get("query-input"))
        for target in _as_list(action.get("target")):
            text = target.get("urlTemplate") if isinstance(target, dict) else target
            if isinstance(text, str) and (template := _with_slot(text.strip(), name)):
                yield template


def _actions(page: Page) -> Iterator[dict[str, Any]]:
    nodes: list[object] = list(page.json_ld)
    for index, node in enumerate(nodes):  # grows as it is read
        if index > _MAX_NODES:
            return
        if isinstance(node, list):
            nodes.extend(node)
        elif isinstance(node, dict):
            if "SearchAction" in str(node.get("@type")):
                yield node
            nodes.extend(node[k] for k in ("@graph", "potentialAction", "isPartOf") if k in node)
    for form in page.forms:  # microdata marks up the form itself
        if "SearchAction" in form.get("itemtype", ""):
            targets = (e for e in form.iter("meta", "link") if e.get("itemprop") == "target")
            yield {"target": [e.get("content") or e.get("href") for e in targets]}


def _slot_name(query_input: object) -> str | None:
    if isinstance(query_input, dict):
        return str(query_input.get("valueName"))
    match = _SLOT_NAME.search(query_input) if isinstance(query_input, str) else None
    return match[1] if match else None


def _with_slot(template: str, name: str | None) -> str | None:
    slots = _SLOT.findall(template)
    if not slots:
        return None
    chosen = next((slot for slot in slots if unquote(slot)[1:-1] == name), slots[0])
    return _SLOT.sub(lambda slot: QUERY_SLOT if slot[0] == chosen else "", template)


def _as_list(value: object) -> list[Any]:
    return value if isinstance(value, list) else [value]
