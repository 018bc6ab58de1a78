"""OpenSearch: a site's description of its search, and the total in a feed of results."""

from __future__ import annotations

import re
from typing import NamedTuple

from lxml import etree

from focused.forms.finder import resolve
from focused.forms.search_action import QUERY_SLOT
from focused.forms.submission import charset_of
from focused.page import Page
from focused.page.model import Element

_PARAMETER = re.compile(r"\{([^{}]*?)(\??)\}")
_TOTAL = re.compile(rb"<(?:\w+:)?totalResults[^<>]{0,200}>\s*(\d{1,15})\s*<")
_RESULT_TYPES = ("text/html", "application/xhtml", "application/atom", "application/rss")


class Template(NamedTuple):
    url: str  # with QUERY_SLOT where the query goes
    charset: str = "utf-8"


def description_urls(page: Page) -> list[str]:
    links = (e for e in page.root.iter("link") if "opensearchdescription" in e.get("type", ""))
    urls = (resolve(link.get("href", ""), page.base_url) for link in links)
    return [url for url in urls if url]


def read_description(body: bytes) -> list[Template]:
    """The GET templates that give pages or feeds of results, as written."""
    parser = etree.XMLParser(resolve_entities=False, no_network=True, recover=True)
    try:
        root = etree.fromstring(body.strip(), parser)
    except etree.XMLSyntaxError:
        return []
    if root is None:
        return []
    charset = charset_of(" ".join(e.text or "" for e in root.iter("{*}InputEncoding")), "utf-8")
    urls = (_template(url, charset) for url in root.iter("{*}Url") if _gives_results(url))
    return [Template(url, charset) for url in urls if QUERY_SLOT in url]


def total_results(body: bytes) -> int | None:
    match = _TOTAL.search(body)
    return int(match[1]) if match else None


def _gives_results(url: Element) -> bool:
    return (
        url.get("type", "text/html").startswith(_RESULT_TYPES)
        and url.get("method", "get").lower() == "get"
        and "results" in url.get("rel", "results")
    )


def _template(url: Element, charset: str) -> str:
    template = url.get("template", "").strip()
    for extra in url.iter("{*}Param", "{*}Parameter"):
        template += f"{'&' if '?' in template else '?'}{extra.get('name')}={extra.get('value', '')}"
    defaults = {
        "count": "10",
        "startIndex": url.get("indexOffset", "1"),
        "startPage": url.get("pageOffset", "1"),
        "language": "*",
        "inputEncoding": charset,
        "outputEncoding": "utf-8",
    }

    def fill(match: re.Match[str]) -> str:
        if match[1] == "searchTerms":
            return QUERY_SLOT
        return "" if match[2] else defaults.get(match[1], "")

    return _PARAMETER.sub(fill, template)
