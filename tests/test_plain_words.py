"""What a player reads first of a ruling is true, and has no arithmetic in it."""

import re
import tomllib
from itertools import product

import pytest

from proeza import ProezaError, acoes, aedos, catalog, explain
from proeza.campaign.calls.summary import summary
from proeza.text import plain
from tests.campaign.tables import aedos_table


def reason(result, language="en"):
    said = result.gist().verdict.reason
    return plain(said, language) if said else ""


def needed(result):
    return int(re.search(r"needed (\d+)", reason(result))[1])


def ready(name, dice, **terms):
    return catalog.named(name.partition(".")[0], ()).by_name[name].read(terms).resolve(dice=dice)


@pytest.mark.parametrize("df", range(2, 10))
def test_a_test_needs_one_more_than_its_df(df):
    results = [acoes.Test(nd=df + 3, ca=3).resolve(dice=[face]) for face in range(2, df + 2)]
    assert set(map(needed, results)) == {df + 1}


def test_a_check_needs_one_more_than_its_difficulty():
    result = aedos.Check(subtotal=6, difficulty=10).resolve(dice=[4])
    assert (result.outcome, reason(result, "es")) == ("failure", "10, y necesitaba 11")


def test_a_miss_is_compared_with_the_nearest_outcome_and_not_the_best():
    for dice in product((1, 2, 3), repeat=2):
        result = ready("2d6.movimento", dice)
        assert (
            reason(result, "pt") == f"Total {sum(dice)}, e precisava de 7 para “Sucesso com custo”"
        )
        assert f"Total {sum(dice)} < 7" in explain(result, "pt")


def test_a_plain_success_is_compared_with_what_would_have_failed():
    assert reason(ready("d100.teste", [61], pericia=70)) == "Roll 61, and needed 70 or less"


@pytest.mark.parametrize(
    ("die", "words"),
    [(17, "Total 20, and needed 15"), (11, "Total 14, and needed 15"), (1, "Die 1")],
)
def test_a_natural_one_is_mentioned_only_when_it_came_up(die, words):
    dice = [die, 4] if die == 17 else [die]
    assert reason(ready("d20.ataque", dice, ca=15, atributo=3)) == words


@pytest.mark.parametrize("key", catalog.ready_titles())
def test_no_example_of_a_ready_game_has_a_formula_or_bare_numbers_for_a_reason(key):
    throws = tomllib.loads(catalog.named(key, ()).definition)["throws"]
    examples = [(name, x) for name, own in throws.items() for x in own["examples"] if "dice" in x]
    results = [
        ready(f"{key}.{name}", x["dice"], **x.get("terms", {}))
        for name, x in examples
        if "opponent" not in x
    ]
    said = [reason(result, "pt") for result in results]
    assert any(said)
    assert [words for words in said if re.search(r"\w\(|^[\d−]+ [=<>≥≤]", words)] == []
    assert not any("resto(" in explain(result, "pt") for result in results)


def test_the_director_is_waited_for_in_good_spanish(local):
    campaign = aedos_table(local)
    campaign.throw("luck", character="Iria", call=True)
    told = summary(campaign.as_player().calls(1)[0], campaign.game)
    assert told.standing.text("es") == "Falta por tirar: Iria y Director"


def test_an_unknown_game_is_refused_in_one_language():
    with pytest.raises(ProezaError) as caught:
        catalog.named("nada", catalog.games())
    assert "no es uno de los juegos" in caught.value.message.text("es")
