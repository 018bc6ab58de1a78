"""One walk over the tree, which gives the lines of text and the places of links and regions.

This loop is the largest cost of a crawl. So its state lives in a closure, where Python reaches it
fastest, and it asks lxml for as little as it can.
"""

from __future__ import annotations

import re
import unicodedata
from typing import NamedTuple

from focused.page.model import Block, Element
from focused.page.tags import (
    ARIA_ROLES,
    BLOCK_TAGS,
    HIDING_STYLE,
    ROLE_OF_TAG,
    UNSEEN_TAGS,
    Role,
    read_names,
)

MAX_DEPTH = 400
_LONGEST_NAMES = 300  # of a class attribute, which is kept in a cache

_INLINE, _LINK, _TEXTLESS_LINK, _UNSEEN, _BLOCK, _LANDMARK = range(6)
_KINDS: dict[object, int] = {
    **dict.fromkeys(BLOCK_TAGS, _BLOCK),
    **dict.fromkeys(ROLE_OF_TAG, _LANDMARK),
    **dict.fromkeys(UNSEEN_TAGS, _UNSEEN),
    **dict.fromkeys(("area", "frame", "iframe"), _TEXTLESS_LINK),
    "a": _LINK,
}
# Soft hyphens, zero-width spaces and direction marks.
_INVISIBLE = re.compile("[\xad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2064\u2066-\u2069\ufeff]")


class Region(NamedTuple):
    """An element with a role, as the ranges of the blocks and anchors inside it."""

    role: Role
    by_name: bool  # only a class or id says so
    first_block: int
    end_block: int
    first_anchor: int
    end_anchor: int


class Outline(NamedTuple):
    blocks: list[Block]  # all in the main zone as yet
    anchors: list[tuple[Element, int, int, int]]  # with start and end in the text, and its block
    regions: list[Region]  # inner ones before outer ones
    too_deep: list[Element]  # those whose children were not read


def clean(text: str) -> str:
    """In composed form, without invisible characters."""
    if not text.isprintable():
        text = _INVISIBLE.sub("", text)
    return unicodedata.normalize("NFC", text)


def walk(root: Element) -> Outline:
    outline = blocks, anchors, regions, too_deep = Outline([], [], [], [])
    line = ""  # the open block's text
    start = link_length = 0
    space_due = shown = False
    kind_of, new = _KINDS.get, tuple.__new__

    def add(text: str, hidden: bool, in_link: bool) -> None:
        nonlocal line, link_length, space_due, shown
        if not text.isascii() and not (text := clean(text)).strip():
            space_due = space_due or bool(text)
            return
        piece = " ".join(text.split())
        if line and (space_due or text[0] != piece[0]):
            piece = " " + piece
        space_due = text[-1] != piece[-1]
        line += piece
        if in_link:
            link_length += len(piece)
        if not hidden:
            shown = True

    def close(container: Element) -> None:
        nonlocal line, start, link_length, shown
        blocks.append(new(Block, (line, start, container, "main", not shown, link_length)))
        start += len(line) + 1
        line, link_length, shown = "", 0, False

    def visit(parent: Element, container: Element, hidden: bool, in_link: bool, depth: int) -> None:
        """Read the parent's children and the text between them."""
        nonlocal space_due
        if depth > MAX_DEPTH:
            too_deep.append(parent)
            return
        for element in parent[:]:
            kind = kind_of(element.tag, _INLINE)
            if kind == _TEXTLESS_LINK:
                anchors.append((element, start + len(line), start + len(line), len(blocks)))
            if kind != _UNSEEN and (kind != _TEXTLESS_LINK or element.tag != "iframe"):
                inner, role, by_name = container, None, False
                if kind >= _BLOCK:
                    if line:
                        close(container)
                    inner = element
                    if kind == _LANDMARK:
                        role = ROLE_OF_TAG[str(element.tag)]
                elif kind == _LINK:
                    link_start, link_block = start + len(line), len(blocks)
                text, has_children = element.text, len(element)
                if text or has_children:
                    hides = hidden
                    for name in element.keys():  # noqa: SIM118
                        if name == "class" or name == "id":
                            named = read_names(element.get(name, "")[:_LONGEST_NAMES])
                            if named and (depth or element.tag != "body"):
                                hides = hides or named[1]
                                if named[0] and not role:
                                    role, by_name = named[0], True
                        elif name == "style" and (depth or element.tag != "body"):
                            hides = hides or bool(HIDING_STYLE.search(element.get(name, "")))
                        elif name == "role" and (aria := ARIA_ROLES.get(element.get(name, ""))):
                            role, by_name = aria, False
                        elif name == "hidden" and (depth or element.tag != "body"):
                            hides = True
                    if role:
                        first_block, first_anchor = len(blocks) + bool(line), len(anchors)
                    if text:
                        if text.isspace():
                            space_due = True
                        else:
                            add(text, hides, in_link or kind == _LINK)
                    if has_children:
                        visit(element, inner, hides, in_link or kind == _LINK, depth + 1)  # noqa: F821
                    if line and kind >= _BLOCK:
                        close(element)
                    if role and kind != _LINK:
                        ranges = first_block, len(blocks), first_anchor, len(anchors)
                        regions.append(Region(role, by_name, *ranges))
                if kind == _LINK:
                    anchors.append((element, link_start, start + len(line), link_block))
            if text := element.tail:
                if text.isspace():
                    space_due = True
                else:
                    add(text, hidden, in_link)

    if root.text and not root.text.isspace():
        add(root.text, False, False)
    visit(root, root, False, False, 0)
    del visit  # it refers to itself, which would keep the tree until a garbage collection
    if line:
        close(root)
    return outline
