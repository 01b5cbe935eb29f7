import random

import pytest

from tests.campaign.tables import JOAO, acoes_table, refused, verified
from tests.commandline import proeza
from tests.forum.boards import call, faces_at, fates, posted, record, rolled


def test_rolls_answer_the_calls_above_them_and_only_once(referee):
    mesa = acoes_table(referee)
    ana, joao = call(mesa, "Ana"), call(mesa, JOAO, hidden=True)
    page = posted(ana, joao) + rolled("JOAO D’AVILA", 0) + rolled("jogador2", 7)
    assert fates(mesa, page) == [("ready", joao.number), ("ready", ana.number)]
    assert faces_at(mesa, ana) == [None]
    record(mesa, page, address="https://forum.example/t1")
    assert (faces_at(mesa, ana), faces_at(mesa, joao)) == ([(7,)], [(10,)])
    (seat,) = mesa.call(ana.number).seats
    assert (seat.origin, seat.address) == ("entered", "https://forum.example/t1")
    assert fates(mesa, page) == [("recorded", joao.number), ("recorded", ana.number)]
    assert record(mesa, page) == ()
    verified(mesa)


def test_only_this_campaigns_own_unquoted_receipt_is_an_anchor(mesa, saga):
    ours, theirs = call(mesa, "Ana"), call(saga, "Iria")
    forged = f"Recibo {ours.number}-aaaaaaaaaaaaaaaa\n"
    for above in (posted(theirs), forged, f"[quote]{posted(ours)}[/quote]\n", ""):
        assert fates(mesa, above + rolled("Ana", 7)) == ["no_call"]
    assert fates(mesa, rolled("Ana", 7) + posted(ours)) == ["no_call"]
    record(mesa, rolled("Ana", 7), {1: {"call": ours.number}})
    assert faces_at(mesa, ours) == [(7,)]
    assert record(mesa, rolled("Ana", 7), {1: {"call": ours.number}}) == ()


def test_other_receipts_may_stand_between_a_call_and_its_roll(mesa):
    joint, solo = call(mesa, "Ana", "Alfredo", throw="joint"), call(mesa, JOAO)
    page = posted(joint, solo) + rolled("Ana", 7) + rolled(JOAO, 2)
    answers = record(mesa, page)
    page += posted(*answers) + rolled("Alfredo", 7)
    assert fates(mesa, page)[2] == ("ready", joint.number)
    assert fates(mesa, posted(answers[0]) + rolled("Alfredo", 7)) == [("ready", joint.number)]


def test_two_honest_sevens_answer_two_calls(mesa):
    first = call(mesa, "Ana")
    page = posted(first) + rolled("Ana", 7)
    (outcome,) = record(mesa, page)
    second = call(mesa, "Ana")
    later = posted(outcome, second) + rolled("Ana", 7)
    assert fates(mesa, page + later) == [("recorded", first.number), ("ready", second.number)]
    assert fates(mesa, later) == [("ready", second.number)]


def test_a_roll_that_answered_one_call_is_not_reused_for_another(mesa):
    first, second = call(mesa, "Ana"), call(mesa, "Ana")
    page = posted(first, second) + rolled("Ana", 7)
    assert fates(mesa, page) == ["unclear"]
    record(mesa, page, {1: {"call": first.number}})
    assert record(mesa, page) == record(mesa, page, {1: {"call": second.number}}) == ()
    assert fates(mesa, posted(second) + rolled("Ana", 7)) == [("maybe_recorded", second.number)]
    assert fates(mesa, rolled("Ana", 7)) == ["maybe_recorded"]
    assert fates(mesa, page + rolled("Ana", 7))[1] == ("ready", second.number)


def test_a_voided_answer_is_not_recorded_again_unasked(mesa):
    entry = call(mesa, "Ana")
    page = posted(entry) + rolled("Ana", 7)
    (answer,) = record(mesa, page)
    mesa.do("void", entry=answer.number, reason="wrong post")
    assert record(mesa, page) == ()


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
def test_each_doubt_is_asked_and_can_be_settled(mesa, posts, statuses, settled, face):
    entry = call(mesa, "Ana")
    page = posted(entry) + posts
    assert [f if isinstance(f, str) else f[0] for f in fates(mesa, page)] == statuses
    if "ready" not in statuses:
        assert record(mesa, page) == ()
    words = {n: {"call": entry.number} if said == "use" else said for n, said in settled.items()}
    record(mesa, page, words)
    assert faces_at(mesa, entry) == [(face,)]
    assert record(mesa, page, words) == record(mesa, page) == ()


def test_a_forum_name_is_remembered_and_comes_before_a_characters_name(mesa):
    alfredo, ana = call(mesa, "Alfredo"), call(mesa, "Ana")
    page = posted(alfredo, ana) + rolled("Ana", 5)
    record(mesa, page, names={"ana": "alfredo"})
    assert (faces_at(mesa, alfredo), faces_at(mesa, ana)) == ([(5,)], [None])
    again = call(mesa, "Alfredo")
    assert fates(mesa, posted(ana, again) + rolled("Ana", 6)) == [("ready", again.number)]


def test_destiny_comes_first_and_must_be_declared(saga):
    plain, fated = call(saga, "Iria"), call(saga, "Nuño", destiny=True)
    both = ("Destino", 4), ("D6", 3)
    assert fates(saga, posted(plain) + rolled("Iria", *both)) == [("undeclared", plain.number)]
    assert fates(saga, posted(plain) + rolled("Iria", ("D6", 4), ("D6", 3)))[0][0] == "undeclared"
    assert fates(saga, posted(fated) + rolled("Nuño", *both[::-1]))[0][0] == "misfit"
    assert fates(saga, posted(fated) + rolled("Nuño", both[0]))[0][0] == "misfit"
    page = posted(plain, fated) + rolled("Nuño", both[0]) + rolled("Iria", *both)
    page += rolled("Nuño", both[1])
    record(saga, page, {2: {"declare": True}})
    # Iria has 6, and row 4 adds half: (6 + 3) + 4.
    assert saga.call(plain.number).result.total == 13
    assert faces_at(saga, fated) == [(4, 3)]
    assert saga.character("Iria").spent == ("destiny",)
    assert [status for status, _call in fates(saga, page)] == ["recorded", "recorded"]


def test_all_is_recorded_or_nothing(mesa):
    entry = call(mesa, "Ana")
    page = posted(entry) + rolled("lobo", 7)
    with refused("wrong_state", "changed"):
        record(mesa, page, names={"lobo": "Ana"}, shown="something else")
    with refused("limit_exceeded"):
        record(mesa, page, names={"lobo": "Ana"}, address="x" * 501)
    with refused("forbidden"):
        record(mesa.as_player("Ana"), page)
    assert mesa.overview().entries == entry.number


@pytest.mark.parametrize("seed", range(8))
def test_a_growing_thread_pasted_again_and_again_gives_each_call_its_own_roll(mesa, seed):
    chance, page, expected = random.Random(seed), "", []
    for _round in range(5):
        names = chance.sample(["Ana", "Alfredo", JOAO], chance.randint(1, 3))
        calls = {name: call(mesa, name) for name in names}
        page += posted(*calls.values())
        for name in chance.sample(names, len(names)):
            face = chance.choice([6, 7])
            expected.append((calls[name], face))
            page += rolled(name, face) + chance.choice(["", f"[quote]{rolled(name, 1)}[/quote]\n"])
            if chance.random() < 0.5:
                page += posted(*record(mesa, page)) if chance.random() < 0.5 else ""
    record(mesa, page)
    assert [faces_at(mesa, entry) for entry, _face in expected] == [[(f,)] for _, f in expected]


def test_an_extra_roll_is_offered_the_call_that_the_first_would_take(mesa):
    entry = call(mesa, "Ana")
    page = posted(entry) + rolled("Ana", 2) + rolled("Ana", 9)
    assert (
        f"--use 2={entry.number}" in proeza("forum read - --campaign Mesa", stdin=page.encode()).out
    )


def test_a_member_who_plays_two_in_one_call_is_asked_which(mesa):
    mesa.do("alias", character="Alfredo", name="jogador2")
    joint = call(mesa, "Alfredo", "Ana", throw="joint")
    page = (posted(joint) + rolled("jogador2", 2) + rolled("jogador2", 9)).encode()
    way = f'--use "1={joint.number}:Ana"'
    assert way in " ".join(proeza("forum read - --campaign Mesa", stdin=page).out.split())
    proeza(f"forum read - --campaign Mesa {way} --confirm", stdin=page)
    assert faces_at(mesa, joint) == [(9,), (2,)]


def test_the_narrator_rolls_for_a_side_with_no_sheet(saga):
    (luck,) = saga.throw("luck", character="Iria", call=True).entries
    page = posted(luck) + rolled("Director", ("D6", 2)) + rolled("Iria", ("D6", 5))
    assert (
        f"--use 1={luck.number}" in proeza("forum read - --campaign Saga", stdin=page.encode()).out
    )
    record(saga, page, {1: {"call": luck.number}})
    assert faces_at(saga, luck) == [(5,), (2,)]
    assert record(saga, page, {1: {"call": luck.number}}) == ()


def test_on_the_command_line(mesa):
    entry = call(mesa, "Ana")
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
    assert mesa.overview().entries == entry.number
    (roll,) = proeza(f"{read} --faces 1=7 --confirm --json", stdin=page).json
    assert (roll["status"], roll["call"], roll["character"]) == ("recorded", entry.number, "Ana")
    assert proeza("forum read - --confirm --json", stdin=page).error["code"] == "usage"


@pytest.mark.parametrize("name", ["$(echo x)", 'a" b', "`echo`", "%PATH%", "a!b"])
def test_a_forum_name_never_becomes_shell_code_in_a_suggested_option(mesa, name):
    page = posted(call(mesa, "Ana")) + rolled(name, 7)
    assert (
        '--plays "NAME=CHARACTER"'
        in proeza("forum read - --campaign Mesa", stdin=page.encode()).out
    )
