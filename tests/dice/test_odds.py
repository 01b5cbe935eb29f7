import operator
from fractions import Fraction
from math import comb

import icepool
import pytest
from hypothesis import assume, given, settings

from proeza.dice import DEFAULT_BUDGET, SERVER_BUDGET, Distribution, odds, parse
from proeza.dice.exact.sums import add_packed
from proeza.text import ProezaError, fraction_text
from tests.dice.enumeration import enumerated
from tests.dice.strategies import expressions, groups, parsed


def check_against_the_roller(expression, most=3_000):
    expected = enumerated(lambda source: expression.roll(source).total, most)
    assume(expected)
    assert dict(expression.odds()) == expected
    assert expression.low <= min(expected) <= max(expected) <= expression.high


@settings(max_examples=200)
@given(groups())
def test_a_groups_odds_equal_enumeration_through_the_roller(text):
    check_against_the_roller(parsed(text))


@settings(max_examples=30)
@given(groups(counts=(1, 2), sides=(2, 3, "F"), explosions=("!", "!!")))
def test_exploding_odds_equal_enumeration_through_the_roller(text):
    check_against_the_roller(parsed(text))


@settings(max_examples=150)
@given(expressions(groups(counts=(1, 2), sides=(2, 3, "F")), most=4))
def test_an_expressions_odds_equal_enumeration_through_the_roller(text):
    check_against_the_roller(parsed(text), most=1_000)


def by_icepool(dice):
    faces = range(1, dice.sides + 1) if dice.sides else (-1, 0, 1)
    die, top = icepool.Die(faces), faces[-1]
    relations = {"=": operator.eq, "<=": operator.le, ">=": operator.ge}
    if dice.reroll:
        when = dice.reroll.when
        again = [face for face in faces if relations[when.relation](face, when.number)]
        # icepool cannot reroll every face once, which in any case changes nothing.
        if len(again) < len(faces):
            die = die.reroll(again, depth=1 if dice.reroll.once else "inf")

    def score(value):
        if dice.target is None:
            return value
        return int(relations[dice.target.relation](value, dice.target.number))

    def kept(pool):
        if dice.selection is None:
            return pool
        kind, number = dice.selection.kind, dice.selection.number
        if dice.selection.skipped:
            return pool.lowest(drop=number).highest(drop=dice.selection.skipped)
        end = pool.highest if kind[1] == "h" else pool.lowest
        return end(keep=number) if kind[0] == "k" else end(drop=number)

    if dice.explosion == "!!":
        die = die.explode([top], depth=20)
    if dice.explosion == "!" and top in die:
        pool = die.explode_to_pool(dice.count, [top], depth=20)
    else:
        pool = die.pool(dice.count)
    return kept(pool).sum({face: score(face) for face in die})


def chances_of(die):
    return {int(total): Fraction(ways, die.denominator()) for total, ways in die.items() if ways}


@settings(max_examples=80)
@given(groups(counts=(3, 5, 8, 1), sides=(6, 10, 4, "F")))
def test_odds_equal_icepools(text):
    expression = parsed(text)
    assert dict(expression.odds()) == chances_of(by_icepool(expression.root))


@settings(max_examples=20)
@given(groups(counts=(2, 1), sides=(4, "F"), explosions=("!", "!!")))
def test_exploding_odds_equal_icepools(text):
    expression = parsed(text)
    assert dict(expression.odds()) == chances_of(by_icepool(expression.root))


@pytest.mark.parametrize(
    "text", ["4d6!kh3", "3d4ro1!dl1", "3d4!dh2", "3d4!kl4>>3", "3d4!!kh2", "20d10kh7", "6d6ro<=2!"]
)
@pytest.mark.slow
def test_larger_groups_equal_icepools(text):
    assert dict(odds(text)) == chances_of(by_icepool(parse(text).root))


@pytest.mark.parametrize(
    "text",
    ["3d10dl1dh1", "9d6dl2dh3", "5d10ro1dl1dh1<<4", "3d4!dl1dh2", "3d3!!dl1dh1", "5dFdl0dh2"],
)
def test_the_middle_dice_equal_icepools(text):
    assert dict(odds(text)) == chances_of(by_icepool(parse(text).root))


def test_mixed_sums_equal_icepools():
    d = icepool.d
    mixed = 7 @ d(6) - 5 @ d(20) + 3 @ (d(3) - 2) + 2 @ d(1) - 4
    assert dict(odds("7d6-5d20+3dF+2d1-4")) == chances_of(mixed)
    long = 2 @ d(6).explode(depth=20) - 2 @ d(8).explode(depth=20)
    assert dict(odds("2d6!-2d8!")) == chances_of(long)


def test_packed_sums_keep_weights_too_long_for_str():
    huge = 10**5000
    assert add_packed({-1: huge, 1: 1}, {0: 1, 1: huge}) == {-1: huge, 0: huge**2, 1: 1, 2: huge}


def test_a_thousand_dice_match_the_closed_form():
    ways = sum((-1) ** k * comb(1000, k) * comb(3499 - 6 * k, 999) for k in range(417))
    distribution = odds("1000d6")
    assert distribution[3500] == Fraction(ways, 6**1000)
    assert distribution.mean == 3500
    assert distribution.variance == Fraction(35 * 1000, 12)


def test_a_die_explodes_twenty_times_at_most():
    distribution = odds("1d6!")
    assert (distribution.high, distribution[126]) == (126, Fraction(1, 6**21))
    assert 6 not in distribution


def test_the_distribution_is_an_ordered_read_only_mapping():
    distribution = odds("-2d6")
    assert isinstance(distribution, Distribution)
    assert list(distribution) == list(range(-12, -1))
    assert (distribution.weights[-7], distribution.denominator) == (6, 36)
    assert distribution.at_least(-3) == distribution.at_most(-11) == Fraction(1, 12)
    assert distribution.quantile(Fraction(1, 2)) == -7
    assert distribution.spread == pytest.approx((35 / 6) ** 0.5)
    with pytest.raises(TypeError):
        distribution.weights[-7] = 0


def test_fractions_past_pythons_printing_limit_can_be_written():
    assert len(fraction_text(odds("6000d6kh1")[1])) > 4_300


def test_the_longest_chains_do_not_exhaust_the_stack():
    assert len(odds("d6" + "*1" * 499)) == 6
    assert len(odds("abs(1+2*-" * 50 + "d6" + ")" * 50)) == 6


@pytest.mark.parametrize("text", ["1000d6", "100d100", "200d100kh100"])
def test_the_budget_admits(text):
    assert parse(text).cost <= DEFAULT_BUDGET


@pytest.mark.parametrize(
    "text", ["100d6", "10d6!", "6d10!!kh3", "8d6!kh3", "20d10!>>8", "50d10kh25", "1d100*1d100"]
)
def test_the_servers_budget_admits_what_tables_roll(text):
    assert parse(text).cost <= SERVER_BUDGET


@pytest.mark.parametrize(
    "text",
    [
        "10000d6",
        "10000d1000000",
        "10000d1000000!kh5000",
        "1d1000000!",
        "1d1000000*1d1000000",
        "5000d1000000ro1!!dl1>>7",
        "(10000d1000000)>5",
    ],
)
def test_costly_odds_are_refused(text):
    with pytest.raises(ProezaError) as refusal:
        odds(text)
    assert refusal.value.code == "too_costly"
