import pickle

import pytest
from hypothesis import assume, given, settings

from proeza.dice import GivenDice, SeededDice
from proeza.dice.formulas import (
    Scope,
    Step,
    check_name,
    holds,
    parse_formula,
    work_out,
    work_out_condition,
)
from proeza.dice.formulas.odds import throw_odds
from proeza.text import ProezaError
from tests.dice.formulas.throws import from_source, steps_of, whens_of, worked
from tests.dice.strategies import expressions, groups, parsed

TERMS = {"Força": 3, "n": 2, "zero": 0, "df": 7, "menos": -4, "d": 1, "x": 5, "d20_extra": 9}


@pytest.mark.parametrize(
    ("formula", "faces", "value"),
    [
        ("FORCA + força + forc\u0327a", [], 9),
        ("df + 2dF + d + d6 + x*x + d20_extra", [1, 1, 4], 48),
        ("(n)d10", [4, 9], 13),
        ("(menos)d10", [], 0),
        ("1d(df)", [7], 7),
        ("d(df)", [7], 7),
        ("(n)d(n + 1)", [3, 3], 6),
        ("(n)dF", [-1, -1], -2),
        ("4d6kh(n)", [1, 5, 2, 6], 11),
        ("4d6kh(menos)", [1, 5, 2, 6], 0),
        ("4d6dl(d)dh(n)", [1, 5, 2, 6], 2),
        ("4d6dh(n)dl(d)", [1, 5, 2, 6], 2),
        ("3d10>>(df)", [6, 7, 8], 2),
        ("2d6ro<=(n)", [2, 3, 1], 4),
        ("1d6rr(n)", [2, 2, 5], 5),
        ("1d6rr>=(x)", [5, 6, 4], 4),
        ("1d(df)!!", [7, 2], 9),
        ("(1d4)d(1d8)kh(1d2)", [3, 6, 1, 2, 5, 4], 5),
        ("if(n, 1d6, 1d8 / zero)", [6], 6),
        ("se(zero; 1d6; 1d8)", [8], 8),
        ("si(menos,1,2)", [], 1),
        ("not 1 = 2", [], 1),
        ("not zero and zero", [], 0),
        ("1 or 1 and 0", [], 1),
        ("not not 7", [], 1),
        ("não não não 7", [], 0),
        ("NÃO zero e (n ou zero) y no(zero) o zero", [], 1),
        ("0 and 1d6", [3], 0),
        ("1 or 1d6", [3], 1),
        ("mod(47, 10) + resto(-1; 10)", [], 16),
        ("menos / 3 + ceil(df / n) + abs(menos) + máx(1; n; 0)", [], 8),
        ("n ≥ 2 and\n n ≠ 3", [], 1),
    ],
)
def test_a_formulas_value(formula, faces, value):
    assert worked(f"v = {formula}", faces, **TERMS).values == {"v": value}


@pytest.mark.parametrize(
    ("pool", "faces", "reading", "value"),
    [
        ("4d10", [1, 7, 7, 10], "count(p >= 7)", 3),
        ("4d10", [1, 7, 7, 10], "contar(p > 7)", 1),
        ("4d10", [1, 7, 7, 10], "count(p <= 7)", 3),
        ("4d10", [1, 7, 7, 10], "count(p < 7)", 1),
        ("4d10", [1, 7, 7, 10], "count(p = 3 + 4)", 2),
        ("4d10", [1, 7, 7, 7], "count(p <> highest(p))", 1),
        ("4d10kh2 + 100", [1, 7, 7, 10], "count(p <= 7)", 1),
        ("2d6 + 1d8", [2, 3, 8], "maior(p) * 10 + menor(p)", 82),
        ("2d6ro1", [1, 4, 3], "lowest(p)", 3),
        ("1d6!", [6, 2], "mayor(p)", 6),
        ("1d6!!", [6, 2], "highest(p)", 8),
        ("3d10>>8", [2, 3, 9], "highest(p)", 9),
        ("2dF", [-1, -1], "highest(p)", -1),
        ("if(0, 1d6, 3)", [], "highest(p) + lowest(p) + count(p >= 0)", 0),
    ],
)
def test_a_reading_sees_the_dice_that_were_kept(pool, faces, reading, value):
    assert worked(f"p = {pool}; v = {reading}", faces).values["v"] == value


@settings(max_examples=100)
@given(expressions(groups(explosions=("", "!", "!!"))))
def test_plain_notation_means_the_same_in_a_formula(text):
    assume("dF" not in text.replace("1dF", "").replace("2dF", "").replace("3dF", ""))
    roll = parsed(text).roll(SeededDice(text))
    step = worked(f"v = {text}", roll.faces).steps["v"]
    assert (step.value, step.groups) == (roll.total, roll.groups)


@pytest.mark.parametrize(
    ("formula", "faces", "working"),
    [
        ("1d20 + força + zero", [17], "17 + 3 + 0"),
        ("if(n > 1, (n)d8 + menos, 0)", [5, 6], "11 + (−4)"),
        ("(n - 1) * -x / 2", [], "(2 − 1) × (−5) / 2"),
        ("-menos", [], "−(−4)"),
        ("n = 20 or n > 1 and not x >= df", [], "2 = 20 ou (2 > 1 e não (5 ≥ 7))"),
        ("max(n, df) + ceil((n + 1) / 2)", [], "max(2, 7) + ceil((2 + 1) / 2)"),
        ("mod(df, 2) * 10", [], None),
        ("if(zero, n + 1, 2d20kh1)", [3, 4], None),
    ],
)
def test_the_working_shows_the_branch_taken_with_its_values(formula, faces, working):
    result = worked(f"v = {formula}", faces, **TERMS)
    shown = pickle.loads(pickle.dumps(result)).steps["v"].working
    assert (shown and shown.text("pt")) == working


@pytest.mark.parametrize(
    ("text", "deciding", "fixed"),
    [
        ("1d20 + if(n, x, 2) + (2)d6kh1", set(), ("1d20", "2d6kh1")),
        ("(n + 1)d6 + x", {"n"}, None),
        ("if(x > 2, 1d6, n)", {"x"}, None),
    ],
)
def test_a_formula_knows_what_decides_its_dice(text, deciding, fixed):
    formula = parse_formula(text, Scope(("n", "x")))
    assert (formula.dice_names, formula.fixed_dice) == (deciding, fixed)


def test_a_condition_reads_both_sides():
    steps = steps_of("p = 2d6; total = p + bonus", ["bonus"])
    roll = from_source(GivenDice([1, 2, 6, 3]))
    own = work_out(steps, {"bonus": 8}, roll)
    other = work_out(steps, {"bonus": True}, roll, after=own)
    texts = ["total > against.total", "highest(against.p) = 6", "AGAINST.Bônus = bonus"]
    whens = whens_of(texts, steps, ["bonus"], opposed=True)
    assert [holds(when, own, other) for when in whens] == [True, True, False]
    assert work_out_condition(whens[0], own, other).working.text() == "11 > 10"
    assert (whens[1].names, whens[1].against, own.faces) == (set(), {"p"}, (1, 2))


@pytest.mark.parametrize(
    ("formula", "position", "words"),
    [
        ("1d20 + forsa", 8, "Did you mean “Força”?"),
        ("depois + 1", 1, "not worked out yet"),
        ("nd6", 1, "Did you mean “(n)d6”?"),
        ("2dlados", 2, "a name goes in brackets"),
        ("(n) d6", 5, "a name goes in brackets"),
        ("4d6khn", 4, "a name goes in brackets"),
        ("1d20 ataque", 6, "“ataque” does not fit"),
        ("1d20 # ataque", 6, "no label"),
        ("3#1d6", 2, "no repeats"),
        ("2d6x2", 4, "write *"),
        ("2 x 3", 3, "write *"),
        ("n(2)", 1, "write *"),
        ("n == 2", 4, "written ="),
        ("n != 2", 3, "written <>"),
        ("n => 2", 4, "written >="),
        ("if(n && n, 1, 2)", 6, "written and"),
        ("n % 2", 3, "mod(A, B)"),
        ("1 < n < 3", 7, "cannot be chained"),
        ("if(n, 1)", 1, "if(total >= 10, 1d6, 0)"),
        ("se n", 1, "se(total >= 10, 1d6, 0)"),
        ("max(1,5; 2)", 8, "either , or ;"),
        ("n * 1,5", 5, "*3/2"),
        ("count(p)", 1, "count(pool >= 7)"),
        ("count(2d6 > 3)", 1, "count(pool >= 7)"),
        ("count(n > 3)", 1, "“n” rolls no dice"),
        ("highest(soma)", 1, "“soma” rolls no dice"),
        ("maior(p, n)", 8, "max(A, B)"),
        ("higest(p)", 1, "Did you mean “highest”?"),
        ("against.p", 1, "opposed throw"),
        ("n and", 6, "ends too soon"),
        ("n + or", 5, "“or” does not fit"),
        ("(n", 3, "closing bracket"),
        ("n)", 2, "never opened"),
        ("", 1, "ends too soon"),
        ("n / 0", 5, "includes zero"),
        ("mod(n, 1d2 - 1)", 1, "includes zero"),
        ("1d(0)", 1, "at least one side"),
        ("1d(n)!!>=4", 6, "(1d(n)!!)>=4"),
        ("9999d6", 1, "at most 10000 dice"),
        ("99999999 * 99999999 * n", 12, "could pass the limit"),
        ("(" * 51 + "n" + ")" * 51, 51, "at most 50 deep"),
        ("n" + " " * 1000, 1001, "at most 1000 characters"),
        ("__import__('os')", 1, "not a function"),
    ],
)
def test_a_mistake_is_refused_with_its_position(formula, position, words):
    scope = Scope(("Força", "n"), steps_of("p = 2d6; soma = p + 1"), later=("Depois",))
    with pytest.raises(ProezaError) as refusal:
        parse_formula(formula, scope)
    assert words in str(refusal.value)
    assert refusal.value.position == position


def test_a_condition_has_no_dice():
    with pytest.raises(ProezaError, match="character 5: Dice cannot be rolled here"):
        parse_formula("1 + (2)d6", Scope(dice=False))


@pytest.mark.parametrize("opening", ["(", "if(n,0,", "1d6kh(", "1d6ro(", "not -(", "count(p>"])
def test_the_deepest_formula_fits_the_stack(opening):
    depth = 25 if "d6" in opening else 50
    steps = steps_of(f"p = 1d6; v = {opening * depth}n{')' * depth}", ["n"])
    result = work_out(steps, {"n": 0}, from_source(SeededDice("deep")))
    assert pickle.loads(pickle.dumps(result)) == result
    assert steps[1].formula.dice_names <= {"n"}
    assert result.values["v"] in throw_odds(steps, {"n": 0}, result="v").result
    with pytest.raises(ProezaError, match="50 deep"):
        steps_of(f"p = 1d6; v = {opening * (depth + 1)}n{')' * (depth + 1)}", ["n"])


@pytest.mark.parametrize("name", ["Força", "_a", "total_2", "df", "d", "dano", "d6s", "max", "x"])
def test_a_good_name_can_be_read(name):
    check_name(name)
    assert worked(f"v = 1 + {name}", **{name: 2}).values == {"v": 3}


@pytest.mark.parametrize(
    "name", ["", "2a", "a b", "a-b", "a.b", "x²", "E", "Não", "mod", "d20", "D6kh1", "a" * 61]
)
def test_a_name_that_no_formula_could_read_is_refused(name):
    with pytest.raises(ProezaError, match="name"):
        check_name(name)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("v = 1 / zero", "In “v”: This divides by zero."),
        ("v = mod(1, zero)", "divides by zero"),
        ("v = 0 and 1 / zero", "divides by zero"),
        ("v = 1d(zero)", "at least one side"),
        ("v = 1d(n * 1000000)", "at most 1000000 sides"),
        ("v = 1d(n - 1)!", "always explode"),
        ("v = 1d2rr<=(n)", "without end"),
        ("v = (n * 999999999)d6", "at most 10000 dice"),
        ("a = (n * 3000)d6; v = (n * 3000)d6", "In “v”: A throw can draw at most 10000 dice"),
        ("v = (n * 4500)d2!", "Explosions ran past"),
        (
            "; ".join(["a0 = n"] + [f"a{i + 1} = a{i} * a{i}" for i in range(49)]),
            "In “a6”: A value",
        ),
    ],
)
def test_what_depends_on_values_is_refused_as_it_is_rolled(text, words):
    terms = {"zero": 0, "n": 2}
    with pytest.raises(ProezaError, match=words):
        work_out(steps_of(text, terms), terms, from_source(SeededDice("refused")))


def test_both_sides_share_the_limit_on_dice():
    steps, roll = steps_of("v = 6000d6"), from_source(SeededDice("many"))
    with pytest.raises(ProezaError, match="at most 10000 dice"):
        work_out(steps, {}, roll, after=work_out(steps, {}, roll))


def test_only_one_branch_counts_against_the_limit_on_dice():
    step = Step("v", parse_formula("if(n, 6000d6, 6000d8)", Scope(("n",))))
    assert len(work_out([step], {"n": 1}, from_source(SeededDice("many"))).faces) == 6000


def test_dice_as_the_number_of_times_are_named_as_the_fault():
    with pytest.raises(ProezaError, match="The number of times cannot be dice"):
        parse_formula("times(w, 1d3)", Scope(("w",), dice_terms=("w",)))
