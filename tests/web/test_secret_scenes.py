"""In real browsers: what players see of secret throws, and of those that were voided."""

import re

import pytest
from playwright.sync_api import expect

from tests.campaign.tables import acoes_table, verified
from tests.web import playing
from tests.web.playing import (
    NAMES,
    answer,
    card,
    choose,
    details,
    latest,
    press,
    send,
)

pytestmark = pytest.mark.browser
host, site, enter = playing.host, playing.site, playing.enter


def test_a_blind_call_is_made_and_answered_unseen(host, enter):
    campaign = acoes_table(host, next(NAMES))
    campaign.do("allow-faces", allowed=True)
    narrator, ana = enter(campaign), enter(campaign, "Ana")
    choose(narrator, "Ana", "Destreza", "Regular", "Action…")
    answer(narrator, "Notar a emboscada")
    choose(narrator, "More…", "Blind")
    expect(narrator.locator("#asking")).to_contain_text("only that something was rolled")
    send(narrator, "#ask")

    expect(latest(ana)).to_contain_text("Blind")
    expect(ana.locator(".seat [name=dice]")).to_have_count(0)
    press(ana, "Roll for Ana")
    expect(latest(narrator).locator(".die")).to_have_count(1)
    expect(latest(ana)).to_contain_text("rolled in secret")
    expect(details(latest(ana)).locator(".die")).to_have_count(0)
    assert "emboscada" not in ana.content()
    verified(campaign)


def test_a_live_card_is_copied_as_the_public_has_it_and_keeps_what_is_typed(host, enter):
    campaign = acoes_table(host, next(NAMES))
    page = enter(campaign)
    campaign.throw("test", character="Ana", attribute="Destreza", nd=987, hidden=True, dice=[8])
    own = details(card(page, 3), "Void or correct")
    own.get_by_label("Reason").fill("Half a tho")
    assert "DF" not in own.locator("textarea").first.input_value()
    assert "needed" not in own.locator("[data-share]").get_attribute("data-share")
    campaign.do("reveal", call=3)
    expect(own.locator("textarea").first).to_have_value(re.compile("DF = 987"))
    expect(own.get_by_label("Reason")).to_have_value("Half a tho")


def test_a_void_reaches_the_card_and_the_pages_of_its_entries(host, enter):
    campaign = acoes_table(host, next(NAMES))
    campaign.throw("test", character="Ana", attribute="Destreza", nd=9, hidden=True, call=True)
    campaign.do("answer", call=3, dice=[8])
    campaign.do("publish", call=3)
    page = enter(campaign, "Ana")
    expect(card(page, 3).locator(".verdict")).to_contain_text("Success")
    campaign.do("void", entry=4, reason="Wrong post")
    expect(card(page, 3).locator(".verdict")).to_have_count(0)
    expect(page.locator(".waiting.yours")).to_be_visible()
    page.goto(f"/e/{campaign.entry(5).token}")
    expect(page.locator("main")).to_contain_text("no outcome now")
