"""The routes that read: results, suggestions, history, places and sources."""

from dataclasses import replace
from typing import Annotated, Any

import orjson
from fastapi import APIRouter, Query, Response

from focused.export.sources import source_rows
from focused.relevance.profiles import professions
from focused.web import schemas
from focused.web.services import Search, Server

MAX_SHOWN_PLACES = 5000

router = APIRouter(tags=["search"])


@router.get("/search", response_model=schemas.Results)
def search(
    server: Server,
    request: Search,
    page: int = 1,
    per_page: int = 10,
    remember: Annotated[bool, Query(description="Add the query to the log")] = True,
) -> Response:
    """Ranked results, and how many of them each domain has."""
    paged = replace(request, page=page, per_page=per_page)
    return _json(server.searcher.search(paged, remember=remember))


@router.get("/suggest", response_model=schemas.Suggestions)
def suggest(server: Server, q: str = "") -> Any:
    """Past queries that start with `q`, then completions of its last word from the index."""
    return server.searcher.suggest(q)


@router.get("/history", response_model=schemas.History)
def history(server: Server, limit: Annotated[int, Query(ge=1, le=10_000)] = 200) -> Any:
    """The query log, the latest search first."""
    return {"searches": server.searcher.log.history(limit)}


@router.delete("/history", status_code=204)
def clear_history(server: Server) -> None:
    """Forget the query log and the cached results."""
    server.searcher.log.clear()


@router.get("/places", response_model=schemas.Places)
def places(server: Server, request: Search) -> Response:
    """The places on the pages that the search finds: 5,000 at most, the nearest or best first."""
    found = server.searcher.places(request, MAX_SHOWN_PLACES + 1)
    area = None
    if request.near:
        area = {"lat": request.near[0], "lon": request.near[1], "radius_km": request.radius_km}
    is_cut = len(found) > MAX_SHOWN_PLACES
    return _json({"places": found[:MAX_SHOWN_PLACES], "truncated": is_cut, "area": area})


@router.get("/sources", response_model=schemas.Sources)
def sources(server: Server, query: str | None = None) -> Any:
    """The probed sites for each probed query, or for one, ranked by hit number."""
    return {"sources": source_rows(server.store, query=query or None)}


@router.get("/overview", response_model=schemas.Overview)
def overview(server: Server) -> Any:
    """What the store holds, the values that filters take, and how the server is set up."""
    return {
        **server.searcher.overview(),
        "professions": professions(),
        "map_tiles": server.options.map_tiles or None,
        "map_attribution": server.options.map_attribution,
    }


def _json(value: object) -> Response:
    """Skips the model, through which thousands of domains would take longer than the search."""
    return Response(orjson.dumps(value), media_type="application/json")
