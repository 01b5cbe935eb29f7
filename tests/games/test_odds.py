"""The odds of every throw, under every house rule, against a count over all faces."""

from collections import Counter
from fractions import Fraction
from itertools import product
from math import comb, prod

import pytest

from proeza import acoes, aedos
from proeza.catalog import games
from proeza.rules.perform import perform


def party(size, nd, **terms):
    return acoes.Joint(nd=nd, members=[f"P{n}:C+1" for n in range(size)], **terms)


# Each throw with the sides of the dice that it rolls.
THROWS = [
    *((acoes.Test(nd=nd, ca="C"), [10]) for nd in [*range(2, 16), "regular"]),
    (acoes.Test(nd=10, ca=3, upgrade_ten=True), [10]),
    *((party(2, nd), [10] * 2) for nd in range(5, 17)),
    (party(3, 12, merge_partials=True, upgrade_ten=True), [10] * 3),
    (aedos.Possibility(first=1, second=-1), [6, 6]),
    (aedos.Luck(player=1), [6, 6]),
    (aedos.Luck(settle="win"), [6, 6]),
    (aedos.Quantity(notation="3d6kh2", tens=True), [6] * 3),
    (aedos.Destiny(), [6]),
    (aedos.Check(subtotal=3), [6]),
    (aedos.Check(subtotal=6, difficulty=14, eased=1, destiny=True), [6, 6]),
    (aedos.Check(subtotal=-4, difficulty=-2, destiny=True), [6, 6]),
    (aedos.Contest(subtotal=6, against=5, against_modifier=2), [6, 6]),
    (aedos.Contest(subtotal=2, against=3, destiny=True, against_destiny=True), [6] * 4),
]
HOUSES = {
    "acoes": [
        {},
        {"upgrade_ten": True},
        {"merge_partials": True},
        {"bonus_may_go_negative": False},
        {"criticals_double_from": 2},
        {"group_critical": "quota"},
        {"levels": {"Regular": 9}, "classes": {"C": 4}},
    ],
    "aedos": [
        {},
        {"ties_succeed": True},
        {"opposed_tie": "defender"},
        {"destiny_reading": "minus-one"},
        {"max_easing": 1, "difficulties": {"Fácil": "2L+4"}},
        {"destiny_rows": {"2": {"fails": False, "percent": 50}, "5": {"percent": 300}}},
    ],
}


def counted(throw, sides, rules):
    ways = Counter()
    for faces in product(*(range(1, n + 1) for n in sides)):
        result = throw.resolve(dice=faces, rules=rules)
        ways[result.published()[0]] += 1
    return {key: Fraction(n, prod(sides)) for key, n in ways.items()}


def possible(odds):
    return {str(key): chance for key, chance in odds.items() if chance}


def test_every_throw_has_a_case():
    assert {type(throw) for throw, _ in THROWS} == {t for game in games() for t in game.throws}


@pytest.mark.parametrize(("throw", "sides"), THROWS, ids=lambda each: type(each).__name__)
@pytest.mark.slow
def test_odds_equal_a_count_over_all_faces(throw, sides):
    for house in HOUSES[throw.info.name.partition(".")[0]]:
        rules = throw.info.rules(**house)
        assert possible(throw.odds(rules=rules)) == counted(throw, sides, rules), house


@pytest.mark.parametrize(
    "house",
    [
        {"bonus_may_go_negative": False, "group_critical": "quota"},
        {"merge_partials": True, "criticals_double_from": 4},
    ],
)
@pytest.mark.slow
def test_odds_of_a_group_that_needs_two(house):
    throw, rules = acoes.Joint(nd=9, members=["A:3"] * 4), acoes.Rules(**house)
    assert possible(throw.odds(rules=rules)) == counted(throw, [10] * 4, rules)


def test_odds_with_the_house_dice():
    rules = aedos.Rules(roll="2d4")
    for throw, sides in [
        (aedos.Check(subtotal=3, destiny=True), [6, 4, 4]),
        (aedos.Contest(subtotal=1, against=2), [4] * 4),
    ]:
        assert possible(throw.odds(rules=rules)) == counted(throw, sides, rules)


def test_rerolled_ties_share_out_the_chance_of_a_tie():
    rules = aedos.Rules(opposed_tie="reroll")
    # With +1, 21 pairs of the 36 win, 5 tie and 10 lose.
    assert aedos.Luck(player=1).odds(rules=rules) == {
        "win": Fraction(21, 31),
        "tie": 0,
        "loss": Fraction(10, 31),
    }
    stuck = aedos.Contest(subtotal=1, against=1, roll="(3)", against_roll="(3)")
    assert stuck.odds(rules=rules)["tie"] == 1


def test_rerolled_ties_keep_destiny():
    effects = [None, None, None, lambda t: t, lambda t: t + t // 2, lambda t: 2 * t]
    expected = Counter()
    for ours, theirs in product(effects, repeat=2):
        if ours and theirs:
            margins = [ours(2 + a) - theirs(3 + b) for a, b in product(range(1, 7), repeat=2)]
            decisive = ["win" if margin > 0 else "loss" for margin in margins if margin]
        else:
            decisive = ["win" if ours else "loss" if theirs else "tie"]
        for outcome in decisive:
            expected[outcome] += Fraction(1, 36 * len(decisive))
    throw = aedos.Contest(subtotal=2, against=3, destiny=True, against_destiny=True)
    assert dict(throw.odds(rules=aedos.Rules(opposed_tie="reroll"))) == expected


@pytest.mark.parametrize("size", [9, 100])
@pytest.mark.parametrize("merge", [False, True])
def test_odds_of_a_large_group_match_the_multinomial_formula(size, merge):
    # At DF 5 one face is critical (worth 2), four succeed, one is partial and four fail.
    short = {"partial_success": 0, "failure": 0}
    for critical, plain in product(range(2), range(4)):
        rest = size - critical - plain
        for partial in range(rest + 1):
            sure = 2 * critical + plain
            if sure + merge * (partial // 2) < 4:
                ways = comb(size, critical) * comb(size - critical, plain) * comb(rest, partial)
                grade = "partial_success" if sure + partial >= 4 else "failure"
                short[grade] += Fraction(ways * 4 ** (plain + rest - partial), 10**size)
    odds = party(size, 11, merge_partials=merge).odds()
    assert odds["partial_success"] == short["partial_success"]
    assert odds["critical_failure"] == Fraction(2, 10) ** size
    assert odds["failure"] == short["failure"] - odds["critical_failure"]
    assert odds.success == 1 - sum(short.values())


def test_destiny_goes_with_the_first_try_alone():
    options = {"subtotal": 6, "difficulty": 10, "destiny": True, "odds": True, "attempts": 2}
    # Rows 3, 4 and 5 pass on 2, 5 and 6 faces; the second try, against 9, on 3.
    assert perform(aedos.Check, options)["failure"] == (1 - Fraction(13, 36)) / 2
