import json

from focused import settings
from tests.support.web import filler, page

PIPELINES = """
import os, signal, time
from scrapy.exceptions import DropItem
from focused.pipelines.base import AnalyserPipeline

def count_blocks(page, brief):
    if page.title == "raises":
        raise ValueError("no good")
    if page.title == "crashes":
        os.kill(os.getpid(), signal.SIGKILL)
    if page.title == "freezes":  # as native code does, which no signal interrupts
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGALRM])
    if page.title in ("hangs", "freezes"):
        time.sleep(1000)
    return len(page.blocks)

class Blocks(AnalyserPipeline):
    analyser = "own.count_blocks"

    def fill(self, record, finding):
        if record["title"] == "unfillable":
            raise KeyError("blocks")
        record["blocks"] = {finding} if record["title"] == "unstorable" else finding

class Swallow:
    async def process_spider_output(self, response, result):
        async for item in result:
            if not response.url.endswith("/swallowed"):
                yield item

class Picky:
    def process_item(self, item):
        if item.page.title == "unwanted":
            raise DropItem("unwanted", log_level="DEBUG")
        return item
"""


def test_a_record_that_cannot_be_filled_or_encoded_is_stored_with_its_error(web, any_crawler):
    pages = {f"/{name}": page(name, filler(name)) for name in ("unfillable", "unstorable", "fine")}
    site = web.site(pages | {"/": page("Home", links=pages)})
    (any_crawler.folder / "own.py").write_text(PIPELINES)
    pipelines = json.dumps(settings.ITEM_PIPELINES | {"own.Blocks": 500})
    any_crawler.crawl(seeds=site.url, settings={"ITEM_PIPELINES": pipelines})
    errors = {page["url"].removeprefix(site.url): page["error"] for page in any_crawler.stored()}
    assert (errors["/fine"], errors["/unfillable"]) == (None, "Blocks: KeyError('blocks')")
    assert errors["/unstorable"].startswith("storing: ")


def test_a_spider_middleware_that_swallows_a_page_does_not_hang_the_crawl(web, crawler):
    site = web.site({"/": page("Home", links=["/swallowed"]), "/swallowed": page("Gone")})
    (crawler.folder / "own.py").write_text(PIPELINES)
    crawler.crawl(seeds=site.url, settings={"SPIDER_MIDDLEWARES": '{"own.Swallow": 500}'})
    assert crawler.runs()[0].skipped == {"dropped by a middleware": 1}


def test_a_page_that_crashes_or_hangs_an_analyser_is_stored_with_its_error(web, crawler):
    names = ("fine", "raises", "crashes", "hangs", "freezes", "unwanted")
    pages = {f"/{name}": page(name, filler(name), [f"/{name}/next"]) for name in names}
    site = web.site(pages | {"/": page("Home", links=pages)})
    (crawler.folder / "own.py").write_text(PIPELINES)
    pipelines = json.dumps(settings.ITEM_PIPELINES | {"own.Blocks": 500, "own.Picky": 600})
    chosen = {"ITEM_PIPELINES": pipelines, "FOCUSED_ANALYSIS_TIMEOUT": 2}
    records = crawler.crawl(seeds=site.url, settings=chosen).by_path()
    assert {name: records[f"/{name}"]["error"] for name in names[:-1]} == {
        "fine": None,
        "raises": "count_blocks: no good",
        "crashes": "the analysis crashed or hung",
        "hangs": "count_blocks: it took over 2 s",
        "freezes": "the analysis crashed or hung",
    }
    assert records["/fine"]["blocks"] == 3
    assert all(records[f"/{name}"]["text"] and f"/{name}/next" in records for name in names[:-1])
    assert crawler.runs()[0].skipped == {"dropped by a pipeline": 1}
