"""Games from files, played on a phone in Portuguese by one person."""

import pytest
from playwright.sync_api import expect

from proeza.gamefiles import read_game
from proeza.gamefiles.editing.first_game import first_text
from proeza.gamefiles.editing.questions import Answers
from proeza.service.forum import set_on_a_forum
from tests.campaign.forum.boards import posted, rolled
from tests.campaign.games.arena import ARENA, arena_table, changed
from tests.campaign.tables import verified
from tests.web.conftest import PHONE, assert_accessible
from tests.web.playing import (
    NAMES,
    choose,
    connected,
    enter,
    faces,
    go,
    host,
    press,
    site,
)

__all__ = ["enter", "host", "site"]
pytestmark = pytest.mark.browser


def upload(page, text):
    file = {"name": "arena.toml", "mimeType": "text/plain", "buffer": text.encode()}
    page.get_by_label("Arquivo do jogo").set_input_files(file)


def test_a_ready_game_is_played_with_no_campaign(visit):
    page = visit("/", PHONE, locale="pt")
    go(page, "Jogos")
    page.get_by_role("link", name="d20 com vantagem").click()
    go(page, "Ataque")
    page.get_by_label("CA do alvo", exact=True).fill("15")
    page.get_by_label("Atributo", exact=True).fill("3")
    expect(page.locator("#chance")).to_contain_text("45%")  # 12 to 20
    page.locator("summary", has_text="dados").click()
    page.get_by_label("d20", exact=True).fill("12")
    page.get_by_label("d8", exact=True).fill("5")
    page.locator("#roll").click()
    expect(page.locator("#ruling")).to_contain_text("Dano 8")
    assert_accessible(page)
    page.locator(".about-game").get_by_role("link", name="Conselhos").click()
    expect(page.locator(".which-game")).to_contain_text("d20 com vantagem")


def test_a_campaign_is_played_from_a_file_that_then_changes(host, enter):
    arena = arena_table(host, next(NAMES))
    set_on_a_forum(arena, is_on=True)
    page = enter(arena, device=PHONE, locale="pt")
    choose(page, "Ana", "Ataque", "Força", "Orc")
    expect(page.locator("#chance")).to_contain_text("50%")  # 11 + 3 reaches 14
    faces(page, 11)
    expect(page.locator("#pad button")).to_have_count(8)
    faces(page, 5)
    page.get_by_role("button", name="−8").first.click()
    expect(page.locator(".change")).to_be_visible()
    assert arena.character("Orc").tracked[0].value == 7

    go(page, "Fórum")
    page.locator("[name='next.action']").fill("Golpe")
    choose(page, "Ana", "Ataque", "Força", "Rui")
    expect(page.locator("#calls")).to_contain_text("Defesa: 11")
    page.locator("button[name=ask]").click()
    expect(page.locator("main")).to_contain_text("1d8")
    thread = posted(arena.log()[-1]) + rolled("Ana", ("D20", "2"), ("D8", "6"))
    page.locator("#turn textarea").first.fill(thread)
    expect(page.locator("button[name=confirm]")).to_be_visible()
    page.locator("button[name=confirm]").click()
    expect(page.locator("button[name=confirm]")).to_have_count(0)
    assert arena.calls(1)[0].outcome == "erro"

    go(page, "Mesa")
    choose(page, "Ana", "Força", "Muito difícil", "Perícia…", "Furtividade", "Oculto")
    expect(page.locator("#chance")).to_contain_text("40%")  # 13 + 3 + 4 reaches 20
    assert_accessible(page)
    page.locator("#ask").click()
    expect(page.locator(".waiting")).to_be_visible()
    waiting = arena.calls(1)[0].number

    go(page, "Mais", "Regras")
    page.get_by_text("Enviar uma nova versão").click()
    upload(page, changed(ARENA, "pericias", "talentos", "throws.teste", "throws.prova"))
    press(page, "Enviar")
    expect(page.locator("#alerts")).to_contain_text("O jogo não usa mais Atletismo")
    go(page, "Fichas", "Mesa")
    page.locator(f"#call-{waiting}").get_by_role("button", name="Rolar").first.click()
    expect(page.get_by_role("button", name="Publicar").first).to_be_visible()
    call = arena.call(waiting)
    assert call.result.values["soma"] == call.seats[0].dice.faces[0] + 7
    assert verified(arena).rulings == 2


def test_a_campaign_is_created_from_a_file(host, visit):
    page = visit(f"/join#{host.issue_owner_token()}", PHONE, locale="pt")
    go(page, "Nova campanha")
    page.get_by_label("Nome", exact=True).fill("Coliseu")
    page.select_option("[name=system]", "file")
    upload(page, ARENA)
    assert_accessible(page)
    press(page, "Criar")
    connected(page)
    assert host.campaign("Coliseu").definition().text == ARENA


def test_a_difficulty_with_a_usual_value_is_offered_at_once_on_a_forum(host, enter):
    answers = Answers.read({"dice": "2d6", "against": "difficulty", "bonus": True})
    campaign = host.create(next(NAMES), read_game(first_text(answers, "pt")))
    campaign.import_characters(b"Nome,Jogador\nMaria,Bia")
    page = enter(campaign, device=PHONE, locale="pt")
    page.goto(f"{page.url}/forum")
    expect(page.locator("#next")).to_contain_text("Dificuldade")
    choose(page, "Dificuldade…")
    expect(page.locator("#next").get_by_role("textbox", name="Dificuldade")).to_be_visible()


def test_a_half_typed_sheet_outlasts_a_reload_and_is_forgotten_once_saved(host, enter):
    arena = arena_table(host, next(NAMES))
    page = enter(arena, device=PHONE, locale="pt")
    go(page, "Fichas")
    page.get_by_role("link", name="Novo personagem").click()
    name = page.get_by_label("Nome", exact=True)
    name.fill("Bianca")
    page.get_by_label("Força").fill("2")
    page.get_by_label("Personagem não jogador").check()
    page.reload()
    expect(name).to_have_value("Bianca")
    page.get_by_role("button", name="Salvar").click()
    expect(page.locator("#sheets")).to_contain_text("Bianca")
    sheet = arena.character("Bianca").sheet
    assert (sheet.npc, sheet.sections["atributos"]["Força"]) == (True, 2)
    page.go_back()
    page.reload()
    expect(name).to_have_value("")
