"""How well a page, and each of its links, matches what the user wants."""

from focused.relevance.digest import digest_page
from focused.relevance.query import Query
from focused.relevance.scoring import RELEVANT, score_page
from focused.relevance.topic import Topic

__all__ = ["RELEVANT", "Query", "Topic", "digest_page", "score_page"]
