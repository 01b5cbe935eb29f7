"""Every page in Portuguese and Spanish, where the check after each step looks for English."""

import pytest
from playwright.sync_api import expect

from tests.campaign.tables import JOAO, SAMPLES, acoes_table, aedos_table
from tests.web import test_scenes
from tests.web.test_scenes import NAMES, choose, latest, press

pytestmark = [pytest.mark.browser, pytest.mark.slow]
host, site, enter = test_scenes.host, test_scenes.site, test_scenes.enter

PAGES = (
    *("call", "table", "sheets", "sheets/1", "sheets/new", "log", "luck", "links", "rules"),
    *("records", "forum", "forum/round", "forum/post"),
)


def visit_links(page, selector):
    for address in page.locator(selector).evaluate_all("all => all.map((a) => a.href)"):
        page.goto(address)


@pytest.mark.parametrize("locale", ["pt", "es"])
def test_the_pages_that_need_no_campaign(host, visit, locale):
    page = visit("/dice?notation=4d6kh3", locale=locale)
    page.click("#roll")
    expect(page.locator("#ruling .report")).to_be_visible()
    for game in host.games.values():
        for throw in game.throws:
            page.goto(f"/?throw={throw.info.name}")
            page.click("#roll")
            expect(page.locator("#ruling :is(.report, .notice)")).to_be_visible()
        page.goto(f"/advice?question={game.advice[0].question.name}")
        visit_links(page, ".tabs a")
    for address in ("/campaigns", "/join", "/round"):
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
    expect(ana.locator("#alerts .notice-done")).to_be_visible()
    page = enter(campaign, locale="pt")
    home = page.url
    page.goto(f"{home}/call")
    choose(page, "acoes.joint", "Ana", "=Destreza")
    page.click("#ask")
    expect(page.locator(".refusal")).to_be_visible()
    page.goto(f"{home}/sheets")
    page.locator("details:has(#upload) summary").click()
    page.set_input_files(
        "#upload [type=file]",
        {"name": "a.csv", "mimeType": "text/csv", "buffer": b"Nome,Destreza\nRui,B"},
    )
    page.click("#upload .primary")
    page.click("#review .primary")
    expect(page.locator("#alerts .notice-done")).to_have_text("Salvo.")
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
    tour(enter(campaign, locale="es"), campaign, "maps?search=1")
