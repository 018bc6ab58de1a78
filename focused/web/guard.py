"""What every request must pass, and the headers that every answer carries."""

from __future__ import annotations

import hashlib
import re
import secrets
import socket
from urllib.parse import urlencode

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from focused.web.options import ServerOptions, ip_address, is_loopback

MAX_BODY_BYTES = 1_000_000

_HOST = re.compile(r"(\[[\da-f:.]+\]|[\w.-]+)(?::\d+)?", re.ASCII)
_READING = ("GET", "HEAD")


class Guard:
    def __init__(self, app: ASGIApp, options: ServerOptions) -> None:
        self._app, self._options = app, options
        self._names = {name.lower() for name in (options.host, *options.allowed_hosts)}
        if not is_loopback(options.host):
            self._names.add(socket.gethostname().lower())
        # Cookies ignore ports, so two servers on one machine need a name each.
        self._cookie = "focused-" + hashlib.sha256(str(options.token).encode()).hexdigest()[:4]
        self._headers = {
            "Content-Security-Policy": (
                "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
                "base-uri 'none'; form-action 'self'; frame-ancestors 'none'; "
                f"img-src 'self' data: {options.tile_origin}"
            ).strip(),
            "X-Content-Type-Options": "nosniff",
            "Referrer-Policy": "same-origin",
            "Cross-Origin-Resource-Policy": "same-origin",
            "Cache-Control": "no-store",
        }

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(self._headers)
            await send(message)

        request = Request(scope)
        answer = self._wrong_host(request) or self._signed_out(request) or _unwelcome(request)
        return await (answer or self._app)(scope, receive, send_with_headers)

    def _wrong_host(self, request: Request) -> Response | None:
        """A stranger's domain can be pointed at this server; an address or our own name cannot."""
        host = _HOST.fullmatch(request.headers.get("host", "").lower())
        if host and (is_loopback(host[1]) or host[1] in self._names):
            return None
        if host and ip_address(host[1]) and not is_loopback(self._options.host):
            return None
        return refusal(400, "unknown Host header: start the server with --allow-host NAME")

    def _signed_out(self, request: Request) -> Response | None:
        if not self._options.token:
            return None
        scheme, _, bearer = request.headers.get("authorization", "").partition(" ")
        if self._is_token(request.query_params.get("token")):
            return self._sign_in(request) if request.scope["path"] in ("/", "/docs") else None
        if self._is_token(request.cookies.get(self._cookie)):
            return None
        if scheme.lower() == "bearer" and self._is_token(bearer.strip()):
            return None
        answer = refusal(401, "a token is needed: open the address that `focused serve` printed")
        answer.headers["WWW-Authenticate"] = "Bearer"
        return answer

    def _is_token(self, given: str | None) -> bool:
        expected = str(self._options.token).encode()
        return given is not None and secrets.compare_digest(given.encode(), expected)

    def _sign_in(self, request: Request) -> Response:
        """Move the token from the address bar, where it would be copied and kept, to a cookie."""
        rest = urlencode(
            [pair for pair in request.query_params.multi_items() if pair[0] != "token"]
        )
        answer = RedirectResponse(request.scope["path"] + (f"?{rest}" if rest else ""), 303)
        is_secure = request.scope["scheme"] == "https"
        answer.set_cookie(self._cookie, str(self._options.token), httponly=True, secure=is_secure)
        return answer


def _unwelcome(request: Request) -> Response | None:
    headers = request.headers
    if request.method in _READING and not request.scope["path"].startswith("/api/"):
        return None
    # Searches change the log, so other sites may not make those either.
    is_foreign = headers.get("sec-fetch-site", "none") not in ("none", "same-origin")
    origin = headers.get("origin")
    if is_foreign or (origin is not None and origin.partition("://")[2] != headers["host"]):
        return refusal(403, "requests from other sites are refused")
    if "transfer-encoding" in headers:
        return refusal(411, "send the body with a Content-Length")
    length = int(headers.get("content-length") or 0)
    if length > MAX_BODY_BYTES:
        return refusal(413, f"a request's body may have {MAX_BODY_BYTES:,} bytes at most")
    if length and headers.get("content-type", "").partition(";")[0].lower() != "application/json":
        return refusal(415, "send the body as application/json")
    return None


def refusal(status: int, detail: str) -> Response:
    return JSONResponse({"detail": detail}, status)
