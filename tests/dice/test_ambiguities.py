"""Rolls with two readings are refused, and each reading has a spelling of its own."""

import pytest

from proeza import odds, roll
from proeza.dice import as_written_today, parse
from proeza.text import ProezaError
from tests.commandline import proeza

READINGS = {
    "5d10>=7": ("5d10>>7", "(5d10)>=7"),
    "3#3d10 > 7 briga": ("3#3d10>>8 # briga", "3#(3d10)>7 # briga"),
    "6d6<3": ("6d6<<2", "(6d6)<3"),
    "6d6=6": ("6d6>>6", "(6d6)=6"),
    "+d20": ("2d20kh1", "1d20"),
    "2#+1D20+5": ("2#2d20kh1+5", "2#1d20+5"),
    "-d20": ("2d20kl1", "-(1d20)"),
    "1d6x6": ("1d6!", "1d6*6"),
    "2d8x8>9": ("(2d8!)>9", "2d8*8>9"),
    "210+3": ("2d10+3", "(210+3)"),
    "20": ("1d20", "(20)"),
    "2-12": ("2d6", "(2-12)"),
    "2x6": ("2d6", "(2*6)"),
}


def refusal(text):
    with pytest.raises(ProezaError) as refused:
        parse(text)
    assert refused.value.code == "ambiguous_notation"
    return refused.value


@pytest.mark.parametrize(("typed", "readings"), READINGS.items())
def test_both_readings_are_offered(typed, readings):
    error = refusal(typed)
    assert error.suggestions == readings
    assert all(f"“{each}”" in error.message.text("pt") for each in readings)


@pytest.mark.parametrize(("typed", "readings"), READINGS.items())
def test_a_stored_one_keeps_its_literal_meaning(typed, readings):
    assert parse(as_written_today(typed, 2)) == parse(readings[1])


@pytest.mark.parametrize("typed", ["2", "0d6+1", "7*3"])
def test_a_sum_with_no_likely_dice_is_told_how_to_be_only_a_sum(typed):
    error = refusal(typed)
    assert not error.suggestions
    assert f"“({typed})”" in str(error)


def test_the_literal_readings_are_literal():
    assert roll("(5d10)>=7", dice=[1, 1, 1, 2, 2]).total == 1
    assert roll("-(1d20)", dice=[7]).total == -7
    assert roll("(210+3)").total == 213


@pytest.mark.parametrize(
    "text",
    ["1d20>=7", "2d6>=6", "2d10>=7", "3d6>=12", "5d10>>7>=2", "4dF>=1", "1d6*10", "1d6*6", "-1d4"],
)
def test_an_ordinary_roll_is_spelt_as_it_is(text):
    assert parse(text).text == text


@pytest.mark.parametrize("count", [2, 3, 4])
@pytest.mark.parametrize("relation", [">=", ">", "<=", "<"])
def test_a_sum_is_doubted_when_it_goes_the_other_way_once_in_twenty_at_most(count, relation):
    for number in range(1, 11):
        text = f"({count}d10){relation}{number}"
        success = odds(text).at_least(1)
        assert (parse(text).text == text) == (min(success, 1 - success) * 20 <= 1)


@pytest.mark.parametrize("dice", ["5d10>=7", "+d20", "1d6x6", "2x6"])
@pytest.mark.parametrize(
    "command",
    ["roll {}", "odds {}", "aedos quantity {}", "aedos check --subtotal 6 --roll {}"],
)
def test_every_command_refuses_them(command, dice):
    assert proeza(f"{command.format(dice)} --json").error["suggestions"] == list(READINGS[dice])


def test_a_quantity_may_be_a_fixed_number():
    assert proeza("aedos quantity 3 --tens --json").json["total"] == 30
