"""The routes that start, watch, stop and teach crawls."""

from typing import Any

from fastapi import APIRouter, HTTPException

from focused.web import schemas
from focused.web.crawl_arguments import spider_arguments
from focused.web.services import Server

router = APIRouter(tags=["crawls"])


@router.get("/crawls", response_model=schemas.CrawlList)
def list_crawls(server: Server) -> Any:
    """Every crawl in the store with its progress, the latest first."""
    return {"crawls": server.crawls.progress()}


@router.post("/crawls", response_model=schemas.CrawlName, status_code=202)
def start_crawl(server: Server, wanted: schemas.NewCrawl) -> Any:
    """Start a topical crawl. The same request again resumes it, or refreshes it if it finished."""
    arguments = spider_arguments(wanted, allow_private=server.options.allow_private)
    server.crawls.start("topical", arguments)
    return {"crawl": arguments["crawl"]}


@router.post("/crawls/stop", response_model=schemas.CrawlName, status_code=202)
def stop_crawl(server: Server, named: schemas.CrawlName) -> Any:
    """Ask a crawl to save its pages and stop."""
    server.crawls.stop(named.crawl)
    return named


@router.post("/crawls/resume", response_model=schemas.CrawlName, status_code=202)
def resume_crawl(server: Server, named: schemas.CrawlName) -> Any:
    """Run a crawl again with its last arguments."""
    server.crawls.resume(named.crawl)
    return named


@router.put("/marks", status_code=204)
def mark_page(server: Server, mark: schemas.Mark) -> None:
    """Say that a page is relevant or not. Its crawl learns from that at its next run."""
    if server.store.pages.get(mark.crawl, mark.url) is None:
        raise HTTPException(404, "that crawl has no such page")
    server.store.marks.set(mark.crawl, mark.url, mark.relevant)
