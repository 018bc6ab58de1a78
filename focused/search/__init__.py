"""Search over stored pages: ranking, snippets, suggestions and the query log."""

from focused.search.request import SearchRequest
from focused.search.searcher import Searcher

__all__ = ["SearchRequest", "Searcher"]
