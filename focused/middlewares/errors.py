"""Why a request gave no response."""

from __future__ import annotations

from typing import NamedTuple

from scrapy import Request, exceptions
from scrapy.exceptions import IgnoreRequest

ROBOTS_DENIED = "denied by robots.txt"
ANSWERED = "focused_answered"  # a meta key, set once the response's headers have come


class Refused(IgnoreRequest):
    """Our own rules stopped the request. The message is the reason."""


class HostUnavailable(IgnoreRequest):
    """The host is dropped, or its robots.txt cannot be read just now."""


class Stopping(IgnoreRequest):
    """The crawl is closing, and the request was not sent."""


class Trouble(NamedTuple):
    reason: str
    passing: bool  # worth another try
    hosts_fault: bool  # rather than this URL's


def diagnose(error: BaseException, request: Request) -> Trouble:
    if isinstance(error, Refused | HostUnavailable | Stopping):
        return Trouble(str(error), False, False)
    if isinstance(error, exceptions.DownloadCancelledError) or "DOWNLOAD_MAXSIZE" in str(error):
        return Trouble("too large", False, False)
    if isinstance(error, IgnoreRequest):
        return Trouble(str(error) or "ignored by a middleware", False, False)
    answered = request.meta.get(ANSWERED, False)
    if isinstance(error, exceptions.DownloadTimeoutError):
        return Trouble("too slow" if answered else "timed out", not answered, not answered)
    if answered:
        return Trouble("broken response", True, False)
    if isinstance(error, exceptions.CannotResolveHostError):
        return Trouble("host name not found", True, True)
    if isinstance(error, exceptions.DownloadConnectionRefusedError):
        return Trouble("connection refused", True, True)
    text = f"{error!r} {_causes(error)}"
    if any(word in text for word in ("certificate verify failed", "VerificationError")):
        return Trouble("certificate not valid", False, True)
    return Trouble("TLS failed" if "SSL" in text else "connection failed", True, True)


def _causes(error: BaseException) -> str:
    """Twisted keeps the causes of a failed request in a list of its own."""
    reasons = getattr(error.__cause__, "reasons", ())
    return " ".join(repr(reason.value) for reason in reasons)
