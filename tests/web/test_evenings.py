"""A whole evening of each built-in game and of a ready one, with a narrator and two players."""

import pytest
from playwright.sync_api import expect

from tests.campaign.tables import JOAO, SAMPLES, verified
from tests.web import playing
from tests.web.conftest import DESKTOP, PHONE, assert_accessible
from tests.web.playing import (
    LIGHTHOUSE,
    MINE,
    answer,
    assert_in_sight,
    chips,
    choose,
    confirm,
    connected,
    details,
    faces,
    go,
    latest,
    life,
    next_turn,
    press,
    roll_dice,
    send,
)

pytestmark = [pytest.mark.browser, pytest.mark.slow]

host, site = playing.host, playing.site


def gather(host, visit, game, sheets, players, locale, device=PHONE):
    """From an empty server to a table at which the narrator and the players are seated."""
    page = visit(f"/join#{host.issue_owner_token()}", device, locale=locale)
    page.click(".ways a[href$='/new']")
    page.fill("#create [name=name]", game)
    page.select_option("[name=system]", game)
    page.click("#create .primary")
    page.click("#opening a[href$='/import']")
    file = {"name": "a.csv", "mimeType": "text/csv", "buffer": sheets}
    page.set_input_files("#upload [type=file]", file)
    page.click("#upload .primary")
    page.click("#review .primary")
    expect(page.locator("#sheets li")).to_have_count(3)
    page.click(".places a[href$='/more']")
    page.click(".shelf a[href$='/links']")
    seated = []
    for name in players:
        page.locator(f".chip input[value='{name}']").click()
        page.locator("form:has([name=character]) button").click()
        expect(page.locator(".issued h2")).to_contain_text(name)
        seated.append(connected(visit(page.input_value(".issued textarea"), locale=locale)))
    page.locator(".places a").first.click()
    return host.campaign(game), connected(page), *seated


def start_scene(page, initiative, dice):
    for box in page.locator("#start-scene [type=checkbox]").all():
        box.set_checked(box.get_attribute("value") in initiative)
    page.fill("#start-scene [name=roll]", dice)
    for name, face in initiative.items():
        page.fill(f"#start-scene [name='dice.{name}']", str(face))
    page.click("#start-scene .primary")
    expect(connected(page).locator(".tile .who")).to_have_text(list(initiative))


def make_copies(page, count):
    page.click("#start-scene")
    page.click("#copying summary")
    page.fill("#copy [name=count]", str(count))
    send(page, "#copy button")


def end_evening(page):
    page.click(".places a[href$='/more']")
    page.click(".shelf a[href$='/scene']")
    page.click("#next-session button")
    confirm(page)


def test_an_evening_of_acoes(host, visit):
    sheets = (SAMPLES / "personagens.csv").read_bytes()
    campaign, page, ana, alfredo = gather(host, visit, "acoes", sheets, ("Ana", "Alfredo"), "pt")
    assert (ana.evaluate("isSecureContext"), ana.evaluate("document.cookie")) == (False, "")
    assert "#" not in ana.url

    # Everyone listens at the door. The absent player's die is the narrator's real one.
    choose(page, "Todos", "Percepção", "Regular")
    send(page, "#ask")
    for player, name in ((ana, "Ana"), (alfredo, "Alfredo")):
        press(player, f"Rolar por {name}")
        expect(player.locator("[data-proved] .verdict")).to_be_visible()
    page.get_by_label(f"Dados de {JOAO}").fill("6")
    press(page, "Registrar")
    expect(latest(ana)).to_contain_text("6, e precisava de 9")  # ND 10 less class D is DF 8

    # An action in words, answered with a hidden test.
    choose(ana, "Outra coisa…")
    answer(ana, "Cortar o fio")
    press(page, "Escolher a rolagem")
    choose(page, "Destreza")
    answer(page, "14")
    choose(page, "Explosivos", "Oculto")
    expect(page.locator("#chance")).to_contain_text("30%")  # 8, 9 and 10 beat 14 − (4 + 3)
    send(page, "#ask")
    expect(latest(alfredo)).to_contain_text("Falta rolar: Ana")
    expect(alfredo.locator(".seat")).to_have_count(0)
    press(ana, "Rolar por Ana")
    expect(latest(alfredo).locator(".die")).to_have_count(1)
    expect(latest(ana).locator(".verdict")).to_have_count(0)
    press(page, "Publicar o resultado")
    expect(latest(ana).locator(".verdict")).to_have_count(1)
    assert "DF" not in details(latest(ana)).text_content()
    press(details(latest(page)), "Revelar as condições")
    confirm(page)
    expect(latest(ana)).to_contain_text("DF = 14 − (4 + 3 − 0) = 7")

    # A player's own trait, to which the narrator gives only the number.
    choose(alfredo, "Inteligência", "Hackeamento")
    send(alfredo, "#roll")
    press(page.locator(".yours"), "Difícil")
    press(alfredo, "Rolar por Alfredo")
    expect(latest(page).locator(".verdict")).to_be_visible()
    assert campaign.calls(1)[0].result.df == campaign.overview().rules.levels["Difícil"] - (3 + 1)

    # A joint action without the one who is away, and a wound for another.
    choose(page, "Todos", "Ação conjunta", "Força", "Regular")
    send(page, "#ask")
    press(ana, "Rolar por Ana")
    press(alfredo, "Rolar por Alfredo")
    expect(page.locator(".seat")).to_have_count(1)
    press(details(latest(page)), f"Deixar {JOAO} de fora")
    expect(latest(ana).locator(".verdict")).to_be_visible()
    go(ana, "Fichas", "Ana")
    press(ana, "PV -5")
    expect(page.locator(".tile", has_text="Ana")).to_contain_text("25/30")
    for each in (page, ana, alfredo):
        assert_accessible(each)

    end_evening(page)
    expect(alfredo.locator("#clock")).to_contain_text("Sessão 2")
    assert verified(campaign).rulings == 6


def test_an_evening_of_aedos(host, visit):
    campaign, page, aldara, breixo = gather(
        host, visit, "aedos", LIGHTHOUSE.encode(), ("Aldara", "Breixo"), "es"
    )

    # A climb, with destiny declared by one while the other rolls.
    choose(page, "Todos", "Destreza")
    answer(page, "4")
    send(page, "#ask")
    aldara.get_by_label("Destino", exact=True).check()
    press(breixo, "Tirar por Breixo")
    expect(aldara.locator(".play", has_text="Breixo")).to_contain_text("Éxito")  # 4 and a die
    press(aldara, "Tirar por Aldara")
    expect(latest(breixo)).to_contain_text("Destino")
    campaign.do("void", entry=campaign.calls(2)[1].number, reason="Era otra pared")

    make_copies(page, 2)
    start_scene(page, {"Aldara": 6, "Orco 1": 5, "Breixo": 4, "Orco 2": 3}, "1d6")
    expect(aldara.locator("#clock")).to_contain_text("Te toca")
    choose(page, "Enfrentamiento", "Espada", "Orco 1", "Maza")
    faces(page, 4, 2)  # 15 against 11
    latest(page).get_by_role("button", name="Vida −4").click()
    expect(latest(page).locator(".change")).to_contain_text("Vida 7 → 3/7")
    assert_in_sight(latest(aldara).locator(".verdict"))
    expect(latest(aldara)).not_to_contain_text("Maza")

    next_turn(page, "Orco 1")
    choose(page, "Enfrentamiento", "Maza", "Aldara", "Espada")
    faces(page, 6, 1)  # 15 against 12
    latest(page).get_by_role("button", name="Vida −3").click()
    expect(breixo.locator(".tile", has_text="Aldara")).to_contain_text("9/12")

    # Breixo's destiny costs him his next action, and the director words it.
    next_turn(page, "Breixo")
    choose(page, "Enfrentamiento", "Hacha", "Orco 2", "Maza", "Destino de Breixo")
    faces(page, 2, 3, 3)
    own = details(latest(page), "Cuenta lo que ocurre con tus palabras")
    own.get_by_label("Lo que ocurre").fill("El hacha se clava en una viga")
    press(own, "Guardar")
    expect(latest(breixo)).to_contain_text("El hacha se clava en una viga")

    next_turn(page, "Orco 2")
    choose(page, "Enfrentamiento", "Maza", "Breixo", "Hacha")
    faces(page, 1, 5)  # 10 against 17
    latest(page).get_by_role("button", name="Vida −7").click()
    press(page, "Orco 2 sale de la escena")
    expect(aldara.locator("#clock")).to_have_text("Te toca · ronda 2")

    # A player's own attack waits only for what the orc defends with.
    choose(aldara, "Enfrentamiento", "Espada", "Orco 1")
    page.locator(".yours").get_by_role("button", name="Maza").click()
    press(aldara, "Tirar por Aldara")
    expect(latest(page).locator(".verdict")).to_be_visible()
    next_turn(page, "Orco 1")
    next_turn(page, "Aldara")
    expect(breixo.locator("#cards")).to_contain_text("Breixo ya perdió su acción")
    for each in (page, aldara):
        assert_accessible(each)

    # The loot, and the end.
    go(page, "Escena")
    press(page, "Terminar la escena")
    confirm(page)
    choose(page, "Breixo", "Lance cuantitativo")
    answer(page, "2d6")
    choose(page, "De qué…")
    answer(page, "monedas")
    faces(page, 3, 6)
    press(page, "Entregar a Breixo")
    expect(latest(breixo).locator(".change")).to_contain_text("monedas")
    end_evening(page)
    expect(aldara.locator("#clock")).to_contain_text("Sesión 2")

    assert [life(campaign, name) for name in ("Aldara", "Orco 1", "Orco 2")] == [9, 3, 0]
    assert campaign.character("Breixo").sheet.belongings == {"monedas": 9}
    assert "/7<" not in aldara.content()
    assert verified(campaign.as_player()).sealed == 5


def test_an_evening_of_d20(host, visit):
    campaign, page, bruna, caio = gather(
        host, visit, "d20", MINE.encode(), ("Bruna", "Caio"), "pt", DESKTOP
    )

    # Each player arms their own character.
    go(bruna, "Fichas", "Bruna")
    bruna.get_by_text("Armas e rolagens salvas").click()
    press(bruna, "+ Espada longa")
    expect(bruna.locator("a.option", has_text="Espada longa")).to_be_visible()
    go(bruna, "Mesa")
    choose(caio, "Dados")
    answer(caio, "2d4+2")
    choose(caio, "Mais…", "Salvar como botão…")
    caio.get_by_label("Nome do botão").fill("Poção")
    send(caio, "#save")

    choose(page, "Todos", "Sabedoria", "Média")
    send(page, "#ask")
    for player, name in ((bruna, "Bruna"), (caio, "Caio")):
        press(player, f"Rolar por {name}")
    expect(page.locator(".play .verdict")).to_have_count(2)

    make_copies(page, 2)
    start_scene(page, {"Bruna": 18, "Esqueleto 1": 12, "Caio": 9, "Esqueleto 2": 4}, "1d20")
    choose(bruna, "Espada longa", "Esqueleto 1")
    expect(latest(caio).locator(".verdict")).to_be_visible()
    (blow,) = campaign.calls(1)
    d20, *damage = blow.seats[0].dice.faces
    hits = d20 == 20 or d20 + 3 + 2 >= 13
    assert life(campaign, "Esqueleto 1") == 13 - hits * (sum(damage) + 3)

    # A blow with the wrong die is put right, and its damage with it.
    next_turn(page, "Esqueleto 1")
    choose(page, "Espada curta", "Caio")
    faces(page, 17, 6)
    expect(caio.locator(".tile", has_text="Caio")).to_contain_text("10/18")
    press(details(latest(page), "Anular ou corrigir"), "Dado errado")
    expect(chips(page)).to_contain_text(["Esqueleto 1", "contra Caio"])
    faces(page, 17, 2)
    expect(caio.locator(".tile", has_text="Caio")).to_contain_text("14/18")

    # Poison shows on the strip and in the composer, where it counts.
    page.locator(".tile", has_text="Caio").click()
    page.get_by_text("Nova condição de personagem").click()
    page.fill("#condition [name=name]", "Envenenado")
    send(page, "#condition button")
    go(page, "Mesa")
    next_turn(page, "Caio")
    expect(caio.locator("#clock")).to_contain_text("Sua vez")
    choose(caio, "Adaga")
    expect(caio.locator(".choice.fixed")).to_have_text("Caio: Envenenado")
    choose(caio, "Esqueleto 2")
    expect(latest(page)).to_contain_text("Adaga")
    expect(latest(page).locator(".die-d20")).to_have_count(2)
    choose(caio, "Poção")
    send(caio, "#roll")
    expect(latest(page).locator(".die-d4")).to_have_count(2)
    roll_dice(bruna, "1d100")
    expect(latest(caio)).to_contain_text("1d100")
    for each in (page, bruna):
        assert_accessible(each)

    go(page, "Fichas")
    for name in ("Bruna", "Caio"):
        page.get_by_label(name, exact=True).check()
    page.get_by_label("Em quanto").fill("50")
    press(page, "Aplicar")
    expect(bruna.locator("#cards")).to_contain_text("XP")
    end_evening(page)
    expect(page.locator("#cards")).to_contain_text("Sessão 2")
    assert "/13<" not in bruna.content()
    assert verified(campaign).rulings == 8
