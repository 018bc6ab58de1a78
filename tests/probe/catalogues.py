"""A small searchable site on loopback, whose every habit can be changed."""

import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl

from tests.probe.documents import make_documents

DOCUMENTS = make_documents(400)
FORM = '<form action="/search"><input name="q"><button>Search</button></form>'
CHALLENGE = "<title>Just a moment...</title><p>Verify you are human.<div class='cf-turnstile'>"


@dataclass
class Asked:
    method: str
    path: str
    fields: dict
    headers: object


def all_words(query, document):
    return bool(query) and set(query.split()) <= set(document.split())


def any_word(query, document):
    return not set(query.split()).isdisjoint(document.split())


def phrase(query, document):
    return bool(query) and f" {query} " in f" {document} "


def results(query, documents=DOCUMENTS, matches=all_words, says="{:,} results found"):
    found = [document for document in documents if matches(query, document)]
    entries = "".join(f"<li><a href='/d/{n}'>{text}</a></li>" for n, text in enumerate(found[:10]))
    return f"<title>Search</title>{FORM}<h2>{says.format(len(found))}</h2><ul>{entries}</ul>"


def search(**habits):
    return lambda asked: results(asked.fields["q"], **habits)


class Catalogue:
    """`pages` maps a path to markup, (status, markup, headers), or a function that gives either."""

    def __init__(self, pages=(), charset="utf-8"):
        self.pages = {"/": FORM, "/search": search()} | dict(pages)
        self.charset, self.log = charset, []
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.catalogue = self
        self.url = f"http://127.0.0.1:{self._server.server_port}/"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    @property
    def paths(self):
        return [asked.path for asked in self.log]

    def close(self):
        self._server.shutdown()
        self._server.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        catalogue = self.server.catalogue
        path, _, query = self.path.partition("?")
        body = self.rfile.read(int(self.headers.get("Content-Length") or 0)).decode()
        fields = parse_qsl(body or query, keep_blank_values=True, encoding=catalogue.charset)
        asked = Asked(self.command, path, dict(fields), self.headers)
        catalogue.log.append(asked)
        reply = catalogue.pages.get(path, (404, "Not found", {}))
        reply = reply(asked) if callable(reply) else reply
        status, markup, headers = (200, reply, {}) if isinstance(reply, str) else reply
        data = markup.encode(catalogue.charset)
        self.send_response(status)
        usual = {"Content-Type": f"text/html; charset={catalogue.charset}"}
        for name, value in (usual | {"Content-Length": len(data)} | headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(data)

    do_POST = do_GET

    def log_message(self, *_):
        pass


def guarded_pages():
    """A POST search with an empty action, a session cookie, and a token that works once."""
    tokens, serial = {}, iter(range(10**6))

    def home(asked):
        session = asked.headers.get("Cookie")
        if asked.method == "POST":
            is_same_origin = asked.headers.get("Origin") in (
                None,
                f"http://{asked.headers['Host']}",
            )
            if tokens.pop(session, None) != asked.fields["csrf"] or not is_same_origin:
                return 400, "Bad token", {}
            return results(asked.fields["words"])
        session = session or f"id={next(serial)}"
        tokens[session] = f"t{next(serial)}"
        markup = f"""<form method="post" action=""><input name="words"><button>Search</button>
            <input type="hidden" name="csrf" value="{tokens[session]}"></form>"""
        return 200, markup, {"Set-Cookie": f"{session}; Path=/"}

    return {"/": home}
