"""Questions about games for `dice.py formulas`, each as formulas and in several ways for icepool.

An answer is the weight of each outcome, by its place in the list of outcomes.
"""

from functools import partial
from typing import NamedTuple

import icepool
from icepool import Vector, d10
from msgspec.structs import replace

from proeza.dice import parse
from proeza.dice.formulas import Scope, Step, parse_formula
from proeza.dice.formulas.odds import throw_odds
from proeza.dice.formulas.term_dice import dice_sum
from proeza.text import ProezaError


class Question(NamedTuple):
    terms: dict
    steps: dict
    whens: list
    in_icepool: dict
    #: With one, the answer is the weight of each of that step's values.
    result: str | None = None
    against: dict | None = None
    closing: dict | None = None


def loaded(question):
    """Proeza's way to ask. The formulas are parsed beforehand, as icepool's are compiled."""
    with_dice = tuple(name for name, value in question.terms.items() if isinstance(value, tuple))
    scope = Scope(tuple(question.terms), dice_terms=with_dice)
    for own, against in ((question.steps, False), (question.closing or {}, True)):
        for name, text in own.items():
            step = Step(name, parse_formula(text, replace(scope, against=against)))
            scope = replace(scope, steps=(*scope.steps, step))
    steps, closing = scope.steps[: len(question.steps)], scope.steps[len(question.steps) :]
    whens = [parse_formula(text, replace(scope, dice=False)) for text in question.whens]

    def ask(asked):
        odds = throw_odds(
            steps,
            asked.terms,
            whens=whens,
            result=asked.result,
            against=asked.against,
            closing=closing,
        )
        return (odds.result if asked.result else odds.outcomes).weights

    return ask


def _botch_outcome(hits, ones):
    return 0 if hits > ones else 1 if hits == 0 and ones > 0 else 2


def _botches_by_vectors(question):
    die = d10.map(lambda face: Vector((int(face >= 6), int(face == 1))))
    return (question.terms["dice"] @ die).map(_botch_outcome, star=True)


def _botches_by_a_pool(question):
    @icepool.multiset_function
    def counts(pool):
        return pool.keep_outcomes(["hit"]).size(), pool.keep_outcomes(["one"]).size()

    die = icepool.Die({"one": 1, "miss": 4, "hit": 5})
    return counts(die.pool(question.terms["dice"])).map(_botch_outcome, star=True)


def _hunger_outcome(difficulty, hits, tens, hungry_tens, hungry_ones):
    successes = hits + tens // 2 * 2
    if successes >= difficulty:
        return 2 if tens < 2 else 0 if hungry_tens else 1
    return 3 if hungry_ones else 4 if successes == 0 else 5


def _hunger_by_vectors(question):
    def scored(hungry, face):
        ten, one = int(face == 10), int(face == 1)
        return Vector((int(face >= 6), ten, hungry * ten, hungry * one))

    terms = question.terms
    calm, hungry = (d10.map(partial(scored, hungry), star=False) for hungry in (0, 1))
    pool = terms["dice"] @ calm + terms["hunger"] @ hungry
    return pool.map(partial(_hunger_outcome, terms["difficulty"]), star=True)


def _hunger_by_two_dice(question):
    """The two pools stay apart, and the hungry one is first cut down to what matters of it."""

    def outcome(calm, hungry):
        hits, tens = calm[0] + hungry[0], calm[1] + hungry[1]
        return _hunger_outcome(terms["difficulty"], hits, tens, hungry[1], hungry[2])

    terms = question.terms
    calm = terms["dice"] @ d10.map(lambda face: Vector((int(face >= 6), int(face == 10))))
    die = d10.map(lambda face: Vector((int(face >= 6), int(face == 10), int(face == 1))))
    hungry = (terms["hunger"] @ die).map(lambda hits, tens, ones: (hits, tens, ones > 0), star=True)
    return icepool.map(outcome, calm, hungry, star=False)


def _hunger_by_pools(question):
    """Classes of faces, which icepool's pools count without adding die to die."""

    @icepool.multiset_function
    def counts(pool):
        return tuple(
            pool.keep_outcomes(kinds).size() for kinds in (["hit", "ten"], ["ten"], ["one"])
        )

    def outcome(calm, hungry):
        hits, tens = calm[0] + hungry[0], calm[1] + hungry[1]
        return _hunger_outcome(terms["difficulty"], hits, tens, hungry[1], hungry[2])

    terms = question.terms
    calm = counts(icepool.Die({"miss": 5, "hit": 4, "ten": 1}).pool(terms["dice"]))
    hungry = counts(icepool.Die({"one": 1, "miss": 4, "hit": 4, "ten": 1}).pool(terms["hunger"]))
    hungry = hungry.map(lambda hits, tens, ones: (hits, tens, ones > 0), star=True)
    return icepool.map(outcome, calm, hungry, star=False)


def _hunger(dice, hunger, difficulty):
    steps = {
        "calm": "(dice)d10",
        "hungry": "(hunger)d10",
        "pairs": "(count(calm = 10) + count(hungry = 10)) / 2",
        "successes": "count(calm >= 6) + count(hungry >= 6) + 2 * pairs",
    }
    whens = [
        "successes >= difficulty and pairs > 0 and count(hungry = 10) > 0",
        "successes >= difficulty and pairs > 0",
        "successes >= difficulty",
        "count(hungry = 1) > 0",
        "successes = 0",
    ]
    ways = {
        "vectors": _hunger_by_vectors,
        "two dice": _hunger_by_two_dice,
        "pools": _hunger_by_pools,
    }
    return Question({"dice": dice, "hunger": hunger, "difficulty": difficulty}, steps, whens, ways)


def _weapon(question, times):
    dice = (
        times * part.count @ icepool.d(part.sides) for _sign, part in question.terms["weapon"][:-1]
    )
    return sum(dice, question.terms["weapon"][-1][1] + question.terms["strength"])


def _attack_by_map(question):
    terms, blows = question.terms, {times: _weapon(question, times) for times in (1, 2)}

    def damage(die):
        if die >= 19:
            return blows[2]
        return blows[1] if die > 1 and die + terms["strength"] >= terms["armour"] else 0

    return icepool.d20.highest(2, 1).map(damage).clip(0, None)


def _attack_by_cases(question):
    """The die is first cut down to a miss, a hit or a critical."""
    terms = question.terms
    needed = max(2, terms["armour"] - terms["strength"])
    times = icepool.d20.highest(2, 1).map(lambda die: 2 if die >= 19 else int(die >= needed))
    return times.map({1: _weapon(question, 1), 2: _weapon(question, 2)}).clip(0, None)


def _attack(weapon):
    steps = {
        "die": "2d20kh1",
        "hits": "die >= 19 or (die > 1 and die + strength >= armour)",
        "damage": "if(hits, max(0, times(weapon, if(die >= 19, 2, 1)) + strength), 0)",
    }
    terms = {"weapon": dice_sum(parse(weapon).root), "strength": 4, "armour": 17}
    return Question(terms, steps, [], {"map": _attack_by_map, "cases": _attack_by_cases}, "damage")


def _sides(question):
    return [terms["dice"] @ d10 + terms["bonus"] for terms in (question.terms, question.against)]


def _duel_by_operators(question):
    ours, theirs = _sides(question)
    return (ours - theirs).clip(0, None)


def _duel_by_map(question):
    return icepool.map(lambda ours, theirs: max(0, ours - theirs), *_sides(question))


def _duel(dice, against):
    return Question(
        {"dice": dice, "bonus": 3},
        {"total": "(dice)d10 + bonus"},
        [],
        {"operators": _duel_by_operators, "map": _duel_by_map},
        "damage",
        {"dice": against, "bonus": 2},
        {"damage": "max(0, total - against.total)"},
    )


# Each passes the budget in a different part of the work, and only after some of it.
TOO_COSTLY = [
    "v = 1d500000",
    "v = 1d(1d1500) > 3",
    "a = 1d900; b = 1d900; v = a * b > 7",
    "p = 550d10; v = count(p > 5) - count(p = 1)",
    "p = 36d20kh18; v = p + count(p > 10)",
    "p = 21d6; v = count(p = highest(p))",
    "p = 2d1500!; v = p + count(p > 5)",
]


def ask_for_too_much(text):
    steps = ()
    for name, formula in (step.split(" = ", 1) for step in text.split("; ")):
        steps += (Step(name, parse_formula(formula, Scope(steps=steps))),)
    try:
        throw_odds(steps, {}, result="v")
    except ProezaError as error:
        return error.code
    return None


QUESTIONS = {
    "30d10 with botches": Question(
        {"dice": 30},
        {"pool": "(dice)d10", "hits": "count(pool >= 6)", "ones": "count(pool = 1)"},
        ["hits > ones", "hits = 0 and ones > 0"],
        {"vectors": _botches_by_vectors, "pools": _botches_by_a_pool},
    ),
    "hunger, 10 + 3 dice": _hunger(10, 3, 6),
    "hunger, 35 + 5 dice": _hunger(35, 5, 20),
    "attack with 2d6+3": _attack("2d6+3"),
    "attack with 2d6+8d6+1d8+3": _attack("2d6+8d6+1d8+3"),
    "closing step, 3d10 against 2d10": _duel(3, 2),
    "closing step, 12d10 against 10d10": _duel(12, 10),
}
