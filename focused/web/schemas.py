"""The bodies of requests and answers, from which the OpenAPI document is made."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field


class Problem(BaseModel):
    detail: str


class Result(BaseModel):
    url: str
    title: str | None
    snippet: str = Field(description="Plain text, never HTML")
    score: float = Field(description="From 0 to 1")
    highlights: list[tuple[int, int]] = Field(description="Start and end, in code points")
    title_highlights: list[tuple[int, int]]
    domain: str
    crawl: str
    language: str | None
    relevance: float | None = Field(description="The score that the crawl gave the page")
    fetched_at: str | None
    addresses: int
    has_search_form: bool
    hit_count: int | None
    duplicates: int = Field(description="How many other URLs are folded into this result")
    duplicate_urls: list[str] = Field(description="The first five of them")
    mark: bool | None = Field(description="Whether the user marked the page relevant or not")


class Domain(BaseModel):
    domain: str
    count: int


class Results(BaseModel):
    query: str
    corrected: str | None = Field(description="The query as it was sought, if it had a typo")
    total: int
    page: int
    per_page: int
    results: list[Result]
    domains: list[Domain] = Field(description="The counts add up to `total`")
    cached: bool
    milliseconds: float


class Suggestions(BaseModel):
    suggestions: list[str]
    past: list[str] = Field(description="Those of the suggestions that come from the query log")


class PastSearch(BaseModel):
    query: str
    searched_at: str
    total: int
    milliseconds: float


class History(BaseModel):
    searches: list[PastSearch]


class Circle(BaseModel):
    lat: float
    lon: float
    radius_km: float


class Places(BaseModel):
    places: list[dict[str, Any]] = Field(description="As `focused export places` writes them")
    truncated: bool
    area: Circle | None = Field(description="What `near` was taken to mean")


class Sources(BaseModel):
    sources: list[dict[str, Any]] = Field(description="As `focused export sources` writes them")


class Overview(BaseModel):
    pages: int
    crawls: list[str]
    languages: list[str]
    professions: list[str]
    map_tiles: str | None
    map_attribution: str | None


class _Body(BaseModel):
    # Checking a string's length also makes pydantic refuse lone surrogates, which JSON allows.
    model_config = ConfigDict(extra="forbid", str_max_length=1_000_000)


class Mark(_Body):
    crawl: str
    url: str
    relevant: bool | None = Field(description="Null takes the mark back")


class NewCrawl(_Body):
    query: str
    seeds: str | list[str] = Field(description="URLs or domains, never a file's path")
    max_pages: int = Field(200, ge=1, le=1_000_000)
    profile: str | None = None
    near: str | None = None
    scope: Literal["web", "seeds"] = "web"
    crawl: str | None = Field(None, pattern=r"^\w[\w.-]{0,79}$", description="Its name")


class CrawlName(_Body):
    crawl: str


class Crawl(BaseModel):
    crawl: str
    query: str | None
    state: Literal["starting", "running", "stopping", "finished", "stopped", "failed", "killed"]
    message: str | None = Field(description="Why it ended")
    started_at: str
    budget: int | None
    pages: int = Field(description="Fetched so far, over stops and resumptions")
    relevant: int
    addresses: int
    curve: list[tuple[int, int]] = Field(description="Pages and relevant pages over time")
    can_stop: bool
    can_resume: bool


class CrawlList(BaseModel):
    crawls: list[Crawl]
