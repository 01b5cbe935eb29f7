"""A turn asks when in doubt, says each thing once, and keeps the narrator's choices."""

from itertools import product

import pytest

from proeza.campaign.calls.rounds import SettleRound
from proeza.campaign.forum.matches import MatchChoices
from proeza.campaign.forum.outcomes import OutcomeChoice
from proeza.readers.tables import read_rows
from proeza.readers.threads import MOST_IN_A_REQUEST, read_thread
from proeza.service.forum import mark_posted, match_rolls, note_posted
from tests.campaign.forum.boards import call, faces_at, fates, next_post, posted, record, rolled
from tests.campaign.tables import JOAO, notices, refused, told, verified


@pytest.fixture
def mesa(local_mission):
    return local_mission


def turn(campaign, text="", **choices):
    """Confirms a turn. Each choice gives the entry of the call that it is for."""
    outcomes = {str(entry.number): OutcomeChoice(**{how: True}) for how, entry in choices.items()}
    return record(campaign, text, outcomes=outcomes, publishes=True)


def test_a_post_that_names_another_trait_is_asked_about(mesa):
    skipped = call(mesa, "Ana", attribute="Percepção")
    thread = posted(skipped) + "Ana tenta arrombar a porta, com toda a sua força.\n"
    assert record(mesa, thread + rolled("Ana", 9)) == ()
    door = call(mesa, "Ana", attribute="Força")
    thread = posted(skipped, door) + "Ana tenta arrombar a porta, com toda a sua Força.\n"
    assert fates(mesa, thread + rolled("Ana", 9)) == [("ready", door.number)]


def test_an_absent_players_call_is_dropped_in_the_turn(mesa):
    absent = call(mesa, "Ana")
    turn(mesa, drop=absent)
    assert mesa.call(absent.number).status == "void"


def test_a_roll_in_a_post_that_quotes_someone_counts(mesa):
    entry = call(mesa, "Ana")
    thread = posted(entry) + "Alfredo escreveu:\nVai você.\n\nAna vai.\n" + rolled("Ana", 7)
    assert fates(mesa, thread) == [("ready", entry.number)]


def test_a_roll_that_may_be_quoted_is_asked_about_and_then_counts_once(mesa):
    entry = call(mesa, "Ana")
    thread = posted(entry) + "Ana escreveu:\nEu vou.\n\nE vai.\n" + rolled("Ana", 7)
    (found,) = match_rolls(mesa, read_thread(thread), MatchChoices()).matches
    assert (found.is_question, found.is_settled) == (True, False)
    record(mesa, thread, {1: {"call": entry.number}})
    assert fates(mesa, thread) == [("recorded", entry.number)]


def test_a_forum_name_is_moved_after_its_true_owner_has_rolled(mesa):
    mesa.do("alias", character="Alfredo", name="lobo77")
    alfredo, ana = call(mesa, "Alfredo"), call(mesa, "Ana")
    thread = posted(alfredo, ana) + rolled("Alfredo", 4) + rolled("lobo77", 9)
    record(mesa, thread, names={"lobo77": "Ana"})
    assert faces_at(mesa, alfredo) + faces_at(mesa, ana) == [(4,), (9,)]
    assert mesa.character("Alfredo").forum_names == ()


def test_a_paste_with_no_dice_moves_the_bookmark(mesa):
    record(mesa, posted(call(mesa, "Ana", action="Abrir o cofre")) + rolled("Ana", 9))
    note_posted(mesa, read_thread("Narrador\n" + next_post(mesa, "pt")))
    call(mesa, "Alfredo", action="Fugir")
    assert "Fugir" in next_post(mesa)
    assert "cofre" not in next_post(mesa)


def test_correcting_one_cell_of_a_round_redoes_that_row_with_its_die(mesa):
    def settle(nd, **how):
        rows = f"Nome,ND,CA\nAna,10,C\nAlfredo,{nd},C\n{JOAO},9,B"
        return mesa.run(SettleRound(read_rows(rows.encode()), **how)).entries

    first = settle(11)
    with refused("wrong_state", "correct that round"):
        settle(8)
    _void, redone = settle(8, correct=True)
    assert [mesa.call(each.number).status for each in first] == ["ruled", "void", "ruled"]
    assert faces_at(mesa, redone) == [first[1].calls[0].seats[0].dice.faces]
    assert redone.calls[0].result.data()["df"] == 8 - 3
    assert settle(8, correct=True) == ()
    verified(mesa)


def test_a_voided_die_is_not_counted_in_the_others_entries(mesa):
    joint = call(mesa, "Ana", "Alfredo", JOAO, throw="joint")
    wrong, right = (
        mesa.do("answer", call=joint.number, character=name, dice=face).entries[0]
        for name, face in (("Ana", 9), ("Alfredo", 2))
    )
    mesa.do("void", entry=wrong.number, reason="Dado errado")
    assert "d10: 9" not in told(mesa.entry(right.number))


def test_the_die_came_first_is_said_of_that_die_alone(mesa):
    thread = rolled("Ana", 9)
    entry = call(mesa, "Ana")
    (answer,) = record(mesa, thread + posted(entry), {1: {"call": entry.number}})
    assert "before the call" in next_post(mesa)
    mesa.do("void", entry=answer.number, reason="Role de novo")
    mark_posted(mesa, mesa.overview().receipt)
    record(mesa, posted(entry) + rolled("Ana", 3))
    assert "d10: 3" in next_post(mesa)
    assert "before the call" not in next_post(mesa)


def test_a_raised_ten_says_that_the_narrator_ruled_so(mesa):
    entry = call(mesa, "Ana")
    choice = {str(entry.number): OutcomeChoice(rule=("raise-ten",))}
    record(mesa, posted(entry) + rolled("Ana", 10), outcomes=choice)
    assert "narrator" in next_post(mesa)


def test_merged_partials_say_that_the_narrator_ruled_so(mesa):
    terms = {"member": ["Ana:C", "Alfredo:C"], "nd": 10, "dice": [6, 6]}  # DF 10 − (3 + 1)
    (entry,) = mesa.throw("joint", **terms).entries
    mesa.do("publish", call=entry.number, rule="merge-partials")
    assert "partials merged by the narrator" in next_post(mesa)


def test_a_held_outcome_stays_held_until_it_is_published(mesa):
    held, other = call(mesa, "Ana", hidden=True), call(mesa, "Alfredo")
    turn(mesa, posted(held, other) + rolled("Ana", 7), hold=held)
    turn(mesa, posted(held, other) + rolled("Ana", 7) + rolled("Alfredo", 2))
    assert mesa.call(held.number).status == "unpublished"
    turn(mesa, publish=held)
    assert mesa.call(held.number).status == "ruled"


def test_a_partys_terms_are_revealed_only_once_all_have_an_outcome(mesa):
    terms = {"attribute": "Destreza", "nd": 987, "hidden": True, "call": True}
    ana, alfredo = mesa.throw("test", character=["Ana", "Alfredo"], **terms).entries
    thread = posted(ana, alfredo) + rolled("Ana", 7)
    turn(mesa, thread, reveal=ana)
    assert "987" not in next_post(mesa)
    turn(mesa, thread + rolled("Alfredo", 3))
    turn(mesa, reveal=ana)
    assert "987" in next_post(mesa)


def test_wrong_terms_keep_every_die_of_a_joint_action(mesa):
    terms = {"character": ["Ana", "Alfredo"], "attribute": "Destreza"}
    (wrong,) = mesa.throw("joint", **terms, nd=12, dice=[9, 2]).entries
    mesa.do("void", entry=wrong.number, reason="ND errado")
    (right,) = mesa.throw("joint", **terms, nd=10, same_dice=wrong.number).entries
    assert faces_at(mesa, right) == [(9,), (2,)]
    verified(mesa)


def test_a_page_refuses_more_rolls_than_a_request_may_work_on():
    assert len(read_thread(rolled("Ana", 7) * MOST_IN_A_REQUEST, MOST_IN_A_REQUEST).rolls) == 2000
    with refused("too_large", "Copy from your last post down"):
        read_thread(rolled("Ana", 7) * 60_000, MOST_IN_A_REQUEST)


def test_a_round_with_all_its_numbers_changed_is_asked_about_unless_its_actions_are_new(mesa):
    def settle(rows, **how):
        return mesa.run(SettleRound(read_rows(f"Nome,Ação,ND,CA\n{rows}".encode()), **how))

    ana, alfredo = settle("Ana,Pular,10,C\nAlfredo,Correr,10,C").entries
    with refused("wrong_state", "correct that round"):
        settle("Ana,Pular,11,C\nAlfredo,Correr,12,C")
    assert f"void them: {alfredo.number}." in notices(settle("Ana,Pular,9,C", correct=True))
    assert [mesa.call(each.number).status for each in (ana, alfredo)] == ["void", "ruled"]
    assert len(settle("Ana,Nadar,9,C\nAlfredo,Remar,10,C").entries) == 2


def test_kept_dice_count_once_and_only_as_the_dice_that_they_were(mesa):
    def voided(throw, **terms):
        (entry,) = mesa.throw(throw, character="Ana", **terms).entries
        mesa.do("void", entry=entry.number, reason="Engano")
        return entry.number

    terms = {"attribute": "Destreza", "nd": 10}
    with refused("invalid_value", "other dice"):
        mesa.throw("test", character="Ana", same_dice=voided("roll", notation="1d4"), **terms)
    first = voided("test", **terms)
    second = voided("test", same_dice=first, **terms)
    (third,) = mesa.throw("test", character="Ana", same_dice=second, **terms).entries
    for number in (first, second):
        with refused("wrong_state", f"already count in entry {third.number}"):
            mesa.throw("test", character="Ana", same_dice=number, **terms)


@pytest.mark.parametrize(
    ("words", "is_sure"),
    [
        ("Ana arromba a porta com um chute.", False),
        ("Ana usa a percepção e arromba com toda a sua Força.", False),
        ("Desculpem a demora! Rolo Percepção.", True),
    ],
)
def test_a_late_roll_is_sure_only_if_its_post_names_the_call(mesa, words, is_sure):
    ana, alfredo = (call(mesa, who, attribute="Percepção") for who in ("Ana", "Alfredo"))
    record(mesa, posted(ana, alfredo) + rolled("Alfredo", 5))
    thread = f"{next_post(mesa, 'pt')}\nMensagens : 1\n{words}\n" + rolled("Ana", 9)
    assert fates(mesa, thread) == [("ready", ana.number) if is_sure else "unclear"]


@pytest.mark.parametrize("mistakes", list(product(("terms", "die", "publish"), repeat=3)))
def test_no_correction_publishes_an_outcome_that_was_held_back(mesa, mistakes):
    terms = {"character": "Ana", "attribute": "Destreza", "hidden": True}
    number = mesa.throw("test", **terms, nd=12, call=True).entries[0].number
    mesa.do("answer", call=number, dice=[7])
    is_public = False
    for mistake in mistakes:
        if mistake == "terms":
            mesa.do("void", entry=number, reason="ND errado")
            number = mesa.throw("test", **terms, nd=5, same_dice=number).entries[0].number
        elif mistake == "publish" and not is_public:
            mesa.do("publish", call=number)
            is_public = True
        elif mistake == "die" and (answer := mesa.call(number).seats[0].entry) != number:
            mesa.do("void", entry=answer, reason="Dado errado")
            mesa.do("answer", call=number, dice=[7])
            is_public = False
        else:
            assert is_public  # only a published throw has its die in the call's own entry
        assert (mesa.as_player().call(number).outcome is not None) == is_public
        assert mesa.call(number).result.faces == (7,)
    verified(mesa)
