"""The controls that belong to a form, and the parts of a form that wraps a whole page."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from typing import NamedTuple

from focused.page import Page
from focused.page.model import Element

MAX_FORMS = 60  # read on one page
MAX_CONTROLS = 1_000  # read in one form

CONTROL_TAGS = ("input", "select", "textarea", "button")
TEXT_KINDS = frozenset({"text", "search", "textarea"})
BUTTON_KINDS = frozenset({"submit", "image", "button"})
_INPUT_KINDS = frozenset(
    """hidden search tel url email password date month week time datetime-local number range color
    checkbox radio file submit image reset button""".split()  # noqa: SIM905
)
# Frameworks that put one form around the page keep its state in a field of one of these names.
_PAGE_STATE = frozenset({"__VIEWSTATE", "__EVENTTARGET", "__EVENTVALIDATION"})
_MAX_PARTS = 12


class Control(NamedTuple):
    element: Element
    kind: str  # an input's or a button's type as a browser reads it, else the tag
    name: str


class Part(NamedTuple):
    """What a reader sees as one form: usually all of the element."""

    form: Element
    scope: Element  # the form, or the box inside it
    controls: list[Control]


def read_control(element: Element) -> Control:
    kind = str(element.tag)
    if kind == "input":
        kind = element.get("type", "").lower()
        kind = kind if kind in _INPUT_KINDS else "text"
    elif kind == "button":
        kind = element.get("type", "").lower()
        kind = kind if kind in ("button", "reset") else "submit"
    return Control(element, kind, element.get("name", ""))


def controls_of(form: Element) -> list[Control]:
    """The controls that a browser submits with the form."""
    identifier = form.get("id")
    owned = (e for e in form.iter(*CONTROL_TAGS) if e.get("form", identifier) == identifier)
    controls = [read_control(e) for e in itertools.islice(owned, MAX_CONTROLS)]
    if all(control.kind == "hidden" for control in controls):
        controls += map(read_control, itertools.islice(_strays(form), MAX_CONTROLS))
    return controls


def parts_of(page: Page) -> Iterator[Part]:
    for form in page.forms[:MAX_FORMS]:
        controls = controls_of(form)
        yield Part(form, form, controls)
        if any(control.name in _PAGE_STATE for control in controls):
            yield from itertools.islice(_boxes(form, controls), _MAX_PARTS)


def _strays(form: Element) -> Iterator[Element]:
    """Controls outside the element: tied by their form attribute, or cut off by bad nesting."""
    identifier, is_open = form.get("id"), False
    # Markup that ends a form early leaves its controls close by.
    near = next(itertools.islice(form.iterancestors(), 1, None), form)
    for element in form.getroottree().iter("form", *CONTROL_TAGS):
        if element.tag == "form":
            is_open = element is form
        elif next(element.iterancestors("form"), None) is form:
            continue
        elif (owner := element.get("form")) is not None:
            if owner == identifier:
                yield element
        elif is_open and _is_cut_short(form) and near in element.iterancestors():
            yield element


def _is_cut_short(form: Element) -> bool:
    parent = form.getparent()
    return parent is not None and (form.getnext() is None or parent.tag in ("table", "tr"))


def _boxes(form: Element, controls: list[Control]) -> Iterator[Part]:
    """Around each text field, the smallest element that also holds something to press."""
    seen = {form}
    for control in controls:
        if control.kind in ("text", "search"):
            scope = next((e for e in control.element.iterancestors() if _holds_button(e)), form)
            if scope not in seen:
                seen.add(scope)
                inside = itertools.islice(scope.iter(*CONTROL_TAGS), MAX_CONTROLS)
                yield Part(
                    form, scope, [c for c in map(read_control, inside) if c.kind != "hidden"]
                )


def _holds_button(element: Element) -> bool:
    return element.tag == "form" or any(
        e.get("href", "").startswith("javascript:") or "onclick" in e.attrib
        if e.tag == "a"
        else read_control(e).kind in BUTTON_KINDS
        for e in element.iter("input", "button", "a")
    )
