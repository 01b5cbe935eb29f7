import random

import pytest

from proeza.campaign.calls.dice_words import to_roll
from tests.campaign.forum.boards import call, faces_at, fates, posted, record, rolled
from tests.campaign.tables import JOAO, acoes_table, refused, told, verified
from tests.commandline import proeza


def test_rolls_answer_the_calls_above_them_and_only_once(referee):
    local_mission = acoes_table(referee)
    ana, joao = call(local_mission, "Ana"), call(local_mission, JOAO, hidden=True)
    page = posted(ana, joao) + rolled("JOAO D’AVILA", 0) + rolled("jogador2", 7)
    assert fates(local_mission, page) == [("ready", joao.number), ("ready", ana.number)]
    assert faces_at(local_mission, ana) == [None]
    record(local_mission, page, address="https://forum.example/t1")
    assert (faces_at(local_mission, ana), faces_at(local_mission, joao)) == ([(7,)], [(10,)])
    (seat,) = local_mission.call(ana.number).seats
    assert (seat.origin, seat.address) == ("entered", "https://forum.example/t1")
    assert fates(local_mission, page) == [("recorded", joao.number), ("recorded", ana.number)]
    assert record(local_mission, page) == ()
    verified(local_mission)


def test_a_die_that_a_correction_kept_is_still_recorded(local_mission):
    wrong = call(local_mission, "Ana")
    record(local_mission, page := posted(wrong) + rolled("Ana", 7))
    local_mission.do("void", entry=wrong.number, reason="ND errado")
    assert fates(local_mission, page) == [("voided", wrong.number)]
    terms = {"character": "Ana", "attribute": "Destreza", "nd": 9, "same_dice": wrong.number}
    (right,) = local_mission.throw("test", **terms).entries
    assert fates(local_mission, page) == [("recorded", wrong.number)]
    assert "corrected by the narrator, with the same dice" in told(right)


def test_only_this_campaigns_own_unquoted_receipt_is_an_anchor(local_mission, local_saga):
    ours, theirs = call(local_mission, "Ana"), call(local_saga, "Iria")
    forged = f"Recibo {ours.number}-aaaaaaaaaaaaaaaa\n"
    for above in (posted(theirs), forged, f"[quote]{posted(ours)}[/quote]\n", ""):
        assert fates(local_mission, above + rolled("Ana", 7)) == ["no_call"]
    assert fates(local_mission, rolled("Ana", 7) + posted(ours)) == ["no_call"]
    record(local_mission, rolled("Ana", 7), {1: {"call": ours.number}})
    assert faces_at(local_mission, ours) == [(7,)]
    assert record(local_mission, rolled("Ana", 7), {1: {"call": ours.number}}) == ()


def test_other_receipts_may_stand_between_a_call_and_its_roll(local_mission):
    joint, solo = call(local_mission, "Ana", "Alfredo", throw="joint"), call(local_mission, JOAO)
    page = posted(joint, solo) + rolled("Ana", 7) + rolled(JOAO, 2)
    answers = record(local_mission, page)
    page += posted(*answers) + rolled("Alfredo", 7)
    assert fates(local_mission, page)[2] == ("ready", joint.number)
    assert fates(local_mission, posted(answers[0]) + rolled("Alfredo", 7)) == [
        ("ready", joint.number)
    ]


def test_two_honest_sevens_answer_two_calls(local_mission):
    first = call(local_mission, "Ana")
    page = posted(first) + rolled("Ana", 7)
    (outcome,) = record(local_mission, page)
    second = call(local_mission, "Ana")
    later = posted(outcome, second) + rolled("Ana", 7)
    assert fates(local_mission, page + later) == [
        ("recorded", first.number),
        ("ready", second.number),
    ]
    assert fates(local_mission, later) == [("ready", second.number)]


def test_a_roll_that_answered_one_call_is_not_reused_for_another(local_mission):
    first, second = call(local_mission, "Ana"), call(local_mission, "Ana")
    page = posted(first, second) + rolled("Ana", 7)
    assert fates(local_mission, page) == [("ready", first.number)]
    record(local_mission, page)
    assert (
        record(local_mission, page)
        == record(local_mission, page, {1: {"call": second.number}})
        == ()
    )
    assert fates(local_mission, posted(second) + rolled("Ana", 7)) == [
        ("maybe_recorded", second.number)
    ]
    assert fates(local_mission, rolled("Ana", 7)) == ["maybe_recorded"]
    assert fates(local_mission, page + rolled("Ana", 7))[1] == ("ready", second.number)


def test_a_voided_answer_is_not_recorded_again_unasked(local_mission):
    entry = call(local_mission, "Ana")
    page = posted(entry) + rolled("Ana", 7)
    (answer,) = record(local_mission, page)
    local_mission.do("void", entry=answer.number, reason="wrong post")
    assert record(local_mission, page) == ()


@pytest.mark.parametrize(
    ("posts", "statuses", "settled", "face"),
    [
        (rolled("Ana", 2) + rolled("Ana", 9), ["ready", "extra"], {1: {"skip": True}}, 9),
        (rolled("Ana", 2) + rolled("Ana", 9), ["ready", "extra"], {2: "use"}, 9),
        (f"[quote]{rolled('Ana', 8)}[/quote]", ["quoted"], {1: "use"}, 8),
        (rolled("Ana", "") + rolled("Ana", 9), ["no_number", "extra"], {1: {"faces": (3,)}}, 3),
        (rolled("Ana", ("D6", 4)), ["misfit"], {1: "use"}, 4),
        (rolled("Ana", ("Dado de 20 faces", 4)), ["misfit"], {1: "use"}, 4),
        (rolled("Ana", 11), ["misfit"], {1: {"faces": (1,)}}, 1),
        (rolled("Ana", "4, 10"), ["misfit"], {1: {"faces": (4,)}}, 4),
        (rolled("lobo77", 5), ["unknown_name"], {1: "use"}, 5),
    ],
)
def test_each_doubt_is_asked_and_can_be_settled(local_mission, posts, statuses, settled, face):
    entry = call(local_mission, "Ana")
    page = posted(entry) + posts
    assert [f if isinstance(f, str) else f[0] for f in fates(local_mission, page)] == statuses
    if "ready" not in statuses:
        assert record(local_mission, page) == ()
    words = {n: {"call": entry.number} if said == "use" else said for n, said in settled.items()}
    record(local_mission, page, words)
    assert faces_at(local_mission, entry) == [(face,)]
    assert record(local_mission, page, words) == record(local_mission, page) == ()


def test_a_forum_name_is_remembered_and_comes_before_a_characters_name(local_mission):
    alfredo, ana = call(local_mission, "Alfredo"), call(local_mission, "Ana")
    page = posted(alfredo, ana) + rolled("Ana", 5)
    record(local_mission, page, names={"ana": "alfredo"})
    assert (faces_at(local_mission, alfredo), faces_at(local_mission, ana)) == ([(5,)], [None])
    again = call(local_mission, "Alfredo")
    assert fates(local_mission, posted(ana, again) + rolled("Ana", 6)) == [("ready", again.number)]


def test_destiny_comes_first_and_must_be_declared(local_saga):
    plain, fated = call(local_saga, "Iria"), call(local_saga, "Nuño", destiny=True)
    both = ("Destino", 4), ("D6", 3)
    assert fates(local_saga, posted(plain) + rolled("Iria", *both)) == [
        ("undeclared", plain.number)
    ]
    assert (
        fates(local_saga, posted(plain) + rolled("Iria", ("D6", 4), ("D6", 3)))[0][0]
        == "undeclared"
    )
    assert fates(local_saga, posted(fated) + rolled("Nuño", *both[::-1]))[0][0] == "misfit"
    assert fates(local_saga, posted(fated) + rolled("Nuño", both[0]))[0][0] == "misfit"
    page = posted(plain, fated) + rolled("Nuño", both[0]) + rolled("Iria", *both)
    page += rolled("Nuño", both[1])
    record(local_saga, page, {2: {"declare": True}})
    # Iria has 6, and row 4 adds half: (6 + 3) + 4.
    assert local_saga.call(plain.number).result.total == 13
    assert faces_at(local_saga, fated) == [(4, 3)]
    assert local_saga.character("Iria").spent == ("destiny",)
    assert [status for status, _call in fates(local_saga, page)] == ["recorded", "recorded"]


@pytest.mark.parametrize("face", range(1, 7))
def test_a_plain_die_is_never_taken_for_the_destiny_that_follows_it(local_saga, face):
    fated = call(local_saga, "Nuño", destiny=True)
    page = posted(fated) + rolled("Nuño", ("D6", face), ("Destino", 5))
    apart = posted(fated) + rolled("Nuño", ("D6", face)) + rolled("Nuño", ("Destino", 5))
    assert fates(local_saga, page) == fates(local_saga, apart) == [("misfit", fated.number)]


def test_the_die_beside_a_late_destiny_answers_no_other_call(local_saga):
    fated, plain = call(local_saga, "Nuño", destiny=True), call(local_saga, "Nuño")
    page = posted(fated, plain) + rolled("Nuño", ("D6", 2))
    page += rolled("Nuño", ("Destino", 4), ("D6", 6))
    assert fates(local_saga, page) == [("misfit", fated.number)]


def test_a_hidden_call_still_asks_for_the_destiny_that_goes_with_it(local_saga):
    fated = call(local_saga, "Nuño", destiny=True, hidden=True)
    seen = local_saga.as_player().call(fated.number)
    assert to_roll(seen, seen.seats[0], local_saga.game).text() == "Roll Destiny + your dice"


def test_all_is_recorded_or_nothing(local_mission):
    entry = call(local_mission, "Ana")
    page = posted(entry) + rolled("lobo", 7)
    with refused("wrong_state", "changed"):
        record(local_mission, page, names={"lobo": "Ana"}, shown="something else")
    with refused("limit_exceeded"):
        record(local_mission, page, names={"lobo": "Ana"}, address="x" * 501)
    with refused("forbidden"):
        record(local_mission.as_player("Ana"), page)
    assert local_mission.overview().entries == entry.number


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.slow
def test_a_growing_thread_pasted_again_and_again_gives_each_call_its_own_roll(local_mission, seed):
    chance, page, expected = random.Random(seed), "", []
    for _round in range(5):
        names = chance.sample(["Ana", "Alfredo", JOAO], chance.randint(1, 3))
        calls = {name: call(local_mission, name) for name in names}
        page += posted(*calls.values())
        for name in chance.sample(names, len(names)):
            face = chance.choice([6, 7])
            expected.append((calls[name], face))
            page += rolled(name, face) + chance.choice(["", f"[quote]{rolled(name, 1)}[/quote]\n"])
            if chance.random() < 0.5:
                page += posted(*record(local_mission, page)) if chance.random() < 0.5 else ""
    record(local_mission, page)
    assert [faces_at(local_mission, entry) for entry, _face in expected] == [
        [(f,)] for _, f in expected
    ]


def test_an_extra_roll_is_offered_the_call_that_the_first_would_take(local_mission):
    entry = call(local_mission, "Ana")
    page = posted(entry) + rolled("Ana", 2) + rolled("Ana", 9)
    assert (
        f"--use 2={entry.number}" in proeza("forum read - --campaign Mesa", stdin=page.encode()).out
    )


def test_a_member_who_plays_two_in_one_call_is_asked_which(local_mission):
    local_mission.do("alias", character="Alfredo", name="jogador2")
    joint = call(local_mission, "Alfredo", "Ana", throw="joint")
    page = (posted(joint) + rolled("jogador2", 2) + rolled("jogador2", 9)).encode()
    way = f'--use "1={joint.number}:Ana"'
    assert way in " ".join(proeza("forum read - --campaign Mesa", stdin=page).out.split())
    proeza(f"forum read - --campaign Mesa {way} --confirm", stdin=page)
    assert faces_at(local_mission, joint) == [(9,), (2,)]


def test_the_narrator_rolls_for_a_side_with_no_sheet(local_saga):
    (luck,) = local_saga.throw("luck", character="Iria", call=True).entries
    page = posted(luck) + rolled("Director", ("D6", 2)) + rolled("Iria", ("D6", 5))
    assert (
        f"--use 1={luck.number}" in proeza("forum read - --campaign Saga", stdin=page.encode()).out
    )
    record(local_saga, page, {1: {"call": luck.number}})
    assert faces_at(local_saga, luck) == [(5,), (2,)]
    assert record(local_saga, page, {1: {"call": luck.number}}) == ()


def test_on_the_command_line(local_mission):
    entry = call(local_mission, "Ana")
    page = (posted(entry) + rolled("lobo77", "")).encode("cp1252")
    assert proeza("forum read - --json", stdin=page).json == [
        {"who": "lobo77", "die": "D10", "faces": [], "no_number": True}
    ]
    read = "forum read - --campaign mesa"
    assert '--plays "lobo77=CHARACTER"' in proeza(read, stdin=page).out
    read += " --plays lobo77=Ana"
    assert "--faces 1=FACES" in proeza(read, stdin=page).out
    assert "Add --confirm to record 1 answer" in proeza(f"{read} --faces 1=7", stdin=page).out
    assert proeza(f"{read} --skip 2 --json", stdin=page).error["code"] == "not_found"
    assert local_mission.overview().entries == entry.number
    (roll,) = proeza(f"{read} --faces 1=7 --confirm --json", stdin=page).json
    assert (roll["status"], roll["call"], roll["character"]) == ("recorded", entry.number, "Ana")
    assert proeza("forum read - --confirm --json", stdin=page).error["code"] == "usage"


@pytest.mark.parametrize("name", ["$(echo x)", 'a" b', "`echo`", "%PATH%", "a!b"])
def test_a_forum_name_never_becomes_shell_code_in_a_suggested_option(local_mission, name):
    page = posted(call(local_mission, "Ana")) + rolled(name, 7)
    assert (
        '--plays "NAME=CHARACTER"'
        in proeza("forum read - --campaign Mesa", stdin=page.encode()).out
    )
