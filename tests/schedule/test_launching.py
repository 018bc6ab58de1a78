import base64
import json
import os
import signal
import subprocess
import sys
import threading
from datetime import UTC, datetime

import pytest

from focused.home import focused_home
from focused.schedule.config import read_schedule
from focused.schedule.launcher import Launcher
from focused.schedule.runner import run_forever
from focused.store import open_store
from focused.store.runs import Run
from tests.support.daemons import Scrapyd, free_port, wait_until
from tests.support.web import page


@pytest.fixture
def gate():
    """Holds a job in its first request."""
    opened = threading.Event()
    yield opened
    opened.set()


@pytest.fixture
def site(web, gate):
    return web.site(lambda hit: gate.wait(120) and page("Dental clinic", "Our dental clinic"))


@pytest.fixture
def write(tmp_path, site):
    def write(nodes, store=None, extra=""):
        (tmp_path / "sites.txt").write_text(f"# clinics\n{site.url}/\n")
        path = tmp_path / "crawls.toml"
        path.write_text(
            f"nodes = {json.dumps(nodes)}\nstore = '{store or tmp_path / 'focused.db'}'\n"
            f"[[crawl]]\nname = '{tmp_path.name}'\ncron = '0 2 * * *'\n{extra}\n"
            "args = { query = 'dental clinic', seeds = 'sites.txt', links = 'feeds' }\n"
        )
        return path

    return write


def launcher(path):
    [plan] = read_schedule(path, lambda spider, arguments: None)
    return Launcher(plan, path.parent / "state")


def finish(crawl):
    wait_until(lambda: not crawl.watch(), "the jobs' end", seconds=300)


def schedule(path, *options):
    command = [sys.executable, "-m", "focused", "schedule", path, *options]
    return subprocess.Popen(command, stderr=subprocess.PIPE, text=True)


def test_calls_at_the_same_time_start_one_job(scrapyd, write, gate, tmp_path):
    path = write([scrapyd.url])
    calls = [schedule(path, "--once") for _ in range(2)]
    logs = "".join(call.communicate()[1] for call in calls)
    assert [call.returncode for call in calls] == [0, 0], logs
    assert (logs.count("started job"), logs.count("still running")) == (1, 1)

    elsewhere = launcher(path)  # knows nothing of the job but what the node says
    elsewhere.start()
    gate.set()
    finish(elsewhere)
    with open_store(str(tmp_path / "focused.db")) as store:
        assert [run.outcome for run in store.runs.find()] == ["finished"]
        assert store.pages.count(crawl=tmp_path.name) == 1
    assert elsewhere.failures == 0
    for kept in focused_home().glob(f"schedule/{elsewhere.plan.job_prefix}*"):
        kept.unlink()


def test_a_job_that_fails_gives_exit_1(scrapyd, write, tmp_path):
    (tmp_path / "text.db").write_text("This is not a database. " * 20)
    call = schedule(write([scrapyd.url], store=tmp_path / "text.db"), "--once", "--wait")
    log = call.communicate()[1]
    assert call.returncode == 1
    assert "ended: failed" in log and "text.db" in log


def test_a_killed_job_is_reported_by_the_next_call(scrapyd, write, site, caplog):
    first = launcher(write([scrapyd.url]))
    first.start()
    wait_until(lambda: site.page_hits, "the job's first request")
    [job] = [job for job in scrapyd.jobs("running") if job.startswith(first.plan.job_prefix)]
    scrapyd.call("cancel.json", {"project": "focused", "job": job, "signal": "KILL"})
    scrapyd.wait(job)
    for failures in (1, 0):
        later = launcher(write([scrapyd.url]))
        assert (later.watch(), later.failures) == (False, failures)
    assert "killed or crashed" in caplog.text


def test_refusals_and_silence_are_failures(scrapyd, write, caplog):
    refused = launcher(write([scrapyd.url], extra="project = 'absent'"))
    refused.start()
    silent = launcher(write([f"http://ana:secret@127.0.0.1:{free_port()}"]))
    silent.start()
    assert (refused.failures, silent.failures) == (1, 1)
    assert "project 'absent' not found" in caplog.text and "unreachable" in caplog.text
    assert "secret" not in caplog.text


def test_the_login_goes_in_a_header(web, write):
    node = web.site({})
    launcher(write([node.url.replace("//", "//ana:p%40ss@")])).start()
    assert (
        node.hits[0].headers["Authorization"] == f"Basic {base64.b64encode(b'ana:p@ss').decode()}"
    )


def test_nodes_share_a_crawl_and_a_dead_one_does_not_block_it(
    scrapyd, egg, write, site, gate, mongo_uri, tmp_path, caplog
):
    caplog.set_level("INFO")
    other = Scrapyd(tmp_path / "other", egg)
    try:
        crawl = launcher(write([scrapyd.url, other.url], store=mongo_uri))
        crawl.start()
        with open_store(mongo_uri) as store:
            wait_until(lambda: len(store.runs.find()) == 2, "both workers")
            [lost] = other.jobs("running")
            other.kill()
            crawl.start()
            assert caplog.text.count("started job") == 2

            [kept] = [run.job for run in store.runs.find() if run.job != lost]
            scrapyd.call("cancel.json", {"project": "focused", "job": kept, "signal": "KILL"})
            scrapyd.wait(kept)
            crawl.start()  # the store still has both as running
            assert caplog.text.count("started job") == 2

            for run in store.runs.find():
                store.runs.save(Run(**vars(run) | {"updated_at": "2020-01-01T00:00:00Z"}))
            crawl.start()
        assert caplog.text.count("started job") == 3
        assert f"job {lost} on {other.url} ended: killed" in caplog.text
    finally:
        other.kill()
        for job in [*scrapyd.jobs("pending"), *scrapyd.jobs("running")]:
            scrapyd.call("cancel.json", {"project": "focused", "job": job, "signal": "KILL"})


def test_the_clock_starts_a_crawl_and_sigterm_stops_it(web, write, monkeypatch):
    def node(hit):
        os.kill(os.getpid(), signal.SIGTERM)

    asked = web.site(node)
    crawl = launcher(write([asked.url]))
    times = [datetime.now(UTC)]
    monkeypatch.setattr(
        crawl.plan.cron, "get_next_fire_time", lambda *_: times.pop() if times else None
    )
    handler = signal.getsignal(signal.SIGTERM)
    try:
        run_forever([crawl])
    finally:
        signal.signal(signal.SIGTERM, handler)
    assert asked.paths == ["/listjobs.json?project=focused"]


def test_a_wrong_argument_is_refused_at_the_start(write):
    path = write([f"http://127.0.0.1:{free_port()}"])
    path.write_text(path.read_text().replace("links =", "max_page ="))
    call = schedule(path)
    assert "did you mean max_pages" in call.communicate()[1]
    assert call.returncode == 2
