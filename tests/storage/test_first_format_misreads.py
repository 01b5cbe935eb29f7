"""A campaign of the first release, with dice texts and a destiny that are now read otherwise.

`shown.json` has what that release showed of each throw. Never remake these files.
"""

import json
import shutil
from pathlib import Path

import pytest

import proeza
from tests.campaign.tables import data, verified

KEPT = Path(__file__).parent.parent / "fixtures" / "format-1" / "misread"
SHOWN = json.loads((KEPT / "shown.json").read_text("utf-8"))


@pytest.fixture(params=["opened", "restored"])
def saga(request, tmp_path):
    if request.param == "opened":
        shutil.copy(KEPT / "proeza.db", tmp_path / "kept.db")
    with (
        proeza.Referee(tmp_path / "kept.db") as referee,
        (KEPT / "export.jsonl").open("rb") as file,
    ):
        yield referee.restore(file) if request.param == "restored" else referee.campaign("Pozo")


def holds(now, then):
    """Whether JSON has all that it had. It may have gained keys."""
    if isinstance(then, dict):
        return all(holds(now[key], value) for key, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds, now, then))
    return now == then


def test_every_throw_shows_what_it_showed(saga):
    for number, shown in SHOWN.items():
        entry = saga.entry(int(number))
        # A quantity's noun now goes before its number.
        then = shown["text"].replace("−5 ratas", "ratas: −5").replace("7 huevos", "huevos: 7")
        # A roll with no die now has the brackets that say so.
        then = then.replace("2 · 2", "(2) · 2")
        assert set(then.splitlines()) <= set(proeza.explain(entry).splitlines())
        terms = (
            json.dumps(shown["json"])
            .replace('"2 # dados', '"(2) # dados')
            .replace('"1-6"', '"(1-6)"')
        )
        assert holds(entry.data(), json.loads(terms)), number
    assert [[find.outcome for find in place.found] for place in saga.places()] == [
        ["-5"],
        ["7"],
        [],
    ]
    assert [place.name for place in saga.as_player().places()] == ["Pozo", "Nido"]


def test_play_goes_on_with_the_old_meanings_and_the_log_verifies(saga):
    assert saga.character("Iria").lost_actions == 1
    assert data(saga.do("answer", call=max(map(int, SHOWN)), dice=[20]))["total"] == 26
    assert data(saga.do("search", place="Nido", dice=[1, 1], confirm=True))["total"] == 2
    saga.do("set-rules", set={"max_easing": 3})
    check = saga.throw("check", character="Iria", attribute="destreza", dice=[1, 1])
    assert (data(check)["total"], data(check)["destiny"]) == (8, None)
    for viewer in (saga, saga.as_player()):
        assert verified(viewer).rulings == len(SHOWN) + 2
