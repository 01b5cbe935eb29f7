"""Importing or editing sheets publishes no secret, undoes no play, and can be voided."""

import pytest

from proeza import ProezaError
from proeza.campaign.settings.commands import SetGame
from tests.campaign.games.arena import ARENA, CAST, arena_table, changed
from tests.campaign.tables import data, notices, verified


@pytest.fixture
def arena(local):
    return arena_table(local)


def life(campaign, name="Ana"):
    (points,) = campaign.character(name).tracked
    return points.value, points.maximum


def values(campaign):
    return {each.name: each.sheet.sections for each in campaign.characters()}


@pytest.mark.parametrize(
    "publish",
    [
        lambda arena, **more: arena.import_characters(b"Nome;Tipo\nOrc;PJ", **more),
        lambda arena, **more: arena.do("paste", text="Nome: Orc\nTipo: PJ", **more),
        lambda arena, **more: arena.do("edit", character="Orc", set={"Tipo": "PJ"}, **more),
    ],
    ids=["import", "paste", "edit"],
)
def test_making_a_sheet_public_takes_a_confirmation(arena, publish):
    with pytest.raises(ProezaError, match="Orc") as refusal:
        publish(arena)
    assert refusal.value.field == "confirm"
    assert "Orc" not in "".join(arena.as_player().export())
    publish(arena, confirm=True)
    assert not arena.as_player().character("Orc").sheet.npc


def test_the_same_file_again_heals_nobody(arena):
    arena.do("adjust", character="Ana", value="PV", by=-5)
    arena.do("edit", character="Rui", set={"Força": 2})
    before = values(arena)
    written = arena.import_characters(CAST.encode())
    assert (written.entries, values(arena), life(arena)) == ((), before, (7, 12))
    assert "Ana, PV 7 (the file has 12)" in notices(written)


def test_a_higher_maximum_in_the_file_keeps_the_damage(arena):
    arena.do("adjust", character="Ana", value="PV", by=-5)
    arena.import_characters(b"Nome;PV\nAna;20")
    assert life(arena) == (15, 20)


def test_a_value_that_changed_in_both_is_a_question(arena):
    arena.do("edit", character="Ana", set={"Força": 4})
    with pytest.raises(ProezaError, match=r"Ana, Força 4 \(the file has 5\)"):
        arena.import_characters("Nome;Força\nAna;5".encode())
    arena.import_characters("Nome;Força\nAna;5".encode(), confirm=True)
    assert values(arena)["Ana"]["atributos"]["Força"] == 5


def test_a_blank_cell_erases_nothing(arena):
    before = values(arena)
    arena.import_characters("Nome;Força;PV;Perícias\nAna;;;".encode())
    assert values(arena) == before


@pytest.mark.parametrize(
    "change",
    [
        lambda arena: arena.import_characters("Nome;Tipo;Força\nAna;;9\nOrc;;1\nBia;PJ;2".encode()),
        lambda arena: arena.do("paste", text="Nome: Ana\nForça: 9"),
        lambda arena: arena.do("edit", character="Ana", set={"Força": "", "Perícias": "Luta 1"}),
        lambda arena: arena.do("add", name="Bia"),
    ],
    ids=["import", "paste", "edit", "add"],
)
def test_a_void_takes_back_the_change_and_leaves_what_came_after(arena, change):
    expected = values(arena)
    entry = data(change(arena))["entry"]
    arena.do("adjust", character="Ana", value="PV", by=-5)
    arena.do("void", entry=entry, reason="engano")
    expected["Ana"]["combate"]["PV"] = 7
    assert values(arena) == expected
    assert verified(arena).entries == verified(arena.as_player()).entries == entry + 2


def test_a_value_that_the_game_renames_keeps_its_number_and_its_rolls(arena):
    arena.do("save-roll", name="Golpe", notation="1d1+Força")
    renamed = changed(ARENA, '"Força"', '"Vigor"')
    with pytest.raises(ProezaError, match=r"Força.*Vigor"):
        arena.run(SetGame(definition=renamed))
    arena.run(SetGame(definition=renamed, rename={"Força": "Vigor"}))
    assert values(arena)["Ana"]["atributos"] == {"Vigor": 3, "Destreza": 1}
    arena.do("edit", character="Ana", set={"Vigor": 5})
    assert data(arena.throw("roll", character="Ana", notation="Golpe"))["total"] == 6
    assert verified(arena).entries == arena.overview().entries


def test_voiding_an_import_keeps_whoever_has_been_played(arena):
    arena.do("give", character="Ana", thing="espada")
    arena.do("save-roll", character="Rui", name="Golpe", notation="1d6")
    arena.do("void", entry=2, reason="engano")
    assert [each.name for each in arena.characters()] == ["Ana", "Rui"]


def test_voiding_an_edit_leaves_a_later_edit_of_that_value(arena):
    first = data(arena.do("edit", character="Ana", set={"Força": 9}))["entry"]
    arena.do("edit", character="Ana", set={"Força": -4})
    arena.do("void", entry=first, reason="engano")
    assert values(arena)["Ana"]["atributos"]["Força"] == -4


def test_someone_unhurt_takes_a_lower_maximum(arena):
    for change in (-1, 1):
        arena.do("adjust", character="Ana", value="PV", by=change)
    arena.import_characters(b"Nome;PV\nAna;9")
    assert life(arena) == (9, 9)


def test_a_sheet_that_becomes_public_tells_nothing_of_its_past(arena):
    arena.import_characters(b"Nome;Defesa\nOrc;987654")
    arena.do("edit", character="Orc", set={"Defesa": 3})
    arena.do("edit", character="Orc", set={"Tipo": "PJ"}, confirm=True)
    assert "987654" not in "".join(arena.as_player().export())
