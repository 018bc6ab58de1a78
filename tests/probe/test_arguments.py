import pytest

from focused.errors import InputError
from focused.probe import Plan
from focused.probe.arguments import ProbeArguments

GIVEN = {"query": "red  fox", "seeds": "https://example.org/"}


def test_the_query_and_the_file_of_queries_add_up(tmp_path):
    (tmp_path / "queries.txt").write_text("owl\nred fox\n")
    more = {"queries": tmp_path / "queries.txt", "size": "yes", "subjects": "true"}
    plan = ProbeArguments.parse(GIVEN | more).plan
    assert plan == Plan(["red fox", "owl"], size=True, subjects="built-in")


def test_a_crawl_without_seeds_is_the_source_of_the_sites():
    arguments = ProbeArguments.parse({"query": "fox", "crawl": "woods"})
    assert arguments.from_crawl == "woods" != arguments.crawl_name("probe")


@pytest.mark.parametrize(
    ("wrong", "cause"),
    [
        ({"seeds": ""}, "sites are missing"),
        ({"query": " "}, "query is missing"),
        ({"query": "a" * 501}, "at most 500"),
        ({"max_queries": "1"}, "at least 2"),
        ({"size": "big"}, "size must be"),
        ({"subjects": "absent.txt"}, "does not exist"),
        ({"crawl": "a", "from_crawl": "a"}, "must differ"),
    ],
)
def test_a_wrong_argument_names_the_cause(wrong, cause):
    with pytest.raises(InputError, match=cause):
        ProbeArguments.parse(GIVEN | wrong)
