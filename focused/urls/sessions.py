"""Tell the parameters that track a visitor from those that name a page."""

from __future__ import annotations

import re
from urllib.parse import unquote

_PARAMETER = re.compile(
    r"(?:utm_\w+|pk_(?:campaign|kwd|source|medium)|mtm_\w+|hsa_\w+|_hs(?:enc|mi)|_ga|_gl"
    r"|[gdy]clid|fbclid|msclkid|ttclid|twclid|[gw]braid|gad_source|srsltid|igshid|mc_[ce]id|mkt_tok"
    r"|phpsessid|jsessionid|aspsessionid\w*|cfid|cftoken|oscsid|zenid)(?:=|$)"
    r"|s=[0-9a-f]{32}$|sess(?:ion)?[_-]?id=?$"
    # These names also number real pages, such as a conference's talks, so the value decides.
    r"|sess(?:ion)?[_-]?id=(?P<short>.{8,})|(?:sid|sess|session)=(?P<long>[\w-]{16,})$",
    re.IGNORECASE,
)
_SEPARATORS = re.compile(r"[\W_]+")
_SMALL = r"[^\W\d_A-Z]"
_WORD_OR_NUMBER = re.compile(
    rf"\d{{0,8}}|\d{{0,4}}(?:{_SMALL}{{1,19}}|[A-Z]{{1,12}}|[A-Z]{_SMALL}"
    rf"|(?:[A-Z]{_SMALL}{{2,19}})+)(?:\d{{1,4}}[A-Za-z]?)?"
)
_SERIAL = re.compile(r"(?=.*\d)(?=.*[a-f])[\da-f]{8,}|[\d-]{19,}", re.IGNORECASE)


def is_tracking(parameter: str) -> bool:
    """Whether `name=value` is a session's or a campaign's id."""
    match = _PARAMETER.match(parameter)
    return match is not None and (not match.lastgroup or _is_token(match[match.lastgroup]))


def _is_token(value: str) -> bool:
    """Made by a machine, as "3", "WED-101" and "opening-keynote-2024" are not."""
    parts = _SEPARATORS.split(unquote(value))
    return bool(_SERIAL.fullmatch(value)) or not all(map(_WORD_OR_NUMBER.fullmatch, parts))
