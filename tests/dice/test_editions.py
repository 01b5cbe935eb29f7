import pytest

from proeza.dice import EDITION, as_written_today, parse

# What the first release made of each text.
FIRST_EDITION = [
    ("1d20 mais 5", "1d20", "mais 5"),
    ("2d10 menos 1", "2d10", "menos 1"),
    ("5d10 dif 6", "5d10", "dif 6"),
    ("1d20+3 CD 15", "1d20+3", "CD 15"),
    ("1d20 vantagem", "1d20", "vantagem"),
    ("4d6 hk3", "4d6", "hk3"),
    ("3d6 e", "3d6", "e"),
    ("2 dados de 10", "(2)", "dados de 10"),
    ("2 dados de 10 # 1d6", "(2)", "dados de 10 # 1d6"),
    ("6#4d6 mais 1", "6#4d6", "mais 1"),
    ("6#4 dados de 6", "6#(4)", "dados de 6"),
    ("1d20 mais 5 # ataque", "1d20", "mais 5 # ataque"),
    ("1d20 # mais 5", "1d20", "mais 5"),
]


@pytest.mark.parametrize(("text", "dice", "label"), FIRST_EDITION)
def test_a_text_of_the_first_edition_keeps_its_meaning(text, dice, label):
    today = parse(as_written_today(text, 1))
    assert (today.text, today.label) == (dice, label)


@pytest.mark.parametrize("text", ["1d20", "D20 + 2 sala 3", "1d20 # mais 5", "6#4d6k3", "ratas"])
def test_a_text_that_reads_the_same_is_left_as_typed(text):
    assert as_written_today(text, 1) == text


def test_a_label_of_the_second_edition_stays_a_label():
    assert as_written_today("4d10 f1 t8", 2) == "4d10 # f1 t8"


def test_a_text_of_this_edition_is_left_alone():
    assert as_written_today("1d20 mais 5", EDITION) == "1d20 mais 5"
