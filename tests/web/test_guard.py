import pytest

from focused.errors import FocusedError, InputError
from focused.web.options import ServerOptions
from focused.web.server import listen, page_address
from tests.web.serving import serving

TOKEN = "correct-horse"


@pytest.fixture(scope="module")
def api(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("guard") / "a.db") as client:
        yield client


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("localhost:1", 200),
        ("[::1]:1", 200),
        ("other.test", 400),
        ("localhost.other.test", 400),
        ("other.test@localhost", 400),
        ("192.0.2.1", 400),
    ],
)
def test_the_host_header(api, host, status):
    assert api.get("/api/search", headers={"Host": host}).status_code == status


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://other.test"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_other_sites_can_link_to_the_page_and_do_no_more(api, headers):
    assert api.delete("/api/history", headers=headers).status_code == 403
    assert api.post("/api/crawls", headers=headers, json={}).status_code == 403
    assert api.get("/api/search?q=fox", headers=headers).status_code == 403
    assert api.get("/", headers=headers).status_code == 200


def test_bodies_are_json_of_a_stated_size(api):
    assert api.post("/api/crawls", data={"query": "fox"}).status_code == 415
    assert api.post("/api/crawls", json="x" * 1_000_001).status_code == 413
    assert api.post("/api/crawls", content=iter([b"{}"])).status_code == 411


@pytest.mark.parametrize("path", ["/", "/docs", "/api/search", "/absent"])
def test_every_answer_has_the_strict_policy(api, path):
    policy = api.get(path).headers["content-security-policy"]
    assert "default-src 'none'; script-src 'self';" in policy
    assert "unsafe" not in policy and "http" not in policy


def test_a_server_that_others_can_reach_needs_its_token(tmp_path):
    options = {"host": "192.0.2.1", "token": TOKEN, "allowed_hosts": ("search.test",)}
    with serving(tmp_path / "a.db", **options) as api:
        for path in ("/", "/openapi.json", "/api/search", "/api/search?token=wrông"):
            assert api.get(path).status_code == 401
        for host, status in [("192.0.2.7:80", 200), ("search.test", 200), ("other.test", 400)]:
            headers = {"Authorization": f"Bearer {TOKEN}", "Host": host}
            assert api.get("/api/search", headers=headers).status_code == status
        entry = api.get(f"/?q=fox&token={TOKEN}")
        assert entry.headers["location"] == "/?q=fox"
        assert "HttpOnly" in entry.headers["set-cookie"]
        assert api.get("/api/search").status_code == 200


def test_a_token_is_made_up_where_one_is_needed():
    assert ServerOptions().token is None
    assert ServerOptions(allowed_hosts=("proxy.test",)).token
    assert ServerOptions(host="").token
    exposed = ServerOptions(host="0.0.0.0")
    assert page_address(exposed, 80, None) == f"http://127.0.0.1:80/?token={exposed.token}"


@pytest.mark.parametrize(
    "options", [{"port": 70000}, {"token": "short"}, {"map_tiles": "https://a.test; script-src */"}]
)
def test_wrong_options(options):
    with pytest.raises(InputError):
        ServerOptions(**options)


def test_a_port_that_is_taken():
    with listen(ServerOptions(port=0)) as taken, pytest.raises(FocusedError, match="--port"):
        listen(ServerOptions(port=taken.getsockname()[1]))
