"""Where a crawl starts: lists of seeds and queries, sitemaps, feeds and search results."""

from focused.seeds.model import Problem, SeedList
from focused.seeds.queries import parse_queries, read_queries
from focused.seeds.reader import parse_seeds, read_seeds

__all__ = ["Problem", "SeedList", "parse_queries", "parse_seeds", "read_queries", "read_seeds"]
