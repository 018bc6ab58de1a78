"""Turn a crawl that was asked for over HTTP into spider arguments that name no file."""

from __future__ import annotations

import hashlib
from urllib.parse import urlsplit

from focused.errors import InputError
from focused.geo.gazetteer import resolve_area
from focused.relevance.profiles import load_profile
from focused.relevance.query import Query
from focused.seeds import SeedList, parse_seeds
from focused.text import words
from focused.urls.addresses import literal_address, range_of
from focused.web.schemas import NewCrawl

MAX_SEEDS = 5000


def spider_arguments(wanted: NewCrawl, *, allow_private: bool) -> dict[str, str]:
    """Raises InputError for whatever the spider would refuse, so the user hears of it at once."""
    seeds = _seeds(wanted.seeds if isinstance(wanted.seeds, str) else "\n".join(wanted.seeds))
    if not allow_private and (private := next(filter(is_private, seeds.urls), None)):
        raise InputError(
            f"{private} is a private address: to crawl it, start the server with --allow-private"
        )
    query = Query.parse(wanted.query.replace("\0", " ")).text
    arguments = {"query": query, "scope": wanted.scope}
    if wanted.profile and wanted.profile.strip():
        load_profile(wanted.profile, allow_files=False)
        # The spider would take a lone word for a file of that name, if there were one.
        arguments["profile"] = " ".join(words(wanted.profile)) + ","
    if wanted.near and wanted.near.strip():
        arguments["near"] = "{:.6f},{:.6f},{:.3f}".format(*resolve_area(wanted.near))
    identity = hashlib.sha256(repr((arguments, sorted(seeds.urls))).encode()).hexdigest()
    name = wanted.crawl or f"{'-'.join(words(query))[:40]}-{identity[:6]}"
    return arguments | {"crawl": name, "seeds": seeds.as_text(), "max_pages": str(wanted.max_pages)}


def is_private(url: str) -> bool:
    """Whether the URL plainly is. The crawl checks names again, once they are resolved."""
    address = literal_address(urlsplit(url).hostname or "")
    return address is not None and range_of(address) is not None


def _seeds(text: str) -> SeedList:
    seeds = parse_seeds(text)
    if seeds.problems:
        raise InputError(f"seeds: {seeds.problems[0]}")
    if len(seeds.urls) > MAX_SEEDS:
        raise InputError(f"a crawl from the page takes {MAX_SEEDS:,} seeds at most")
    return seeds
