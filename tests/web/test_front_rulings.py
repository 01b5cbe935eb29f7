"""The Roll page's dice: a box for each, and rulings that come after them."""

import re

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.browser


def rolled_ten(visit):
    """A page whose ruling is a 10 against DF 6, and whose form would roll a new die."""
    page = visit("/?throw=acoes.test&nd=10&ca=4")
    page.get_by_text("I rolled my own dice").click()
    page.get_by_label("d10", exact=True).fill("10")
    page.click("#roll")
    expect(page.locator("#ruling .gold")).to_be_visible()
    page.get_by_label("d10", exact=True).fill("")
    return page


def test_a_ten_is_raised_with_the_die_that_was_rolled(visit):
    page = rolled_ten(visit)
    page.click("#ruling .gold")
    expect(page.locator("#ruling .verdict")).to_contain_text("Critical Success")
    expect(page.locator("#ruling .die")).to_have_text("10")
    expect(page.locator("#f-upgrade_ten")).not_to_be_checked()


def test_a_decision_switched_on_afterwards_rules_the_same_die(visit):
    page = rolled_ten(visit)
    page.get_by_text("More options").click()
    page.check("#f-upgrade_ten")
    expect(page.locator("#ruling .verdict")).to_contain_text("Critical Success")
    expect(page.locator("#ruling-age")).to_be_empty()


def test_a_ruling_says_when_the_terms_are_no_longer_its_own(visit):
    page = rolled_ten(visit)
    page.fill("#f-nd", "8")
    expect(page.locator("#ruling-age")).to_contain_text("terms have changed")
    expect(page.locator("#ruling .gold")).to_be_hidden()
    page.fill("#f-nd", "10")
    expect(page.locator("#ruling-age")).to_be_empty()


def test_faces_stay_with_their_dice_when_destiny_is_added(visit):
    page = visit("/?throw=aedos.contest&who=Iria&subtotal=5&opponent=Orco&against=5")
    page.get_by_text("I rolled my own dice").click()
    page.get_by_label("Iria · d6").fill("2")
    page.get_by_label("Orco · d6").fill("5")
    page.check("#f-destiny")
    expect(page.get_by_label("Iria · Destiny")).to_have_value("")
    page.click("#roll")
    expect(page.get_by_label("Iria · Destiny")).to_have_attribute("aria-invalid", "true")
    page.get_by_label("Iria · Destiny").fill("4")
    page.click("#roll")
    expect(page.locator("#ruling .die")).to_have_text(["4", "2", "5"])


def test_a_box_that_takes_a_minus_has_no_keypad_of_digits(client):
    def keypads(throw):
        boxes = re.findall(r"<input [^>]*inputmode[^>]*>", client.get(f"/?throw={throw}").text)
        return {re.search(r'name="([^"]+)"', box)[1] for box in boxes if "dice" not in box}

    assert keypads("aedos.check") == {"level", "eased", "attempts"}
    assert keypads("acoes.joint") == {"member.reducer", "reducer", "attempts"}
