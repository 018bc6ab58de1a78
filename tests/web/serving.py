"""Real servers on loopback: the search page's, and a small site to crawl."""

import contextlib
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx
import uvicorn

from focused.store import open_store
from focused.web.app import create_app
from focused.web.options import ServerOptions
from focused.web.server import listen, uvicorn_config
from tests.support.daemons import wait_until

UNPACED = {"DOWNLOAD_DELAY": "0", "AUTOTHROTTLE_ENABLED": "False"}


@contextlib.contextmanager
def serving(location, records=(), **options):
    """Gives a client of the server. It listens on 127.0.0.1, whatever its options say."""
    chosen = ServerOptions(**{"map_tiles": "none", **options})
    with listen(ServerOptions(port=0)) as listener, open_store(str(location)) as store:
        store.save_pages(records)
        server = uvicorn.Server(uvicorn_config(create_app(store, str(location), chosen)))
        thread = threading.Thread(target=server.run, args=([listener],))
        address = f"http://127.0.0.1:{listener.getsockname()[1]}"
        thread.start()
        try:
            wait_until(lambda: server.started, "the server")
            with httpx.Client(
                base_url=address, trust_env=False, timeout=120, verify=False
            ) as client:
                client.store = store
                yield client
        finally:
            server.should_exit = True
            thread.join()


class Site(ThreadingHTTPServer):
    """An endless site about otters. After `free_pages` it answers only while `gate` is open."""

    def __init__(self, free_pages=10**9):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/"
        self.requests, self.free_pages, self.gate = [], free_pages, threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def __exit__(self, *_):
        self.gate.set()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        name = self.path.strip("/")
        if name and not (name.isalpha() and set(name) <= set("abc")):
            self.send_error(404)
            return
        if len(self.server.requests) > self.server.free_pages:
            self.server.gate.wait()
        links = "".join(f'<p><a href="/{name}{end}">More otters</a></p>' for end in "abc")
        own_words = " ".join(f"{name}x{letter}" for letter in "defghijklmnopqrstuvw")
        body = f"<title>Otters {name}</title><p>River otters eat fish. {own_words}</p>{links}"
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        with contextlib.suppress(ConnectionError):
            self.wfile.write(body.encode())

    def log_message(self, *_):
        pass
