"""The search page and its HTTP API."""

from focused.web.options import ServerOptions
from focused.web.server import serve

__all__ = ["ServerOptions", "serve"]
