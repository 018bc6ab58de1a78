"""Bytes to a frozen Page, parsed once for every analyser."""

from focused.page.model import Block, Link, Page, PageLimits, UnreadablePage, Zone
from focused.page.parse import parse_page

__all__ = ["Block", "Link", "Page", "PageLimits", "UnreadablePage", "Zone", "parse_page"]
