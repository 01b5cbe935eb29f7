import pytest
from playwright.sync_api import expect

from tests.web.conftest import DESKTOP, assert_accessible

pytestmark = pytest.mark.browser


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_a_test_is_weighed_ruled_and_copied_on_a_phone(visit, scheme):
    page = visit("/?throw=acoes.test", color_scheme=scheme)
    assert page.evaluate("isSecureContext") is False
    page.get_by_label("Simples", exact=True).check()
    page.get_by_label("C", exact=True).check()
    page.wait_for_url("**/?throw=acoes.test&nd=Simples&ca=C")
    page.fill("#f-nd", "10")
    page.fill("#f-ca", "4")
    expect(page.locator("#chance")).to_contain_text("40%")  # 7 to 10 beat DF 6
    page.get_by_text("I rolled my own dice").click()
    page.fill("#f-dice-0-1", "11")
    page.click("#roll")
    expect(page.locator("#f-dice-0-1")).to_have_attribute("aria-invalid", "true")
    page.fill("#f-dice-0-1", "8")
    page.click("#roll")
    expect(page.locator("#ruling .verdict")).to_contain_text("Success")
    assert_accessible(page)
    page.locator("#workings").get_by_text("Copy BBCode").click()
    page.fill("#f-dice-0-1", "")
    page.keyboard.press("ControlOrMeta+v")
    assert "[b]" in page.input_value("#f-dice-0-1")


def test_members_are_entered_a_row_at_a_time(visit):
    page = visit("/?throw=acoes.joint&nd=12&member=Ana:B%2B3-2")
    page.get_by_label("Name").nth(2).fill("Rui")
    page.get_by_label("CA", exact=True).nth(2).fill("D")
    expect(page.get_by_label("Name")).to_have_count(4)
    page.wait_for_url("**member.name=Rui&member.ca=D&member.bonus=&member.reducer=")
    expect(page.locator("#odds .chart")).to_be_visible()
    assert_accessible(page)


def test_the_dice_page_charts_and_rolls(visit):
    page = visit("/dice", DESKTOP)
    page.get_by_role("button", name="d6").click()
    page.get_by_role("button", name="d6").click()
    expect(page.locator("#odds .chart tbody tr")).to_have_count(11)
    page.press("#f-notation", "Enter")
    expect(page.locator("#ruling [data-pips]")).to_have_count(2)
    assert_accessible(page)
    page.get_by_text("Español").click()
    expect(page.locator("html")).to_have_attribute("lang", "es")
    expect(page.locator("#f-notation")).to_have_value("2d6")


def test_it_works_without_scripts(visit):
    page = visit("/dice", java_script_enabled=False)
    page.fill("#f-notation", "1d4")
    page.get_by_text("Show the odds").click()
    expect(page.locator("#odds")).to_contain_text("25%")
    page.click("#roll")
    expect(page.locator("#workings textarea").first).to_be_visible()


def test_a_suggestion_takes_one_tap(visit):
    page = visit("/dice", locale="es")
    page.fill("#f-notation", "4d6hk3")
    page.get_by_role("button", name="Usar 4d6kh3").click()
    page.wait_for_url("**notation=4d6kh3")
    expect(page.locator("#ruling .verdict")).to_have_count(0)  # nobody has asked to roll
    page.fill("#f-notation", "1d1 más 5")
    page.click("#roll")
    expect(page.locator("#ruling .notice-error")).to_be_visible()
    page.get_by_role("button", name="Usar 1d1+5").click()
    expect(page.locator("#ruling .verdict")).to_contain_text("6")
    page.fill("#f-notation", "5d10>=7")
    page.press("#f-notation", "Enter")
    expect(page.get_by_role("button", name="Usar 5d10>>7").first).to_be_visible()
    page.get_by_role("button", name="Usar (5d10)>=7").first.click()
    expect(page.locator("#f-notation")).to_have_value("(5d10)>=7")


def test_the_tray_adds_a_die_to_the_sum_and_never_to_the_label(visit):
    page = visit("/dice")
    for typed, result in (
        ("1d20 # sala 3", "1d20+1d6 # sala 3"),
        ("1d6 dano de fogo", "2d6 dano de fogo"),
        ("1d20>=12", "1d20+1d6>=12"),
        ("3#1d6", "3#2d6"),
        ("5d6>>5", "6d6>>5"),
    ):
        page.fill("#f-notation", typed)
        page.click("[data-add-die='6']")
        expect(page.locator("#f-notation")).to_have_value(result)
