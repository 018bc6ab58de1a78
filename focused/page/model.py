"""What the analysers get to see of a page."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

from lxml import etree
from parsel import Selector

Element: TypeAlias = etree._Element
Zone = Literal["main", "nav", "header", "footer", "aside"]


class Block(NamedTuple):
    """One line of the page: the text between two block-level tags or line breaks."""

    text: str
    start: int  # in Page.text
    element: Element  # the nearest block-level ancestor
    zone: Zone
    hidden: bool  # by an attribute, an inline style or a class such as "d-none"
    link_length: int  # how many of its characters lie inside links


class Link(NamedTuple):
    """An http or https link or frame. A URL occurs once for each time that the page links it."""

    url: str  # canonical
    anchor: str  # the link's text, else its title or its image's alt
    start: int  # Page.text[start:end] is the link's text, so its context lies on both sides
    end: int
    zone: Zone
    nofollow: bool


@dataclass(frozen=True, slots=True)
class Page:
    url: str | None
    base_url: str | None  # what relative URLs resolve against
    encoding: str
    title: str | None
    language: str | None  # ISO 639-1
    text: str  # every block, hidden ones too, joined by line breaks
    blocks: tuple[Block, ...]
    links: tuple[Link, ...]
    other_links: tuple[Link, ...]  # tel: and geo: links, their URLs as written
    forms: tuple[Element, ...]
    meta: Mapping[str, str]  # content by lower-case name, property or http-equiv
    json_ld: tuple[object, ...]  # each script's decoded value
    root: Element  # read it, never change it
    canonical_url: str | None = None
    refresh_url: str | None = None  # where a meta refresh sends the reader
    feed_urls: tuple[str, ...] = ()  # RSS and Atom
    needs_javascript: bool = False

    @property
    def main_blocks(self) -> list[Block]:
        """The content, without menus, headers and footers."""
        content = [block for block in self.blocks if block.zone == "main"]
        return content or list(self.blocks)

    @property
    def main_text(self) -> str:
        return "\n".join(block.text for block in self.main_blocks)

    @property
    def selector(self) -> Selector:
        return Selector(root=self.root, type="html")
