"""Real search software on loopback. Each context manager indexes documents and gives its URL."""

import contextlib
import os
import sqlite3
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from tests.support.daemons import free_port, wait_for_port
from tests.support.needs import ROOT, missing, program


@contextlib.contextmanager
def omega(folder, documents):
    cgi = _installed("/usr/lib/cgi-bin/omega/omega", "Xapian Omega")
    pages = _write_pages(folder, documents)
    _run(program("omindex"), "--db", folder / "default", "--url", "/pages/", pages)
    config = folder / "omega.conf"
    config.write_text(
        f"database_dir {folder}\ntemplate_dir /usr/share/xapian-omega/templates\nlog_dir {folder}\n"
    )
    with _serve_cgi(cgi, "/cgi-bin/omega", {"OMEGA_CONFIG_FILE": str(config)}) as url:
        yield url


@contextlib.contextmanager
def namazu(folder, documents):
    cgi = _installed("/usr/lib/cgi-bin/namazu.cgi", "Namazu")
    pages, index = _write_pages(folder, documents), folder / "index"
    index.mkdir()
    _run(program("mknmz"), "--quiet", "--indexing-lang=C", "--output-dir", index, pages)
    config = folder / "namazurc"
    config.write_text(f"Index {index}\nTemplate {index}\nLang C\nReplace {pages}/ /pages/\n")
    with _serve_cgi(cgi, "/cgi-bin/namazu.cgi", {"NAMAZURC": str(config)}) as url:
        yield url


@contextlib.contextmanager
def datasette(folder, documents):
    """The seed is the index of databases, one link away from the table and its search."""
    command = _installed(ROOT / ".tools/datasette/bin/datasette", "Datasette")
    with contextlib.closing(sqlite3.connect(folder / "shelf.db")) as db, db:
        db.execute("CREATE TABLE notes (id INTEGER PRIMARY KEY, body TEXT)")
        db.executemany("INSERT INTO notes (body) VALUES (?)", [(text,) for text in documents])
        db.execute('CREATE VIRTUAL TABLE notes_fts USING FTS5 (body, content="notes")')
        db.execute("INSERT INTO notes_fts (notes_fts) VALUES ('rebuild')")
    port = free_port()
    settings = ["--setting", "default_page_size", "20", "--setting", "suggest_facets", "off"]
    with _daemon(port, command, folder / "shelf.db", "--port", port, *settings) as url:
        yield url


@contextlib.contextmanager
def trac(folder, documents, *, search_box=True):
    """Documents are tickets. Without its search box, Trac has only the POST form at /query."""
    admin = _installed(ROOT / ".tools/trac/bin/trac-admin", "Trac")
    project = folder / "project"
    _run(admin, project, "initenv", "Tracker", "sqlite:db/trac.db")
    with contextlib.closing(sqlite3.connect(project / "db/trac.db")) as db, db:
        db.execute("DELETE FROM wiki WHERE name != 'WikiStart'")
        db.execute("UPDATE wiki SET text = 'Welcome'")
        db.executemany(
            "INSERT INTO ticket (type, time, changetime, status, reporter, summary, description) "
            "VALUES ('task', 1, 1, 'new', 'ada', 'Note', ?)",
            [(text,) for text in documents],
        )
        if not search_box:
            db.execute("DELETE FROM permission WHERE action = 'SEARCH_VIEW'")
    port = free_port()
    tracd = admin.with_name("tracd")
    with _daemon(port, tracd, "-s", "-b", "127.0.0.1", "-p", port, project) as url:
        yield url if search_box else f"{url}query?description=~&max=20"


def _installed(path, name):
    return Path(path) if Path(path).exists() else missing(name)


def _run(*command):
    subprocess.run(list(map(str, command)), check=True, capture_output=True)


def _write_pages(folder, documents):
    pages = folder / "pages"
    pages.mkdir()
    for number, text in enumerate(documents):
        markup = f"<html><head><title>Note</title></head><body><p>{text}</p></body></html>"
        (pages / f"note{number}.html").write_text(markup)
    return pages


@contextlib.contextmanager
def _daemon(port, *command):
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(list(map(str, command)), **quiet) as process:
        try:
            wait_for_port(port, process)
            yield f"http://127.0.0.1:{port}/"
        finally:
            process.terminate()


@contextlib.contextmanager
def _serve_cgi(script, address, variables):
    class Gateway(BaseHTTPRequestHandler):
        def do_GET(self):
            path, _, query = self.path.partition("?")
            if path != address:
                self.send_error(404)
                return
            request = {"REQUEST_METHOD": "GET", "SCRIPT_NAME": address, "QUERY_STRING": query}
            environment = {"PATH": os.environ["PATH"], **request, **variables}
            output = subprocess.run([script], env=environment, capture_output=True).stdout
            self.wfile.write(b"HTTP/1.0 200 OK\r\n" + output)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Gateway) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}{address}"
        finally:
            server.shutdown()
