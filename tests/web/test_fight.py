"""A fight of three against three, run from a phone in Spanish, and table mode's slips."""

import time

import pytest
from playwright.sync_api import expect

from tests.campaign.tables import verified
from tests.waiting import until
from tests.web.conftest import assert_accessible
from tests.web.test_scenes import NAMES, choose, enter, go, host, press, site

__all__ = ["enter", "host", "site"]
pytestmark = pytest.mark.browser

PHONE = {"viewport": {"width": 390, "height": 740}, "is_mobile": True, "has_touch": True}
CAST = """Nombre,Tipo,Nivel,Fuerza,Destreza,Vida,Habilidades
Aldara,PJ,1,4,6,12,Espada 11
Breixo,PJ,1,7,4,14,Hacha 12
Catuxa,PJ,1,3,5,10,Honda 10
Orco,PNJ,1,6,3,7,Maza 9
"""


@pytest.fixture
def saga(host):
    campaign = host.create(next(NAMES), "aedos")
    campaign.import_characters(CAST.encode())
    return campaign


@pytest.fixture
def table(saga, enter):
    page = enter(saga, device=PHONE, locale="es")
    go(page, "Mesa")
    return page


def life(campaign, name):
    return campaign.character(name).tracked[0].value


def key(page, name, face):
    return page.get_by_role("group", name=f"· {name}").get_by_label(str(face), exact=True)


def blow(page, attacker, defender, faces, damage):
    """Every tap of a blow and its damage, once the sides are chosen."""
    taps = [
        key(page, attacker, faces[0]),
        key(page, defender, faces[1]),
        page.get_by_role("button", name=f"−{damage} margen").first,
    ]
    for target in taps:
        expect(target).to_be_in_viewport(ratio=1)
        target.tap()
    expect(page.locator(".change")).to_be_in_viewport(ratio=1)
    expect(page.locator(".tiles")).to_be_in_viewport(ratio=1)
    return len(taps)


def next_turn(page, name):
    press(page, "Siguiente turno")
    expect(page.locator("#scene")).to_contain_text(f"Turno de {name}")


def against(page, name):
    page.locator("#opponents").get_by_label(name).click()


def test_a_fight_of_three_against_three_to_its_end(saga, enter):
    page, player = (
        enter(saga, device=PHONE, locale="es"),
        enter(saga, "Aldara", device=PHONE, locale="es"),
    )
    go(page, "Mesa")
    press(page, "Empezar una escena")
    page.get_by_text("Varios iguales").click()
    page.get_by_label("Cuántos").fill("3")
    press(page, "Hacer copias")
    for name in ("Aldara", "Breixo", "Catuxa", "Orco 1", "Orco 2", "Orco 3"):
        page.locator("#start-scene").get_by_label(name).click()
    press(page, "Empezar la escena")
    press(page, "Escena")
    page.get_by_text("Tirar por el orden").click()
    order = page.locator("#roll-order")
    order.get_by_label("Dados").fill("1d6")
    faces = {"Aldara": 6, "Orco 1": 5, "Breixo": 4, "Orco 2": 3, "Catuxa": 2, "Orco 3": 1}
    for name, face in faces.items():
        order.get_by_label(name).fill(str(face))
    press(page, "Fijar el orden")
    expect(player.locator(".tile .who")).to_have_text(list(faces))
    expect(player.locator("#scene")).to_contain_text("Es tu turno")

    choose(page, "aedos.contest", "=Espada")
    against(page, "Orco 1")
    choose(page, "=Maza")
    assert blow(page, "Aldara", "Orco 1", (4, 2), 4) <= 4  # 15 against 11
    expect(page.locator(".change")).to_contain_text("Vida 7 → 3/7")
    expect(player.locator("#last-ruling")).to_contain_text("11 + 4 = 15")
    expect(player.locator("#last-ruling")).not_to_contain_text("Maza")
    expect(player.locator("#last-ruling")).to_be_in_viewport(ratio=1)
    expect(player.locator("#log")).to_contain_text("La ficha de Orco 1 ha cambiado")

    # The orc strikes back, with the sides already chosen.
    next_turn(page, "Orco 1")
    blow(page, "Orco 1", "Aldara", (6, 1), 3)  # 15 against 12
    expect(player.locator("#scene")).to_contain_text("Vida 9/12")
    assert_accessible(page)
    assert_accessible(player)

    # Breixo's destiny costs him his next action, and the director words it.
    next_turn(page, "Breixo")
    expect(page.locator("#hint")).to_have_text("Toca lo que usa Breixo.")
    choose(page, "=Hacha")
    expect(page.locator("#hint")).to_have_text("Toca quién se enfrenta a Breixo.")
    against(page, "Orco 2")
    choose(page, "against_skill=Maza")
    page.get_by_label("Destino de Breixo").click()
    expect(page.locator(".keys.declared")).to_be_visible()
    press(page, "2")
    expect(page.locator("#entered")).to_be_visible()
    key(page, "Breixo", 3).tap()
    key(page, "Orco 2", 3).tap()
    expect(page.locator("#result")).to_contain_text("Destino")
    page.get_by_text("Cuenta lo que ocurre con tus palabras").click()
    page.get_by_label("Lo que ocurre").fill("El hacha se clava en una viga")
    page.locator("#wording").get_by_role("button").click()
    expect(player.locator("#log")).to_contain_text("El hacha se clava en una viga")

    next_turn(page, "Orco 2")
    blow(page, "Orco 2", "Breixo", (1, 5), 7)  # 10 against 17
    expect(page.locator(".change")).to_contain_text("Vida a cero o menos")
    expect(page.locator("#outcome .gold")).to_be_in_viewport(ratio=1)
    press(page, "Orco 2 sale de la escena")
    expect(page.locator("#scene")).to_contain_text("Turno de Catuxa")

    # A wound by dice, from the orc's own tile.
    page.locator(".tile", has_text="Orco 3").get_by_role("button").click()
    panel = page.get_by_role("dialog", name="Orco 3")
    panel.get_by_label("En cuánto").fill("-1d6")
    panel.get_by_text("Más opciones").click()
    panel.locator("[name=dice]").fill("5")
    panel.get_by_role("button", name="Ajustar").click()
    expect(page.locator(".tile", has_text="Orco 3")).to_contain_text("Vida 2/7")
    expect(panel).to_be_hidden()

    next_turn(page, "Orco 3")
    next_turn(page, "Aldara")
    expect(player.locator("#clock")).to_contain_text("ronda 2")
    blow(page, "Aldara", "Orco 1", (5, 1), 6)  # 16 against 10
    press(page, "Orco 1 sale de la escena")
    expect(page.locator(".tile")).to_have_count(4)
    next_turn(page, "Catuxa")
    for part in (page.locator("#scene"), player.locator("#log")):
        expect(part).to_contain_text("Breixo ya perdió su acción")
    choose(page, "=Honda")
    against(page, "Orco 3")
    choose(page, "against_skill=Maza")
    blow(page, "Catuxa", "Orco 3", (4, 3), 2)  # 14 against 12
    press(page, "Escena")
    press(page, "Terminar la escena")
    page.click("#confirmation [value=yes]")
    expect(player.locator("#scene")).to_have_count(0)

    assert [life(saga, name) for name in faces] == [9, -3, 14, 0, 10, 0]
    assert "/7" not in player.locator("main").inner_text()
    assert verified(saga).rulings == verified(saga.as_player()).sealed == 6


def test_a_second_hit_comes_off_the_same_value(saga, table):
    saga.do("track", character="Aldara", value="Fuerza")
    go(table, "Fichas")
    sheet = table.locator("#sheet-1")
    sheet.get_by_text("Ajustar un valor").click()
    sheet.locator("select").select_option(label="Vida")
    for by, left in (("-3", 9), ("-2", 7)):
        sheet.get_by_label("En cuánto").fill(by)
        sheet.get_by_role("button", name="Ajustar").click()
        expect(sheet).to_contain_text(f"Vida {left}/12")


def test_destiny_stays_with_its_character_and_its_die(saga, table):
    choose(table, "Aldara", "=Destreza")
    table.get_by_label("Destino de Aldara").click()
    expect(table.locator(".keys.declared")).to_be_visible()
    choose(table, "Breixo")
    expect(table.get_by_label("Destino de Breixo")).not_to_be_checked()
    expect(table.locator(".keys.declared")).to_have_count(0)

    table.get_by_label("Destino de Breixo").click()
    expect(table.locator(".keys.declared")).to_be_visible()
    # The tap is on its way when destiny is spent elsewhere.
    held = []
    table.route("**/table", lambda route: held.append(route), times=1)  # noqa: PLW0108
    press(table, "5")
    until(lambda: table.title() and held)  # Playwright runs the route only inside a call
    (spent,) = saga.throw(
        "check", character="Breixo", skill="Hacha", destiny=True, dice=[3, 3]
    ).entries
    held[0].continue_()
    expect(table.locator("#result")).to_contain_text("Hacha")
    expect(table.locator(".keys.declared")).to_have_count(0)
    assert saga.overview().entries == spent.number


def test_a_face_tapped_ahead_of_a_slow_reply_is_kept_and_the_pad_stays_put(saga, table):
    choose(table, "aedos.possibility")
    expect(table.locator("#keys")).to_be_visible()
    before, held = table.locator(".key-row").bounding_box(), []
    table.route("**/table", lambda route: held.append(route), times=1)  # noqa: PLW0108
    for face in "256":  # the third is one too many
        press(table, face)
    held[0].continue_()
    expect(table.locator("#result")).to_contain_text("5 > 2")
    choose(table, "aedos.check", "Aldara", "=Espada")
    expect(table.get_by_label("Destino de Aldara")).to_be_visible()
    assert table.locator(".key-row").bounding_box() == before
    expect(table.locator("input.other[name=difficulty]")).to_be_in_viewport(ratio=1)
    assert [call.data()["faces"] for call in saga.calls(5)] == [[2, 5]]


def test_a_face_tapped_as_soon_as_the_turn_has_passed_is_kept(saga, table):
    saga.do("scene", characters=["Aldara"])
    expect(table.locator("#scene")).to_contain_text("Turno de Aldara")
    choose(table, "=Espada")
    press(table, "1")
    expect(table.locator("#result")).to_contain_text("11 + 1")
    expect(table.locator("#table:not([aria-busy])")).to_be_visible()
    table.clock.install()
    table.clock.pause_at(time.time() + 2)  # so that the form's rest after a tap never ends
    press(table, "Siguiente turno")
    expect(table.locator("#scene")).to_contain_text("ronda 2")
    press(table, "5")
    table.clock.resume()
    expect(table.locator("#result")).to_contain_text("11 + 5")


def test_another_try_and_a_void_outlast_what_comes_next(saga, table):
    saga.throw("check", character="Aldara", attribute="Destreza", difficulty=10, dice=[3])
    saga.throw("luck", character="Breixo", dice=[3, 3])
    table.reload()
    table.locator("#result .gold").first.click()
    expect(table.locator("#result")).to_contain_text("Victoria")
    press(table, "Anular")
    table.click("#confirmation [value=yes]")
    expect(table.locator("#result.void")).to_be_visible()
    table.locator("#failed button").last.click()
    expect(table.locator("#again")).to_be_visible()
    press(table, "4")
    expect(table.locator("#result")).to_contain_text("10 > 9")
    expect(table.locator("#failed")).to_have_count(0)


def test_a_guarded_place_is_added_searched_and_its_find_handed_over(saga, table):
    go(table, "Mapas")
    new = table.locator("#new-place")
    for name, text in (
        ("map", "Desierto"),
        ("place", "Dunas"),
        ("of", "piedras"),
        ("notation", "1d6"),
    ):
        new.locator(f"[name={name}]").fill(text)
    new.get_by_label("Lance de posibilidad").fill("-1")
    press(table, "Añadir")
    go(table, "Buscar aquí")
    table.locator("#search [name=character]").select_option("Catuxa")
    table.locator("#search [name=dice]").fill("2 5 4")
    table.locator("#search .primary").click()
    expect(table.locator("#log")).to_contain_text("piedras: 4")
    expect(table.locator("#log .gold")).to_be_in_viewport(ratio=1)
    go(table, "Mapas")
    press(table, "Para Catuxa")
    expect(table.locator("#maps")).to_contain_text("Recogido")
    assert saga.character("Catuxa").sheet.belongings == {"piedras": 4}

    go(table, "Editar Dunas")
    table.locator("#maps [name=notation]").fill("2d6")
    press(table, "Guardar")
    expect(table.locator(".find")).to_contain_text("2d6 piedras")
    expect(table.locator(".find")).to_contain_text("piedras: 4")
    table.locator("#place-1-remove button").click()
    table.click("#confirmation [value=yes]")
    expect(table.locator(".place")).to_have_count(0)
