"""A static host for the built site, and a Chromium that reaches nothing else."""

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


class _Handler(SimpleHTTPRequestHandler):
    def log_message(self, *_parts):
        pass

    def send_head(self):
        del self.headers["If-Modified-Since"]  # tests publish faster than its one-second grain
        return super().send_head()


@contextmanager
def hosted(folder, port=0):
    """Serve a folder on a loopback port, and give the port."""
    with ThreadingHTTPServer(("127.0.0.1", port), partial(_Handler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server.server_port
        finally:
            server.shutdown()


def settle(page):
    """Wait until the page that was asked for is showing, as Playwright does for a server's."""
    page.wait_for_selector("html:not([data-loading]) #main", state="attached", timeout=120_000)
    return page
