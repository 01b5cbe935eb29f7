"""Destiny that is rolled by itself, that lapses, and who counts as acting."""

from fractions import Fraction

import pytest

import proeza
from proeza.campaign.calls.rounds import SettleRound
from proeza.readers.tables import read_rows
from proeza.service.throws import odds_query
from tests.campaign.tables import data, notices, refused, verified

LOCK = {"character": "Iria", "attribute": "destreza", "difficulty": 10}  # Destreza 6
DUEL = {"character": "Guardián", "skill": "lanza", "opponent": "Iria", "against_skill": "espada"}


def status(saga):
    return [message.text() for message in saga.as_player().character("Iria").status]


@pytest.mark.parametrize("asked_for", [False, True])
def test_destiny_rolled_alone_goes_with_the_next_check_and_no_other(saga, asked_for):
    saga.throw("destiny", character="Iria", dice=[5])
    assert status(saga)[0].startswith("destiny waits for the next action: Row 5")
    saga.throw("quantity", notation="1d6", character="Iria")
    first = data(saga.throw("check", **LOCK, destiny=asked_for, dice=[3]))
    assert (first["total"], first["outcome"], first["faces"]) == (18, "success", [3])
    assert first == saga.entry(first["entry"]).data()
    assert status(saga) == ["destiny used"]
    assert data(saga.throw("check", **LOCK, dice=[3]))["total"] == 9
    assert verified(saga.as_player()).rulings == 4


def test_it_goes_with_a_call_that_was_already_waiting_and_with_a_defence(saga):
    call = data(saga.throw("contest", **DUEL, call=True))["entry"]
    saga.throw("destiny", character="Iria", dice=[4])
    saga.do("answer", call=call, seat=0, dice=[6])
    (entry,) = saga.as_player("Iria").do("answer", call=call, nonce="a-good-nonce").entries
    answer = saga.entry(entry.number).data()
    plain = 12 + answer["seats"][1]["dice"]["faces"][0]
    assert answer["totals"] == [17, plain + plain // 2]
    assert verified(saga).rulings == 2


def test_the_odds_count_on_the_die_that_waits(saga):
    saga.throw("destiny", character="Iria", dice=[4])
    (odds,) = odds_query(saga, "check", LOCK).solve(10**6)
    assert odds.success == Fraction(5, 6)  # 7 + 3 only equals 10; 8 + 4 beats it


def test_its_lost_action_is_owed_once_and_when_it_fails_the_action(saga):
    saga.throw("destiny", character="Iria", dice=[2])
    assert saga.character("Iria").lost_actions == 0
    assert data(saga.throw("check", **LOCK, dice=[6]))["outcome"] == "failure"
    assert saga.character("Iria").lost_actions == 1


def test_voiding_the_check_lets_the_die_wait_again(saga):
    alone = data(saga.throw("destiny", character="Iria", dice=[5]))["entry"]
    check = data(saga.throw("check", **LOCK, dice=[1]))["entry"]
    with refused("wrong_state", f"went with call {check}"):
        saga.do("void", entry=alone, reason="no")
    saga.do("void", entry=check, reason="otro dado")
    again = data(saga.throw("check", **LOCK, dice=[2]))
    assert again["total"] == 16
    for entry in (again["entry"], alone):
        saga.do("void", entry=entry, reason="no")
    assert status(saga) == ["destiny available"]
    assert verified(saga).voided_dice == 3


def test_only_the_first_row_of_a_round_takes_the_die(saga):
    saga.throw("destiny", character="Iria", dice=[5])
    rows = b"Personaje,Atributo,Dificultad,Caras\nIria,Destreza,10,3\nIria,Destreza,10,3"
    written = saga.run(SettleRound(read_rows(rows, None)))
    assert [entry.data()["total"] for entry in written.entries] == [18, 9]


def test_it_waits_in_plain_sight(saga):
    with refused("rule_forbids", "plain sight"):
        saga.throw("destiny", character="Iria", blind=True)


@pytest.mark.parametrize(
    ("throws", "who"), [(0, "Iria and Nuño"), (1, "Iria and Nuño"), (2, "Nuño")]
)
def test_ending_the_session_says_who_let_destiny_lapse(saga, throws, who):
    for name, terms in [("destiny", {"character": "Iria"}), ("check", LOCK)][:throws]:
        saga.throw(name, **terms)
    (entry,) = saga.do("next-session").entries
    assert f"Destiny went unused, and is lost: {who}\n" in proeza.explain(entry)
    assert data(saga.throw("check", **LOCK, dice=[3]))["total"] == 9
    assert verified(saga.as_player()).entries == entry.number + 1


def test_defending_is_not_acting(saga):
    assert notices(saga.throw("contest", **DUEL)) == ""
    assert notices(saga.throw("check", **LOCK)) == ""
    assert notices(saga.throw("contest", **DUEL)).count("has already acted") == 1


def test_a_call_does_not_deny_a_success_that_a_waiting_destiny_brings(saga):
    saga.throw("destiny", character="Iria", dice=[5])
    terms = {"character": "Iria", "skill": "espada", "difficulty": 19}
    (call,) = saga.throw("check", **terms, call=True).entries
    assert "No hay forma de tener éxito" not in proeza.explain(call, "es")
    assert "destino" in proeza.explain(call, "es").lower()
    assert data(saga.do("answer", call=call.number, dice=[6]))["outcome"] == "success"
