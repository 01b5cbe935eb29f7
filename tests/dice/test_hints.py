"""Mechanics never pass for a label, and a hint that is followed gives what it says."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from proeza.dice import as_written_today, parse
from proeza.rules.dice_odds import read_expressions
from proeza.text import LANGUAGES, ProezaError
from tests.dice.strategies import noise

MEANT = {
    "1d20+5": [
        *["1d20 mais 5", "1d20 MÁS 5", "1d20 ma\u0301s 5", "1d20 plus 5", "1d20mais5", "1d20 5"],
        *["1d20 mais cinco", "1d20 com bônus de 5", "1d20 modificador 5", "1d20++5", "/r 1d20+5"],
        *["dado de 20 mais 5", "(1d20+5"],
    ],
    "2d10-1": ["2d10 menos 1", "2d10 minus one", "2d10 con penalizador de 1", "2d10 — 1"],
    "(1d8+3)*2": ["1d8+3 vezes 2", "1d8+3 por 2", "1d8+3 times two", "1d8+3 em dobro"],
    "2d6/2": ["2d6 dividido por 2", "2d6 entre 2", "2d6 half", "2d6 a la mitad", "2d6//2"],
    "1d6*3/2": ["1d6*1,5", "1d6 x 1.5"],
    "1d20+2d6": ["1d20 e 2d6", "1d20 mais 2 dados de 6", "1d20+2 dados de 6", "1d20 2d6"],
    "5d10>>6": [
        *["5d10 dif 6", "5d10dif6", "5d10 dificultad: 6", "5d10 difficulty 6", "5d10 6+"],
        *["5d10 6 ou mais", "5d10 sucesso em 6", "5d10 target 6"],
    ],
    "1d20+3>=15": [
        *["1d20+3 CD 15", "1d20+3 dc15", "1d20+3 (ND 15)", "1d20+3 vs. CA 15", "1d20+3 contra 15"],
        *["1d20+3 pelo menos 15", "1d20+3 al menos 15", "1d20 CD 15 mais 3", "1d20>=15 mais 3"],
    ],
    "3d6>=12": ["3d6 dificuldade 12"],
    "1d20>10": ["1d20 mais de 10", "1d20 mayor que 10", "1d20 over 10"],
    "1d100<45": ["1d100 under 45", "1d100 menos de 45", "1d100 abaixo de 45"],
    "1d100<=45": ["1d100 45 o menos", "1d100 menor ou igual a 45", "1d100 at most 45"],
    "2d20kh1": [
        *["1d20 vantagem", "1d20 con ventaja", "d20 adv", "1d20 (advantage)", "1d20vantagem"],
        *["2d20 vantagem", "vantagem 1d20", "max(2d20)", "2d20 o maior"],
    ],
    "2d20kl1+1d4": ["1d20+1d4 desvantagem", "1d20+1d4 desventaja", "1d20+1d4 dis"],
    "4d6kh3": [
        *["4d6 hk3", "4d6hk3", "4d6kh 3", "4d6k 3", "4d6 kh3", "4d6 kh 3", "4d6b3", "4d6 keep 3"],
        *["4d6 mantém os 3 maiores", "4d6 los tres mejores", "4d6 keep highest 3"],
    ],
    "3d6kh2": ["3 d6kh2"],
    "4d6kh3+1": ["4d6+1 kh3"],
    "4d6dl1": ["4d6 drop lowest", "4d6droplowest", "4d6 quita el menor", "4d6 menos o menor"],
    "3d10dl1dh1": ["3d10 mediana", "3d10dl1dh 1", "3d10 dl1dh1"],
    "3d6!": ["3d6 e", "3d6e6", "3d6x", "3d6 !", "3d6!6", "3d6! 6", "3d6 explodindo", "3d6 explota"],
    "2d6ro1": ["2d6 rerolar 1", "2d6 reroll ones", "2d6 relanzar los 1", "2d6ro 1", "2d6 ro1"],
    "2d6ro<=2": ["2d6 reroll 1s and 2s"],
    "2d10": [
        *["2 dados de 10", "2 dados de diez caras", "dois dados de dez", "2 dice of 10 sides"],
        *["2 ten-sided dice", "2 d10", "2d 10", "2 d 10", "2dados de 10", "2 de 10"],
    ],
    "6#4d6": ["6 4d6", "6x4d6", "6 # 4d6", "4d6 6 vezes", "4d6 seis veces", "6 times 4d6"],
    "6#4d6dl1": ["6#4d6 descarta o menor"],
    "1d20 # dano": ["1d20dano", "1d20#dano", "1d20, dano", "dano 1d20"],
    "1d20 # kill": ["1d20kill"],
    "1d20+3 # Força": ["1d20 Força +3", "1d20 Força mais 3", "1d20 mais 3 # Força"],
    "2d20kh1+5>=15 # ataque": ["1d20 ataque com vantagem mais 5 CD 15"],
}


def refusal(text):
    with pytest.raises(ProezaError) as refused:
        parse(text)
    return refused.value


@pytest.mark.parametrize(
    ("typed", "meant"), [(typed, meant) for meant, texts in MEANT.items() for typed in texts]
)
@pytest.mark.slow
def test_a_refusal_offers_the_roll_that_was_meant(typed, meant):
    error = refusal(typed)
    assert error.data()["error"]["suggestion"] == meant
    for language in LANGUAGES:
        assert meant in error.message.text(language)
        assert parse(meant).reading().text(language) in error.message.text(language)


@pytest.mark.parametrize(
    "typed",
    [
        *["1d6r1", "2d6--2", "1d6d6", "1d6!5", "1d6 explode 5", "1d20 2 flechas", "2 dados"],
        *["1d20 ataque 2d6 dano", "1d20 mais força", "1d20 força +1.5", "1d1 e", "4d6q3"],
        *["2d1o+3", "1d2o", "2d20 pior dado", "4d10 f1 t8", "4d10 f1 mais 2", "5d10 hits on 8"],
        *["2d20kl1 vantagem", "2d6 ignora 1", "2d20 fica o alto", "3d6 só os pares", "1d20 B3"],
        pytest.param("1d20 mais 5 " + "a" * 200, id="long"),
    ],
)
def test_nothing_is_offered_where_it_would_be_a_blind_guess_or_be_refused(typed):
    error = refusal(typed)
    assert "suggestion" not in error.data()["error"]
    assert "Did you mean" not in str(error)


@pytest.mark.parametrize(
    "text",
    [
        *["1d20 sala 3", "2d6 dano de fogo!", "2d6 alvo 2", "1d6 dano por 3 turnos", "1d20 orc 2"],
        *["1d20 contra 2 goblins", "8d6 dano explosivo", "1d8+3 de um goblin", "1d20 🔥 fogo"],
        *["1d20 (Percepção)", "1d20 ¡tirada de percepción!", "1d20 d'água", "1d8 cura PV"],
        *["1d8 dado de vida", "1d20 vs goblin", "1d20 p/ acertar", "1d20 atacar o mais fraco"],
    ],
)
def test_an_ordinary_label_stays_a_label(text):
    dice, _space, label = text.partition(" ")
    assert (parse(text).text, parse(text).label) == (dice, label)


@pytest.mark.parametrize(
    ("typed", "fragment", "reading"),
    [
        ("1d6r1", "ro1", "rerolling once on 1"),
        ("1d6r1", "rr1", "for as long as 1 comes up"),
        ("1d6ro<3", "ro<=3", "once on 3 or less"),
        ("1d6ro<3", "ro<=2", "once on 2 or less"),
        ("1d6d8", "+1d8", "plus 1 die of 8 sides"),
        ("1d6d8", "dl8", "dropping the 8 lowest"),
        ("1d6!5", "!", "one more die for each highest face"),
    ],
)
def test_a_hint_with_a_choice_names_pieces_that_fit(typed, fragment, reading):
    error = refusal(typed)
    assert f" {fragment} " in str(error)
    assert reading in parse(typed[: error.position - 1] + fragment).reading().text()


@pytest.mark.parametrize(
    ("typed", "says"),
    [("1d20+Força", True), ("2d6 - Medo + 1", True), ("1d20+", False), ("ataque", False)],
)
def test_a_name_among_the_dice_is_sent_to_a_campaign(typed, says):
    assert ("only in a campaign" in str(refusal(typed))) == says


def test_among_rolls_to_compare_the_whole_list_is_offered():
    with pytest.raises(ProezaError) as refused:
        read_expressions("3d6; 4d6hk3 ; 1d20")
    assert refused.value.suggestion == "3d6; 4d6kh3; 1d20"


HEADS = ["1d20", "4d6", "5d10+2", "2", "3#2d6", "4d6kh", "2d6!", "1d20>=10", "+d20", "1d6x6", "4dF"]
WORDS = sorted({word for texts in MEANT.values() for text in texts for word in text.split()})
slips = st.builds(
    lambda head, gap, words: head + gap + " ".join(words),
    st.sampled_from(HEADS),
    st.sampled_from([" ", ""]),
    st.lists(st.sampled_from(WORDS), max_size=3),
)


@settings(max_examples=600)
@given(slips | noise)
def test_following_any_hint_gives_what_it_says(text):
    try:
        parse(text)
    except ProezaError:
        message, suggestions = str(error := refusal(text)), error.suggestions
    else:
        return
    assert ("Did you mean" in message) == bool(suggestions)
    for suggestion in suggestions:
        meant = parse(suggestion)
        assert (
            f"“{suggestion}” ({meant.reading().text()})" in message or f"“{suggestion}”?" in message
        )
        assert suggestion == meant.text + (f" # {meant.label}" if meant.label else "")
    if as_label := re.search(r"only a label, write “(.*?) # (.*?)”\.", message):
        dice, label = as_label.groups()
        followed = parse(as_written_today(f"{dice} # {label}", 2))
        assert (followed.root, followed.label) == (parse(as_written_today(dice, 2)).root, label)


@given(st.sampled_from(HEADS[:3]), st.lists(st.sampled_from(WORDS), min_size=1, max_size=4))
def test_anything_after_the_mark_is_a_label(dice, words):
    expression = parse(f"{dice} # {' '.join(words)}")
    assert (expression.text, expression.label) == (dice, " ".join(words))
