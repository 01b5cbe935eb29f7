"""Campaigns played in real browsers, each person in their own."""

import hashlib
import hmac
import itertools

import pytest
from playwright.sync_api import expect

from proeza.service.access import issue_link
from proeza.service.referee import Referee
from proeza.web.app import create_app
from proeza.web.settings import Settings
from tests.campaign.tables import JOAO, SAMPLES, acoes_table, aedos_table, verified
from tests.web.conftest import DESKTOP, PHONE, assert_accessible, serving

pytestmark = pytest.mark.browser
expect.set_options(timeout=15_000)

NAMES = (f"Mesa {n}" for n in itertools.count())


@pytest.fixture(scope="module")
def host(tmp_path_factory):
    with Referee(tmp_path_factory.mktemp("scenes") / "scenes.db") as referee:
        yield referee


@pytest.fixture(scope="module")
def site(host):
    with serving(create_app(Settings(games=tuple(host.games.values()), referee=host))) as address:
        yield address


@pytest.fixture
def enter(visit):
    """Opens a new link to a campaign in a new browser: the narrator's, or a character's."""

    def enter(campaign, *characters, device=PHONE, **options):
        _link, token = issue_link(campaign, "player" if characters else "narrator", characters)
        page = visit(f"/join#{token}", device, **options)
        expect(page.locator(".feed.on")).to_be_visible()
        return page

    return enter


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def go(page, name):
    page.get_by_role("link", name=name, exact=True).first.click()


def choose(page, *values):
    """Taps chips, by the end of their values."""
    for value in values:
        page.locator(f'.chip input[value$="{value}"]').first.click()


def latest(page):
    return page.locator("#log > li").first


def pasted(page):
    """What is on the clipboard."""
    page.evaluate("document.body.appendChild(document.createElement('textarea')).focus()")
    page.keyboard.press("ControlOrMeta+v")
    return page.evaluate("document.activeElement.value")


def test_a_scene_of_acoes_from_an_empty_server(host, visit):
    narrator = visit(f"/join#{host.issue_owner_token()}", DESKTOP)
    narrator.get_by_label("Name", exact=True).fill("A Bomba")
    press(narrator, "Create")
    go(narrator, "Add the characters")
    narrator.get_by_text("Upload a spreadsheet").click()
    narrator.set_input_files("#upload [type=file]", SAMPLES / "personagens.csv")
    press(narrator, "Upload")
    expect(narrator.locator("#review :checked")).to_have_count(3)
    narrator.locator("#review").get_by_role("button", name="Save").click()
    expect(narrator.locator("#sheets article")).to_have_count(3)
    go(narrator, "Links")
    players = []
    for name, device in (("Ana", PHONE), ("Alfredo", DESKTOP)):
        choose(narrator, name)
        press(narrator, "Make a player's link")
        expect(narrator.locator(".issued h2")).to_contain_text(name)
        players.append(visit(narrator.input_value(".issued textarea"), device))
        expect(players[-1].locator(".feed")).to_have_text("Live")
    ana, alfredo = players
    assert ana.evaluate("isSecureContext") is False
    assert "#" not in ana.url
    assert ana.evaluate("document.cookie") == ""

    ana.get_by_text("Propose an action").click()
    ana.get_by_label("What do you want to try?").fill("Cortar o fio")
    ana.get_by_label("Using what?").fill("destreza")
    press(ana, "Propose")
    go(narrator, "Play")
    go(narrator, "Turn into a call")
    choose(narrator, "=Explosivos", "hidden")
    narrator.fill("#f-nd", "14")
    # Destreza B is 4 and Explosivos 3, so the DF is 7, which 8, 9 and 10 beat.
    expect(narrator.locator("#chance")).to_contain_text("30%")
    press(narrator, "Call")

    expect(ana.locator(".waiting.yours")).to_contain_text("Cortar o fio")
    expect(alfredo.locator(".waiting")).to_contain_text("Waiting for Ana")
    expect(alfredo.locator(".seat")).to_have_count(0)
    press(ana, "Roll for Ana")
    expect(ana.locator("#alerts")).to_contain_text("Checked")
    expect(latest(alfredo)).to_contain_text("proved dice")
    expect(latest(ana).locator(".verdict")).to_have_count(0)
    press(narrator, "Publish the outcome")
    expect(latest(ana).locator(".verdict")).to_have_count(1)
    assert "DF" not in ana.locator("main").text_content()
    latest(narrator).get_by_role("button", name="Reveal the terms").click()
    expect(narrator.locator("#confirmation")).to_contain_text("cannot be undone")
    narrator.click("#confirmation [value=yes]")
    expect(ana.locator("#e4")).to_contain_text("DF = 14 − (4 + 3 − 0) = 7")

    go(narrator, "Call for a throw")
    choose(narrator, "acoes.joint", "Alfredo", "Ana", JOAO, "=Destreza", "Regular")
    narrator.get_by_label("Open", exact=True).check()  # the last choice is remembered
    press(narrator, "Call")
    press(ana, "Roll for Ana")
    press(alfredo, "Roll for Alfredo")
    expect(narrator.locator(".seat")).to_have_count(1)
    narrator.locator(".waiting").get_by_text("More options").click()
    press(narrator, f"Leave out {JOAO}")
    expect(latest(alfredo)).to_contain_text(f"Left out: {JOAO}")
    expect(ana.locator(".waiting")).to_have_count(0)
    verified(host.campaign("A Bomba"))


def test_a_scene_of_aedos_with_destiny_and_a_map(host, visit, enter):
    narrator = visit(f"/join#{host.issue_owner_token()}", DESKTOP)
    narrator.get_by_label("Name", exact=True).fill("La Torre")
    narrator.get_by_role("radio", name="AEDOS").check()
    choose(narrator, "minus-one")
    press(narrator, "Create")
    expect(narrator.locator(".first-steps")).to_be_visible()
    campaign = host.campaign("La Torre")
    assert campaign.overview().rules.destiny_reading == "minus-one"
    campaign.import_characters((SAMPLES / "personajes.csv").read_bytes())
    iria, nuno = enter(campaign, "Iria"), enter(campaign, "Nuño", device=DESKTOP)

    go(narrator, "Call for a throw")
    choose(narrator, "Iria", "Nuño", "=Destreza")
    narrator.fill("#f-difficulty", "10")
    expect(narrator.locator("#odds h3")).to_have_text(["Iria", "Nuño"])
    press(narrator, "Call")
    iria.get_by_label("Declare first: Destiny").check()
    press(nuno, "Roll for Nuño")  # which must leave Iria's choice alone
    expect(latest(iria)).to_contain_text("Success")  # 11 and a die always beat 10
    press(iria, "Roll for Iria")
    expect(iria.locator("#alerts")).to_contain_text("Checked")
    expect(latest(nuno)).to_contain_text("Destiny")
    expect(iria.locator("#clock")).to_contain_text("destiny used")
    narrator.get_by_text("End of the session").click()
    press(narrator, "Next session")
    narrator.click("#confirmation [value=yes]")
    expect(iria.locator("#clock")).to_contain_text("destiny available")

    go(narrator, "Maps")
    narrator.get_by_label("The map's name").fill("Torre")
    narrator.set_input_files("[type=file]", SAMPLES / "mapa.csv")
    press(narrator, "Upload")
    armoury = narrator.locator(".place", has_text="Armería")
    armoury.get_by_role("link", name="Search here").click()
    armoury.get_by_label("Faces rolled elsewhere").fill("4")
    armoury.get_by_role("button", name="Use these faces").click()
    expect(latest(iria)).to_contain_text("40")
    go(iria, "Maps")
    expect(iria.locator(".place strong")).to_have_text(["Armería"])
    verified(campaign)


def test_a_mission_with_forum_dice_and_only_the_narrator(host, enter):
    campaign = acoes_table(host, next(NAMES))
    page = enter(campaign)
    go(page, "Call for a throw")
    choose(page, "Alfredo", "Ana", "=Destreza", "hidden")
    page.fill("#f-nd", "10")
    press(page, "Call")
    page.locator("#call-3").get_by_role("button", name="Copy BBCode").click()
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
    expect(page.locator("#call-3")).to_contain_text("Yours to publish")
    expect(page.get_by_label("Faces of Ana")).to_have_value("10")
    press(page, "Record")
    page.locator("#call-4 .button.gold").click()  # at DF 6, a ten may be raised
    page.locator("#call-3").get_by_role("button", name="Publish the outcome").click()
    expect(page.locator(".waiting")).to_have_count(0)
    # Alfredo's 2 is under half of his DF of 8.
    assert [campaign.call(n).outcome for n in (3, 4)] == ["critical_failure", "critical_success"]

    page.locator("#e5").get_by_text("Copy and more").click()
    page.locator("#e5").get_by_label("Reason to void").fill("Wrong post")
    page.locator("#e5").get_by_role("button", name="Wrong die").click()
    expect(page.locator("#e5")).to_contain_text("voided in entry 9")
    page.locator("#e5").get_by_role("link", name="Permanent page").click()
    expect(page.locator("main")).to_contain_text("voided in entry 9")
    expect(page.locator("main")).not_to_contain_text("Wrong post")  # the throw is still hidden


def test_table_mode_takes_three_taps(host, enter):
    campaign = aedos_table(host, next(NAMES))
    page = enter(campaign)
    go(page, "Table")
    result = page.locator("#result")

    choose(page, "Iria", "=Espada")
    press(page, "3")
    expect(result).to_contain_text("15 = 15")  # 12 + 3 does not exceed Difícil
    press(page, "Again, eased")
    expect(page.locator("#again")).to_contain_text("eased by 1")
    press(page, "3")
    expect(result).to_contain_text("15 > 14")
    expect(page.get_by_role("button", name="Again")).to_have_count(0)

    choose(page, "aedos.contest")
    page.locator("#opponents").get_by_label("Guardián").click()
    choose(page, "=Lanza")
    page.get_by_label("Destiny of Iria").click()
    expect(page.locator(".keys.declared .label")).to_have_text("Destiny · Iria")
    press(page, "3")
    face(page, "Iria", 2)
    face(page, "Guardián", 6)
    expect(result).to_contain_text("Contest")
    assert campaign.log()[-1].data()["faces"] == [3, 2, 6]
    expect(page.get_by_label("Destiny of Iria")).to_have_count(0)

    page.reload()
    page.get_by_role("button", name="Contest: Iria × Guardián").click()
    face(page, "Iria", 5)
    face(page, "Guardián", 1)
    expect(result).to_contain_text("Win")
    assert campaign.log()[-1].data()["totals"] == [17, 12]
    assert_accessible(page)


def face(page, name, number):
    page.get_by_role("group", name=f"Face rolled · {name}").get_by_label(str(number)).click()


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
        (narrator, "#opening", ["Enter"]),
        (narrator, "[name=character][value=Ana]", ["Space"]),
        (narrator, "[name='trait.0']", ["ArrowRight"]),
        (narrator, "#f-nd", ["9"]),
        (narrator, "[name=secrecy]", ["ArrowRight"]),
        (narrator, "#ask", ["Enter"]),
        (ana, ".seat button", ["Enter"]),
        (narrator, "#call-3-reveal button", ["Enter"]),
    ):
        tab_to(page, selector)
        for key in keys:
            page.keyboard.press(key)
    expect(latest(ana)).to_contain_text("DF = 9 − (4 + 0 − 0) = 5")
    expect(ana.locator("#e4")).to_be_focused()


def test_the_log_catches_up_and_leaves_typing_alone(host, enter):
    campaign = acoes_table(host, next(NAMES))
    page = enter(campaign, "Ana")
    page.get_by_text("Propose an action").click()
    page.get_by_label("What do you want to try?").fill("Half a tho")
    for missed in (3, 30):
        page.context.set_offline(True)
        expect(page.locator(".feed")).to_have_text("Reconnecting…")
        for _roll in range(missed):
            last = campaign.throw("roll", notation="d6").entries[0].number
        page.context.set_offline(False)
        expect(latest(page)).to_have_id(f"e{last}")
        shown = page.locator("#log > li").evaluate_all("all => all.map(e => +e.dataset.number)")
        assert shown == list(range(last, 0, -1))[:20]
    expect(page.get_by_label("What do you want to try?")).to_be_focused()
    expect(page.get_by_label("What do you want to try?")).to_have_value("Half a tho")

    narrator = enter(campaign)
    go(narrator, "Links")
    narrator.locator("li", has_text="Ana").get_by_role("button", name="Revoke").click()
    narrator.click("#confirmation [value=yes]")
    expect(page.locator("main")).to_contain_text("revoked")


def test_a_refused_roll_is_put_right_with_one_tap(host, enter):
    campaign = acoes_table(host, next(NAMES))
    page = enter(campaign, "Ana")
    page.get_by_text("Free roll").click()
    page.fill("#notation", "4d6hk3")
    press(page, "Roll")
    press(page, "Use 4d6kh3")
    expect(latest(page)).to_contain_text("4d6kh3")
    assert campaign.overview().entries == 3


def test_a_double_tap_or_a_lost_reply_rolls_once(host, enter):
    campaign = acoes_table(host, next(NAMES))
    page = enter(campaign, "Ana")
    page.get_by_text("Free roll").click()
    page.fill("#notation", "d20")
    page.evaluate(
        """() => {
          const real = fetch;
          fetch = async (...sent) => { fetch = real; await real(...sent); throw new TypeError(); };
        }"""
    )
    press(page, "Roll")
    expect(page.locator("#alerts")).to_contain_text("cannot be reached")
    page.get_by_role("button", name="Roll", exact=True).dblclick()
    expect(page.locator("#notation")).to_have_value("")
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
    expect(page.locator("#alerts")).to_contain_text(warning)


def test_the_browsers_hashes_are_the_standard_ones(visit):
    page, key = visit("/join"), bytes(range(32))
    messages = [bytes(range(255 - length, 255)) for length in range(200)]
    found = page.evaluate(
        "([key, all]) => all.map((m) => [toHex(sha256(m)), toHex(hmac(key, m))])",
        [list(key), list(map(list, messages))],
    )
    assert found == [
        [hashlib.sha256(m).hexdigest(), hmac.new(key, m, "sha256").hexdigest()] for m in messages
    ]


def test_sheets_are_edited_without_undoing_another_change(host, enter):
    campaign = acoes_table(host, next(NAMES))
    page = enter(campaign)
    go(page, "Sheets")
    go(page, "Edit Ana")
    campaign.do("adjust", character="Ana", value="PV", by=-5)
    page.get_by_label("Magia", exact=True).fill("Z")
    press(page, "Save")
    expect(page.get_by_label("Magia", exact=True)).to_have_attribute("aria-invalid", "true")
    page.get_by_label("Magia", exact=True).fill("a")
    page.get_by_label("Skills").fill("Explosivos +3, Furtividade +1")
    press(page, "Save")
    card = page.locator("#sheet-2")
    card.get_by_text("Adjust a value").click()
    card.get_by_label("Value").select_option(label="PV")
    card.get_by_label("Decrease").click()
    card.get_by_role("button", name="Adjust").click()
    expect(card.locator(".values div", has_text="PV")).to_contain_text("24")
    sections = campaign.character("Ana").sheet.sections
    assert sections["attributes"]["Magia"] == "A"
    assert sections["skills"] == {"Explosivos": 3, "Furtividade": 1}


def test_the_narrator_closes_retries_retires_and_erases(host, enter):
    campaign = acoes_table(host, next(NAMES))
    campaign.throw("joint", character=["Ana", JOAO], attribute="Destreza", nd=14, call=True)
    page, ana = enter(campaign, device=DESKTOP), enter(campaign, "Ana")
    go(page, "Rules")
    press(page, "Let players enter faces")
    ana.get_by_text("I rolled my own dice").click()
    ana.locator(".seat [name=dice]").fill("6")
    press(ana, "Use my faces")
    go(page, "Play")
    expect(page.locator(".seat")).to_have_count(1)
    page.get_by_text("More options").click()
    press(page, "Close with the dice that are in")
    expect(latest(ana)).to_contain_text("Failure")
    page.locator("#e6").get_by_text("Copy and more").click()
    press(page, "Call for it")
    expect(ana.locator(".waiting.yours")).to_contain_text("another try at 3")

    go(page, "Sheets")
    go(page, "Edit Alfredo")
    press(page, "Retire")
    expect(page.locator("#sheet-1")).to_contain_text("retired")
    go(page, "Data")
    page.get_by_label("Character").select_option(JOAO)
    page.get_by_label("cannot be undone").check()
    press(page, "Erase for good")
    expect(latest(ana)).to_contain_text("erased")
    assert "Ávila" not in ana.content()


def test_a_player_can_join_and_roll_without_scripts(host, visit):
    campaign = acoes_table(host, next(NAMES))
    campaign.throw("test", character="Ana", attribute="Destreza", nd=9, call=True)
    page = visit("/join", java_script_enabled=False)
    page.fill("[name=link]", f"http://mesa.test/join#{issue_link(campaign, 'player', ['Ana'])[1]}")
    press(page, "Join")
    press(page, "Roll for Ana")
    expect(latest(page)).to_contain_text("rolled by the host")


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
    parts = ("call?proposal=6", "table", "sheets", "sheets/1", "log", "maps", "rules", "records")
    check_pages(home, *(f"{home}/{part}" for part in (*parts, "links")))
    press(page, "For spectators")
    expect(page.locator(".qr svg")).to_be_visible()
    assert_accessible(page)
