"""Describe a form by the shape of its controls and by what each of its texts is about."""

from __future__ import annotations

import itertools
import re
from collections import Counter

from focused.forms.controls import BUTTON_KINDS, TEXT_KINDS, Control, Part
from focused.forms.vocabulary import concepts
from focused.page.model import Element

_MAX_DESCRIBED = 25  # controls whose words are read
_MAX_TEXTS = 40
_QUERY_NAME = re.compile(
    r"(?:^|[\[$:._])(?:q|s|k|p|w|kw|qs|qt|qry|wd|key|keys|terms?|words?|text|phrase|ntt|lookfor)\d?\]?$",
    re.IGNORECASE,
)
_PLACE = re.compile(r"zip|post.?code|location|city|where|author|user|price|min|max|date|year", re.I)


def form_features(part: Part) -> set[str]:
    form, scope, controls = part
    found = {"post" if form.get("method", "").lower() == "post" else "get"}
    if scope is form:
        found.update(f"action:{c}" for c in concepts(_action_tail(form.get("action", ""))))
    else:
        found.clear()  # the method and action of a page-wide form say nothing of one box
    found.update(f"form:{c}" for c in _about(scope, "id", "class", "name", "role", "aria-label"))
    if in_search_landmark(scope):
        found.add("form:search")
    found.update(f"text:{c}" for c in concepts(_text(scope)))
    for control in [c for c in controls if c.kind != "hidden"][:_MAX_DESCRIBED]:
        if control.kind in BUTTON_KINDS:
            found.update(f"button:{c}" for c in button_concepts(control.element))
        elif control.kind in ("select", "checkbox", "radio"):
            found.update(f"choice:{c}" for c in _about(control.element, "name", "id"))
        else:
            found.update(f"field:{c}" for c in _about(control.element, "name", "id", "class"))
            found.update(f"hint:{c}" for c in hint_concepts(control.element))
            if _QUERY_NAME.search(control.name):
                found.add("query name")
    hidden = " ".join(c.name for c in controls if c.kind == "hidden")
    found.update(f"hidden:{c}" for c in concepts(hidden))
    found.update(_shape(controls))
    places = Counter(name.partition(":")[2] for name in found if ":" in name)
    for concept, count in places.items():
        found.update(f"{concept} in {n}" for n in range(1, min(count, 3) + 1))
    return found


def query_control(part: Part) -> Control | None:
    """The field that takes the words to look for. A form of filters alone has none."""
    fields = [c for c in part.controls if c.kind in TEXT_KINDS and c.name][:_MAX_DESCRIBED]
    fields = [c for c in fields if not {"disabled", "readonly"} & set(c.element.keys())]
    if not fields:
        return None
    best = max(fields, key=_query_likeness)
    return best if _query_likeness(best) >= 0 else None


def button_concepts(button: Element) -> frozenset[str]:
    said = _about(button, "value", "name", "id", "class", "alt", "title", "aria-label", "src")
    if button.tag != "input":
        said |= concepts(_text(button))
        for icon in itertools.islice(button.iterdescendants(), 3):
            said |= _about(icon, "class", "alt", "aria-label")
    return said


def hint_concepts(field: Element) -> frozenset[str]:
    said = _about(field, "placeholder", "value", "title", "aria-label", "role")
    return said | {"search"} if field.get("type") == "search" else said


def in_search_landmark(element: Element) -> bool:
    around = itertools.chain([element], itertools.islice(element.iterancestors(), 3))
    return any(e.tag == "search" or e.get("role") == "search" for e in around)


def _query_likeness(control: Control) -> float:
    named, hinted = _about(control.element, "name", "id"), hint_concepts(control.element)
    is_query_name = bool(_QUERY_NAME.search(control.name))
    own_name = control.name.rpartition("$")[2]
    return (
        3 * is_query_name
        + 2 * ("search" in concepts(own_name))
        + ("search" in named)
        + 1.5 * ("search" in hinted)
        - 2.5 * bool(_PLACE.search(own_name))
        - 2 * bool((named | hinted) & {"email", "login", "newsletter", "cart"})
        - 1 * ("filter" in named)
        - 4 * ("none" in control.element.get("style", "") or "hidden" in control.element.attrib)
    )


def _shape(controls: list[Control]) -> set[str]:
    kinds = Counter("text" if c.kind == "search" else c.kind for c in controls)
    found = {f"has {kind}" for kind in kinds if kind not in BUTTON_KINDS}
    found.add(f"texts {min(kinds['text'], 3)}")
    found.add(f"selects {min(kinds['select'], 3)}")
    shown = len(controls) - kinds["hidden"] - sum(kinds[kind] for kind in BUTTON_KINDS)
    if shown == 0:
        found.add("nothing to fill")
    elif shown == kinds["text"] == 1:
        found.add("one text alone")
    return found


def _about(element: Element, *attributes: str) -> frozenset[str]:
    return concepts(" ".join(filter(None, map(element.get, attributes))))


def _text(element: Element) -> str:
    """The first words that a reader sees, without the entries of drop-down lists."""
    pieces = []
    for e in itertools.islice(element.iter(), _MAX_TEXTS):
        if e.tag not in ("script", "style", "option", "textarea"):
            pieces.append(e.text)
        if e is not element:
            pieces.append(e.tail)
    return " ".join(" ".join(filter(None, pieces)).split())


def _action_tail(action: str) -> str:
    return action[-120:]
