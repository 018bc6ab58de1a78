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
_PAGE_STATE = frozenset({"__VIEWSTATE", "__EVENTTARGET", "javax.faces.ViewState"})
_MAX_BOXES = 30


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
    inside = itertools.islice(form.iter(*CONTROL_TAGS), MAX_CONTROLS)
    controls = [read_control(e) for e in inside if e.get("form", identifier) == identifier]
    if all(control.kind == "hidden" for control in controls):
        controls += map(read_control, itertools.islice(_strays(form), MAX_CONTROLS))
    return controls


def parts_of(page: Page) -> Iterator[Part]:
    for form in page.forms[:MAX_FORMS]:
        controls = controls_of(form)
        yield Part(form, form, controls)
        if any(name in _PAGE_STATE or name.startswith("ctl00$") for _, _, name in controls):
            yield from _boxes(form, controls)


def _strays(form: Element) -> Iterator[Element]:
    """Controls outside the element: tied by their form attribute, or cut off by bad nesting."""
    if identifier := form.get("id"):
        for element in form.getroottree().iter("input", "select", "textarea"):
            if element.get("form") == identifier and form not in element.iterancestors("form"):
                yield element
    parent = form.getparent()
    if parent is None or (form.getnext() is not None and parent.tag not in ("table", "tr")):
        return
    # Markup that ends a form early leaves its controls close by.
    near = next(parent.iterancestors(), parent)
    is_open = False
    for element in near.iter("form", *CONTROL_TAGS):
        if element.tag == "form":
            is_open = element is form
        elif is_open and "form" not in element.attrib and not list(element.iterancestors("form")):
            yield element


def _boxes(form: Element, controls: list[Control]) -> Iterator[Part]:
    """Around each text field, the smallest element that also holds something to press."""
    fields = [c.element for c in controls if c.kind in ("text", "search")][:_MAX_BOXES]
    scopes = (next(filter(_holds_button, field.iterancestors()), form) for field in fields)
    for scope in dict.fromkeys(scopes):
        if scope is not form:
            inside = map(read_control, itertools.islice(scope.iter(*CONTROL_TAGS), MAX_CONTROLS))
            yield Part(form, scope, [control for control in inside if control.kind != "hidden"])


def _holds_button(element: Element) -> bool:
    return element.tag == "form" or any(
        e.get("href", "").startswith("javascript:") or "onclick" in e.attrib
        if e.tag == "a"
        else read_control(e).kind in BUTTON_KINDS
        for e in itertools.islice(element.iter("input", "button", "a"), _MAX_BOXES)
    )
