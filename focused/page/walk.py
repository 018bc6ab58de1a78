"""One walk over the tree, which gives the text, its blocks and the places of the links."""

from __future__ import annotations

from lxml import etree

from focused.page.model import Block, Element, Zone
from focused.page.zones import HIDING_STYLE, ZONE_OF_ROLE, ZONE_OF_TAG, read_names

_BLOCK_TAGS = frozenset(
    """address article aside blockquote body br button caption center dd details dialog div dl dt
    fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hr legend li main menu nav ol
    option p pre section select summary table tbody td textarea tfoot th thead tr ul""".split()  # noqa: SIM905
)
_UNSEEN_TAGS = frozenset({"script", "style", "template", "title", "svg", "noscript", "iframe"})


class Walk:
    def __init__(self, root: Element) -> None:
        self.blocks: list[Block] = []
        self.anchors: list[tuple[Element, int, int, Zone]] = []
        self._pieces: list[str] = []
        self._start = 0  # of the open block, in the page's text
        self._length = 0  # of the open block
        self._link_length = 0
        self._space_due = False
        self._shown = False
        self._walk(root)

    def _walk(self, root: Element) -> None:
        zone: Zone = "main"
        hidden, container, link_start = False, root, -1
        stack: list[tuple[Zone, bool, Element, int]] = []
        walker = etree.iterwalk(root, events=("start", "end"))
        for event, element in walker:
            tag = element.tag
            if event == "start":
                stack.append((zone, hidden, container, link_start))
                if tag in _UNSEEN_TAGS:
                    walker.skip_subtree()
                    continue
                if tag in _BLOCK_TAGS:
                    if self._pieces:
                        self._close_block(container, zone)
                    container = element
                    if zone == "main":
                        zone = ZONE_OF_TAG.get(tag, zone)
                elif tag == "a":
                    link_start = self._start + self._length
                if tag != "body" and tag != "html":
                    for name, value in element.items():
                        if name == "class" or name == "id":
                            named, hides = read_names(value)
                            hidden = hidden or hides
                            if named and zone == "main":
                                zone = named
                        elif name == "hidden" or (name == "style" and HIDING_STYLE.search(value)):
                            hidden = True
                        elif name == "role" and zone == "main":
                            zone = ZONE_OF_ROLE.get(value, zone)
                text = element.text
            else:
                if tag == "a":
                    self.anchors.append((element, link_start, self._start + self._length, zone))
                elif self._pieces and tag in _BLOCK_TAGS:
                    self._close_block(container, zone)
                zone, hidden, container, link_start = stack.pop()
                text = element.tail
            if text:
                if text.isspace():
                    self._space_due = True
                else:
                    self._add(text, hidden, link_start >= 0)
        if self._pieces:
            self._close_block(root, "main")

    def _add(self, text: str, hidden: bool, in_link: bool) -> None:
        piece = " ".join(text.split())
        if self._pieces and (self._space_due or text[0].isspace()):
            piece = " " + piece
        self._space_due = text[-1].isspace()
        self._pieces.append(piece)
        self._length += len(piece)
        if in_link:
            self._link_length += len(piece)
        if not hidden:
            self._shown = True

    def _close_block(self, element: Element, zone: Zone) -> None:
        text = "".join(self._pieces)
        hidden = not self._shown
        self.blocks.append(Block(text, self._start, element, zone, hidden, self._link_length))
        self._start += self._length + 1
        self._pieces.clear()
        self._length = self._link_length = 0
        self._shown = False
