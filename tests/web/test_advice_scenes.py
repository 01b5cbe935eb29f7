"""Advice in real browsers."""

import pytest
from playwright.sync_api import expect

from tests.campaign.tables import acoes_table, aedos_table
from tests.web import playing
from tests.web.conftest import DESKTOP, PHONE, assert_accessible
from tests.web.playing import (
    NAMES,
    answer,
    choose,
    go,
    pasted,
    press,
    send,
)

pytestmark = pytest.mark.browser
host, site, enter = playing.host, playing.site, playing.enter


@pytest.mark.parametrize(("device", "scheme"), [(PHONE, "light"), (DESKTOP, "dark")])
def test_advice_without_a_campaign(visit, device, scheme):
    page = visit("/advice", device, color_scheme=scheme)
    for value in ("C", "50"):
        page.check(f".chip [value='{value}']")
    expect(page.locator("#headline")).to_contain_text("ND 8")  # 6 to 10 beat DF 5
    page.reload()
    expect(page.locator("#advised .verdict")).to_contain_text("ND 8")
    assert_accessible(page)
    press(page, "Copy Markdown")
    assert "ND 8" in pasted(page)
    go(page, "Heat map")
    page.fill("#f-bonus", "2")
    page.wait_for_url("**bonus=2")
    expect(page.get_by_role("row", name="8 50% 60% 70% 80% 90% 100%")).to_have_count(1)
    assert "bonus=2" in page.get_by_role("link", name="Download CSV").get_attribute("href")
    assert_accessible(page)


def test_the_narrator_asks_for_a_difficulty_and_calls_with_it(host, enter):
    campaign = acoes_table(host, next(NAMES))
    page = enter(campaign)
    go(page, "More", "Advice")
    choose(page, "Ana", "Destreza")
    page.check(".chip [value='50']")
    expect(page.locator("#headline")).to_contain_text("ND 9")  # B is 4, and DF 5 is even
    assert_accessible(page)
    press(page, "Use it at the table")
    expect(page.locator("#chance")).to_contain_text("50%")
    send(page, "#ask")
    (call,) = campaign.overview().calls
    assert (call.hidden, call.throw.nd, call.seats[0].name) == (False, 9, "Ana")


def test_a_player_picks_a_party_and_looks_at_their_luck(host, enter):
    campaign = acoes_table(host, next(NAMES))
    campaign.throw("roll", notation="24d10", character="Ana", dice=[1, 2] * 12)
    page = enter(campaign, "Ana")
    go(page, "More", "Advice")
    go(page, "Who should join in?")
    choose(page, "Everyone", "Destreza")
    answer(page, "12")
    choose(page, "Leader…", "Ana")
    # The mean CA is 3 and two help, so the DF is 7: 1 - 0.7³.
    expect(page.locator("#headline")).to_contain_text("Ana, Alfredo and João")
    expect(page.locator("#headline")).to_contain_text("65.7%")
    assert_accessible(page)
    go(page, "Do the dice hate anyone?")
    go(page, "Ana")
    expect(page.locator(".luck .verdict")).to_contain_text("Unusually unlucky")
    expect(page.locator(".luck tbody tr")).to_have_count(10)
    assert_accessible(page)


def test_destiny_is_weighed_beside_an_open_call_alone(host, enter):
    campaign = aedos_table(host, next(NAMES))
    page = enter(campaign, "Iria", color_scheme="dark")
    for hidden in (True, False):
        check = {"character": "Iria", "skill": "Espada", "difficulty": 17}
        campaign.throw("check", **check, call=True, hidden=hidden)
    expect(page.locator(".waiting .switch")).to_have_count(2)
    expect(page.locator(".waiting .aside")).to_have_count(1)
    go(page, "Is destiny worth it?")
    expect(page.locator("#advised .verdict")).to_contain_text("Yes")
    assert_accessible(page)
    go(page, "Back to the call")
    expect(page.locator(".waiting")).to_have_count(2)


@pytest.mark.parametrize("notation", ["30d6rr<=4", "90d4rr3", "30d6rr>=3"])
def test_rerolled_dice_are_proved(host, enter, notation):
    campaign = acoes_table(host, next(NAMES))
    (entry,) = campaign.throw("roll", character="Ana", notation=notation, call=True).entries
    page = enter(campaign, "Ana")
    press(page, "Roll for Ana")
    expect(page.locator("[data-proved]")).to_be_visible()
    assert campaign.call(entry.number).seats[0].proof.narrowed
