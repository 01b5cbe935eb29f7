from contextlib import ExitStack, closing

import pytest

from tests.standalone.distance.playing import narrate
from tests.standalone.distance.relays import Meddler, Relay
from tests.standalone.hosting import UNOPTIMISED, hosted, watch_sockets
from tests.web.conftest import PHONE
from tests.web.page_check import PageCheck


@pytest.fixture
def site(built):
    with hosted(built) as port:
        yield f"http://localhost:{port}/site/"


@pytest.fixture(scope="module")
def browser(chromium):
    return chromium.launch(**UNOPTIMISED)


@pytest.fixture
def relay():
    """Starts a relay, behind a meddler if any of that one's options are given."""
    with ExitStack() as stack:

        def relay(**meddling):
            real = stack.enter_context(closing(Relay()))
            return stack.enter_context(closing(Meddler(real, **meddling))) if meddling else real

        yield relay


@pytest.fixture
def phone(browser, site, relay, monkeypatch):
    """Opens an address on a new phone, or in a new tab `beside` a page. Each step is checked."""
    contexts, sockets, check = [], [], PageCheck(monkeypatch)

    def phone(address=None, beside=None, locale="en", **options):
        if beside is None:
            options |= {"reduced_motion": "reduce", "service_workers": "block"}
            contexts.append(browser.new_context(**PHONE, locale=locale, **options))
            contexts[-1].set_default_timeout(60_000)
            sockets.append(watch_sockets(contexts[-1]))
        page = (beside.context if beside else contexts[-1]).new_page()
        check.watch(page)
        if address:
            page.goto(address)
        return page

    phone.sockets = lambda: [url for own in sockets for url in own]
    yield phone
    try:
        check.check()
    finally:
        for context in contexts:
            context.close()
    assert [url for url in phone.sockets() if not url.startswith("ws://localhost:")] == []


@pytest.fixture
def narrator(phone, site, tmp_path):
    return narrate(phone(), site, tmp_path / "narrator.db")
