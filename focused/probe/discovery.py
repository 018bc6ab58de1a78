"""Look for a site's search: on the seed, in its OpenSearch description, a link or two away."""

from __future__ import annotations

import re
from collections.abc import AsyncGenerator
from typing import NamedTuple

from focused.forms.buttons import HARMFUL, is_safe_to_submit
from focused.forms.finder import SearchForm, search_forms
from focused.forms.opensearch import Template, description_urls, read_description
from focused.forms.search_action import search_templates
from focused.forms.submission import Submission
from focused.forms.vocabulary import concepts
from focused.page import Link, Page
from focused.probe.interfaces import FormInterface, Interface, TemplateInterface
from focused.probe.sessions import with_session
from focused.probe.visitor import Fetch, ProbeFailure, visit
from focused.urls import canonical, site_of

MAX_PAGES = 12
MAX_DEPTH = 2

# A box that searches the whole web says nothing of what the site holds.
_WEB_ENGINE = re.compile(r"(?:google|bing|yahoo|yandex|baidu|duckduckgo|ecosia|startpage)\.")
_NOT_A_PAGE = re.compile(
    r"\.(?:pdf|zip|gz|jpe?g|png|gif|svg|mp[34]|docx?|xlsx?|pptx?|csv|json|xml|rss|db)(?:\?|$)", re.I
)
_WORDED = 2  # the promise of a link that speaks of a search or a catalogue


class Lead(NamedTuple):
    promise: float
    depth: int
    source: Page | None  # the page that links to it


class Discovery:
    def __init__(self, seed: str, fetch: Fetch) -> None:
        self.remark = "no search form was found"
        self.failure: ProbeFailure | None = None  # of a page that looked like the search
        self._seed, self._fetch = seed, fetch
        self._sites = {site_of(seed)}
        self._leads = {seed: Lead(0, 0, None)}
        self._visited: set[str] = set()
        self._offered: set[tuple[str, str]] = set()

    async def interfaces(self) -> AsyncGenerator[Interface]:
        """Each distinct way to search, the likeliest first. Pages are fetched only as needed."""
        for _ in range(MAX_PAGES):
            if not self._leads:
                return
            url = max(self._leads, key=lambda url: self._leads[url].promise)
            lead = self._leads.pop(url)
            if self._offered and lead.promise < _WORDED:
                return
            if page := await self._open(url, lead):
                self._collect_leads(page, lead.depth + 1)
                async for interface in self._interfaces_of(page):
                    if self._is_new(interface):
                        yield interface

    async def _open(self, url: str, lead: Lead) -> Page | None:
        self._visited.add(url)
        request = Submission(url)
        if lead.source:
            request = Submission(with_session(url, lead.source), referrer=lead.source.url)
        try:
            reply, page = await visit(self._fetch, request)
        except ProbeFailure as failure:
            if url == self._seed or failure.final:
                raise
            if lead.promise >= _WORDED and failure.status == "blocked":
                self.failure = self.failure or failure
            return None
        self._visited.add(canonical(reply.url) or reply.url)
        if url == self._seed or lead.promise >= _WORDED:
            self._sites.add(site_of(reply.url))
        return page if site_of(reply.url) in self._sites else None

    async def _interfaces_of(self, page: Page) -> AsyncGenerator[Interface]:
        forms = search_forms(page)
        if forms:
            self.remark = "the search form has no field for a query, or needs a script"
        elif page.needs_javascript:
            self.remark = "no search form was found, and the page needs JavaScript"
        for form in sorted(filter(is_safe_to_submit, forms), key=lambda f: self._rank(page, f)):
            yield FormInterface(page, form)
        for template in search_templates(page):
            yield TemplateInterface(page, Template(template), page.base_url)
        for url in description_urls(page)[:2]:
            if url not in self._visited:
                self._visited.add(url)
                try:
                    reply = await self._fetch(Submission(url, referrer=page.url))
                except ProbeFailure:
                    continue
                for described in read_description(reply.body):
                    yield TemplateInterface(page, described, reply.url)

    def _rank(self, page: Page, form: SearchForm) -> tuple[bool, bool, float]:
        """The site's own search first, and the page's main form before the box in its header."""
        request = FormInterface(page, form).preview("")
        is_foreign = request is None or site_of(request.url) not in self._sites
        return is_foreign, _is_in_frame(form), -min(form.score, 3)

    def _is_new(self, interface: Interface) -> bool:
        request = interface.preview("")
        if request is None:
            return False
        site = site_of(request.url)
        if site not in self._sites and _WEB_ENGINE.match(site):
            self.remark = f"the search form leads to {site}, which searches the web"
            return False
        # Tokens and session ids vary, so only the names of the fields tell two searches apart.
        address, _, query = request.url.partition("?")
        names = sorted(re.findall(r"[^&=]+(?==)", query))
        key = (address, f"{request.method} {names}")
        is_new = key not in self._offered
        self._offered.add(key)
        return is_new

    def _collect_leads(self, page: Page, depth: int) -> None:
        if depth > MAX_DEPTH:
            return
        for link in page.links:
            promise = self._promise(link)
            if promise is not None and link.url not in self._visited:
                lead = Lead(promise + 1 / (1 + depth), depth, page)
                known = self._leads.get(link.url, lead)
                self._leads[link.url] = max(lead, known, key=lambda one: one.promise)

    def _promise(self, link: Link) -> float | None:
        """How much the link looks like the way to the search. None for one not to follow."""
        said = concepts(link.anchor) if len(link.anchor) < 60 else frozenset()
        path = concepts(link.url.split("/", 3)[3])
        if _NOT_A_PAGE.search(link.url) or ((said | path) & HARMFUL and "search" not in said):
            return None
        if site_of(link.url) not in self._sites:
            # Libraries often keep their catalogue with a vendor.
            return _WORDED if {"search", "catalogue"} <= said else None
        return (
            4 * ("search" in said)
            + 3 * ("search" in path)
            + 2 * ("catalogue" in said | path)
            - 0.4 * ("?" in link.url)
        )


def _is_in_frame(form: SearchForm) -> bool:
    """Whether the form lies in what surrounds the content of every page."""
    return any(
        e.tag in ("header", "nav", "footer", "aside")
        or re.search("header|banner|masthead|navbar|footer", e.get("id", "") + e.get("class", ""))
        for e in form.part.scope.iterancestors()
        if e.tag not in ("body", "html")
    )
