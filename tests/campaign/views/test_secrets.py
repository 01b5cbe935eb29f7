"""What players must not learn of blind and hidden throws, and of maps."""

import json
import re

import pytest

import proeza
from proeza import ProezaError
from proeza.campaign.calls.throw import MakeThrow
from proeza.campaign.views.summaries import overview_report, places_report
from tests.campaign.log import second_verifier
from tests.campaign.tables import data, exported, notices, refused, verified

AMBUSH = {"character": "Guardián", "skill": "lanza", "action": "emboscada", "roll": "1d6 sigilo"}
ANA = {"character": "Ana", "attribute": "destreza", "nd": 12, "hidden": True}


def everything(player, after=0):
    """All that a viewer can read, less hashes and receipts."""
    entries, overview = list(player.entries(after=after)), player.overview()
    shown = [
        *(proeza.explain(entry) for entry in entries),
        *(entry.data() for entry in entries),
        *(call.data() for call in overview.calls),
        *(place.data() for place in player.places()),
        overview_report(overview).blocks[1 + len(overview.characters) :],
        places_report(player.places()),
        *(json.loads(line) for line in list(player.export())[after:]),
    ]
    return re.sub(r"[0-9a-f]{32,}|\d+-[a-z2-7]{16}|\d{4}-\S+Z", "#", repr(shown))


@pytest.mark.parametrize(
    ("throw", "terms"),
    [
        ("check", AMBUSH),
        ("check", {"character": "Iria", "attribute": "destreza", "action": "emboscada"}),
        ("roll", {"notation": "1d20 sigilo", "dice": [7], "address": "foro/emboscada"}),
    ],
)
def test_a_blind_throw_tells_only_that_something_was_rolled(saga, throw, terms):
    number = data(saga.throw(throw, **terms, blind=True))["entry"]
    player = saga.as_player("Iria")
    seen = everything(player, after=3)
    assert "Something was rolled in secret" in seen
    assert (
        re.findall(r"(?i)guardián|iria|lanza|destreza|emboscada|sigilo|aedos\.check|'roll'", seen)
        == []
    )
    assert not re.search(r"'character': \d", seen)
    assert [entry.number for entry in player.log(character="Iria", limit=1)] == [2]
    with refused("wrong_state", "takes no more dice"):
        player.do("answer", call=number)
    assert verified(player).sealed == 1
    saga.do("reveal", call=number)
    assert player.call(number).data() == saga.call(number).data()
    assert verified(player).rulings == 1


def test_publishing_a_blind_throw_says_what_it_was_but_shows_no_dice(saga):
    saga.throw("check", **AMBUSH, difficulty=10, dice=[5], blind=True)
    saga.do("publish", call=4)
    player = saga.as_player()
    call = player.call(4).data()
    assert (call["action"], call["outcome"], call["faces"]) == ("emboscada", "success", [])
    assert verified(player).sealed == 1


def test_a_player_answers_a_blind_call_without_seeing_the_faces(saga):
    saga.do("allow-faces", allowed=True)
    terms = {"character": "Iria", "attribute": "destreza", "action": "emboscada"}
    call = data(saga.throw("check", **terms, blind=True, call=True))["entry"]
    player = saga.as_player("Iria")
    assert [(seat.name, seat.may_answer) for seat in player.overview().calls[0].seats] == [
        ("Iria", True)
    ]
    with refused("forbidden", "blind"):
        player.do("answer", call=call, dice=[6])
    (seat,) = data(player.do("answer", call=call, nonce="a-good-nonce"))["seats"]
    assert (seat["state"], seat["dice"], seat["proof"]) == ("rolled", None, None)
    assert not re.search("(?i)emboscada|destreza|'faces': \\[\\d|'secret':", everything(player, 4))
    assert verified(player).sealed == 1
    saga.do("reveal", call=call)
    assert player.call(call).seats[0].proof.nonce == "a-good-nonce"
    assert second_verifier.verify("".join(player.export()))["proved"] == 1
    assert verified(player).rulings == 1


@pytest.mark.parametrize("how", [{}, {"hidden": True}, {"blind": True}])
def test_the_preview_is_the_card_that_players_get(saga, how):
    command = MakeThrow("check", AMBUSH | how | {"call": "blind" not in how})
    (card,) = saga.players_would_see(command)
    assert saga.overview().entries == 3
    saga.run(command)
    assert saga.as_player().entry(4).account == card


@pytest.mark.parametrize("call", [False, True])
def test_a_hidden_total_comes_without_the_faces_that_would_show_its_modifier(mission, call):
    mission.throw("roll", notation="1d100+7", character="Ana", hidden=True, call=call)
    if call:
        mission.as_player("Ana").do("answer", call=3, nonce="a-good-nonce")
        mission.do("publish", call=3)
    (face,) = mission.call(3).data()["faces"]
    public = mission.as_player().call(3).data()
    assert (public["outcome"], public["faces"]) == (str(face + 7), [])
    assert not re.search("'faces': \\[\\d|'secret':", everything(mission.as_player(), 2))
    mission.do("reveal", call=3)
    assert mission.as_player().call(3).data()["faces"] == [face]
    assert verified(mission.as_player()).rulings == 1


def test_reveal_all_keeps_terms_that_a_waiting_retry_shares(mission):
    mission.throw("test", **ANA, dice=[2])
    mission.do("retry", entry=3, dice=[3])
    mission.do("retry", entry=4, call=True)
    mission.throw("test", **ANA | {"nd": 5})
    written = mission.do("reveal", all=True)
    assert "2 throws stay hidden" in notices(written)
    assert [mission.call(n).hidden for n in (3, 4, 5, 6)] == [True, True, True, False]
    with pytest.raises(ProezaError, match="calls that still wait: 5"):
        mission.do("reveal", call=3)
    mission.do("reveal", call=3, confirm=True)
    assert not mission.call(3).hidden


def test_reveal_all_keeps_terms_that_another_of_the_party_has_yet_to_roll_against(mission):
    mission.throw("test", **ANA | {"character": ["Ana", "Alfredo"]}, call=True)
    for call, hidden in ((3, True), (4, False)):
        mission.do("answer", call=call)
        mission.do("publish", call=call)
        mission.do("reveal", all=True)
        assert mission.call(3).hidden is hidden


def test_a_long_reveal_is_written_in_entries_that_can_be_shown_whole(mission):
    mission.run(*[MakeThrow("test", ANA)] * 45)
    assert [len(entry.calls) for entry in mission.do("reveal", all=True).entries] == [20, 20, 5]


def test_a_search_shows_its_place_but_not_its_map_and_only_while_it_stands(saga):
    player = saga.as_player()
    saga.do("search", place="Patio", character="Iria", call=True)
    assert [(place.map, place.name) for place in player.places()] == [("", "Patio")]
    assert "Torre" not in everything(player)
    saga.do("void", entry=4, reason="aún no")
    assert player.places() == []
    assert all(place.secret for place in saga.places())
    assert proeza.verify(exported(player)).entries == 5


def test_a_player_gets_their_own_calls_first_from_a_long_list(mission):
    terms = {"attribute": "destreza", "nd": 9, "call": True}
    mission.run(*(MakeThrow("test", terms | {"character": n}) for n in ["Alfredo"] * 4 + ["Ana"]))
    overview = mission.as_player("Ana").overview(most_calls=2)
    assert ([call.number for call in overview.calls], overview.open_calls) == ([7, 3], 5)
    assert [call.number for call in mission.overview(most_calls=2, skip_calls=2).calls] == [5, 6]


def test_a_blind_throw_takes_no_turn_that_would_tell_whose_it_was(saga):
    terms = {"character": "Iria", "attribute": "Destreza"}
    saga.do("scene", characters=["Nuño", "Iria"])
    player = saga.as_player("Iria")
    before = player.overview().scene
    saga.throw("check", **terms, blind=True)
    (call,) = saga.throw("check", **terms, call=True).entries
    assert player.overview().scene == before
    assert player.do("answer", call=call.number).notices == ()
