"""Parse a response body into a Page."""

from __future__ import annotations

import contextlib
import json
import re

from lxml import etree

from focused.page.encoding import decode
from focused.page.model import Element, Link, Page
from focused.page.walk import Walk
from focused.urls import canonical

# lxml puts what follows these tags outside the root, where browsers keep it in the body.
_EARLY_END = re.compile(rb"</(?:html|body)\s*>", re.IGNORECASE)


def parse_page(body: bytes, *, url: str | None = None, content_type: str | None = None) -> Page:
    """The Page of any bytes. `content_type` is the HTTP header, where there is one."""
    markup, encoding = decode(body, content_type)
    root = _tree(markup)
    walk = Walk(root)
    text = "\n".join(block.text for block in walk.blocks)
    found: dict[str, list[Element]] = {t: [] for t in ("base", "form", "meta", "script", "title")}
    for element in root.iter(*found):
        found[str(element.tag)].append(element)
    base = next((canonical(e.get("href", ""), url) for e in found["base"]), None) or url
    links, other_links = [], []
    for element, start, end, zone in walk.anchors:
        href = element.get("href", "").strip()
        anchor = text[start:end].strip() or element.get("title", "")
        if href[:4].lower() in ("tel:", "geo:"):
            other_links.append(Link(href, anchor, start, end, zone, True))
        elif href and href[0] != "#" and (target := canonical(href, base)):
            links.append(
                Link(target, anchor, start, end, zone, "nofollow" in element.get("rel", ""))
            )
    return Page(
        url=url,
        base_url=base,
        encoding=encoding,
        title=next((" ".join((e.text or "").split()) for e in found["title"]), None) or None,
        language=root.get("lang", "")[:2].lower() or None,
        text=text,
        blocks=tuple(walk.blocks),
        links=tuple(links),
        other_links=tuple(other_links),
        forms=tuple(found["form"]),
        meta=_meta(found["meta"]),
        json_ld=_json_ld(found["script"]),
        root=root,
    )


def _tree(markup: str) -> Element:
    parser = etree.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True, collect_ids=False
    )
    data = _EARLY_END.sub(b"", markup.replace("\0", "").encode("utf-8", "replace"))
    root = etree.fromstring(data or b"<html>", parser)
    return etree.Element("html") if root is None else root


def _meta(elements: list[Element]) -> dict[str, str]:
    named = ((e.get("name") or e.get("property") or e.get("http-equiv"), e) for e in elements)
    return {name.lower(): element.get("content", "") for name, element in named if name}


def _json_ld(scripts: list[Element]) -> tuple[object, ...]:
    values = []
    for script in scripts:
        if "ld+json" in script.get("type", ""):
            with contextlib.suppress(ValueError, RecursionError):
                values.append(json.loads(script.text or "", strict=False))
    return tuple(values)
