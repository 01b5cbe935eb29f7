import re
from html import unescape

import pytest
from litestar.testing import TestClient
from playwright.sync_api import expect

from proeza import Referee
from proeza.catalog import games
from proeza.service.access import issue_link
from proeza.text import LANGUAGES
from proeza.web.app import create_app
from proeza.web.campaign.layout import LINK_COOKIE, home
from proeza.web.help.guides import guide_files, picture_files
from proeza.web.settings import Settings
from tests.campaign.tables import aedos_table
from tests.web.conftest import assert_accessible

pytestmark = pytest.mark.slow


def guide_of(client, path):
    """Where a page's Help button leads."""
    (address,) = set(re.findall(r'id="help" href="(.+?)"', client.get(path).text))
    reply = client.get(address)
    assert reply.status_code == 200
    return reply.url.path.removeprefix("/help").strip("/")


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_guide_and_picture_is_reached_from_the_contents_under_a_sub_path(language):
    with TestClient(create_app(Settings(games=games(), base_path="/rpg"))) as client:
        client.headers["accept-language"] = language
        waiting, replies = {"/rpg/help"}, {}
        while waiting:
            reply = replies[address] = client.get(address := waiting.pop())
            assert reply.status_code == 200, address
            if "text/html" in reply.headers["content-type"]:
                article = reply.text.partition("<article")[2].partition("</article>")[0]
                waiting |= set(re.findall(r'(?:href|src)="(.+?)"', article)) - replies.keys()
    assert all(address.startswith("/rpg/help") for address in replies)
    assert len(replies) == len(guide_files(language)) + len(picture_files(language))
    title = guide_files(language)["player"].read_text("utf-8").splitlines()[0].removeprefix("# ")
    assert f"<title>{title} ·" in unescape(replies["/rpg/help/player"].text)


@pytest.mark.parametrize(
    "path",
    ["nothing", "pages.py", "..%2Fapp.py", "fr/pictures/call.webp", "en/pictures/..%2Fplayer.md"],
)
def test_only_guides_and_their_pictures_are_served(client, path):
    assert client.get(f"/help/{path}").status_code == 404


def test_a_game_with_no_guide_leads_to_making_one(client):
    assert client.get("/help/rules-arena").url.path == "/help/making-a-game"


def test_each_screen_leads_to_its_guide(tmp_path):
    with (
        Referee(tmp_path / "help.db") as referee,
        TestClient(create_app(Settings(games=games(), referee=referee))) as client,
    ):
        campaign = aedos_table(referee)
        at = home(campaign)
        for_anyone = {
            "/": "first-steps",
            "/?throw=acoes.joint": "rules-acoes",
            "/?throw=aedos.luck": "rules-aedos",
            "/advice": "rules-acoes",
            "/dice": "",
            "/editor": "making-a-game",
            "/round": "forum-turn",
            "/campaigns": "first-steps",
            "/join": "player",
            "/verify": "receipts",
            "/nowhere": "trouble",
            f"{at}/rules": "rules-aedos",
            f"{at}/history": "receipts",
        }
        for_the_narrator = {
            at: "first-steps",
            f"{at}/scene": "scene",
            f"{at}/maps": "scene",
            f"{at}/forum": "forum-turn",
            f"{at}/links": "player",
            f"{at}/records": "backups",
        }
        for_a_player = {at: "player", f"{at}/sheets": "player", f"{at}/records": "receipts"}
        for link, expected in (
            (issue_link(campaign, "narrator"), for_anyone | for_the_narrator),
            (issue_link(campaign, "player", ["Iria"]), for_a_player),
        ):
            client.cookies.set(LINK_COOKIE + campaign.id, link[1])
            assert {path: guide_of(client, path) for path in expected} == expected


@pytest.mark.browser
def test_a_guide_is_read_on_a_phone_and_follows_the_language(visit):
    page = visit("/dice", locale="pt-BR")
    page.get_by_role("link", name="Ajuda").click()
    expect(page.locator("h1")).to_have_text("Ajuda")
    page.get_by_role("link", name="Verificar uma campanha").click()
    expect(page.locator("#verify")).to_be_visible()
    page.get_by_role("link", name="Ajuda").click()
    expect(page.locator("h1")).to_have_text("O que um recibo prova")
    picture = page.locator(".guide img")
    picture.scroll_into_view_if_needed()
    expect(picture).to_have_js_property("naturalWidth", 507)
    assert_accessible(page)
    page.get_by_role("link", name="Español").click()
    expect(page.locator("h1")).to_have_text("Qué demuestra un recibo")
    page.get_by_role("link", name="Todas las guías").first.click()
    assert_accessible(page)
    page.get_by_role("link", name="AEDOS").click()
    expect(page.locator(".guide table")).to_have_count(2)
    page.go_back()
    expect(page.locator("h1")).to_have_text("Ayuda")


@pytest.mark.browser
def test_the_pictures_can_still_be_taken(browser, tmp_path):
    from scripts.guide_pictures import take

    take(browser, tmp_path, ["es"])
    assert {file.name for file in tmp_path.glob("es/pictures/*")} == picture_files("es").keys()
