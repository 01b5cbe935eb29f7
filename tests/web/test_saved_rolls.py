"""Sheet values and saved rolls on the pages."""

import pytest
from playwright.sync_api import expect

from tests.campaign.tables import acoes_table, aedos_table
from tests.web.conftest import assert_accessible
from tests.web.test_scenes import enter, go, host, press, site  # noqa: F401

pytestmark = pytest.mark.browser


def save(page, name, dice, *values):
    form = page.locator("#save-roll")
    form.get_by_label("Name").fill(name)
    form.get_by_label("Formula").fill(dice)
    for value in values:
        form.get_by_role("button", name=f"+ {value}").click()
    form.get_by_role("button", name="Save").click()
    expect(page.locator(f".saved-rolls [value='{name}']")).to_be_visible()
    expect(form.get_by_label("Name")).to_have_value("")


def test_a_player_saves_a_roll_and_then_it_takes_one_tap(host, enter):  # noqa: F811
    table = acoes_table(host, "One tap")
    ana = enter(table, "Ana")
    ana.get_by_text("Save a roll").click()
    save(ana, "Bomba", "2d1", "Explosivos", "Mão trêmula")
    for taps in (1, 2):
        ana.locator("#saved button[value=Bomba]").click()
        expect(ana.locator("#log > li", has_text="Explosivos +3, Mão")).to_have_count(taps)
        expect(ana.locator("form[aria-busy]")).to_have_count(0)
    assert [call.outcome for call in table.calls(3)] == ["3", "3"]
    assert_accessible(ana)
    table.do("save-roll", name="Veneno", notation="1d4", character="Ana", secret=True)
    table.do("save-roll", name="Sorte &amp; azar", notation="1d100")
    expect(ana.locator(".saved-rolls span")).to_have_text(["Bomba", "Sorte &amp; azar"])
    assert "Veneno" not in ana.content()
    ana.get_by_text("Remove a saved roll").click()
    press(ana, "Remove")
    ana.click("#confirmation [value=yes]")
    expect(ana.locator(".saved-rolls span")).to_have_text(["Sorte &amp; azar"])


def test_the_narrator_keeps_rolls_and_taps_them_at_the_table(host, enter):  # noqa: F811
    page = enter(aedos_table(host, "At the table"))
    page.get_by_text("Save a roll").click()
    save(page, "Iniciativa", "1d1+Destreza")
    page.locator("#save-roll").get_by_label("For whom").select_option("Guardián")
    expect(page.locator("#save-roll").get_by_role("button", name="+ Espada")).to_have_count(0)
    save(page, "Lanzada", "1d1", "Lanza")
    page.locator("#saved").get_by_label("Who rolls").select_option("The whole party")
    page.locator("#saved button[value=Iniciativa]").click()
    expect(page.locator("#log > li", has_text="1d1+Destreza · Destreza")).to_have_count(2)
    assert_accessible(page)

    go(page, "Table")
    page.locator("#table [name=character][value=Guardián]").click()
    page.locator("#saved button[value=Lanzada]").click()
    expect(page.locator("#result .verdict")).to_have_text("12")
    expect(page.locator("#result")).to_contain_text("Lanza 11")
    expect(page.locator("#table [name=character][value=Guardián]")).to_be_checked()
    assert_accessible(page)
