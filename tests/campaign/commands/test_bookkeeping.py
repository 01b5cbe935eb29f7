"""AEDOS in a campaign. The numbers come from tests/samples/personajes.csv and mapa.csv."""

import pytest
from sqlalchemy import delete

from proeza import ProezaError
from proeza.campaign.calls.throw import MakeThrow
from proeza.campaign.views.summaries import places_report
from proeza.render.formats import formatted
from proeza.storage.schema import mentions
from tests.campaign.tables import JOAO, SAMPLES, data, notices, refused, verified

LOCK = {"character": "Iria", "attribute": "destreza", "difficulty": 10}
DUEL = {"character": "Iria", "skill": "espada", "opponent": "Guardián", "against_skill": "lanza"}


def test_a_skill_is_used_alone_against_the_standard_difficulty(saga):
    thrown = data(saga.throw("check", character="Iria", skill="espada", dice=[3]))
    assert (thrown["total"], thrown["difficulty"], thrown["outcome"]) == (15, 15, "failure")
    # Nuño is of level 2, where Fácil is 17.
    assert data(saga.throw("check", character="nuno", attribute="fuerza"))["difficulty"] == 17


@pytest.mark.parametrize(
    ("options", "code"),
    [
        ({"attribute": "destreza", "skill": "espada"}, "usage"),
        ({}, "missing_term"),
        ({"skill": "destreza"}, "unknown_name"),
        ({"faculty": "vision nocturna"}, "missing_term"),
        ({"skill": "espada", "subtotal": 3}, "usage"),
    ],
)
def test_a_check_takes_exactly_one_trait(saga, options, code):
    with refused(code):
        saga.throw("check", character="Iria", **options)


def test_a_blank_level_is_asked_for_only_where_it_matters(saga):
    saga.do("add", name="Leo", set={"Fuerza": 5})
    with refused("missing_term", "level"):
        saga.throw("check", character="Leo", attribute="fuerza")
    assert saga.throw("check", character="Leo", attribute="fuerza", difficulty=8).entries


def test_destiny_is_once_a_session(saga):
    assert data(saga.throw("check", **LOCK, destiny=True, dice=[5, 1]))["total"] == 14
    assert saga.character("Iria").spent == ("destiny",)
    for again in (
        lambda: saga.throw("check", **LOCK, destiny=True),
        lambda: saga.throw("check", **LOCK, destiny=True, call=True),
        lambda: saga.throw("destiny", character="Iria"),
    ):
        with refused("rule_forbids", "already"):
            again()
    assert data(saga.throw("check", **LOCK, destiny=True, override=True))["overridden"]
    saga.do("next-session")
    assert not data(saga.throw("destiny", character="Iria"))["overridden"]
    assert saga.character("Iria").spent == ("destiny",)


def test_a_player_declares_destiny_as_they_answer(saga):
    first, second = (data(saga.throw("check", **LOCK, call=True))["entry"] for _ in range(2))
    player = saga.as_player("Iria")
    assert player.call(first).seats[0].offers == ("destiny",)
    answered = data(player.do("answer", call=first, declare="Destino", nonce="a-good-nonce"))
    assert answered["destiny"]["face"] == answered["faces"][0]
    assert player.call(second).seats[0].offers == ()
    with refused("rule_forbids"):
        player.do("answer", call=second, declare="destiny")
    assert verified(saga).rulings == 1


def test_destiny_declared_with_a_call_lapses_once_it_is_spent_elsewhere(saga):
    waiting = data(saga.throw("check", **LOCK, destiny=True, call=True))["entry"]
    saga.throw("check", **LOCK, destiny=True, dice=[3, 3])
    assert data(saga.as_player("Iria").do("answer", call=waiting))["destiny"] is None


def test_other_characters_have_destiny_only_by_permission(saga):
    guard = {"character": "Guardián", "skill": "lanza", "destiny": True}
    with refused("rule_forbids", "non-player"):
        saga.throw("check", **guard)
    with refused("rule_forbids", "non-player"):
        saga.throw("contest", **DUEL, against_destiny=True)
    saga.do("set-rules", set={"npc_destiny": True})
    assert data(saga.throw("check", **guard))["destiny"]


def test_a_campaign_can_play_without_destiny(saga):
    saga.do("set-rules", set=["destiny=false"])
    saga.do("next-round", last=True)
    with refused("rule_forbids", "without destiny"):
        saga.throw("check", **LOCK, destiny=True)
    assert data(saga.throw("check", **LOCK))["destiny"] is None


def test_the_last_round_calls_for_unused_destiny_which_does_not_carry_over(saga):
    saga.throw("destiny", character="Nuño", dice=[3])
    announced = notices(saga.do("next-round", last=True))
    assert ("Iria" in announced, "Nuño" in announced, "Guardián" in announced) == (
        True,
        False,
        False,
    )
    waiting = data(saga.throw("check", **LOCK, call=True))["entry"]
    assert saga.call(waiting).seats[0].compelled == ("destiny",)
    assert saga.preview(MakeThrow("check", LOCK))[0].throw.destiny
    assert data(saga.throw("possibility", character="Iria"))["seats"][0]["declared"] == []
    saga.do("next-session")
    assert data(saga.do("answer", call=waiting))["destiny"] is None
    saga.do("next-round", last=True)
    assert data(saga.throw("contest", **DUEL, dice=[4, 2, 6]))["totals"] == [21, 17]


def test_a_lost_action_is_shown_until_it_is_served(saga):
    saga.throw("check", **LOCK, destiny=True, dice=[2])
    assert saga.as_player().character("Iria").lost_actions == 1
    saga.do("next-round")
    assert "lost action" in notices(saga.throw("check", **LOCK))
    saga.do("served", character="Iria")
    assert saga.character("Iria").lost_actions == 0
    with refused("wrong_state"):
        saga.do("served", character="Iria")


def test_voiding_gives_back_destiny_and_the_lost_action(saga):
    number = data(saga.throw("check", **LOCK, destiny=True, dice=[6]))["entry"]
    (voided,) = saga.do("void", entry=number, reason="no era su turno").entries
    assert "Destiny" in voided.account.blocks[0].parts[0].text()
    iria = saga.character("Iria")
    assert (iria.spent, iria.lost_actions) == ((), 0)
    assert verified(saga).entries == 5


def test_voiding_last_sessions_throw_gives_nothing_to_this_one(saga):
    old = data(saga.throw("destiny", character="Iria", dice=[3]))["entry"]
    saga.do("next-session")
    saga.throw("destiny", character="Iria", dice=[3])
    saga.do("void", entry=old, reason="error")
    assert saga.character("Iria").spent == ("destiny",)


def test_two_actions_in_a_round_get_a_notice_and_no_refusal(saga):
    assert notices(saga.throw("check", **LOCK)) == ""
    assert "round 1" in notices(saga.throw("check", **LOCK))
    saga.do("next-round")
    assert notices(saga.throw("check", **LOCK)) == ""


def test_retries_ease_the_lock_by_two_in_all(saga):
    tried = data(saga.throw("check", **LOCK, action="Abrir la cerradura", dice=[3]))
    difficulties = [tried["difficulty"]]
    for ease in (1, 1, 0):
        before, tried = tried, data(saga.do("retry", entry=tried["entry"], ease=ease, dice=[1]))
        assert (tried["retry_of"], tried["action"]) == (before["entry"], "Abrir la cerradura")
        difficulties.append(tried["difficulty"])
    assert difficulties == [10, 9, 8, 8]
    with refused("rule_forbids", "at most 2"):
        saga.do("retry", entry=tried["entry"], ease=1)
    opened = data(saga.do("retry", entry=tried["entry"], dice=[3]))
    with refused("rule_forbids", "failed"):
        saga.do("retry", entry=opened["entry"])


def test_a_retry_leaves_destiny_behind_and_stays_hidden(saga):
    failed = data(saga.throw("check", **LOCK, destiny=True, hidden=True, dice=[1]))
    again = data(saga.do("retry", entry=failed["entry"], dice=[5]))
    assert (again["destiny"], again["hidden"], again["total"]) == (None, True, 11)


def test_an_opponent_can_be_a_name_and_a_number(saga):
    written = saga.throw(
        "contest", character="Iria", skill="espada", opponent="Lobo", against=9, dice=[1, 4]
    )
    tied = data(written)
    assert (tied["outcome"], tied["seats"][1]["name"]) == ("tie", "Lobo")
    assert data(saga.do("publish", call=tied["entry"], rule="tie-loses"))["outcome"] == "loss"
    close = {"character": "Iria", "skill": "espada", "opponent": "Guardiam", "against": 9}
    with pytest.raises(ProezaError, match="Did you mean “Guardián”"):
        saga.throw("contest", **close)
    assert data(saga.throw("contest", **close, override=True))["seats"][1]["name"] == "Guardiam"
    with refused("unknown_name", "Guardián"):
        saga.throw("contest", **DUEL | {"opponent": "Guardiam"})


def test_each_side_answers_and_the_host_breaks_a_tie_that_is_rerolled(saga):
    saga.do("set-rules", set={"opposed_tie": "reroll"})
    number = data(saga.throw("contest", **DUEL, call=True))["entry"]
    with refused("forbidden"):
        saga.as_player("Iria").do("answer", call=number, seat=1)
    saga.do("answer", call=number, character="Guardián", dice=[4])
    settled = data(saga.do("answer", call=number, dice=[3]))
    assert settled["faces"][:2] == [3, 4]
    ours, theirs = settled["faces"][-2:]
    assert settled["outcome"] == ("win" if 12 + ours > 11 + theirs else "loss")
    assert verified(saga).rulings == 1


def test_a_side_that_destiny_fails_may_leave_its_die_out(saga):
    number = data(saga.throw("contest", **DUEL, call=True))["entry"]
    saga.do("answer", call=number, seat=0, declare="destiny", dice=[1])
    lost = data(saga.do("answer", call=number, dice=[2]))
    assert (lost["outcome"], lost["faces"]) == ("loss", [1, 2])
    assert verified(saga).rulings == 1


def test_players_never_see_the_sheet_of_a_non_player_character(saga):
    player = saga.as_player("Iria")
    assert [character.name for character in player.characters()] == ["Iria", "Nuño"]
    assert "Guardi" not in "".join(player.export())
    with refused("unknown_name") as caught:
        player.throw("roll", notation="d6", character="Guardian2")
    assert "Guardián" not in str(caught.value)
    saga.throw("contest", **DUEL, hidden=True)
    assert player.log()[-1].data()["seats"][1]["name"] == "Guardián"
    assert "Lanza" not in "".join(player.export())


def test_a_place_is_secret_until_searched_and_remembers_what_was_found(saga):
    public = saga.as_player()
    assert public.places() == []
    assert "flechas" not in "".join(public.export())
    first = data(saga.do("search", place="armeria", character="Iria", dice=[4]))
    assert first["total"] == 40
    (place,) = public.places()
    assert (place.name, [find.outcome for find in place.found]) == ("Armería", ["40"])
    assert "monedas" not in "".join(public.export())
    with refused("wrong_state", "already searched, in entry 4, and gave 40"):
        saga.do("search", place="Armería")
    saga.do("search", place="Armería", confirm=True)
    assert verified(public).rulings == 2


def test_importing_a_map_again_updates_it(saga):
    original = (SAMPLES / "mapa.csv").read_bytes()
    assert saga.import_map("torre", original).entries == ()
    saga.import_map("Torre", original.replace(b"2d6", b"3d6"))
    assert [place.terms["notation"] for place in saga.places()] == ["3d6", "1d6", "1d6+1"]
    saga.import_map("Sótano", original)
    with refused("ambiguous_name", "Sótano"):
        saga.do("search", place="Patio")
    assert data(saga.do("search", place="Patio", map="sotano", dice=[2]))["total"] == 3


def test_a_refusal_names_only_whom_the_player_knows(saga):
    call = data(saga.throw("contest", **DUEL, call=True))["entry"]
    saga.do("edit", character="Guardián", set={"Nombre": "El rey disfrazado"})
    saga.do("erase", entry=call)
    with refused("unknown_name", "Iria") as caught:
        saga.as_player("Iria").do("answer", call=call, character="nadie")
    assert "disfrazado" not in str(caught.value)


def test_a_retired_character_tries_again_only_by_an_override(saga):
    failed = data(saga.throw("check", **LOCK, dice=[1]))["entry"]
    saga.do("retire", character="Iria")
    with refused("rule_forbids", "retired"):
        saga.do("retry", entry=failed)
    assert data(saga.do("retry", entry=failed, override=True))["overridden"]


def test_a_place_changed_after_its_search_still_shows_what_was_found(saga):
    entry = data(saga.do("search", place="Patio", dice=[4]))["entry"]
    saga.import_map("Torre", b"Lugar,Hallazgo,Dados\nPatio,perros,2d6\n")
    assert f"secret, 5 (entry {entry})" in formatted(places_report(saga.places()), "en", "text")


def test_publishing_with_reveal_opens_a_throw_that_was_already_published(saga):
    call = data(saga.throw("check", **LOCK, hidden=True))["entry"]
    assert data(saga.do("publish", call=call, reveal=True))["events"] == ["revealed"]
    assert saga.as_player().call(call).result.difficulty == 10
    with refused("wrong_state", "already published"):
        saga.do("publish", call=call, reveal=True)


def test_a_voided_action_leaves_its_round_free(saga):
    mistyped = data(saga.throw("check", **LOCK, dice=[1]))["entry"]
    saga.do("void", entry=mistyped, reason="era un 5")
    again = saga.throw("check", **LOCK, dice=[5])
    assert not notices(again)
    saga.do("next-round")
    saga.throw("check", **LOCK)
    saga.do("void", entry=data(again)["entry"], reason="de la ronda anterior")
    assert "already acted" in notices(saga.throw("check", **LOCK))


def test_erasing_an_entry_erases_the_copies_of_its_action(saga):
    proposal = data(saga.as_player("Iria").do("propose", action="Un insulto"))["entry"]
    call = data(saga.throw("check", **LOCK, proposal=proposal, dice=[1]))["entry"]
    retry = data(saga.do("retry", entry=call))["entry"]
    saga.throw("check", **LOCK, action="Otra cosa")
    assert f"erased from: {call} and {retry}." in notices(saga.do("erase", entry=proposal))
    assert "Otra cosa" in "".join(saga.export())
    assert "insulto" not in "".join(saga.export())


@pytest.mark.parametrize(
    "who",
    [
        {"character": ["Iria", "Nuño"], "attribute": "destreza", "dice": [1, 1]},
        {"character": "Iria", "attribute": "destreza", "dice": [1], "blind": True},
        {"who": "Un mozo", "subtotal": 6, "dice": [1]},
    ],
)
def test_erasing_an_action_reaches_a_party_a_blind_throw_and_someone_with_no_sheet(saga, who):
    calls = saga.throw("check", **who, difficulty=15, action="Un insulto").entries
    if "blind" in who:
        saga.do("publish", call=calls[0].number)
    saga.do("retry", entry=calls[-1].number)
    saga.throw("check", character="Guardián", attribute="destreza", action="Un insulto")
    saga.do("erase", entry=calls[0].number)
    assert "".join(saga.export()).count("insulto") == 1


def test_voiding_a_call_puts_back_the_proposal_that_it_took_up(saga):
    proposal = data(saga.as_player("Iria").do("propose", action="Forzar la puerta"))["entry"]
    call = data(saga.throw("check", **LOCK, proposal=proposal, call=True))["entry"]
    answer = data(saga.do("answer", call=call))["entry"]
    saga.do("void", entry=answer, reason="otro dado")
    assert saga.overview().proposals == ()
    saga.do("void", entry=call, reason="otra dificultad")
    (waiting,) = saga.as_player().overview().proposals
    assert (waiting.entry, waiting.action) == (proposal, "Forzar la puerta")
    assert data(saga.throw("check", **LOCK, proposal=proposal))["action"] == "Forzar la puerta"
    assert verified(saga.as_player()).rulings == 2


@pytest.mark.parametrize("erased", ["proposal", "call", "retry"])
def test_erasing_an_action_follows_it_from_its_proposer_to_whoever_rolls(saga, erased):
    proposal = data(saga.as_player("Nuño").do("propose", action="Un insulto"))["entry"]
    call = data(saga.throw("check", **LOCK, proposal=proposal, dice=[1]))["entry"]
    retry = data(saga.do("retry", entry=call))["entry"]
    assert [entry.number for entry in saga.log(character="Nuño")][-2:] == [proposal, call]
    saga.do("erase", entry={"proposal": proposal, "call": call, "retry": retry}[erased])
    assert "insulto" not in "".join(saga.export())


def test_erasing_a_character_takes_their_proposal_from_anothers_call(saga):
    proposal = data(saga.as_player("Nuño").do("propose", action="Un insulto"))["entry"]
    party = {"character": ["Iria", "Guardián"], "attribute": "destreza", "dice": [1, 1]}
    calls = saga.throw("check", **party, difficulty=15, proposal=proposal).entries
    saga.do("retry", entry=calls[0].number)
    saga.do("erase", character="Nuño")
    assert "insulto" not in "".join(saga.export())


def test_erasing_a_character_reaches_the_retry_of_a_throw_that_they_were_dropped_from(mission):
    mission.do("edit", character="Ana", set={"Nome": "Zuleica"})
    party = {"character": ["Alfredo", JOAO, "Zuleica"], "attribute": "destreza"}
    call = data(mission.throw("joint", **party, nd=20, call=True))["entry"]
    mission.do("drop", call=call, character="Zuleica")
    for name in ("Alfredo", JOAO):
        mission.do("answer", call=call, character=name, dice=[2])
    mission.do("retry", entry=call, override=True)
    mission.do("erase", character="Zuleica")
    assert "Zuleica" not in "".join(mission.export())


def test_a_belongings_name_can_be_erased_from_a_copy_of_its_owner(saga):
    given = data(saga.do("give", character="Guardián", thing="Un insulto"))["entry"]
    copied = data(saga.do("copy", character="Guardián", count=1))["entry"]
    for entry in (given, copied):
        saga.do("erase", entry=entry, confirm=True)
    assert "insulto" not in "".join(saga.export())


def test_erasing_an_action_leaves_that_of_someone_else_with_no_sheet(saga):
    calls = [saga.throw("check", who=who, subtotal=6, action="Morder") for who in ("Can", "Lobo")]
    saga.do("erase", entry=data(calls[0])["entry"])
    assert "".join(saga.export()).count("Morder") == 1


def test_erasing_a_character_finds_a_void_that_an_earlier_release_did_not_list(saga):
    call = data(saga.throw("check", **LOCK))["entry"]
    described = data(saga.do("describe", call=call, text="Se abre"))["entry"]
    void = data(saga.do("void", entry=described, reason="Un insulto"))["entry"]
    with saga.backend.database.writing() as connection:
        assert connection.execute(delete(mentions).where(mentions.c.number == void)).rowcount
    saga.do("erase", character="Iria")
    assert "insulto" not in "".join(saga.export())


def test_a_partys_proposal_waits_again_once_all_its_calls_are_void(saga):
    proposal = data(saga.as_player("Iria").do("propose", action="Huir"))["entry"]
    party = {"character": ["Iria", "Nuño"], "attribute": "destreza"}
    waiting = []
    for call in saga.throw("check", **party, proposal=proposal).entries:
        saga.do("void", entry=call.number, reason="otra dificultad")
        waiting.append([each.entry for each in saga.overview().proposals])
    assert waiting == [[], [proposal]]


def test_the_proposal_of_someone_erased_does_not_wait_again(saga):
    proposal = data(saga.as_player("Iria").do("propose", action="Huir"))["entry"]
    call = data(saga.throw("check", **LOCK, proposal=proposal))["entry"]
    saga.do("erase", character="Iria")
    saga.do("void", entry=call, reason="se fue")
    assert saga.overview().proposals == ()


def test_a_proposal_is_not_listed_while_its_character_is_retired(saga):
    saga.as_player("Iria").do("propose", action="Huir")
    saga.do("retire", character="Iria")
    assert saga.overview().proposals == ()
    saga.do("retire", character="Iria", back=True)
    assert [each.action for each in saga.overview().proposals] == ["Huir"]


def test_the_overview_lists_only_the_latest_blind_throws(saga):
    waiting = data(saga.throw("check", **LOCK, call=True))["entry"]
    blind = [data(saga.throw("roll", notation="1d6", blind=True))["entry"] for _each in range(22)]
    assert [call.number for call in saga.overview().calls] == [waiting, *blind[2:]]
    saga.do("publish", call=blind[0])
    saga.do("void", entry=blind[-1], reason="sobra")
    assert [call.number for call in saga.overview().calls] == [waiting, *blind[1:-1]]
