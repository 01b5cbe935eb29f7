"""The editor of games in real browsers."""

import tomllib

import pytest
from playwright.sync_api import expect

import proeza
from proeza.gamefiles import ready_text
from proeza.web.app import create_app
from proeza.web.games import packed
from proeza.web.settings import Settings
from tests.web import playing
from tests.web.conftest import assert_accessible, serving
from tests.web.playing import answer, choose, go, pasted, press

pytestmark = [pytest.mark.browser, pytest.mark.slow]
host = playing.host


@pytest.fixture(scope="module")
def site(host):
    settings = Settings(games=tuple(host.games.values()), referee=host, open_creation=True)
    with serving(create_app(settings)) as address:
        yield address


def tap(page, action):
    """Presses one of the editor's buttons, and waits until the form takes another."""
    page.locator(f'button[value="{action}"]').first.click()
    expect(page.locator("#draft[aria-busy]")).to_have_count(0)


def downloaded(page, name, inside="body"):
    with page.expect_download() as download:
        page.locator(inside).get_by_text(name, exact=True).click()
    return download.value


def call_hidden(page, action):
    go(page, "Table")
    choose(page, "Ana", "Might", "Difficulty…")
    answer(page, "12")
    choose(page, "Hidden", "Action…")
    answer(page, action)
    press(page, "Ask the player")
    expect(page.locator(".waiting", has_text=action)).to_be_visible()


def test_a_game_is_made_played_changed_and_verified(visit):
    page = visit("/")
    go(page, "Games", "Make your own game", "Answer five questions")
    page.get_by_label("The game's name").fill("Arena")
    page.get_by_label("Other dice").fill("2d")
    press(page, "See my game")
    expect(page.locator(".refusal")).to_contain_text("as in 2d10")
    page.check(".chip [value='2d6']")
    page.get_by_label("The attributes' names").fill("Might, Wits")
    assert_accessible(page)
    press(page, "See my game")
    tap(page, "add throw-0 outcome")
    page.get_by_label("Name", exact=True).fill("Graze")
    page.get_by_label("Happens when").fill("total > difficulty")
    expect(page.locator(".part-warning")).to_contain_text("may never happen")
    page.get_by_label("Happens when").fill("total = difficulty - 1")
    expect(page.locator("#glance")).to_contain_text("13.9% Graze")  # a 6, under the usual 7
    assert_accessible(page)
    tap(page, "open use")
    page.get_by_label("The campaign's name").fill("Thursdays")
    press(page, "Start with this game")

    go(page, "Sheets")
    go(page, "New character")
    page.get_by_label("Name", exact=True).fill("Ana")
    page.get_by_label("Might", exact=True).fill("3")
    press(page, "Save")
    expect(page.locator("#sheets")).to_contain_text("Ana")
    call_hidden(page, "Lift the gate")

    go(page, "More", "Rules")
    go(page, "Edit this game")
    tap(page, "open throw-0-step-1")
    page.get_by_label("Formula", exact=True).fill("dice + attribute + bonus + 1")
    tap(page, "open use")
    press(page, "Save the new version")
    expect(page.locator("#game-text")).to_contain_text("bonus + 1")
    page.go_back()
    expect(page.locator("#save")).to_contain_text("the campaign plays now")
    go(page, "Thursdays")
    call_hidden(page, "Lift it again")

    # 4 + 4 + 3 is one short under the first version, and enough under the second.
    for action, outcome in (("Lift the gate", "Graze"), ("Lift it again", "Success")):
        card = page.locator(".play", has_text=action)
        card.locator("input[name=dice]").fill("4 4")
        card.locator("input[name=dice]").press("Enter")
        expect(card.locator(".verdict").last).to_contain_text(outcome)
        card.get_by_role("button", name="Publish the outcome").click()
        expect(page.locator(".yours")).to_have_count(0)

    go(page, "More", "Backup")
    export = downloaded(page, "Download a backup", "#records").path()
    page.keyboard.press("Escape")  # with no server, the page asks whether the file arrived
    with export.open("rb") as file:
        assert proeza.verify(file).entries == 9
    go(page, "Verify a campaign")
    page.set_input_files("[type=file]", export)
    press(page, "Verify")
    expect(page.locator("#passed")).to_be_visible()


def test_a_draft_outlasts_reload_back_a_language_and_a_second_tab(visit):
    page = visit("/editor", locale="pt-BR")
    page.get_by_role("link", name="2d6 com três faixas").click()
    tap(page, "open throw-0-step-0")
    formula = page.locator("#throw-0-step-0-formula-box")
    formula.fill("2d6 + 1 + ")
    expect(page.locator(".field-error:not(:empty)")).to_be_visible()
    assert_accessible(page)
    page.reload()
    expect(formula).to_have_value("2d6 + 1 + ")
    press(page, "bonus")
    expect(page.locator("#glance")).to_contain_text("27,8% Sucesso")  # 9 or more: 10 ways in 36
    tap(page, "roll")
    expect(formula).to_be_in_viewport()
    go(page, "Español")
    expect(page.locator("#glance")).to_contain_text("Éxito con coste")
    expect(formula).to_have_value("2d6 + 1 + bonus")
    formula.fill("2d6 + 2")
    page.go_back()
    expect(formula).to_have_value("2d6 + 2")

    other = page.context.new_page()
    other.goto(page.url)
    other.locator("#throw-0-step-0-formula-box").fill("3d6")
    expect(other.locator("#odds")).to_contain_text("5/8")  # 10 or more: 135 ways in 216
    formula.fill("4d6")
    expect(page.locator("#odds")).to_contain_text("65/72")  # 1,170 ways in 1,296
    for tab, text in ((other, "3d6"), (page, "4d6")):
        tab.reload()
        expect(tab.locator("#throw-0-step-0-formula-box")).to_have_value(text)
    other.close()

    page.locator("#add-term").dblclick()
    expect(page.locator(".part-term")).to_have_count(3)
    go(page, "Juegos", "Crea tu")
    expect(page.locator("#drafts li")).to_have_count(2)
    assert_accessible(page)
    page.locator("#drafts a").first.click()
    expect(page.locator(".part-term")).to_have_count(3)


def test_a_game_travels_as_a_file_and_as_a_link(visit):
    page = visit("/editor", locale="es")
    broken = ready_text("4df").replace('key = "4df"', "key = 4df")
    page.set_input_files(
        "[type=file]", {"name": "a.toml", "mimeType": "", "buffer": broken.encode()}
    )
    expect(page.locator("#text-box-error")).to_contain_text("línea 2", ignore_case=True)
    press(page, "Mostrar")
    selected = "box => box.value.slice(box.selectionStart, box.selectionEnd)"
    assert page.locator("#text-box").evaluate(selected) == "key = 4df"
    page.locator("#text-box").fill(ready_text("4df"))
    expect(page.locator("#glance svg")).to_be_visible()
    tap(page, "open game")
    page.locator("#game-credit-es-box").fill("La mesa del jueves")
    tap(page, "open use")
    file = downloaded(page, "Descargar el archivo")
    assert file.suggested_filename == "4df.toml"
    assert tomllib.loads(file.path().read_text("utf-8"))["credit"] == "La mesa del jueves"
    page.locator("[data-copy]").click()

    friend = visit(pasted(page), locale="pt-BR")
    expect(friend.locator("#overview")).to_contain_text("La mesa del jueves")
    expect(friend.locator("#overview")).to_contain_text("4dF + pericia + bonus")
    assert_accessible(friend)
    go(friend, "Español")
    expect(friend.locator("#overview")).to_contain_text("Éxito con estilo")
    friend.goto(f"/editor/shared#{packed(ready_text('2d6'))[:-20]}")
    expect(friend.locator("#alerts")).to_contain_text("enlace")
    expect(friend.locator("#overview")).to_have_count(0)
