"""A throw that reads a non-player character's sheet keeps those numbers from the players."""

import json
import re

import pytest

import proeza
from proeza.render.bbcode import bbcode
from tests.campaign.games.arena import ARENA, arena_table, changed
from tests.campaign.log import second_verifier
from tests.campaign.tables import data, refused, verified

ATTACK = {"character": "Ana", "opponent": "Orc", "atributo": "força"}
DUEL = {"character": "Iria", "skill": "espada", "opponent": "Guardián", "against_skill": "lanza"}


def all_seen(campaign):
    """What players can read in any form, without hashes and times, where any digits turn up."""
    public = campaign.as_player()
    entries = list(public.entries())
    texts = [*public.export(), *(json.dumps(entry.data()) for entry in entries)]
    texts += (bbcode(entry.report(), "pt") + proeza.explain(entry) for entry in entries)
    return re.sub(r"[a-z0-9]{16,}|\d{4}-[\dT:-]+Z", "", "\n".join(texts))


def told(campaign, written):
    return proeza.explain(campaign.as_player().entry(written.entries[-1].number))


@pytest.fixture
def arena(local):
    campaign = arena_table(local)
    campaign.do("edit", character="Orc", set={"Defesa": -777})
    return campaign


def test_a_player_gets_their_own_arithmetic_and_the_outcome_but_not_the_defence(arena):
    written = arena.throw("ataque", **ATTACK, dice=[11, 5])
    assert re.search(r"against Orc.*11 \+ 3 = 14.*Acerto.*dano: 8", told(arena, written), re.DOTALL)
    assert "777" not in all_seen(arena)
    assert "777" in proeza.explain(written.entries[0])
    assert (verified(arena).rulings, verified(arena.as_player()).sealed) == (1, 1)
    assert second_verifier.verify("".join(arena.as_player().export()))["entries"] == 4


def test_a_call_is_published_as_its_die_falls(arena):
    call = data(arena.throw("ataque", **ATTACK, call=True))["entry"]
    answer = data(arena.as_player("Ana").do("answer", call=call, nonce="a-good-nonce"))
    assert answer["outcome"] in ("critico", "acerto", "erro")
    assert arena.overview().calls == ()
    assert "777" not in all_seen(arena)


def test_a_monster_s_attack_shows_the_damage_and_not_its_bonus(local):
    arena = arena_table(local, definition=changed(ARENA, "max = 10", "max = 999"))
    arena.do("edit", character="Orc", set={"Força": 777})
    written = arena.throw("ataque", character="Orc", opponent="Ana", atributo="força", dice=[9, 4])
    assert "dano: 781" in told(arena, written)
    assert "777" not in all_seen(arena)
    assert "d8: 4" not in all_seen(arena)  # which would give the 777 away


def test_a_contest_keeps_the_monster_s_skill_and_total(local_saga):
    local_saga.do("edit", character="Guardián", set={"Habilidades": "Lanza 7770"})
    written = local_saga.throw("contest", **DUEL, dice=[4, 2])
    assert data(written)["totals"] == [16, 7772]
    assert "12 + 4" in told(local_saga, written)
    assert local_saga.as_player().call(data(written)["entry"]).outcome == "loss"
    assert not re.search("7[.,]?77[02]|7[.,]?756", all_seen(local_saga))


@pytest.mark.parametrize(
    ("notation", "telling"),
    [("(Fuerza)d20kh1>=12", r'"faces": ?\[\d'), ("1d(Fuerza)", r"d7\b|\[7\]")],
)
def test_dice_do_not_give_a_number_away(local_saga, notation, telling):
    written = local_saga.throw("roll", character="Guardián", notation=notation)
    assert not re.search(telling, all_seen(local_saga))
    assert local_saga.as_player().call(data(written)["entry"]).outcome is not None


def test_a_campaign_may_choose_to_show_them_from_then_on(arena):
    arena.throw("ataque", **ATTACK, dice=[11, 5])
    with refused("forbidden"):
        arena.as_player("Ana").do("show-numbers", shown=True)
    arena.do("show-numbers", shown=True)
    assert "777" not in all_seen(arena)
    assert "777" in told(arena, arena.throw("ataque", **ATTACK, dice=[11, 5]))


def test_revealing_everything_keeps_them_and_revealing_that_throw_shows_them(arena):
    call = data(arena.throw("ataque", **ATTACK, dice=[11, 5]))["entry"]
    arena.throw("teste", character="Ana", atributo="força", nivel=9, hidden=True)
    arena.do("reveal", all=True)
    assert "777" not in all_seen(arena)
    arena.do("reveal", call=call)
    assert "777" in all_seen(arena)
    assert verified(arena.as_player()).sealed == 0


def test_a_throw_between_players_stays_open(arena):
    written = arena.throw("ataque", **ATTACK | {"opponent": "Rui"}, dice=[11, 5])
    assert "Defesa 11" in told(arena, written)
