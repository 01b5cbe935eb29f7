"""A static host for the built site, and a Chromium that reaches nothing else."""

import json
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

from tests.chromium import CHROMIUM_PATH
from tests.web.conftest import HOST

CHROMIUM = {
    "executable_path": CHROMIUM_PATH,
    "args": [
        f"--host-resolver-rules=MAP {HOST} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE localhost",
        "--disable-background-networking",
        "--no-proxy-server",
    ],
}
#: A test is over before optimising Python's WebAssembly would repay its cost.
UNOPTIMISED = CHROMIUM | {
    "args": [*CHROMIUM["args"], "--js-flags=--no-wasm-tier-up --no-wasm-dynamic-tiering"]
}


#: Any browser blocks and reports a socket to anywhere but the tests' own relays.
_GUARD = "connect-src 'self' ws://localhost:*; report-uri /elsewhere"


class _Handler(SimpleHTTPRequestHandler):
    def log_message(self, *_parts):
        pass

    def end_headers(self):
        self.send_header("Content-Security-Policy", _GUARD)
        super().end_headers()

    def do_POST(self):
        report = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["csp-report"]
        self.server.elsewhere.append(report["blocked-uri"])
        self.send_response(204)
        self.end_headers()

    def send_head(self):
        del self.headers["If-Modified-Since"]  # tests publish faster than its one-second grain
        return super().send_head()


@contextmanager
def hosted(folder, port=0):
    """Serve a folder on a loopback port, and give the port."""
    with ThreadingHTTPServer(("127.0.0.1", port), partial(_Handler, directory=folder)) as server:
        server.elsewhere = []
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server.server_port
        finally:
            server.shutdown()
        assert not server.elsewhere, f"a socket was opened elsewhere: {server.elsewhere}"


def watch_sockets(context):
    """The addresses of the sockets that a Chromium's pages open, which a file's do unreported."""
    opened = []
    context.on("page", lambda page: page.on("websocket", lambda socket: opened.append(socket.url)))
    return opened


def settle(page):
    """Wait until the page that was asked for is showing, as Playwright does for a server's."""
    page.wait_for_selector("html:not([data-loading]) #main", state="attached", timeout=120_000)
    return page
