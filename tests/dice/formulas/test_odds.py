from collections import Counter
from fractions import Fraction
from math import comb

import icepool
import pytest

from proeza.dice import SERVER_BUDGET, SeededDice, odds, parse
from proeza.dice.formulas import Scope, Step, holds, parse_formula, work_out
from proeza.dice.formulas.odds import throw_odds
from proeza.dice.formulas.term_dice import dice_sum
from proeza.text import ProezaError
from tests.dice.enumeration import enumerated
from tests.dice.formulas.generated import throw_from
from tests.dice.formulas.throws import from_source, steps_of, whens_of

REFUSED = ("refused", None)


def played(source, steps, whens, terms, against):
    """The outcome and the last step, as the real roller gives them."""
    roll = from_source(source)
    try:
        own = work_out(steps, terms, roll)
        other = None if against is None else work_out(steps, against, roll, after=own)
        outcome = next((n for n, when in enumerate(whens) if holds(when, own, other)), len(whens))
    except ProezaError:
        return REFUSED
    return outcome, own.values[steps[-1].name]


def agrees_with_the_roller(steps, whens, terms, against, most):
    """Whether there were few enough ways to check, which it then has."""
    expected = enumerated(lambda source: played(source, steps, whens, terms, against), most)
    if expected is None:
        return False
    question = {"whens": whens, "result": steps[-1].name, "against": against}
    if REFUSED in expected:
        with pytest.raises(ProezaError) as refusal:
            throw_odds(steps, terms, **question)
        assert refusal.value.code != "too_costly"
        return True
    outcomes, results = Counter(), Counter()
    for (outcome, result), chance in expected.items():
        outcomes[outcome] += chance
        results[result] += chance
    found = throw_odds(steps, terms, **question)
    assert (dict(found.outcomes), dict(found.result)) == (outcomes, results)
    assert all(type(value) is int for value in (*found.outcomes, *found.result))
    return True


@pytest.mark.parametrize("first_seed", range(0, 300, 50))
@pytest.mark.slow
def test_the_odds_of_generated_throws_equal_enumeration_through_the_roller(first_seed):
    throws = filter(None, map(throw_from, range(first_seed, first_seed + 50)))
    assert sum(agrees_with_the_roller(*throw, most=300) for throw in throws) >= 25


READINGS = [
    "count(p >= 2)",
    "count(p >= 2) * 100 + count(p = 1)",
    "p * 100 + count(p <> 2)",
    "highest(p)",
    "lowest(p)",
    "(p * 100 + highest(p)) * 100 + lowest(p)",
    "count(p = highest(p))",
]


@pytest.mark.parametrize(
    "pool",
    [
        *["3d4", "3dF", "2d3ro1", "3d4rr2", "4d3kh2", "4d3dl1dh1", "3d3kl2>>2", "2d3kh0", "0d3"],
        *["3d4kh1", "3d4kl1", "2dFkh1", "2d3ro1kl1", "3d3dl1", "0d3kh1", "3d4>>3", "4d5"],
        *["1d3!", "1d3!!", "1dF!", "1d3!kh2", "1d3!dh1", "1d3!>>3", "1d2 + 2d3", "(1d3)d2"],
        *(
            pytest.param(pool, marks=pytest.mark.slow)
            for pool in ["2d2!", "2d2!!", "2d2!!kl1", "2d2!dl1dh2", "2d2!kl3"]
        ),
    ],
)
def test_the_readings_of_a_pool_equal_enumeration_through_the_roller(pool):
    steps = steps_of("; ".join([f"p = {pool}", *(f"r{n} = {r}" for n, r in enumerate(READINGS))]))
    rolls = enumerated(lambda source: (*work_out(steps, {}, from_source(source)).values.items(),))
    for step in steps:
        expected = Counter()
        for values, chance in rolls.items():
            expected[dict(values)[step.name]] += chance
        assert dict(throw_odds(steps, {}, result=step.name).result) == expected, step.formula.text


@pytest.mark.parametrize(
    "text",
    [
        "a = 1d3 - 1; v = if(a, 6 / a, 0)",
        "a = 1d2 - 1; v = if(a, 6 / 1d3 + 6 / (a + 1d2), 7)",
        "a = 1d3 - 1; unread = 6 / a; v = 1d2",
        "a = 1d3 - 1; unread = 1d(a); v = 1d2",
        "a = 1d3 - 1; v = if(a, 1d(a), 0)",
        "a = 1d2; v = if(a = 3, 1d(t - t) + 1 / (t - t), a)",
        "a = 1d2; b = a * 99999999; c = b * a * 30000000; v = a",
        "a = 1d2; v = if(a = 1, a * 99999999 * a * 30000000, 0)",
        "a = 2d3; b = 2d2; v = count(a > highest(b)) * 10 + count(b >= lowest(a))",
        "a = 2d3; b = 1d3; v = count(a >= b) + count(a < 1d2)",
        "a = if(1d2 = 1, 2dF, 1d3); v = highest(a) * 10 + lowest(a)",
        "a = if(1d2 = 1, 2d3, 5); v = count(a = a)",
        "a = 1d4; b = 1d3; c = 1d2; d = b > 1; f = c > 1; v = if(a > 1, d, f) * (a + b + c)",
        "a = 2dF; b = 2d3; v = (a + b) * (count(a = 1) + count(b = 1)) - lowest(a) * highest(b)",
        "a = 2d3; b = 1d3; unread = count(a > b); v = a + b",
        "a = 2d3; b = 2d3; v = (a * 9999 + b * 9999) * (count(a = 1) + count(b = 1))",
        "a = 1d3; b = 1d3; v = max(a, b + 2) * 10 + min(a + 2, b) + max(0, a) * min(3, b)",
        "a = 1d4; v = if(a > 2, 1d3 - 5, 0) * 10 + if(a - 1, a, 0)",
    ],
)
def test_branches_and_refusals_are_the_same_in_rolls_and_odds(text):
    assert agrees_with_the_roller(steps_of(text, ["t"]), [], {"t": 1}, None, most=3_000)


def test_a_condition_is_only_tried_if_no_earlier_one_holds():
    steps = steps_of("a = 1d3 - 1")
    assert agrees_with_the_roller(steps, whens_of(["a = 0", "2 / a = 1"], steps), {}, None, 10)
    with pytest.raises(ProezaError, match="In “2 / a = 1”: This divides by zero"):
        throw_odds(steps, {}, whens=whens_of(["a = 1", "2 / a = 1"], steps))


def test_the_first_of_many_conditions_is_the_outcome():
    steps = steps_of("a = 1d200")
    whens = whens_of([*(f"a <= {n}" for n in range(1, 199)), "6 / (a - 1) = 0 and a = 200"], steps)
    found = throw_odds(steps, {}, whens=whens).outcomes
    assert dict(found) == dict.fromkeys(range(200), Fraction(1, 200))


def test_conditions_on_separate_dice_are_not_all_held_at_once():
    steps = steps_of("; ".join(f"s{n} = 1d2" for n in range(40)))
    whens = whens_of([f"s{n} = 1" for n in range(40)], steps)
    found = throw_odds(steps, {}, whens=whens, budget=SERVER_BUDGET).outcomes
    assert dict(found) == {n: Fraction(1, 2 ** min(n + 1, 40)) for n in range(41)}


def test_the_limit_on_dice_holds_for_every_way_through_the_throw():
    apart = steps_of("a = 1d2; b = if(a = 1, 6000d1, 0); c = if(a = 2, 6000d1, 0); v = b + c")
    assert dict(throw_odds(apart, {}, result="v").result) == {6000: 1}
    for steps, against in [(apart, {}), (steps_of("a = (1d2 * 3000)d1; v = 6000d1"), None)]:
        with pytest.raises(ProezaError, match="at most 10000 dice"):
            throw_odds(steps, {}, against=against)


def chances(text, conditions, against=None, **terms):
    steps = steps_of(text, terms)
    whens = whens_of(conditions, steps, terms, opposed=against is not None)
    found = throw_odds(steps, terms, whens=whens, against=against, budget=SERVER_BUDGET).outcomes
    return [found.get(place, 0) for place in range(len(whens) + 1)]


def test_a_botch_in_thirty_dice():
    text = "p = (n)d10; hits = count(p >= 6); ones = count(p = 1)"
    botch, _other = chances(text, ["hits = 0 and ones > 0"], n=30)
    assert botch == Fraction(5**30 - 4**30, 10**30)


def test_a_messy_critical_in_forty_dice():
    text = "p = 35d10; h = 5d10; tens = count(p = 10) + count(h = 10); "
    text += "hits = count(p >= 6) + count(h >= 6) + tens / 2 * 2"
    messy, _other = chances(text, ["hits >= 4 and tens >= 2 and count(h = 10) > 0"])
    miss = Fraction(9, 10)
    assert messy == 1 - miss**5 - 5 * (1 - miss) * miss**39


def test_the_highest_of_some_d6():
    text = "p = if(n > 0, (n)d6, 2d6kl1)"
    bands = ["count(p = 6) >= 2", "highest(p) = 6", "highest(p) >= 4"]
    assert [share * 216 for share in chances(text, bands, n=3)] == [16, 75, 98, 27]
    assert [share * 36 for share in chances(text, bands, n=0)] == [0, 1, 8, 27]


def test_opposed_exploding_dice_with_a_wild_die():
    text = "a = 1d(sides)!!; wild = 1d6!!; total = max(a, wild)"
    found = chances(text, ["a = 1 and wild = 1", "total > against.total"], {"sides": 8}, sides=12)
    own, other = (
        icepool.highest(icepool.d(sides).explode(depth=20), icepool.d6.explode(depth=20))
        for sides in (12, 8)
    )
    assert found[:2] == [Fraction(1, 72), (own > other).probability(True)]


def test_a_pool_that_explodes_and_botches():
    steps = steps_of("p = 8d10!; v = count(p >= 8) - count(p = 1)")
    die = icepool.Die([-1, *[0] * 6, 1, 1, 1 + icepool.Again], again_depth=20, again_end=0)
    expected = {total: (8 @ die).probability(total) for total in (-8, -1, 0, 3, 168)}
    found = throw_odds(steps, {}, result="v", budget=SERVER_BUDGET).result
    assert {total: found[total] for total in expected} == expected


def test_a_sum_alone_costs_no_more_than_it_does_in_a_roll():
    steps = steps_of("v = if(t, (n)d6 + 50d10kh25 + t, 0)", ["n", "t"])
    assert throw_odds(steps, {"n": 200, "t": 1}, result="v").result == odds("200d6+50d10kh25+1")


def test_one_die_of_many_faces_can_be_both_read_and_counted():
    steps = steps_of("p = 1d1000; v = p + count(p > 5)")
    found = throw_odds(steps, {}, result="v", budget=SERVER_BUDGET).result
    assert dict(found) == {face + (face > 5): Fraction(1, 1000) for face in range(1, 1001)}


def test_totals_past_every_condition_are_tried_as_one():
    steps = steps_of("a = 1d20000")
    whens = whens_of([f"a <= {n}" for n in range(1, 101)], steps)
    found = throw_odds(steps, {}, whens=whens, budget=SERVER_BUDGET).outcomes
    assert dict(found) == dict.fromkeys(range(100), Fraction(1, 20000)) | {100: Fraction(199, 200)}


def test_conditions_on_each_of_several_dice_that_are_also_added_up():
    steps = steps_of("; ".join(f"s{n} = 1d6" for n in range(6)) + "; v = s0+s1+s2+s3+s4+s5")
    whens = whens_of([f"s{n} = 1" for n in range(6)], steps)
    found = throw_odds(steps, {}, whens=whens, result="v", budget=SERVER_BUDGET)
    assert found.outcomes[6] == Fraction(5, 6) ** 6
    assert found.result == odds("6d6")


@pytest.mark.parametrize("weapon", ["1d3+1", "1d2-1d3+2", "-1d3", "1dF-1"])
@pytest.mark.parametrize("limited", ["max(0, {})", "min(2, {})", "max(-3, {})"])
def test_a_multiplied_roll_within_a_limit_equals_enumeration(weapon, limited):
    scope = Scope(("w",), steps_of("n = 1d3 - 1"), dice_terms=("w",))
    steps = [*scope.steps, Step("v", parse_formula(limited.format("times(w, n)"), scope))]
    assert agrees_with_the_roller(steps, [], {"w": dice_sum(parse(weapon).root)}, None, 500)


def test_values_are_dropped_once_nothing_reads_them():
    lines = ["s0 = 0", *(f"s{n + 1} = s{n} + (1d20 > 10)" for n in range(48)), "unread = 999d999"]
    found = throw_odds(steps_of("; ".join(lines)), {}, result="s48", budget=SERVER_BUDGET).result
    assert dict(found) == {hits: Fraction(comb(48, hits), 2**48) for hits in range(49)}


@pytest.mark.parametrize(
    "text",
    [
        "v = 1000d1000",
        "a = 1d9999; b = 1d9999; v = a * b",
        "v = (1d1000)d1000",
        "p = 100d100; v = count(p = highest(p))",
        "p = 500d20kh250; v = p + count(p > 10)",
        "p = 200d6!dl9; v = count(p > 3) + lowest(p)",
    ],
)
def test_odds_past_the_budget_are_refused_and_the_throw_can_be_rolled(text):
    steps = steps_of(text)
    with pytest.raises(ProezaError) as refusal:
        throw_odds(steps, {}, result="v", budget=SERVER_BUDGET)
    assert refusal.value.code == "too_costly"
    assert work_out(steps, {}, from_source(SeededDice(text))).values["v"] > 0


def test_the_cost_is_the_least_budget_that_serves():
    steps = steps_of("p = 10d10; v = count(p > 5) - count(p = 1)")
    cost = throw_odds(steps, {}, result="v").cost
    assert throw_odds(steps, {}, result="v", budget=cost).cost == cost
    with pytest.raises(ProezaError, match="too long"):
        throw_odds(steps, {}, result="v", budget=cost - 1)
