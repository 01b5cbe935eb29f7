import pytest

from proeza.dice import as_written_today
from proeza.games.aedos.quantity import Quantity
from tests.commandline import proeza


@pytest.mark.parametrize(
    "sheet",
    [
        "Personagem,ND,Classe,Bônus\nAna,10,B,1-2",
        "Personagem,ND,Classe,Redutor\nAna,10,B,1 – 2",
        "Personaje,Subtotal,Dificultad,Dados\nIria,6,10,1-6",
    ],
)
def test_a_range_in_a_round_is_refused(sheet):
    ran = proeza("round -", stdin=sheet.encode())
    assert ran.status == 2
    assert "Row 2, column" in ran.err
    assert "looks like a range" in ran.err


@pytest.mark.parametrize(("typed", "bonus"), [("+1-2", -1), ("1 -2", -1), ("3-1", 2), ("1+2", 3)])
def test_numbers_still_add_up(typed, bonus):
    ran = proeza(["acoes", "test", "--nd", "9", "--ca", "B", "--bonus", typed, "--json"])
    assert ran.json["terms"]["bonus"] == bonus


def test_a_typed_range_is_refused():
    assert proeza("acoes test --nd 9 --ca B --bonus 1-2 --json").error["field"] == "bonus"


def test_a_range_that_a_log_holds_is_read_as_it_was():
    assert Quantity.read({"notation": as_written_today("1-6", 1)}).resolve().total == -5
