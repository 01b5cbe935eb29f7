"""Campaigns played in real browsers, each person in their own."""

import pytest
from playwright.sync_api import expect

from proeza.service.access import issue_link
from tests.campaign.tables import JOAO, SAMPLES, acoes_table, aedos_table, verified
from tests.web import playing
from tests.web.conftest import DESKTOP, PHONE, assert_accessible
from tests.web.playing import (
    NAMES,
    answer,
    card,
    chips,
    choose,
    connected,
    details,
    faces,
    go,
    latest,
    lighthouse,
    option,
    pasted,
    press,
    roll_dice,
    send,
    settled,
)

pytestmark = pytest.mark.browser

host, site, enter = playing.host, playing.site, playing.enter


def test_a_mission_with_forum_dice_and_only_the_narrator(host, enter):
    campaign = acoes_table(host, next(NAMES))
    page = enter(campaign)
    choose(page, "Alfredo", "Ana", "Destreza", "Regular", "Hidden")
    send(page, "#ask")

    press(details(card(page, 3)), "Copy BBCode")
    post = pasted(page)
    assert campaign.entry(3).receipt in post
    assert "DF" not in post
    assert "http" not in post

    page.get_by_label("Faces of Alfredo").fill("11")
    page.get_by_label("Faces of Ana").fill("10")
    page.get_by_label("Faces of Alfredo").press("Enter")
    expect(page.locator("#call-3 .refusal")).to_contain_text("does not fit a d10")
    page.get_by_label("Faces of Alfredo").fill("2")
    page.get_by_label("Faces of Alfredo").press("Enter")
    expect(card(page, 3)).to_contain_text("Publish the outcome")
    expect(page.get_by_label("Faces of Ana")).to_have_value("10")
    press(page, "Record")
    page.locator("#call-4 .button.gold").click()  # at DF 6, a ten may be raised
    press(card(page, 3), "Publish the outcome")
    expect(page.locator(".yours")).to_have_count(0)
    # Alfredo's 2 is under half of his DF of 8.
    assert [campaign.call(n).outcome for n in (3, 4)] == ["critical_failure", "critical_success"]

    card(page, 3).get_by_text("Void or correct").click()
    card(page, 3).get_by_label("Reason").fill("Wrong post")
    press(card(page, 3), "Wrong die")
    expect(page.get_by_label("Faces of Alfredo")).to_be_visible()
    page.goto(f"/e/{campaign.entry(5).token}")
    expect(page.locator("main")).to_contain_text("voided in entry 9")
    expect(page.locator("main")).not_to_contain_text("Wrong post")  # the throw is still hidden


def test_real_dice_are_tapped_in_and_a_failure_is_tried_again(host, enter):
    campaign = aedos_table(host, next(NAMES))
    page = enter(campaign)
    choose(page, "Iria", "Espada")
    faces(page, 3)
    expect(latest(page)).to_contain_text("15, and needed 16")  # 12 + 3 does not exceed Difícil

    press(page, "Again, eased")
    faces(page, 3)
    expect(latest(page)).to_contain_text("15, and needed 15")
    expect(page.get_by_role("button", name="Again")).to_have_count(0)

    choose(page, "Iria", "Contest", "Espada", "Guardián", "Lanza", "Destiny of Iria")
    for whose, face in (("Destiny · Iria", 3), ("d6 · Iria", 2), ("d6 · Guardián", 6)):
        expect(page.locator("#pad-label b")).to_have_text(whose)
        faces(page, face)
    expect(latest(page)).to_contain_text("Guardián")
    assert campaign.log()[-1].data()["faces"] == [3, 2, 6]

    page.reload()
    choose(page, "Iria", "↻ Espada → Guardián")
    expect(option(page, "Destiny of Iria")).to_have_count(0)
    faces(page, 5, 1)
    expect(latest(page)).to_contain_text("17 against 12")
    assert_accessible(page)


def tab_to(page, selector):
    target = page.locator(selector).first
    expect(target).to_be_attached()
    for _press in range(80):
        if target.evaluate("element => element === document.activeElement"):
            return
        page.keyboard.press("Tab")
    raise AssertionError(f"the keyboard never reached {selector}")


def test_a_scene_by_keyboard_alone(host, enter):
    campaign = acoes_table(host, next(NAMES))
    narrator, ana = enter(campaign, device=DESKTOP), enter(campaign, "Ana", device=DESKTOP)
    for page, selector, keys in (
        (narrator, "#cast [value='character=Ana']", ["Enter"]),
        (narrator, ".option[value$=Destreza]", ["Enter"]),
        (narrator, "#box-nd", ["9", "Enter"]),
        (narrator, "#ask", ["Enter"]),
        (ana, ".seat button", ["Enter"]),
        (ana, ".details > summary", ["Enter"]),
    ):
        tab_to(page, selector)
        for key in keys:
            page.keyboard.press(key)
        settled(page)
    expect(latest(ana)).to_contain_text("DF = 9 − (4 + 0 − 0) = 5")
    assert campaign.calls(1)[0].seats[0].proof


def test_the_log_catches_up_and_leaves_typing_alone(host, enter):
    campaign = acoes_table(host, next(NAMES))
    page = enter(campaign, "Ana")
    choose(page, "Something else…")
    page.fill("#box-action", "Half a tho")
    for missed in (3, 40):
        page.context.set_offline(True)
        expect(page.locator(".connection")).to_have_text("Reconnecting…")
        for _roll in range(missed):
            last = campaign.throw("roll", notation="d6").entries[0].number
        page.context.set_offline(False)
        expect(latest(page)).to_have_id(f"call-{last}")
        shown = page.locator(".play").evaluate_all("all => all.map(e => +e.dataset.place)")
        assert shown == list(range(last, 2, -1))[:30]
    expect(page.locator("#box-action")).to_be_focused()
    expect(page.locator("#box-action")).to_have_value("Half a tho")

    narrator = enter(campaign)
    go(narrator, "More", "Invitations")
    narrator.locator("li", has_text="Ana").get_by_role("button", name="Revoke").click()
    narrator.click("#confirmation [value=yes]")
    expect(page.locator("main")).to_contain_text("revoked")


def test_a_refused_roll_is_put_right_with_one_tap(host, enter):
    campaign = acoes_table(host, next(NAMES))
    page = enter(campaign, "Ana")
    choose(page, "Dice")
    answer(page, "4d6hk3")
    press(page, "Use 4d6kh3")
    press(page, "Roll")
    expect(latest(page)).to_contain_text("4d6kh3")
    assert campaign.overview().entries == 3


def test_a_double_tap_or_a_lost_reply_rolls_once(host, enter):
    campaign = acoes_table(host, next(NAMES))
    page = enter(campaign, "Ana")
    choose(page, "Dice")
    answer(page, "d20")
    page.evaluate(
        """() => {
          const real = fetch;
          fetch = async (...sent) => { fetch = real; await real(...sent); throw new TypeError(); };
        }"""
    )
    press(page, "Roll")
    expect(page.locator("#alerts")).to_contain_text("cannot be reached")
    page.get_by_role("button", name="Roll", exact=True).dblclick()
    expect(chips(page)).to_have_count(0)
    assert campaign.overview().entries == 3


@pytest.mark.parametrize(
    ("part", "forged", "warning"),
    [
        ("nonce", "0" * 32, "Warning"),
        ("secret", "0" * 64, "Warning"),
        ("dice", {"faces": [0], "sides": [10]}, "give other faces"),
    ],
)
def test_the_browser_notices_a_forged_answer(host, enter, part, forged, warning):
    campaign = acoes_table(host, next(NAMES))
    campaign.throw("test", character="Ana", attribute="Destreza", nd=9, call=True)
    page = enter(campaign, "Ana")
    page.evaluate(
        """([part, forged]) => {
          const real = fetch;
          fetch = async (...sent) => {
            fetch = real;
            const reply = await (await real(...sent)).json();
            reply.answers[0][part] = forged;
            return Response.json(reply, { headers: { "Proeza-Reply": "1" } });
          };
        }""",
        [part, forged],
    )
    press(page, "Roll for Ana")
    expect(latest(page).locator(".verdict")).to_be_visible()
    settled(page)
    expect(page.locator("#alerts")).to_contain_text(warning)
    expect(page.locator("[data-proved]")).to_have_count(0)


def test_sheets_are_edited_without_undoing_another_change(host, enter):
    campaign = acoes_table(host, next(NAMES))
    page = enter(campaign)
    go(page, "Sheets", "Ana", "Edit")
    campaign.do("adjust", character="Ana", value="PV", by=-5)
    page.get_by_label("Magia", exact=True).fill("Z")
    press(page, "Save")
    expect(page.get_by_label("Magia", exact=True)).to_have_attribute("aria-invalid", "true")
    page.get_by_label("Magia", exact=True).fill("a")
    page.get_by_label("Skills").fill("Explosivos +3, Furtividade +1")
    press(page, "Save")
    press(page, "PV -1")
    expect(page.locator(".life")).to_contain_text("24/30")
    sections = campaign.character("Ana").sheet.sections
    assert sections["attributes"]["Magia"] == "A"
    assert sections["skills"] == {"Explosivos": 3, "Furtividade": 1}


def test_the_narrator_closes_retries_retires_and_erases(host, enter):
    campaign = acoes_table(host, next(NAMES))
    campaign.throw("joint", character=["Ana", JOAO], attribute="Destreza", nd=14, call=True)
    page, ana = enter(campaign, device=DESKTOP), enter(campaign, "Ana")
    go(page, "More", "Rules")
    press(page, "Let players enter faces")
    ana.get_by_label("Faces of Ana").fill("6")
    press(ana, "Record")

    go(page, "Table")
    expect(page.locator(".seat")).to_have_count(1)
    press(details(card(page, 3)), "Close with the dice that are in")
    expect(latest(ana)).to_contain_text("Failure")
    press(card(page, 3), "Again")
    send(page, "#ask")
    expect(ana.locator(".waiting.yours")).to_be_visible()
    assert campaign.calls(1)[0].retry_of == 3

    go(page, "Sheets", "Alfredo", "Edit")
    press(page, "Retire")
    expect(page.locator("#sheet-1")).to_contain_text("retired")
    go(page, "More", "Backup")
    page.get_by_label("Character").select_option(JOAO)
    page.get_by_label("cannot be undone").check()
    press(page, "Erase for good")
    expect(ana.locator("#cards")).to_contain_text("erased")
    assert "Ávila" not in ana.content()


def test_a_player_can_join_and_roll_without_scripts(host, visit):
    campaign = acoes_table(host, next(NAMES))
    campaign.throw("test", character="Ana", attribute="Destreza", nd=9, call=True)
    page = visit("/join", java_script_enabled=False)
    page.fill("[name=link]", f"http://mesa.test/join#{issue_link(campaign, 'player', ['Ana'])[1]}")
    press(page, "Join")
    press(page, "Roll for Ana")
    expect(latest(page).locator(".verdict")).to_be_visible()
    choose(page, "Dice")
    answer(page, "2d6")
    press(page, "Roll")
    expect(latest(page).locator(".die")).to_have_count(2)


@pytest.mark.parametrize(("device", "scheme"), [(PHONE, "light"), (DESKTOP, "dark")])
def test_every_page_is_accessible(host, enter, device, scheme):
    campaign = aedos_table(host, next(NAMES))
    check = {"character": "Iria", "skill": "Espada"}
    (entry,) = campaign.throw("check", **check, dice=[1], hidden=True).entries
    campaign.throw("check", **check, call=True)
    campaign.do("propose", character="Iria", action="Trepar")
    page = enter(campaign, "Iria", device=device, color_scheme=scheme)
    home = page.url
    page.goto(f"/join#{host.issue_owner_token()}")
    page.wait_for_url("**/campaigns")

    def check_pages(*addresses):
        for address in addresses:
            page.goto(address)
            page.evaluate("document.querySelectorAll('details').forEach((d) => (d.open = true))")
            assert_accessible(page)

    check_pages("/campaigns", "/join", f"/e/{entry.token}", home)
    page.goto("/campaigns")
    page.locator("li", has_text=campaign.name).get_by_role("button").click()
    page.wait_for_url(home)
    parts = ("sheets", "sheets/1", "sheets/1/edit", "sheets/import", "history", "cards/4", "scene")
    parts += ("more", "maps", "rules", "records", "links")
    check_pages("/games", "/campaigns/new", home, f"{home}?take-up=6", f"{home}?redo=4")
    check_pages(*(f"{home}/{part}" for part in parts))
    press(page, "For spectators")
    expect(page.locator(".qr svg")).to_be_visible()
    assert_accessible(page)


def test_a_guest_takes_a_character_and_gets_their_composer(host, visit, enter):
    campaign = acoes_table(host, next(NAMES))
    narrator = enter(campaign)
    go(narrator, "More", "Invitations")
    press(narrator, "Make an invitation")
    page = connected(visit(narrator.input_value(".issued textarea")))
    page.get_by_label("Your name").fill("Bia")
    press(page, "Ana")
    go(narrator, "Table")
    press(narrator, "Approve")
    roll_dice(page, "1d20")
    expect(latest(narrator).locator(".deed")).to_contain_text("Ana · 1d20")


def test_a_map_is_uploaded_and_players_see_only_what_was_searched(host, enter):
    campaign = lighthouse(host)
    page, player = enter(campaign), enter(campaign, "Aldara")
    go(page, "More", "Maps")
    page.get_by_label("The map's name").fill("Torre")
    page.set_input_files("[type=file]", SAMPLES / "mapa.csv")
    press(page, "Upload")
    go(page.locator(".place", has_text="Armería"), "Search here")
    press(page, "Roll")
    expect(latest(player)).to_contain_text("flechas")
    go(player, "More", "Maps")
    expect(player.locator(".place strong")).to_have_text(["Armería"])
    verified(campaign)


def test_the_keyboard_stays_in_the_composer_through_a_real_die(host, enter):
    page = enter(lighthouse(host, "Aldara"), device=DESKTOP)
    for selector in (".option[value$=Espada]", ".question .option", "#face-6-3"):
        tab_to(page, selector)
        page.keyboard.press("Enter")
        settled(page)
    expect(latest(page).locator(".verdict")).to_be_visible()
    expect(page.locator("#composer .option:focus")).to_have_count(1)
