import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from proeza.dice import GivenDice, SeededDice, parse, roll, rolls
from proeza.text import ProezaError
from tests.dice.strategies import expressions, groups, parsed


@pytest.mark.parametrize(
    ("text", "faces", "total"),
    [
        ("(0d6)", [], 0),
        ("(-7/2)", [], -4),
        ("(0-7/2)", [], -3),
        ("(ceil(-7/2))", [], -3),
        ("(2+3*4-10/3)", [], 11),
        ("abs(1d4-1d6)", [1, 6], 5),
        ("min(1d6,4,1d8)", [5, 7], 4),
        ("4dF", [-1, 0, 1, 1], 1),
        ("1d10", [0], 10),
        ("4d6k3", [3, 1, 6, 3], 12),
        ("4d6kl3", [3, 1, 6, 3], 7),
        ("4d6dh", [3, 1, 6, 3], 7),
        ("2d6kh5", [3, 1], 4),
        ("2d6dl5", [3, 1], 0),
        ("2d6!kh1", [6, 5, 2], 6),
        ("2d6!!kh1", [6, 5, 2], 8),
        ("2d6!>>5", [6, 1, 5], 2),
        ("2d6!!>>5", [6, 1, 5], 1),
        ("1d6ro1", [1, 1], 1),
        ("1d6rr<=2", [1, 2, 1, 4], 4),
        ("5d10>>7+1", [7, 6, 10, 1, 2], 3),
        ("3d10<<3", [3, 4, 1], 2),
        ("1d6!", [6] * 21, 126),
        ("1d20>10", [10], 0),
        ("(1d20>=10)*2d6", [10, 3, 4], 7),
    ],
)
def test_totals(text, faces, total):
    assert roll(text, dice=faces).total == total


def test_all_the_dice_come_first_and_then_each_ones_rerolls_and_explosions():
    result = roll("3d6ro1!kh3>>5+1d4", dice=[1, 6, 3, 6, 1, 2, 5, 4])
    assert result.total == 3 + 4
    assert result.sides == (6,) * 7 + (4,)
    assert result.groups[0].marks == (
        ("rerolled",),
        ("exploded", "counted"),
        ("dropped",),
        ("exploded", "counted"),
        ("rerolled",),
        ("dropped",),
        ("counted",),
    )


@pytest.mark.parametrize(
    ("text", "total", "margin"),
    [("1d20>=12", 1, 3), ("1d20>15", 0, 0), ("1d20<=12", 0, -3), ("1d20", 15, None)],
)
def test_margins(text, total, margin):
    result = roll(text, dice=[15])
    assert (result.total, result.margin) == (total, margin)


@settings(max_examples=200)
@given(expressions(groups(explosions=("", "!", "!!"))), st.text(max_size=4))
def test_a_rolls_faces_make_it_again(text, seed):
    result = parsed(text).roll(SeededDice(seed))
    assert roll(text, dice=result.faces) == result


def test_random_dice_reroll_with_one_draw():
    assert len(roll("1d1000000rr<=999999", seed="a").faces) == 2


def test_a_repeat_loses_no_roll():
    assert [each.total for each in rolls("3#2d6kh1", dice="1 2 6 3 4 4")] == [2, 6, 4]
    with pytest.raises(ProezaError, match=r"proeza\.rolls"):
        roll("3#2d6")


class Sixes:
    drawn = 0

    def face(self, sides):
        self.drawn += 1
        return 6

    def faces(self, number, sides):
        return [self.face(sides) for _ in range(number)]


def test_explosions_stop_at_the_limit_on_dice_even_across_repeats():
    assert len(parse("476d6!").roll(Sixes()).faces) == 9_996
    for attempt in (parse("477d6!").roll, parse("100#5d6！").rolls):
        with pytest.raises(ProezaError) as refusal:
            attempt(Sixes())
        assert refusal.value.code == "limit_exceeded"


def test_faces_and_a_seed_do_not_go_together():
    with pytest.raises(ProezaError, match="not both"):
        roll("1d6", dice=[1], seed="a")


def test_given_faces_can_be_topped_up():
    result = parse("3d6").roll(GivenDice([6], then=GivenDice([2, 1])))
    assert result.faces == (6, 2, 1)


def test_a_plain_roll_imports_nothing_heavy():
    program = (
        "import sys; from proeza.dice import roll; roll('4d6kh3+1'); "
        "print(*sorted(set(sys.argv[1:]) & set(sys.modules)))"
    )
    heavy = ["fractions", "babel", "rich", "hmac", "proeza.dice.exact", "proeza.dice.formulas"]
    command = [sys.executable, "-c", program, *heavy]
    assert subprocess.run(command, capture_output=True, text=True, check=True).stdout == "\n"
