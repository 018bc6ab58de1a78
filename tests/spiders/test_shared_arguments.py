"""Every spider takes the same nine arguments."""

import re

import pytest
from scrapy.settings import Settings

from focused.errors import InputError
from focused.spiders.probe import ProbeSpider
from focused.spiders.reverse import ReverseSpider
from focused.spiders.topical import TopicalSpider
from tests.support.web import page

GOOD = {"max_pages": 5, "crawl": "all", "scope": "seeds", "strategy": "bfs", "country": "BR"}
GOOD |= {"profile": "doctor", "near": "-19.9,-43.9"}
BAD = {"max_pages": 0, "scope": "all", "strategy": "dfs", "country": "Atlantis"}
BAD |= {"profile": "absent.txt", "near": "100,200"}


@pytest.mark.parametrize(
    ("spider", "idle"),
    [
        ("topical", []),
        ("reverse", ["strategy", "country", "near"]),
        ("probe", ["scope", "strategy", "country", "profile", "near"]),
    ],
)
def test_one_without_effect_gets_a_warning(web, crawler, spider, idle):
    site = web.site({"/": page("Dental clinic")})
    ended = crawler.crawl(spider, seeds=site.url, **GOOD)
    assert re.findall(rf"WARNING: (\w+) has no effect on the {spider}", ended.errors) == idle
    assert len(ended.feed) == 1


@pytest.mark.parametrize("spider", [TopicalSpider, ReverseSpider, ProbeSpider])
@pytest.mark.parametrize("name", BAD)
def test_a_wrong_value_is_refused_before_the_store_is_made(tmp_path, spider, name):
    settings = Settings()
    settings.setmodule("focused.settings")
    settings.set("FOCUSED_STORE", str(tmp_path / "a.db"), "cmdline")
    with pytest.raises(InputError, match=f"^{name}"):
        spider.prepare({"query": "dental", "seeds": "http://a.test/", name: BAD[name]}, settings)
    assert list(tmp_path.iterdir()) == []
