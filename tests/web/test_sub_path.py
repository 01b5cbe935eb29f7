"""The server under a sub-path, and its static files."""

import mimetypes
import re

import pytest
from litestar.testing import TestClient
from playwright.sync_api import expect

from proeza.service.access import issue_link
from proeza.service.forum import set_on_a_forum
from tests.campaign.tables import aedos_table
from tests.web import playing
from tests.web.conftest import serving
from tests.web.playing import (
    NAMES,
    choose,
    connected,
    latest,
    send,
)
from tests.web.test_pages import app_of

pytestmark = pytest.mark.slow

BASE = "/jogos/proeza"
host = playing.host


@pytest.fixture(scope="module")
def site(host):
    with serving(app_of(host, base_path=BASE)) as address:
        yield f"{address}{BASE}/"  # so `visit` fails on any request outside it


def test_every_address_on_every_page_is_under_it(host):
    campaign = aedos_table(host, next(NAMES))
    campaign.throw("check", character="Iria", skill="Espada", call=True)
    set_on_a_forum(campaign, is_on=True)
    with TestClient(app_of(host, base_path=BASE)) as client:
        client.get(BASE)
        form = {"link": issue_link(campaign, "narrator")[1], "_csrf": client.cookies["proeza_csrf"]}
        assert client.post(f"{BASE}/join", data=form).url.path == f"{BASE}/c/{campaign.id}"
        assert {cookie.path for cookie in client.cookies.jar} == {BASE}
        found, seen = {f"{BASE}/", f"{BASE}/nothing"}, set()
        while found:
            seen.add(address := found.pop())
            text = client.get(address).text
            assert re.findall(rf'="/(?!{BASE[1:]}/)[^"]*', text) == [], address
            found |= set(re.findall(r'href="(/[^"?#]*)', text)) - seen
        assert {f"{BASE}/c/{campaign.id}/forum/post", f"{BASE}/join"} <= seen
        client.post(f"{BASE}/c/{campaign.id}/leave", data=form)
        assert list(client.cookies) == ["proeza_csrf"]


@pytest.mark.parametrize("prefix", [BASE, ""])
def test_a_proxy_may_pass_it_on_or_strip_it(host, prefix):
    with TestClient(app_of(host, base_path=BASE)) as client:
        assert f'action="{BASE}/dice' in client.get(f"{prefix}/dice").text
        assert client.get(f"{prefix}/api/v1/nothing").json()["error"]["code"] == "not_found"


@pytest.mark.browser
def test_a_campaign_is_played_under_it(host, visit):
    page = visit("dice")
    page.fill("#f-notation", "2d6")
    page.wait_for_url(f"**{BASE}/dice?notation=2d6")
    campaign = aedos_table(host, next(NAMES))
    page.goto(f"join#{issue_link(campaign, 'narrator')[1]}")
    choose(connected(page), "Iria", "Espada")
    send(page, "#ask")
    campaign.do("answer", call=4, dice=[6])
    expect(latest(page)).to_contain_text("Success")


def test_static_files_have_our_types_whatever_the_system_says(client, monkeypatch):
    monkeypatch.setattr(mimetypes, "guess_type", lambda *_name, **_how: ("text/plain", None))
    paths = re.findall(r'"(/static/[^"]+)"', client.get("/").text)
    types = {client.get(path).headers["content-type"].partition(";")[0] for path in paths}
    assert types == {"text/javascript", "text/css", "image/svg+xml"}
    assert client.get("/static/missing.js").status_code == 404
