"""AEDOS. Every expected value here is worked from the game's text."""

import pytest

from tests.commandline import proeza
from tests.games.cases import check

LOCK = "aedos check --subtotal 6 --difficulty 10"
DUEL = "aedos contest --subtotal 6 --against 5"
BOTH = f"{DUEL} --destiny --against-destiny"
AT_LEVEL_TWO = {"facil": 17, "Difícil": 30, "proeza": 40, "increible": 50, "IMPOSIBLE": 60}
REROLL = 'opposed_tie = "reroll"'
DEFENDER = 'opposed_tie = "defender"'

CASES = [
    # The text's own examples: the desert, the chest and the lock.
    ("aedos possibility --second -1 --odds", {"odds": {"success": "5/18", "failure": "13/18"}}),
    ("aedos quantity 2d6 --of monedas --dice 3,4", {"total": 7}),
    (f"{LOCK} --dice 3", {"total": 9, "difficulty": 10, "outcome": "failure"}),
    (f"{LOCK} --eased 1 --dice 4", {"total": 10, "difficulty": 9, "outcome": "success"}),
    ("aedos possibility --dice 3,3", {"outcome": "failure", "margin": 0}),
    ("aedos possibility --dice 3,4", {"outcome": "success", "totals": [3, 4], "margin": 1}),
    ("aedos possibility --first -2 --second 3 --dice 1,6", {"totals": [-1, 9]}),
    ("aedos luck --dice 4,3", {"outcome": "win", "totals": [4, 3], "margin": 1}),
    ("aedos luck --player 1 --dice 2,3", {"outcome": "tie"}),
    ("aedos luck --director 2 --dice 4,3", {"outcome": "loss", "margin": -1}),
    ("aedos luck --settle derrota --dice 3,3", {"outcome": "loss"}),
    ("aedos quantity 2d6 --tens --dice 3,4", {"total": 70}),
    ("aedos quantity 2d6 --tens --odds", {"odds": {"70": "1/6", "20": "1/36"}, "mean": "70"}),
    (f"{LOCK} --dice 4", {"total": 10, "outcome": "failure"}),
    (f"{LOCK} --modifier 2 --modifier -1 --dice 4", {"total": 11, "outcome": "success"}),
    (f"{LOCK} --roll 2d6 --dice 2,3", {"total": 11}),
    *(
        (f"aedos check --subtotal 6 --level 2 --difficulty {name}", {"difficulty": value})
        for name, value in AT_LEVEL_TWO.items()
    ),
    ("aedos check --subtotal 6 --level 3 --kind attribute", {"difficulty": 27}),
    ("aedos check --subtotal 6 --level 1 --kind habilidad", {"difficulty": 15, "possible": False}),
    # Difficulties of 10, 9, 8 and 8 fail on 4, 3, 2 and 2 faces of the six.
    (f"{LOCK} --odds --attempts 4", {"odds": {"failure": "1/27"}}),
    *((f"aedos destiny --dice {n}", {"destiny": {"face": n, "row": n}}) for n in range(1, 6)),
    ("aedos destiny --dice 6", {"destiny": {"face": 6, "row": 0}}),
    *(
        (f"{LOCK} --destiny --dice {dice}", {"outcome": "failure", "total": None})
        for dice in ("6", "1", "2", "6,6", "1,6", "2,6")
    ),
    (f"{LOCK} --destiny --dice 3,3", {"total": 9, "outcome": "failure"}),
    (f"{LOCK} --destiny --dice 4,3", {"total": 13, "outcome": "success"}),
    (f"{LOCK} --destiny --dice 4,1", {"total": 10, "outcome": "failure"}),
    (f"{LOCK} --destiny --dice 5,3", {"total": 18}),
    (f"{LOCK} --modifier -10 --destiny --dice 4,1", {"total": -5}),
    (f"{DUEL} --dice 3,3", {"outcome": "win", "totals": [9, 8], "margin": 1}),
    (f"{DUEL} --dice 3,4", {"outcome": "tie"}),
    (f"{DUEL} --against-modifier 1 --against-roll 2d6 --dice 3,2,2", {"totals": [9, 10]}),
    (f"{BOTH} --dice 4,5,3,2", {"outcome": "loss", "totals": [13, 14]}),
    (f"{DUEL} --destiny --dice 1,6,1", {"outcome": "loss"}),
    (f"{DUEL} --against-destiny --dice 2", {"outcome": "win"}),
    (f"{BOTH} --dice 1,6", {"outcome": "tie"}),
    # House rules
    (f"{LOCK} --dice 4", {"outcome": "success"}, "ties_succeed = true"),
    ("aedos possibility --dice 3,3", {"outcome": "failure"}, "ties_succeed = true"),
    (f"{LOCK} --dice 2,3", {"total": 11}, 'roll = "2d6"'),
    (f"{DUEL} --dice 1,1,6,6", {"totals": [8, 17]}, 'roll = "2d6"'),
    (f"{LOCK} --eased 3", {"difficulty": 7}, "max_easing = 3"),
    (f"{DUEL} --dice 3,4", {"outcome": "loss"}, DEFENDER),
    (f"{BOTH} --dice 1,2", {"outcome": "tie"}, DEFENDER),
    (f"{BOTH} --dice 1,2,3,4", {"outcome": "tie"}, REROLL),
    ("aedos luck --dice 3,3,2,2,5,1", {"outcome": "win", "totals": [5, 1]}, REROLL),
    (
        "aedos contest --subtotal 1 --against 2 --destiny --dice 5,1,2,2,3",
        {"totals": [6, 5]},
        REROLL,
    ),
    (f"{DUEL} --roll 1d1 --against-roll (2) --dice 1", {"outcome": "tie"}, REROLL),
    (f"{DUEL} --roll 1d6*0 --against-roll (1) --dice 4", {"outcome": "tie"}, REROLL),
    ("aedos destiny --dice 6", {"destiny": {"row": 5}}, 'destiny_reading = "minus-one"'),
    (f"{LOCK} --destiny --dice 3,6", {"total": None}, 'destiny_reading = "minus-one"'),
    (f"{LOCK} --destiny --dice 5,3", {"total": 27}, "destiny_rows.5.percent = 300"),
    (f"{LOCK} --destiny --dice 4,3", {"total": 13}, "destiny_rows.5.percent = 300"),
    (f"{LOCK} --destiny --dice 2,5", {"total": 11}, "destiny_rows.2.fails = false"),
    (
        "aedos destiny --dice 1",
        {"destiny": {"effect": {"fails": True, "lost_actions": 2}}},
        "destiny_rows.1.lost-actions = 2",
    ),
    ("aedos check --subtotal 6 --level 4", {"difficulty": 9}, "difficulties.facil = 9"),
    (
        "aedos check --subtotal 6 --level 4 --difficulty epica",
        {"difficulty": 50},
        'difficulties."Épica" = "12L + 2"',
    ),
]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case[0][:80])
def test_rule_cases(tmp_path, case):
    check(tmp_path, *case)


@pytest.mark.parametrize(
    ("command", "words"),
    [
        (f"{LOCK} --dice 3 --lang es", "Total = 6 + 3 = 9 · dificultad 10 · Fallo (9 < 10)"),
        (f"{LOCK} --dice 4", "equalling it is not enough"),
        (f"{LOCK} --roll 1d6>3 --odds", "6 + (1d6>3)"),
        ("aedos check --subtotal 6 --kind skill", "6 + 1d6 never beats 15"),
        ("aedos check --subtotal 6 --kind skill --odds", "6 + 1d6 never beats 15"),
        ("aedos destiny --dice 6", "Destiny: 6 · Row 0"),
        (f"{DUEL} --dice 3,4", "The director settles the tie."),
    ],
)
def test_a_result_explains_itself(command, words):
    assert words in proeza(command).out
