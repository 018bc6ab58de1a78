import pytest

from focused.frontier.hosts import HostPace, retry_after_seconds


@pytest.fixture
def pace():
    return HostPace(backoff=1, max_failures=5, max_wait=600, clock=lambda: 0)


def test_back_off_doubles_and_ends_in_a_drop(pace):
    waits = []
    for number in range(5):
        pace.failed("a", f"/{number}", "timed out")
        waits.append(pace.wait("a"))
    assert waits == [1, 2, 4, 8, 0]
    assert (pace.dropped("a"), pace.wait("b"), pace.dropped("b")) == ("timed out", 0, None)


def test_an_answer_clears_the_strikes(pace):
    for number in range(20):
        pace.failed("a", f"/{number}", "timed out")
        pace.answered("a")
    assert not pace.dropped("a") and not pace.is_failing("a")


def test_a_wait_past_the_limit_drops_the_host_for_this_run(pace):
    pace.failed("a", "/", "HTTP 429", retry_after=86_400)
    pace.set_crawl_delay("b", 3600)
    assert (pace.dropped("a"), pace.dropped("b")) == (
        "Retry-After too long",
        "Crawl-delay too long",
    )


@pytest.mark.parametrize(
    ("header", "seconds"),
    [(" 120", 120), ("Thu, 01 Jan 1970 00:01:40 GMT", 90), ("-5", None), ("²", None), (None, None)],
)
def test_retry_after_is_seconds_or_a_date(header, seconds):
    assert retry_after_seconds(header, now=10) == seconds
