"""Ações e Testes. Every expected value here is worked from the game's text."""

import pytest

from proeza import acoes
from tests.commandline import proeza
from tests.games.cases import check

GRADES = {
    "C": "critical_success",
    "s": "success",
    "p": "partial_success",
    "f": "failure",
    "X": "critical_failure",
}
#       die: 1234567890
TABLE = {
    -5: "ssssssssss",
    0: "ssssssssss",
    1: "fCCCCCCCCC",
    2: "fpsCCCCCCC",
    3: "XfpssCCCCC",
    4: "XffpsssCCC",
    5: "XXffpssssC",
    6: "XXfffpssss",
    7: "XXXfffpsss",
    8: "XXXffffpss",
    9: "XXXXffffps",
    10: "XXXXfffffs",
    11: "ffffffffff",
    25: "ffffffffff",
}


@pytest.mark.parametrize("df", TABLE)
@pytest.mark.parametrize("upgrade", [False, True])
def test_the_whole_table_of_df_against_die(df, upgrade):
    raisable = df in (6, 7)
    row = TABLE[df][:-1] + "C" if upgrade and raisable else TABLE[df]
    throw = acoes.Test(nd=df, ca=0, upgrade_ten=upgrade)
    results = [throw.resolve(dice=[die]) for die in range(1, 11)]
    assert [result.outcome for result in results] == [GRADES[letter] for letter in row]
    assert [result.may_upgrade for result in results] == [False] * 9 + [raisable and not upgrade]
    assert [result.faces for result in results] == [(die,) for die in range(1, 11)]


def group(df, dice):
    """A command for a group with this DF: with no bonus, helpers past the second cancel out."""
    size = dice.count(",") + 1
    members = " ".join(f"--member P{n}:0" for n in range(size))
    return f"acoes joint --nd {df + min(2, size - 1)} {members} --dice {dice}"


BOMB = "acoes joint --member Alfredo:D+1 --member Ana:B+3-2"
FIVE = "acoes joint --nd 16 --member A:3+6 --member B:3 --member C:3 --member D:3 --member E:3"
BARE_FIVE = FIVE.replace("+6", "+1")
LEVELS = {
    "muito-facil": 3,
    "Fácil": 6,
    "SIMPLES": 8,
    "regular": 10,
    "desafiador": 13,
    "dificil": 17,
    "'Muito Difícil'": 22,
    "extremo": 23,
}

CASES = [
    # The text's own examples: the alarm, the bomb, and four helpers with a bonus of 6.
    ("acoes test --nd regular --ca C --bonus 1 --dice 7", {"df": 6, "outcome": "success"}),
    (f"{BOMB} --nd 12 --dice 4,8", {"df": 5, "needed": 1, "outcome": "success"}),
    (f"{BOMB} --nd 14 --dice 4,7", {"df": 7, "successes": 0, "outcome": "partial_success"}),
    (f"{FIVE} --odds", {"df": 16 - (3 + 4 + 4 - 0), "needed": 2}),
    *((f"acoes test --nd {name} --ca 0", {"nd": nd}) for name, nd in LEVELS.items()),
    *((f"acoes test --nd 10 --ca {c}", {"df": 9 - n}) for n, c in enumerate("EdCbAs")),
    ("acoes test --nd 10 --ca 3 --bonus 1 --bonus +2 --reducer 2 --reducer -2", {"df": 8}),
    ("acoes test --nd -3 --ca 0 --dice 1", {"df": -3, "outcome": "success"}),
    ("acoes test --nd 10 --ca 0 --dice 0", {"faces": [10], "outcome": "success"}),
    ("acoes test --nd 9 --ca C --combat --dice 6", {"outcome": "partial_success"}),
    ("acoes test --nd 9 --ca C --odds", {"odds": {"success": "2/5", "critical_success": "0"}}),
    ("acoes test --nd 9 --ca C --odds --attempts 2", {"odds": {"success": "16/25"}}),
    # The mean is rounded down; the bonus and the reducer may be different members'.
    ("acoes joint --nd 12 --member A:D+2-3 --member B:C-1", {"df": 12 - (2 + 1 + 2 - 1)}),
    ("acoes joint --nd 12 --member A:-1 --member B:0", {"df": 12 - (-1 + 1)}),
    ("acoes joint --nd 12 --member 'A:D+2, B:B' --member C:C", {"df": 12 - (3 + 2 + 2)}),
    (f"{BARE_FIVE} --odds", {"df": 16 - (3 + 4 - 1)}),
    *(
        (group(5, ",".join("3" * size)), {"df": 5, "needed": needed})
        for size, needed in [(2, 1), (3, 1), (4, 2), (5, 2), (7, 3), (8, 4), (9, 4), (100, 4)]
    ),
    (group(5, "10,1"), {"outcome": "critical_success"}),
    (group(5, "1,2,2"), {"outcome": "critical_failure"}),
    (group(5, "1,2,3"), {"outcome": "failure"}),
    (group(5, "5,5"), {"outcome": "partial_success", "may_merge": True}),
    (group(5, "5,5") + " --merge-partials", {"outcome": "success", "successes": 1}),
    (group(5, "6,6,1,1"), {"outcome": "success"}),
    (group(5, "10,6,1,1"), {"outcome": "critical_success"}),
    (group(5, "10,3,3,3"), {"outcome": "failure", "successes": 1}),
    (group(5, "6,5,1,1"), {"outcome": "partial_success"}),
    (group(5, "5,5,5,1") + " --merge-partials", {"outcome": "partial_success", "successes": 1}),
    (group(5, "10,10,3,3,3,3,3,3"), {"outcome": "failure", "successes": 2}),
    (group(5, "10,10,3,3,3,3,3,3,3"), {"outcome": "critical_success", "successes": 4}),
    (group(7, "10,1") + " --upgrade-ten", {"outcome": "critical_success"}),
    (group(11, "1,1"), {"outcome": "failure"}),
    (group(0, "1,1,10,10"), {"outcome": "success"}),
    # House rules
    ("acoes test --nd 7 --ca 0 --dice 10", {"outcome": "critical_success"}, "upgrade_ten = true"),
    (group(7, "10,1"), {"outcome": "critical_success"}, "upgrade_ten = true"),
    (group(5, "5,5"), {"outcome": "success"}, "merge_partials = true"),
    (f"{BARE_FIVE} --odds", {"df": 16 - (3 + 4)}, "bonus_may_go_negative = false"),
    (group(5, "10,3,3,3"), {"outcome": "critical_success"}, "criticals_double_from = 4"),
    (group(5, "10,6,1,1"), {"outcome": "success"}, 'group_critical = "quota"'),
    (group(5, "10,10,1,1"), {"outcome": "critical_success"}, 'group_critical = "quota"'),
    ("acoes test --nd regular --ca C", {"df": 6}, "levels = { regular = 9 }"),
    ("acoes test --nd simples --ca C", {"df": 5}, "levels = { regular = 9 }"),
    ("acoes test --nd 10 --ca ss", {"df": 2}, "classes = { SS = 8 }"),
]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case[0][:80])
def test_rule_cases(tmp_path, case):
    check(tmp_path, *case)


@pytest.mark.parametrize(
    ("command", "words"),
    [
        (
            "acoes teste --nd regular --ca C --bonus 1 --dice 7 --lang pt",
            "DF = 10 − (3 + 1 − 0) = 6 · d10: 7 · Sucesso (7 > 6)",
        ),
        ("acoes test --nd 3 --ca 0 --who Ana --action jump", "Test · Ana: jump"),
        ("acoes test --nd 11 --ca 0", "A DF above 10 always fails"),
        ("acoes test --nd 6 --ca 0 --dice 10", "may raise a 10"),
        ("acoes test --nd 6 --ca 0 --dice 6", "The narrator decides"),
        ("acoes test --nd 6 --ca 0 --dice 6 --combat", "the defence gets the advantage"),
        (f"{BOMB} --nd 12", "DF = 12 − (3 + 1 + 3 − 0) = 5"),
        (FIVE, "the bonus drops from 6 to 4"),
    ],
)
def test_a_result_explains_itself(command, words):
    assert words in proeza(command).out
