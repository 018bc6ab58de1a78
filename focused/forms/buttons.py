"""Which button sends a search, and whether a form is safe to send at all."""

from __future__ import annotations

from focused.forms.controls import BUTTON_KINDS, Control
from focused.forms.features import action_concepts, button_concepts, field_concepts
from focused.forms.finder import SearchForm

# Sending a form about one of these would write something, or speak for the user.
HARMFUL = frozenset({"login", "signup", "newsletter", "email", "contact", "cart", "vote", "other"})


def button_of(form: SearchForm) -> Control | None:
    """The button that says "search", else one that says "go", else the first harmless one."""
    ranked = [
        (("search" in said, "go" in said, "filter" in said), button)
        for button, said in _buttons(form)
        if _is_harmless(said)
    ]
    return max(ranked, key=lambda pair: pair[0])[1] if ranked else None


def is_safe_to_submit(form: SearchForm) -> bool:
    """A second check, stricter than the classifier and independent of its weights."""
    if form.query is None:
        return False
    others = [c for c in form.part.controls if c.kind != "hidden" and c != form.query]
    kinds = {control.kind for control in others}
    if kinds & {"password", "file"} or not _is_harmless(field_concepts(form.query.element)):
        return False
    buttons = [said for _, said in _buttons(form)]
    if buttons and not any(map(_is_harmless, buttons)):
        return False
    button_says_search = any("search" in said for said in buttons)
    # A page-wide form posts to its own page, so its action says nothing of the search box.
    if form.part.scope is form.part.form:
        # So do some plain search boxes, on the contact page too.
        is_plain_box = "search" in field_concepts(form.query.element) and kinds <= BUTTON_KINDS
        is_excused = button_says_search and (form.method == "GET" or is_plain_box)
        if not _is_harmless(action_concepts(form.part.form)) and not is_excused:
            return False
    asks_about_user = kinds & {"email", "tel", "textarea"} or any(
        field_concepts(control.element) & {"email", "login", "contact", "cart"}
        for control in others
        if control.kind in ("text", "number")
    )
    if asks_about_user and not button_says_search:
        return False
    return form.method == "GET" or "search in 1" in form.features or form.score > 0.5


def _buttons(form: SearchForm) -> list[tuple[Control, frozenset[str]]]:
    return [
        (control, button_concepts(control.element))
        for control in form.part.controls
        if control.kind in ("submit", "image") and "disabled" not in control.element.attrib
    ]


def _is_harmless(said: frozenset[str]) -> bool:
    return "search" in said or not said & HARMFUL
