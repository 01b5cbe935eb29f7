import threading
import time
from contextlib import contextmanager

import pytest
import uvicorn
from litestar.testing import TestClient

from proeza.catalog import games
from proeza.web.app import create_app
from proeza.web.server import bind
from proeza.web.settings import Settings
from tests.chromium import CHROMIUM_PATH

# Browsers trust localhost as they do HTTPS, which hides what a phone on Wi-Fi lacks.
HOST = "mesa.test"
PHONE = {"viewport": {"width": 360, "height": 640}, "is_mobile": True, "has_touch": True}
DESKTOP = {"viewport": {"width": 1280, "height": 860}}


@pytest.fixture
def client():
    with TestClient(create_app(Settings(games=games()))) as client:
        yield client


@contextmanager
def serving(app):
    """Run the application on a loopback port, and give the address that browsers use."""
    server = uvicorn.Server(uvicorn.Config(app, log_config=None, timeout_graceful_shutdown=1))
    with bind("127.0.0.1", 0) as listener:
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        while not server.started:
            assert thread.is_alive(), "the server did not start"
            time.sleep(0.01)
        try:
            yield f"http://{HOST}:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            thread.join(10)


@pytest.fixture(scope="module")
def site():
    with serving(create_app(Settings(games=games()))) as address:
        yield address


# Playwright keeps an event loop running in this thread, so it must not outlive its module.
@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    if CHROMIUM_PATH is None:
        pytest.skip("Chromium is not on PATH")
    arguments = [
        f"--host-resolver-rules=MAP {HOST} 127.0.0.1, MAP * ~NOTFOUND",
        "--disable-background-networking",
        "--no-proxy-server",
    ]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM_PATH, args=arguments)


@pytest.fixture
def visit(browser, site, monkeypatch):
    """Opens a path in a new browser. Each step is checked, and a request elsewhere is a fault."""
    from tests.web.page_check import PageCheck

    contexts, elsewhere, check = [], [], PageCheck(monkeypatch)

    def visit(path, device=PHONE, **options):
        options = {"locale": "en", "reduced_motion": "reduce"} | device | options
        contexts.append(browser.new_context(base_url=site, **options))
        page = contexts[-1].new_page()
        page.set_default_timeout(15_000)
        check.watch(page)
        page.on("request", lambda sent: sent.url.startswith(site) or elsewhere.append(sent.url))
        page.goto(path)
        return page

    yield visit
    try:
        check.check()
    finally:
        for context in contexts:
            context.close()
    assert elsewhere == []


def assert_accessible(page):
    from axe_playwright_python.sync_playwright import Axe

    # Left to itself, axe fetches the style sheets in a way that the page's policy reports.
    found = Axe().run(page, options={"preload": False}).response["violations"]
    assert [
        (v["id"], v["nodes"][0]["html"]) for v in found if v["impact"] in ("serious", "critical")
    ] == []
