"""Every page in Portuguese and Spanish, where the check after each step looks for English."""

import pytest
from playwright.sync_api import expect

from tests.campaign.tables import JOAO, SAMPLES, acoes_table, aedos_table
from tests.web import playing
from tests.web.playing import (
    NAMES,
    choose,
    latest,
    press,
)

pytestmark = [pytest.mark.browser, pytest.mark.slow]
host, site, enter = playing.host, playing.site, playing.enter

PAGES = (
    *("sheets", "sheets/1", "sheets/1/edit", "sheets/new", "sheets/import", "history", "waiting"),
    *("cards/4", "scene", "more", "luck", "links", "rules", "records"),
    *("forum", "forum/round", "forum/post"),
)


def visit_links(page, selector):
    for address in page.locator(selector).evaluate_all("all => all.map((a) => a.href)"):
        page.goto(address)


@pytest.mark.parametrize("locale", ["pt", "es"])
def test_the_pages_that_need_no_campaign(host, visit, locale):
    page = visit("/dice?notation=4d6kh3", locale=locale)
    page.click("#roll")
    expect(page.locator("#ruling .verdict")).to_be_visible()
    for game in host.games.values():
        for throw in game.throws:
            page.goto(f"/?throw={throw.info.name}")
            page.click("#roll")
            expect(page.locator("#ruling :is(.verdict, .notice)")).to_be_visible()
        page.goto(f"/advice?question={game.advice[0].question.name}")
        visit_links(page, ".tabs a")
    for address in ("/", "/games", "/campaigns/new", "/join", "/round"):
        page.goto(address)
    page.set_input_files("[type=file]", SAMPLES / "rodada.csv")
    page.click("#round .primary")
    expect(page.locator("#results .report")).to_have_count(3)


def tour(page, campaign, *more):
    home = page.url
    for part in (*PAGES, *more, "advice"):
        page.goto(f"{home}/{part}")
    visit_links(page, ".questions a")
    page.goto(f"/e/{campaign.log()[-1].token}")


def test_a_campaign_in_portuguese(host, enter):
    campaign = acoes_table(host, next(NAMES))
    test = {"character": "Ana", "attribute": "Destreza", "nd": 9}
    campaign.throw("test", **test, hidden=True, call=True)
    campaign.throw("joint", character=["Ana", JOAO], attribute="Destreza", nd=14, dice=[1, 6])
    campaign.throw("test", **test, blind=True)
    campaign.do("void", entry=4, reason="Engano")
    campaign.do("propose", character="Ana", action="Trepar")
    campaign.do("set-rules", set={"upgrade_ten": True})
    ana = enter(campaign, "Ana", locale="pt")
    press(ana, "Rolar por Ana")
    expect(ana.locator(".yours")).to_have_count(0)
    page = enter(campaign, locale="pt")
    home = page.url
    choose(page, "Todos", "Ação conjunta", "Destreza", "Regular", "Mais…")
    page.goto(f"{home}/sheets/import")
    page.set_input_files(
        "#upload [type=file]",
        {"name": "a.csv", "mimeType": "text/csv", "buffer": b"Nome,Destreza\nRui,B"},
    )
    page.click("#upload .primary")
    page.click("#review .primary")
    expect(page.locator("#sheets")).to_contain_text("Rui")
    page.goto(home)
    tour(page, campaign)


def test_a_campaign_in_spanish(host, enter):
    campaign = aedos_table(host, next(NAMES))
    campaign.throw("check", character="Iria", skill="Espada", call=True)
    campaign.throw("check", character="Iria", skill="Espada", dice=[1], hidden=True)
    campaign.do("search", place="Armería", dice=[4])
    campaign.do("set-rules", set={"destiny_reading": "minus-one"})
    iria = enter(campaign, "Iria", locale="es")
    iria.check(".seat [name=declare]")
    iria.click(".seat .primary")
    expect(latest(iria)).to_contain_text("Destino")
    tour(
        enter(campaign, locale="es"),
        campaign,
        "maps?map=Torre&place=Patio",
        "maps?map=Torre&place=Patio&edit",
    )
