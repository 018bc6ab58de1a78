"""Bytes to a frozen Page, parsed once for every analyser."""

from focused.page.model import Block, Link, Page, Zone
from focused.page.parse import parse_page

__all__ = ["Block", "Link", "Page", "Zone", "parse_page"]
