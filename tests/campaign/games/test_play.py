"""A game from a file is played in a campaign as the built-in ones are."""

import re

import pytest

import proeza
from proeza.campaign.calls.rounds import SettleRound
from proeza.campaign.calls.throw import MakeThrow
from proeza.readers.tables import read_rows
from proeza.render.formats import formatted
from proeza.rules.named_dice import faces_from, named_dice
from proeza.service.forum import for_posting
from tests.campaign.forum.boards import faces_at, fates, posted, record, rolled
from tests.campaign.games.arena import ARENA, arena_table, changed
from tests.campaign.tables import data, refused, verified
from tests.campaign.views.test_secrets import everything

ATTACK = {"character": "Ana", "opponent": "Orc", "atributo": "força"}


def post_of(campaign, written):
    return "\n".join(
        formatted(report, "en", "bbcode", "phpbb")
        for report in for_posting(campaign, written, None)
    )


def test_the_sheets_of_both_sides_give_the_terms_and_the_damage_is_dealt(arena):
    hit = data(arena.throw("ataque", **ATTACK, dice=[11, 5]))
    assert (hit["terms"], hit["outcome"], hit["total"]) == (
        {"atributo": 3, "defesa": 14},
        "acerto",
        8,
    )
    assert [seat["name"] for seat in hit["seats"]] == ["Ana"]
    assert arena.call(hit["entry"]).loser.name == "Orc"
    arena.do("scene", characters=["Ana", "Orc"])
    arena.do("adjust", character="Orc", value="PV", by="-total", call=hit["entry"])
    assert arena.character("Orc").tracked[0].value == 7
    miss = data(arena.throw("ataque", **ATTACK, dice=[10]))
    assert (miss["outcome"], arena.call(miss["entry"]).loser) == ("erro", None)
    assert verified(arena).rulings == 2
    with refused("invalid_value", "only one seat"):
        arena.throw("ataque", **ATTACK | {"opponent": "Ana"})


def test_an_opponent_is_listed_with_the_throw_and_erased_from_it(arena):
    number = data(arena.throw("ataque", **ATTACK | {"opponent": "Rui"}, dice=[2]))["entry"]
    assert arena.log(character="Rui")[-1].number == number
    arena.do("erase", character="Rui")
    assert "Rui" not in "".join(arena.export())
    assert verified(arena).rulings == 1


def test_each_side_of_an_opposed_throw_proves_its_own_dice(arena):
    against = {"opponent": "Rui", "against.atributo": "destreza"}
    number = data(arena.throw("disputa", **ATTACK | against, call=True))["entry"]
    for name in ("Rui", "Ana"):
        arena.as_player(name).do("answer", call=number, nonce=f"nonce-of-{name}")
    call = arena.call(number)
    ours, theirs = (sum(seat.dice.faces) for seat in call.seats)
    assert call.outcome == ("vence" if ours + 3 > theirs + 2 else "perde")
    assert (verified(arena).rulings, verified(arena).unproved_dice) == (1, 0)


# Each has numbers that stand nowhere else: a term, and the values that follow from it.
SECRETS = [
    ("teste", {"atributo": 7300, "nivel": 6100}, [11], "7300|7311|6100"),
    ("ataque", {"atributo": 7300, "defesa": 6100}, [11, 5], "7300|7311|7305|6100"),
    ("disputa", {"atributo": 7300, "against.atributo": 6100}, [1, 2, 3, 4], "730[03]|610[07]"),
]


@pytest.mark.parametrize("secrecy", ["hidden", "blind"])
@pytest.mark.parametrize(("throw", "terms", "dice", "numbers"), SECRETS)
def test_no_term_step_or_total_reaches_a_player(arena, throw, terms, dice, numbers, secrecy):
    options = {"character": "Ana", secrecy: True, **terms}
    cards = arena.players_would_see(MakeThrow(throw, options))
    written = arena.throw(throw, **options, dice=dice)
    if secrecy == "blind":
        arena.do("publish", call=written.entries[0].number)
    player = arena.as_player("Ana")
    seen = everything(player, after=2) + repr(cards) + post_of(arena, written)
    assert re.findall(numbers, re.sub(r"\d+-[a-z2-7]{16}", "", seen)) == []
    assert verified(player).sealed == 1
    arena.do("reveal", call=written.entries[0].number)
    assert re.search(numbers, everything(player, after=2))


def test_a_hidden_total_hides_its_faces_and_a_blind_throw_its_opponent(arena):
    player = arena.as_player("Ana")
    healed = data(arena.throw("cura", character="Ana", poder=40, dice=[4], hidden=True))["entry"]
    assert (player.call(healed).outcome, player.call(healed).seats[0].dice) == ("44", None)
    arena.throw("ataque", **ATTACK | {"opponent": "Rui"}, dice=[2], blind=True)
    assert not re.search("Rui|opponent|ataque", everything(player, after=healed))
    assert [entry.number for entry in player.log(character="Rui")] == [2]


def test_a_round_takes_its_numbers_from_the_sheets(arena):
    rows = "Personagem;Atributo;Nível;Dado\nAna;força;Fácil;7\nRui;destreza;10;7\n"
    written = arena.run(SettleRound(read_rows(rows.encode())))
    assert [entry.data()["outcome"] for entry in written.entries] == ["passa", "falha"]


def test_a_pasted_profile_becomes_a_sheet(arena):
    arena.do("paste", text="Nome: Bia\nForça: 2\nPV: 5/8\nPerícias: Ofício 3")
    bia = arena.character("Bia")
    assert (bia.sheet.sections["pericias"], bia.tracked[0].maximum) == ({"Ofício": 3}, 8)


# Dice that depend on earlier faces


def test_the_short_post_says_which_dice_may_follow(arena):
    post = post_of(arena, arena.throw("ataque", **ATTACK, vantagem=True, call=True))
    assert "Roll 2d20, then 1d8 if needed" in post


def test_the_short_post_gives_a_ruling_one_line(arena):
    arena.do("show-numbers", shown=True)
    post = post_of(arena, arena.throw("ataque", **ATTACK, dice=[11, 5]))
    (ruling,) = (line for line in post.splitlines() if "Ana" in line)
    assert re.search("against Orc.*Defesa: 14.*d20.*11.*d8.*5.*Acerto.*dano: 8", ruling)


@pytest.mark.parametrize(
    ("groups", "expected", "faces"),
    [
        ([("D20", "11"), ("D8", "5")], ["ready"], (11, 5)),
        ([("D20", "20"), ("D8", "5, 6")], ["ready"], (20, 5, 6)),
        ([("D20", "10")], ["ready"], (10,)),
        ([("D20", "10"), ("D8", "5")], ["ready", "skipped"], (10,)),
        ([("D20", "11"), ("D8", "5"), ("D8", "6")], ["ready", "skipped"], (11, 5)),
        ([("D20", "11")], ["misfit"], None),
        ([("D20", "11"), ("D6", "5")], ["misfit"], None),
    ],
)
def test_pasted_dice_answer_a_throw_whose_damage_needs_a_hit(arena, groups, expected, faces):
    (call,) = arena.throw("ataque", **ATTACK, call=True).entries
    thread = posted(call) + rolled("Ana", *groups)
    assert [each if isinstance(each, str) else each[0] for each in fates(arena, thread)] == expected
    record(arena, thread)
    assert faces_at(arena, call) == [faces]


def test_an_unneeded_die_does_not_take_the_next_call(arena):
    calls = [arena.throw("ataque", **ATTACK, call=True).entries[0] for _attack in range(2)]
    thread = posted(*calls) + rolled("Ana", ("D20", "3"), ("D8", "5"), ("D20", "15"), ("D8", "2"))
    record(arena, thread)
    assert [faces_at(arena, call) for call in calls] == [[(3,)], [(15, 2)]]
    assert fates(arena, thread)[1] == "skipped"


@pytest.mark.parametrize(
    ("typed", "labels"),
    [
        ({}, ["d20"]),
        ({"0.1": "10", "0.2": "5"}, ["d20"]),
        ({"0.1": "11"}, ["d20", "d8"]),
        ({"0.1": "20"}, ["d20", "d8, number 1", "d8, number 2"]),
        ({"0.1": "21"}, ["d20"]),
    ],
)
def test_a_box_appears_once_a_face_calls_for_its_die(arena, typed, labels):
    throw = arena.throw_named("ataque").read({"atributo": 3, "defesa": 14})
    dice = named_dice(throw, None, typed.get)
    assert [die.label.text() for die in dice] == labels
    if "0.2" in typed:
        assert faces_from(dice, typed) == (10,)


def test_the_words_of_a_file_stay_text_in_posts(local):
    words = "[b]{x}[/b] *y* <i>"
    hostile = changed(
        ARENA, '"Passa"', f'"{words}"', '"Teste"', f'"{words}"', '"Bônus"', f'"{words}"'
    )
    campaign = arena_table(local, definition=hostile)
    written = campaign.throw("teste", character="Ana", atributo=1, nivel=2, bonus=1, dice=[9])
    assert proeza.explain(written.entries[0]).count(words) == 3
    assert "[b]{x}" not in post_of(campaign, written)
    assert "*y*" not in formatted(written.entries[0].report(), "en", "markdown", "phpbb")
