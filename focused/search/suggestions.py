"""What to offer while a query is typed."""

from __future__ import annotations

import re

from focused.relevance.query import MAX_QUERY_LENGTH
from focused.search.log import QueryLog, folded_query
from focused.store.index import Index
from focused.text import stop_words, words

MAX_SUGGESTIONS = 8

_PAST_WHILE_TYPING = 4
_CANDIDATES = 24
_CONTEXT_WORDS = 3
_LAST_WORD = re.compile(r"[^\W_][\w\u0300-\u036f]{0,29}$")


def suggest(typed: str, log: QueryLog, index: Index) -> tuple[list[str], list[str]]:
    """Past queries that start so, and completions of the last word that lead to pages."""
    if len(typed) > MAX_QUERY_LENGTH:
        return [], []
    past = log.recent(typed, _PAST_WHILE_TYPING if typed.strip() else MAX_SUGGESTIONS)
    last = _LAST_WORD.search(typed)
    if last is None:
        return past, []
    head, offered = typed[: last.start()].lstrip(), set(map(folded_query, past))
    wanted = " ".join(part for part in head.split() if not part.startswith("-"))
    context = [word for word in words(wanted) if word not in stop_words()][-_CONTEXT_WORDS:]
    completions: list[str] = []
    for word in index.completions(folded_query(last[0]), _CANDIDATES):
        if len(past) + len(completions) == MAX_SUGGESTIONS:
            break
        is_new = folded_query(head + word) not in offered and word not in context
        if is_new and index.together([word, *context]):
            completions.append(head + word)
    return past, completions
