import pytest
from hypothesis import given, settings

from proeza.dice import SERVER_BUDGET, SeededDice, parse
from proeza.text import LANGUAGES, ProezaError
from tests.dice.strategies import expressions, groups, noise, parsed


@pytest.mark.parametrize(
    ("typed", "text", "label"),
    [
        ("1D20", "1d20", ""),
        ("d%", "1d100", ""),
        ("4df", "4dF", ""),
        ("1d20 – 2", "1d20-2", ""),
        ("1d20\u00a0−\u00a02 × 3 ÷ 2 ≥ 4", "1d20-2*3/2>=4", ""),
        ("\ufeff２ｄ６＋１\u200e", "2d6+1", ""),
        ("1d6x10", "1d6*10", ""),
        ("1d6 X 10", "1d6*10", ""),
        ("1d20+-1", "1d20+(-1)", ""),
        ("+3+1d6", "3+1d6", ""),
        ("4d6k3", "4d6kh3", ""),
        ("4d6k", "4d6kh1", ""),
        ("4d6d1", "4d6dl1", ""),
        ("3d10dh1dl1", "3d10dl1dh1", ""),
        ("4d6ns", "4d6", ""),
        ("4d6kns+1", "4d6kh1+1", ""),
        ("4d6nsk3", "4d6kh3", ""),
        ("4d6dh", "4d6dh1", ""),
        ("5d10>>7kh3!ro≤2", "5d10ro<=2!kh3>>7", ""),
        ("5d10 >> 7 + 1", "5d10>>7+1", ""),
        ("4dFro-1", "4dFro-1", ""),
        ("(1d6!)>5", "(1d6!)>5", ""),
        ("((1d6))+(2*3)", "1d6+2*3", ""),
        ("MAX( 1d6 , 2,3 )", "max(1d6,2,3)", ""),
        ("ceil(1d6*3/2)", "ceil(1d6*3/2)", ""),
        ("6#4d6kh3 atributos", "6#4d6kh3", "atributos"),
        ("1d20+2 Percepção", "1d20+2", "Percepção"),
        ("1d20 dano", "1d20", "dano"),
        ("1d20 kill", "1d20", "kill"),
        ("1d20 rolar", "1d20", "rolar"),
        ("1d20 e depois", "1d20", "e depois"),
        ("1d20 kkkk", "1d20", "kkkk"),
        ("1d6 d'água", "1d6", "d'água"),
        pytest.param("1d6 " + "r" * 990 + "a", "1d6", "r" * 990 + "a", id="no backtracking"),
        ("1d20 sala 5", "1d20", "sala 5"),
        ("1d20 — ataque", "1d20", "— ataque"),
        ("1d20 – 2 flechas", "1d20-2", "flechas"),
        ("1d20 # 2d6 +3 kh1", "1d20", "2d6 +3 kh1"),
        ("1d20 # a\nb\x1b\u202e", "1d20", "a b"),
    ],
)
def test_spellings(typed, text, label):
    expression = parse(typed)
    assert (expression.text, expression.label) == (text, label)


AMBIGUOUS, INVALID, LIMIT = "ambiguous_notation", "invalid_notation", "limit_exceeded"


@pytest.mark.parametrize(
    ("typed", "code", "position", "hint"),
    [
        ("1d6r1", AMBIGUOUS, 4, "rr1"),
        ("1d6r<=2", AMBIGUOUS, 4, "ro<=2"),
        ("1d6ro<3", AMBIGUOUS, 4, "ro<=2"),
        ("1d6!5", AMBIGUOUS, 4, "write !"),
        ("1d6e6", AMBIGUOUS, 4, "write !"),
        ("2d6--2", AMBIGUOUS, 4, "2d6-(-2)"),
        ("2d6 – −2", AMBIGUOUS, 5, "2d6-(-2)"),
        ("2d6++2", AMBIGUOUS, 4, "2d6+2"),
        ("1d6//2", AMBIGUOUS, 4, "single /"),
        ("2 d6", AMBIGUOUS, 3, "“2d6”"),
        ("6x4d6", AMBIGUOUS, 2, "6#4d6"),
        ("6 # 4d6", AMBIGUOUS, 3, "6#4d6"),
        ("1d6d6", AMBIGUOUS, 4, "+1d6"),
        ("4d6d", AMBIGUOUS, 4, "dl1"),
        ("1d6!>5", AMBIGUOUS, 4, "(1d6!)>5"),
        ("1d6!=3", AMBIGUOUS, 4, "(1d6!)=3"),
        ("1d6! > 5", AMBIGUOUS, 4, "(1d6!)>5"),
        ("4d6 kh3", AMBIGUOUS, 5, "#"),
        ("4d6 kh3 força", AMBIGUOUS, 5, "#"),
        ("1d6 !", AMBIGUOUS, 5, "#"),
        ("1d20 5", AMBIGUOUS, 6, "#"),
        ("1d20 — 2 flechas", AMBIGUOUS, 6, "#"),
        ("1d20 +2 força +3", AMBIGUOUS, 15, "#"),
        ("1d20 força \u200b– 3", AMBIGUOUS, 13, "#"),
        ("1d20 e 2d6", AMBIGUOUS, 6, "#"),
        ("1d20 ataque ≥ 15", AMBIGUOUS, 13, "#"),
        ("1d8 dano x2", AMBIGUOUS, 10, "#"),
        ("1d8 dano / 2", AMBIGUOUS, 10, "#"),
        ("1d8 ½", AMBIGUOUS, 5, "#"),
        ("4d6 força kh3", AMBIGUOUS, 11, "#"),
        ("1<1d6<5", INVALID, 6, "chained"),
        ("2#3#1d6", INVALID, 4, "repeat"),
        ("4d6kh3kl1", INVALID, 7, "only one"),
        ("5d6dl1dh1dl1", INVALID, 10, "only one"),
        ("1d6!!!", INVALID, 6, "only one"),
        ("1d6*1,5", INVALID, 5, "*3/2"),
        ("1d6*1.5", INVALID, 5, "*3/2"),
        ("1d6/1.5", INVALID, 5, "*2/3"),
        ("1d6*1.000", INVALID, 5, "no point or comma"),
        ("1d0", INVALID, 3, "side"),
        ("d1!", INVALID, 3, "without end"),
        ("1d6rr<=6", INVALID, 4, "without end"),
        ("1d6!rr<=5", INVALID, 5, "without end"),
        ("1d6/0", INVALID, 5, "zero"),
        ("1d6/(1d2-1)", INVALID, 5, "zero"),
        ("ceil(1d6/2+1)", INVALID, 1, "one division"),
        ("ceil((1d6/2)/2)", INVALID, 1, "one division"),
        ("max(2d6)", INVALID, 1, "2d6kh1"),
        ("(5d10)>>7", INVALID, 7, "5d10>>7"),
        ("", INVALID, 1, "2d6+1"),
        ("1d20+", INVALID, 6, "ends too soon"),
        ("(1d20", INVALID, 6, "closing bracket"),
        ("1d20)", INVALID, 5, "never opened"),
        ("1d20dano", INVALID, 5, "1d20 # dano"),
        ("1d2²", INVALID, 4, "“²”"),
        ("≥≥1d", INVALID, 1, "“≥”"),
        ("2d", INVALID, 2, "sides"),
        pytest.param("1d6 " + "a" * 997, LIMIT, 1001, "1000", id="characters"),
        pytest.param("(" * 51 + "1" + ")" * 51, LIMIT, 51, "50", id="nesting"),
        ("101#1d6", LIMIT, 1, "100"),
        ("0#1d6", LIMIT, 1, "100"),
        ("10001d6", LIMIT, 1, "10000"),
        ("5000d6+5001d6", LIMIT, 8, "10000"),
        ("100#101d6", LIMIT, 5, "10000"),
        ("5001d6ro1", LIMIT, 1, "rerolls"),
        ("1d1000001", LIMIT, 3, "1000000"),
        ("9007199254740992", LIMIT, 1, "9007199254740991"),
        ("9007199254740990+1d2-5", LIMIT, 18, "9007199254740991"),
    ],
)
def test_refusals(typed, code, position, hint):
    with pytest.raises(ProezaError) as refusal:
        parse(typed)
    error = refusal.value
    assert (error.code, error.position) == (code, position)
    assert hint in str(error)
    assert len({error.message.text(language) for language in LANGUAGES}) == 3


@pytest.mark.parametrize(
    "typed",
    [
        pytest.param("d6" + "+d6" * 332, id="longer when spelt in full"),
        pytest.param("abs(" * 49 + "1d6+(1+-1)" + ")" * 49, id="deeper when spelt in full"),
        "100#100d1000000",
        "(9007199254740991)",
    ],
)
def test_what_is_just_within_the_limits_is_read_and_can_be_read_again(typed):
    assert parse(parse(typed).text) == parse(typed)


@settings(max_examples=150)
@given(expressions(groups(explosions=("", "!", "!!")), most=6))
def test_printing_and_parsing_again_changes_nothing(text):
    expression = parsed(text)
    assert parse(expression.text) == expression


@settings(max_examples=800)
@given(noise)
def test_any_text_gives_a_result_or_a_refusal(text):
    try:
        expression = parse(text)
    except ProezaError as error:
        position = error.position
    else:
        position = 1
        assert parse(expression.text).root == expression.root
        assert expression.reading().text("pt")
        total = expression.roll(SeededDice(text)).total
        if expression.cost <= SERVER_BUDGET:
            assert total in expression.odds()
    assert 1 <= position <= len(text) + 1


def test_the_reading_is_in_words():
    assert parse("4d6k3").reading().text("pt") == "4 dados de 6 lados, mantendo os 3 maiores"
    assert parse("1d20+2>=15").reading().text("es") == (
        "éxito si 1 dado de 20 caras más 2 es al menos 15"
    )
    assert parse("2#1+d4*2").reading().text() == (
        "2 separate rolls of: 1 plus (1 die of 4 sides times 2)"
    )
