"""Sheet values and saved rolls on the pages."""

import pytest
from playwright.sync_api import expect

from tests.campaign.tables import acoes_table, aedos_table
from tests.web import playing
from tests.web.conftest import assert_accessible
from tests.web.playing import choose, confirm, go, latest, option, press, remove, send

pytestmark = pytest.mark.browser

host, site, enter = playing.host, playing.site, playing.enter


def save(page, name, dice, *values):
    choose(page, "Dice")
    page.fill("#box-notation", dice)
    for value in values:
        press(page, f"+ {value}")
    choose(page, "More…", "Save as a button…")
    page.get_by_label("Name of the button").fill(name)
    send(page, "#save")


def test_a_player_saves_a_roll_as_a_button(host, enter):
    table = acoes_table(host, "A button")
    ana = enter(table, "Ana")
    save(ana, "Bomba", "2d1", "Explosivos", "Mão trêmula")
    for rolls in (1, 2):
        choose(ana, "Bomba")
        send(ana, "#roll")
        expect(ana.locator(".play.ruled")).to_have_count(rolls)
    assert [call.outcome for call in table.calls(3)] == ["3", "3"]
    assert_accessible(ana)

    table.do("save-roll", name="Veneno", notation="1d4", character="Ana", secret=True)
    table.do("save-roll", name="Sorte &amp; azar", notation="1d100")
    expect(option(ana, "Sorte &amp; azar")).to_be_attached()
    assert "Veneno" not in ana.content()
    go(ana, "Sheets", "Ana")
    ana.get_by_text("Weapons and saved rolls").click()
    press(ana, "Remove")
    confirm(ana)
    expect(ana.locator("a.option.ready")).to_have_text(["Sorte &amp; azar"])


def test_the_narrator_keeps_rolls_and_taps_them_at_the_table(host, enter):
    campaign = aedos_table(host, "At the table")
    page = enter(campaign)
    choose(page, "Everyone")
    save(page, "Iniciativa", "1d1+Destreza")
    choose(page, "Iniciativa")
    send(page, "#roll")
    expect(page.locator(".play .verdict")).to_have_text(["12", "7"])

    choose(page, "Guardián")
    save(page, "Lanzada", "1d1", "Lanza")
    remove(page, "Guardián")
    expect(option(page, "Lanzada")).to_have_count(0)
    choose(page, "Guardián", "Lanzada")
    send(page, "#roll")
    expect(latest(page)).to_contain_text("Guardián")
    expect(latest(page).locator(".verdict")).to_have_text("12")
    assert_accessible(page)
