"""Each view of the page as a file."""

import io
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal

from fastapi import APIRouter, Response

from focused.export import sources
from focused.export.places import write_places
from focused.export.tables import MEDIA_TYPES, write_table
from focused.web import schemas
from focused.web.services import Search, Server

View = Literal["results", "domains", "places", "sources", "crawls", "history"]
Format = Literal["json", "csv", "xlsx"]

_RESULT_COLUMNS = [
    name for name in schemas.Result.model_fields if not name.endswith(("highlights", "mark"))
]

router = APIRouter(tags=["downloads"])


@router.get(
    "/download/{view}.{format}",
    response_class=Response,
    responses={200: {"content": {MEDIA_TYPES[name]: {} for name in ("json", "csv", "xlsx")}}},
)
def download(
    server: Server, request: Search, view: View, format: Format, query: str | None = None
) -> Response:
    """A whole view, of results the best 10,000. `query` picks one probed query of the sources."""
    file = io.BytesIO()

    def write(rows: Iterable[Mapping[str, Any]], columns: Sequence[str]) -> None:
        kept = ({name: row[name] for name in columns} for row in rows)
        write_table(kept, file, format=format, columns=columns, title=view)

    match view:
        case "results":
            write(server.searcher.all_results(request), _RESULT_COLUMNS)
        case "domains":
            write(server.searcher.search(request, remember=False)["domains"], ["domain", "count"])
        case "places":
            write_places(server.searcher.places(request), file, format=format)
        case "sources":
            write(sources.source_rows(server.store, query=query or None), sources.COLUMNS)
        case "crawls":
            columns = [name for name in schemas.Crawl.model_fields if not name.startswith("can_")]
            write(server.crawls.progress(), columns)
        case "history":
            write(server.searcher.log.history(), list(schemas.PastSearch.model_fields))
    headers = {"Content-Disposition": f'attachment; filename="{view}.{format}"'}
    return Response(file.getvalue(), media_type=MEDIA_TYPES[format], headers=headers)
