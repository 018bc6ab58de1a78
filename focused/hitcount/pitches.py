"""Numbers that advertise a site or state its terms, in the very words of a total.

These are rules, because a classifier that is taught such banners also grows shy of real totals.
"""

from __future__ import annotations

from focused.hitcount.steps import NOUNS, token_at
from focused.hitcount.tokens import Token

_HEDGES = frozenset({"about", "more", "greater"})
_REPORTING = frozenset({"found", "query", "show"})
_LARGE = 10_000
_HUGE = 100_000
_LARGEST_BUNDLE = 12


def is_pitch(tokens: list[Token], position: int) -> bool:
    """Whether the number belongs to an invitation, a boast, an offer or a limit."""
    start = position
    while not _HEDGES.isdisjoint(token_at(tokens, start - 1).roles):
        start -= 1
    if any(token.kind == "range" for token in tokens[:position]):
        return False
    before = token_at(tokens, start - 1).roles
    if "limit" in before:
        return not any("found" in token.roles for token in tokens)
    # A site boasts of its documents or products, never of its "results".
    if any("hit" in token.roles for token in tokens[position + 1 : position + 4]):
        return False
    number = tokens[position]
    is_vague = start < position or is_rounded(number)
    if _is_invited(tokens, start, is_vague or number.value >= _LARGE) or _goes_on(tokens, start):
        return not any("found" in token.roles for token in tokens[position + 1 :])
    if _is_size_of_site(tokens, start, position):
        return True
    if any(not _REPORTING.isdisjoint(token.roles) for token in tokens):
        return False
    if any("offer" in token.roles for token in tokens):
        return is_vague or number.value <= _LARGEST_BUNDLE
    return "buy" in before and number.value <= _LARGEST_BUNDLE


def is_rounded(number: Token) -> bool:
    """20,000 or 4.5 million, which an exact count seldom is."""
    return number.scaled or (number.value >= 1_000 and len(str(number.value).rstrip("0")) <= 2)


def _is_size_of_site(tokens: list[Token], start: int, position: int) -> bool:
    """As in "over 400,000 products" and "The catalogue holds 215,302 records"."""
    number = tokens[position]
    if number.value < _HUGE or NOUNS.isdisjoint(token_at(tokens, position + 1).roles):
        return False
    roles = {role for token in tokens for role in token.roles}
    if roles & {"query", "show", "hit", "search"} or "about" in tokens[start].roles:
        return False
    if any("stock" in token.roles for token in tokens[max(start - 2, 0) : start]):
        return "found" not in token_at(tokens, position + 2).roles
    near = tokens[max(start - 1, 0) : position + 3]
    return is_rounded(number) and not any(token.roles & {"found", "of"} for token in near)


def _goes_on(tokens: list[Token], start: int) -> bool:
    """The second number of "Explore 20,000 maps from 300 archives"."""
    return (
        start > 3
        and "within" in tokens[start - 1].roles
        and tokens[start - 3].kind == "number"
        and is_pitch(tokens, start - 3)
    )


def _is_invited(tokens: list[Token], start: int, is_boast: bool) -> bool:
    """As in "Search in 5,210 documents" and "Explore 20,000 maps", but not "Browse 57 maps"."""
    if "within" not in token_at(tokens, start - 1).roles:
        return is_boast and _invites(tokens, start - 1)
    while "within" in token_at(tokens, start - 1).roles:
        start -= 1
    return _invites(tokens, start - 1)


def _invites(tokens: list[Token], index: int) -> bool:
    """The verb opens its sentence. A pronoun may follow it, as in "Suchen Sie"."""
    if "address" in token_at(tokens, index).roles:
        index -= 1
    return "invite" in token_at(tokens, index).roles and token_at(tokens, index - 1).kind == "mark"
