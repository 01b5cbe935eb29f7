"""In real browsers: what players see of secret throws, and of those that were voided."""

import re

import pytest
from playwright.sync_api import expect

from tests.campaign.tables import acoes_table, verified
from tests.web import test_scenes
from tests.web.test_scenes import NAMES, choose, go, latest, press

pytestmark = pytest.mark.browser
host, site, enter = test_scenes.host, test_scenes.site, test_scenes.enter


def test_a_blind_call_is_previewed_made_and_answered_unseen(host, enter):
    campaign = acoes_table(host, next(NAMES))
    campaign.do("allow-faces", allowed=True)
    narrator, ana = enter(campaign, locale="pt"), enter(campaign, "Ana", locale="pt")
    narrator.click("#opening")
    choose(narrator, "Ana", "=Destreza")
    narrator.fill("#f-nd", "14")
    narrator.fill("#f-action", "Notar a emboscada")
    expect(narrator.locator("#seen")).to_contain_text("emboscada")
    choose(narrator, "blind")
    expect(narrator.locator("#seen .seen")).to_have_count(2)
    promised = narrator.locator("#seen .report").first.text_content()
    narrator.click("#ask")
    expect(latest(ana).locator(".report")).to_have_text(promised)
    expect(ana.locator(".seat [name=dice]")).to_have_count(0)
    press(ana, "Rolar por Ana")
    expect(ana.locator("#alerts")).to_contain_text("secretos")
    expect(latest(narrator).locator(".die")).to_have_count(1)
    expect(ana.locator("#log .die, .waiting")).to_have_count(0)
    assert "emboscada" not in ana.content()
    verified(campaign)


def test_a_blind_free_roll_is_previewed_without_being_rolled(host, enter):
    campaign = acoes_table(host, next(NAMES))
    page = enter(campaign)
    page.get_by_text("Free roll").click()
    page.get_by_label("Blind").check()
    page.fill("#notation", "1d6 trap")
    promised = page.locator("#roll-seen .report").text_content()
    assert campaign.overview().entries == 2
    press(page, "Roll")
    expect(latest(page)).to_contain_text("trap")
    page.goto(f"/e/{campaign.entry(3).token}")
    expect(page.locator(".result .report")).to_have_text(promised)


def test_a_live_card_is_copied_as_the_public_has_it_and_keeps_what_is_typed(host, enter):
    campaign = acoes_table(host, next(NAMES))
    page = enter(campaign)
    campaign.throw("test", character="Ana", attribute="Destreza", nd=987, hidden=True, dice=[8])
    card = page.locator("#e3")
    card.get_by_text("Copy and more").click()
    card.get_by_label("Reason to void").fill("Half a tho")
    assert "DF" not in card.locator("textarea").first.input_value()
    campaign.do("reveal", call=3)
    expect(card.locator("textarea").first).to_have_value(re.compile("DF = 987"))
    expect(card.get_by_label("Reason to void")).to_have_value("Half a tho")


def test_a_void_reaches_the_earlier_cards_and_their_pages(host, enter):
    campaign = acoes_table(host, next(NAMES))
    campaign.throw("test", character="Ana", attribute="Destreza", nd=9, hidden=True, call=True)
    campaign.do("answer", call=3, dice=[8])
    campaign.do("publish", call=3)
    page = enter(campaign, "Ana")
    expect(page.locator("#e5 .verdict")).to_contain_text("Success")
    campaign.do("void", entry=4, reason="Wrong post")
    expect(page.locator("#e5")).to_contain_text("voided in entry 6")
    expect(page.locator(".waiting.yours")).to_be_visible()
    page.locator("#e5").get_by_text("Copy and more").click()
    go(page.locator("#e5"), "Permanent page")
    expect(page.locator("main")).to_contain_text("no outcome now")
