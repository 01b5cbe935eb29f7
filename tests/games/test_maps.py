import pytest

from proeza.games.aedos.maps import read_places
from proeza.readers.tables import read_rows
from proeza.sheets.sheet import Place
from proeza.text import ProezaError
from tests.sheets.tables import sample


def places(text):
    return read_places(read_rows(text.encode()))


def test_the_sample():
    assert places(sample("mapa.csv")) == (
        [
            Place(
                "Cofre bajo la escalera", {"notation": "2d6", "tens": False, "of": "monedas de oro"}
            ),
            Place("Armería", {"notation": "1d6", "tens": True, "of": "flechas"}),
            Place("Patio", {"notation": "1d6+1", "tens": False, "of": "guardias"}),
        ],
        [],
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Place;Dice\nPatio;1d0", "Row 2, column “Dice”"),
        ("Lugar,Hallazgo,Dados\nPozo,ratas,1-6", "Row 2.*For 1 to 6, write 1d6\\."),
        ("Place;Dice\nPozo;2 – 12 ratas", "write 1d11\\+1"),
        ("Place;Dice\nPozo;de 0 a 5", "write 1d6-1"),
        ("Place;Dice\nPozo;01/06/2026", "looks like a date"),
        ("Place;Dice\nPozo;1d6 mais 2", r"Row 2.*1d6\+2"),
        ("Place;Dice\nPatio;", "cannot be blank"),
        ("Place;Dice;Tens\nPatio;1d6;quizá", "neither yes nor no"),
        ("Place;Dice\nPatio;1d6\npatio;2d6", "also in row 2"),
        ("Place;Find\nPatio;oro", "“Dados” or “Dice”"),
    ],
)
def test_a_bad_map_is_refused(text, cause):
    with pytest.raises(ProezaError, match=cause):
        places(text)


@pytest.mark.parametrize("dice", ["3", "3 ratas", "1d6-1", "7-1d6"])
def test_a_fixed_amount_or_a_subtraction_is_no_range(dice):
    [place], _notices = places(f"Place;Dice\nPozo;{dice}")
    assert place.terms["notation"] == dice


def test_dice_with_two_readings_are_refused():
    with pytest.raises(ProezaError, match=r"Row 3, column “Dice”: .*“1d6!”.*“1d6\*6”"):
        places("Place;Dice\nPozo;3\nPatio;1d6x6")


def test_a_place_has_several_objects():
    found, _notices = places("Lugar,Objeto,Dados\nArca,perlas,1d6\nArca,dagas,1d4")
    assert [place.terms["of"] for place in found] == ["perlas", "dagas"]


def test_finds_that_seem_the_same_name_the_column_that_was_not_understood():
    with pytest.raises(ProezaError, match=r"with the same find.*“Chisme”"):
        places("Lugar,Chisme,Dados\nArca,perlas,1d6\nArca,dagas,1d4")
