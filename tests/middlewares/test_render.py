import importlib.util
import socket

import pytest

from tests.support.needs import missing, program
from tests.support.web import Reply, page, redirect, with_etags

RENDER = {"FOCUSED_RENDER": True}
SCRIPT = {"Content-Type": "text/javascript"}
APP = """fetch("/api").then(reply => reply.text()).then(text => {
    root.innerHTML = `<h1>Dental clinic</h1><p>${text}</p><a href="/plain">more</a>`})"""


def shell(script):
    return f'<div id="root"></div><script>{script}</script>'


@pytest.fixture(autouse=True)
def _browser():
    program("chromium")
    if not importlib.util.find_spec("playwright"):
        missing("playwright")


def test_only_flagged_pages_are_rendered(web, crawler):
    site = web.site(
        {
            "/": '<div id="root"></div><img src="/logo.png"><script src="/app.js"></script>',
            "/app.js": Reply(APP, headers=SCRIPT),
            "/api": redirect("/data"),
            "/data": "São João",
            "/plain": page("Plain", "Enough text to stand by itself.", ["/moved"])
            + '<script src="/unused.js"></script>',
            "/moved": shell("location = '/new'"),
            "/new": page("New"),
        }
    )
    records = crawler.crawl(seeds=site.url, settings=RENDER).by_path()
    assert records["/"]["text"] == "Dental clinic\nSão João\nmore"
    assert (records["/"]["notes"], records["/plain"]["notes"]) == (["rendered"], [])
    assert records["/new"]["title"] == "New"
    assert site.paths == ["/", "/app.js", "/api", "/data", "/plain", "/moved", "/new"]


def test_probe_counts_results_that_a_script_fetches(web, crawler):
    form = '<form action="/search" role="search"><input type="search" name="q"></form>'
    results = shell("""fetch("/api" + location.search).then(reply => reply.text()).then(text =>
        root.innerHTML = `<h1>Search results</h1><p>${text}</p>`)""")

    def answer(hit):
        if hit.path.startswith("/api"):
            return "Results 1-10 of 1,259" if "dental" in hit.path else "No results found"
        return results if hit.path.startswith("/search") else page("Library") + form

    (record,) = crawler.crawl("probe", seeds=web.site(answer).url, settings=RENDER).feed
    assert (record["status"], record["hit_count"]["value"]) == ("counted", 1259)


def test_the_browser_reaches_nothing_that_the_crawl_may_not(web, crawler):
    other = web.site({"/open": "not for other origins"})
    with (
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
    ):
        udp.bind(("127.0.0.1", 0))
        unseen = f"127.0.0.1:{tcp.getsockname()[1]}"
        script = f"""
        new WebSocket("ws://{unseen}/");
        document.head.innerHTML = '<link rel="preconnect" href="http://{unseen}/">';
        new Worker(URL.createObjectURL(new Blob([`fetch("${{origin}}/closed/worker")`])));
        navigator.sendBeacon("/closed/beacon");
        window.open("/closed/popup");
        const peer = new RTCPeerConnection(
            {{iceServers: [{{urls: "stun:127.0.0.1:{udp.getsockname()[1]}"}}]}});
        peer.createDataChannel(""); peer.setLocalDescription();
        const urls = ["/closed/a", "/hop", "{other.url}/open", "/away", "/fine"];
        Promise.allSettled(urls.map(url => fetch(url))).then(all =>
            root.innerText = all.map(one => one.status).join(" "))"""
        pages = {"/": shell(script), "/hop": redirect("/closed/b"), "/fine": "fine"}
        pages["/away"] = redirect(f"{other.url}/open")
        site = web.site(pages, robots="User-agent: *\nDisallow: /closed")
        (record,) = crawler.crawl(seeds=site.url, settings=RENDER).feed
        for listener, receive in ((tcp, tcp.accept), (udp, lambda: udp.recv(1))):
            listener.setblocking(False)
            with pytest.raises(BlockingIOError):
                receive()
    assert record["text"] == "rejected rejected rejected rejected fulfilled"
    assert sorted(site.paths) == ["/", "/away", "/fine", "/hop"]


def test_a_public_page_cannot_reach_a_private_address(web, crawler):
    private = web.site({"/": "private"})
    script = f'fetch("{private.url}/", {{mode: "no-cors"}}).catch(() => root.innerText = "refused")'
    proxy = web.site({"http://clinic.test/": shell(script)})  # stands for the public web
    crawler.environment |= {"http_proxy": proxy.url, "no_proxy": "127.0.0.1"}
    (record,) = crawler.crawl(seeds="http://clinic.test/", settings=RENDER).feed
    assert (record["text"], private.hits) == ("refused", [])


def test_endless_scripts_are_cut_off(web, crawler):
    asking = "(async () => { for (;;) await fetch('/more').catch(() => root.innerText = 'cut') })()"
    site = web.site({"/busy": shell("for (;;);"), "/asking": shell(asking), "/more": "more"})
    limits = {"FOCUSED_RENDER_TIMEOUT": 6, "FOCUSED_RENDER_REQUESTS": 3}
    seeds = f"{site.url}/busy,{site.url}/asking"
    records = crawler.crawl(seeds=seeds, settings=RENDER | limits).by_path()
    assert records["/busy"]["notes"] == ["rendering failed"]
    assert (records["/asking"]["text"], site.paths.count("/more")) == ("cut", 3)


def test_a_missing_browser_is_named_before_the_crawl(web, crawler):
    site = web.site({})
    ended = crawler.attempt(seeds=site.url, settings=RENDER | {"FOCUSED_CHROMIUM": "absent"})
    assert (ended.status, site.hits) == (2, [])
    assert "FOCUSED_CHROMIUM is absent" in ended.errors.splitlines()[-1]


def test_a_refresh_renders_a_page_whose_html_is_the_same(web, crawler):
    pages = {"/": shell(APP), "/api": "Open on Mondays"}
    site = web.site(with_etags(pages))
    assert crawler.crawl(seeds=site.url).by_path()["/"]["text"] is None
    for hours in ("Open on Mondays", "Open on Fridays"):
        pages["/api"] = hours
        record = crawler.crawl(seeds=site.url, settings=RENDER).by_path()["/"]
        assert record["change"] == "changed" and hours in record["text"]
