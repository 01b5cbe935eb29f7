"""Every view of a throw says how it stands now, and what was voided on the way."""

import pytest

import proeza
from proeza.render.formats import formatted
from proeza.reports.report import Line, Verdict
from proeza.service.advice import luck
from proeza.service.forum import for_posting
from tests.campaign.tables import data, verified

ANA = {"character": "Ana", "attribute": "destreza", "nd": 11}  # DF 7


def good_verdicts(entry):
    lines = (block for block in entry.account.blocks if isinstance(block, Line))
    return [
        p for each in lines for p in each.parts if isinstance(p, Verdict) and p.tone != "neutral"
    ]


def hidden_test(mission):
    mission.throw("test", **ANA, hidden=True, call=True)
    mission.do("answer", call=3, dice=[9])
    mission.do("publish", call=3)


def joint_action(mission):
    mission.throw("joint", **ANA | {"character": ["Ana", "Alfredo"]}, call=True)
    mission.do("answer", call=3, seat=0, dice=[9])
    mission.do("answer", call=3, seat=1, dice=[5])


def raised_ten(mission):
    mission.throw("test", **ANA, call=True)
    mission.do("answer", call=3, dice=[10])
    mission.do("publish", call=3, rule="raise-ten")


@pytest.mark.parametrize("play", [hidden_test, joint_action, raised_ten])
def test_an_outcome_whose_die_was_voided_no_longer_reads_as_standing(mission, play):
    play(mission)
    public = mission.as_player()
    assert good_verdicts(public.entry(5))
    mission.do("void", entry=4, reason="dado errado")
    for viewer in (mission, public):
        assert good_verdicts(viewer.entry(4)) == good_verdicts(viewer.entry(5)) == []
    told = proeza.explain(public.entry(5))
    assert "A die was voided in entry 6" in told
    assert ("dado errado" in told) is (play is not hidden_test)
    assert public.entry(5).data()["now"] == {"status": "waiting", "outcome": None}
    # In the joint action, entry 5 holds Alfredo's die, which stands.
    assert public.entry(5).void is (play is not joint_action)

    mission.do("answer", call=3, seat=0, dice=[5])
    if play is hidden_test:
        mission.do("publish", call=3)
    assert "The outcome now · Failure" in proeza.explain(public.entry(5))


def test_an_outcome_that_was_raised_later_says_so(mission):
    raised_ten(mission)
    assert "Ruled anew in entry 5 · Critical Success" in proeza.explain(mission.entry(4))


def test_voiding_one_throw_of_a_reveal_strikes_only_that_one(mission):
    for _each in range(2):
        mission.throw("test", **ANA, hidden=True, dice=[9])
    mission.do("reveal", all=True)
    mission.do("void", entry=3, reason="engano")
    assert (mission.entry(5).void, len(good_verdicts(mission.entry(5)))) == (False, 1)
    mission.do("void", entry=4, reason="engano")
    assert mission.entry(5).void


def test_a_result_counts_the_dice_voided_behind_it_and_so_do_verify_and_luck(mission):
    mission.throw("test", **ANA, call=True)
    for face in (1, 2):
        answer = data(mission.do("answer", call=3, dice=[face]))
        mission.do("void", entry=answer["entry"], reason="de novo")
    final = data(mission.do("answer", call=3, dice=[9]))
    public = mission.as_player()
    assert final["voided_dice"] == 2
    assert "after 2 voided dice (1, 2)" in proeza.explain(
        public.entry(final["entry"]), "en", "bbcode"
    )
    assert "2 voided dice · 0 rules overridden" in proeza.explain(verified(public))
    (sample,) = luck(mission).data()["samples"]
    assert (sample["voided_dice"], sample["faces"]) == (2, {"d10": {"1": 1, "2": 1, "9": 1}})


def test_voiding_whole_throws_and_making_them_anew_counts_too(mission):
    mission.do("void", entry=data(mission.throw("test", **ANA, call=True))["entry"], reason="ND")
    for _each in range(2):
        mission.do("void", entry=data(mission.throw("test", **ANA))["entry"], reason="de novo")
    others = [
        mission.throw("test", **ANA | {"character": "Alfredo"}),
        mission.throw("roll", notation="d6", character="Ana"),
    ]
    assert "after 2 voided throws" in proeza.explain(mission.throw("test", **ANA).entries[0])
    others.append(mission.throw("test", **ANA))
    assert [data(each)["voided_throws"] for each in others] == [0, 0, 0]


def test_overrides_are_counted(saga):
    for override in (False, True):
        terms = {"character": "Iria", "attribute": "destreza", "dice": [3, 3]}
        saga.throw("check", **terms, destiny=True, override=override)
    assert verified(saga).overrides == 1
    assert luck(saga).data()["samples"][0]["overrides"] == 1


def test_a_post_of_earlier_entries_says_that_a_throw_was_voided_since(mission):
    written = mission.throw("test", **ANA, dice=[9])
    mission.do("void", entry=3, reason="engano")
    post = "\n".join(formatted(each, "en", "text") for each in for_posting(mission, written, None))
    assert "Voided: Success" in post
    assert "Voided in entry 4 · engano" in post


def test_the_reason_for_voiding_a_secret_throw_is_not_given_with_its_consequences(mission):
    mission.throw("test", **ANA, dice=[9], hidden=True)
    mission.do("describe", call=3, text="Abre a porta")
    assert len(mission.do("void", entry=3, reason="o ND era 15").entries) == 2
    assert mission.as_player().entry(4).void
    assert "o ND era" not in "".join(mission.as_player().export())
