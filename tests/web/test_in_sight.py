"""What matters is on the screen, for long enough, and there is always a way on."""

import re

import pytest
from litestar.testing import TestClient
from playwright.sync_api import expect

from proeza.service.forum import set_on_a_forum
from proeza.web.games import packed
from tests.campaign.games.arena import ARENA
from tests.campaign.tables import acoes_table, aedos_table
from tests.web import playing
from tests.web.conftest import DESKTOP
from tests.web.playing import (
    NAMES,
    assert_in_sight,
    card,
    choose,
    connected,
    details,
    faces,
    go,
    latest,
    life,
    lighthouse,
    mine,
    press,
    send,
)
from tests.web.test_pages import app_of

pytestmark = pytest.mark.browser

host, site, enter = playing.host, playing.site, playing.enter


def test_each_call_of_a_player_comes_into_view_in_its_turn(host, enter):
    campaign = acoes_table(host, next(NAMES))
    for action in ("Saltar", "Nadar", "Trepar", "Fugir", "Gritar"):
        campaign.throw("test", character="Ana", attribute="Força", nd=9, action=action, call=True)
    campaign.throw("roll", notation="40d6")
    page = enter(campaign, "Ana")
    for left in range(5, 0, -1):
        expect(page.locator(".yours")).to_have_count(left)
        button = page.locator(".yours .answer .button").nth(0 if left == 5 else -1)
        assert_in_sight(button)
        button.click()
    expect(page.locator(".yours")).to_have_count(0)


def test_monsters_alike_are_told_apart(host, enter):
    names = ["Esqueleto 1", "Esqueleto 2", "Esqueleto 3"]
    page = enter(mine(host, "Bruna", *names))
    choose(page, "Longsword")
    is_cut = "all => all.filter((e) => e.scrollWidth > e.clientWidth + 1 && e.clientWidth).length"
    for labels in (".tile .who", ".question .option > span:not(.avatar)"):
        shown = page.locator(labels).filter(has_text=re.compile(r"\d"))
        expect(shown).to_have_text(names)
        assert shown.evaluate_all(is_cut) == 0


def test_a_notice_stays_until_it_is_dismissed(host, enter):
    campaign = mine(host)
    campaign.do("add", name="Espantalho", set={"CA": 5})
    page = enter(campaign)
    choose(page, "Bruna", "Longsword", "Espantalho")
    page.clock.install()
    faces(page, 15, 4)
    notice = page.locator("#alerts .notice")
    expect(notice).to_contain_text("Espantalho has no number")
    campaign.throw("roll", notation="d6")
    expect(latest(page)).to_contain_text("d6")
    page.clock.run_for(30_000)
    assert_in_sight(notice)
    notice.click()
    expect(notice).to_have_count(0)


def test_a_ruling_fades_when_its_typed_die_changes(visit):
    page = visit("/?throw=acoes.test&nd=10&ca=4")
    page.get_by_text("I rolled my own dice").click()
    page.get_by_label("d10", exact=True).fill("8")
    page.click("#roll")
    expect(page.locator("#ruling")).to_have_css("opacity", "1")
    expect(page.locator("#ruling .verdict")).to_have_text("Success")
    page.get_by_label("d10", exact=True).fill("2")
    expect(page.locator("#ruling-age")).to_contain_text("changed")
    expect(page.locator("#ruling")).not_to_have_css("opacity", "1")


def test_a_fold_does_not_close_over_a_value_in_force(visit):
    page = visit("/?throw=acoes.test&nd=10&ca=4")
    page.get_by_text("More options").click()
    page.check("#f-upgrade_ten")
    page.get_by_text("More options").click()
    expect(page.locator("#f-upgrade_ten")).to_be_visible()


def test_a_laptop_has_the_sheets_beside_the_table(host, enter):
    campaign = lighthouse(host)
    page = enter(campaign, device=DESKTOP)
    campaign.do("adjust", character="Breixo", value="Vida", by=-3)
    expect(page.locator("#party li", has_text="Breixo")).to_contain_text("11/14")
    assert page.locator("#party strong").first.bounding_box()["height"] < 30  # on one line
    assert_in_sight(page.locator("#party li").last, page.locator("#composer"))


def test_the_table_is_played_with_text_twice_as_large(host, enter):
    campaign = mine(host, "Esqueleto 1", "Bruna")
    page = enter(campaign, locale="pt")
    sizes = {"fontSizes": {"standard": 32}}
    page.context.new_cdp_session(page).send("Page.setFontSizes", sizes)
    choose(page, "Espada curta", "Bruna")  # every step is checked for sideways scrolling
    faces(page, 18, 4)
    assert_in_sight(latest(page).locator(".verdict"))
    go(page, "Fichas", "Bruna", "Mais", "Cena")
    expect(page.locator("body")).to_have_css("font-size", "32px")


# Dead ends


def test_a_find_with_no_finder_is_given_to_anyone(host, enter):
    campaign = aedos_table(host, next(NAMES))
    campaign.do("search", place="Armería", dice=[4])
    page = enter(campaign)
    go(page, "More", "Maps", "Hand it over")
    press(page, "Give it to Nuño")
    expect(page.locator(".change")).to_contain_text("Nuño")
    assert campaign.character("Nuño").sheet.belongings == {"flechas": 40}


def test_a_guarded_place_is_searched_with_real_dice(host, enter):
    campaign = lighthouse(host)
    page = enter(campaign)
    go(page, "More", "Maps")
    place = {"map": "Desierto", "place": "Dunas", "of": "piedras", "notation": "1d6", "guard": "-1"}
    for name, text in place.items():
        page.fill(f"#new-place [name={name}][type=text]", text)
    press(page, "Add")
    go(page, "Search here")
    page.get_by_label("Who searches").select_option("Breixo")
    press(page, "Ask, or use real dice")
    for dice, then in (("2 5", "With real dice"), ("4", "Give it to Breixo")):
        page.get_by_label("Faces of").fill(dice)
        press(page, "Record")
        press(page, then)
    expect(latest(page).locator(".change")).to_be_visible()
    assert campaign.character("Breixo").sheet.belongings == {"piedras": 4}

    go(page, "More", "Maps", "Edit Dunas")
    page.fill("#maps [name=notation]", "2d6")
    press(page, "Save")
    expect(page.locator(".find")).to_contain_text("2d6 piedras")
    expect(page.locator(".find")).to_contain_text("piedras: 4")


def test_a_monster_that_fell_and_left_comes_back_when_the_blow_is_voided(host, enter):
    campaign = mine(host, "Bruna", "Esqueleto 1", "Caio")
    page = enter(campaign)
    choose(page, "Longsword", "Esqueleto 1")
    faces(page, 20, 8, 8)
    press(page, "Esqueleto 1 leaves the scene")
    expect(page.locator(".tile")).to_have_count(2)
    press(details(latest(page), "Void or correct"), "Void the whole throw")
    press(page, "Esqueleto 1 returns to the scene")
    expect(page.locator(".tile", has_text="Esqueleto 1")).to_contain_text("13/13")
    assert life(campaign, "Esqueleto 1") == 13


def test_the_sample_opens_whatever_campaigns_there_are(host, visit):
    acoes_table(host, next(NAMES))
    page = visit(f"/join#{host.issue_owner_token()}", locale="es")
    addresses = set()
    for _time in range(2):
        send(page, "#samples button")
        addresses.add(connected(page).url)
        expect(page.locator("h1")).to_contain_text("ejemplo")
        go(page, "Inicio")
    assert len(addresses) == 1


def test_with_no_server_nobody_is_told_to_open_a_link(host):
    with TestClient(app_of(host, standalone=True)) as client:
        for path in ("/", "/campaigns", f"/c/{acoes_table(host, next(NAMES)).id}", "/join"):
            assert "link that" not in client.get(path).text


def test_a_shared_game_is_rolled_by_one_who_may_not_create_a_campaign(visit):
    page = visit(f"/?game={packed(ARENA)}")
    expect(page.locator("a[href^='/campaigns']")).to_have_count(0)
    page.goto(f"/editor/shared?game={packed(ARENA)}")
    expect(page.locator("[href^='/campaigns'], [action^='/campaigns']")).to_have_count(0)
    page.goto(f"/campaigns/new?game={packed(ARENA)}")
    go(page, "Roll without a campaign")
    expect(page.locator(".which-game")).to_contain_text("Arena")


@pytest.mark.parametrize(
    ("way", "box"), [(("Forum",), "#paste"), (("Sheets", "Import"), "#paste textarea")]
)
def test_a_paste_outlasts_a_visit_to_help(host, enter, way, box):
    campaign = acoes_table(host, next(NAMES))
    set_on_a_forum(campaign, is_on=True)
    page = enter(campaign)
    go(page, *way)
    page.fill(box, "Era uma vez um dragão.")
    go(page, "Help")
    expect(page.locator(".guide")).to_be_visible()
    page.goto(f"/c/{campaign.id}")
    go(page, *way)
    expect(page.locator(box)).to_have_value("Era uma vez um dragão.")


def test_a_hidden_throw_that_waits_to_be_published_stays_by_the_composer(host, enter):
    campaign = acoes_table(host, next(NAMES))
    campaign.throw("test", character="Ana", attribute="Força", nd=9, hidden=True, call=True)
    campaign.do("answer", call=3, dice=[7])
    for _roll in range(40):
        campaign.throw("roll", notation="d6", blind=True)
    page = enter(campaign)
    assert_in_sight(card(page, 3).get_by_role("button", name="Publish the outcome"))


def test_the_table_follows_new_rolls_unless_one_is_reading_back(host, enter):
    campaign = acoes_table(host, next(NAMES))
    page = enter(campaign)
    choose(page, "Everyone", "Força", "Regular")
    send(page, "#roll")
    campaign.throw("roll", notation="d6")
    assert_in_sight(card(page, 6))
    card(page, 6).hover()
    page.mouse.wheel(0, -2000)
    assert_in_sight(card(page, 3))
    campaign.throw("roll", notation="d6")
    expect(card(page, 7)).to_be_attached()
    expect(card(page, 7)).not_to_be_in_viewport()


def test_two_values_of_one_character_do_not_overlap(host, enter):
    campaign = host.create(next(NAMES), "d10-fome")
    campaign.do("add", name="Lia", set={"Vitalidade": 6, "Fome": 2})
    meters = enter(campaign, locale="pt").locator(".tile .meter")
    expect(meters).to_have_count(2)
    assert meters.evaluate_all("all => all.every((each) => each.scrollWidth <= each.clientWidth)")
