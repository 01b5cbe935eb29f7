"""Random sequences of every command, in each kind of game, and the promises that they must keep.

For a long run, set `PROEZA_MODEL_EXAMPLES`, and `PROEZA_MODEL_SEED` for other sequences.
"""

import os
import pkgutil
from importlib import import_module

import pytest
from hypothesis import Phase, seed, settings
from hypothesis.stateful import run_state_machine_as_test

import proeza
from proeza.campaign.context import AnyCommand, Command
from proeza.campaign.views.viewer import NARRATOR
from tests.campaign.model import moves as m
from tests.campaign.model.games import GAMES
from tests.campaign.model.machine import Play, room_in

pytestmark = [pytest.mark.slow, pytest.mark.processes]

EXAMPLES = int(os.environ.get("PROEZA_MODEL_EXAMPLES", "4"))
SEED = int(os.environ.get("PROEZA_MODEL_SEED", "0"))

MAPS = {m.ImportMap, m.EditPlace, m.EditMap, m.Search, m.Take}
#: What each game has no use for.
LACKS = {
    "acoes": {*MAPS, m.SetGame, m.Served},
    "aedos": {m.SetGame},
    "file": {*MAPS, m.SetRules, m.Served},
}


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    with room_in(tmp_path_factory.mktemp("model")) as room:
        yield room


def play(room, game, examples, first=SEED):
    # Each request is drawn from what came before, so shrinking gains little and takes minutes.
    options = settings(
        max_examples=examples,
        stateful_step_count=30,
        phases=[Phase.generate],
        report_multiple_bugs=False,
    )
    run_state_machine_as_test(seed(first)(lambda: Play(room, GAMES[game])), settings=options)


def every_command():
    """Each class that can be run in a campaign, whether or not a door offers it by name."""
    found = pkgutil.walk_packages(proeza.__path__, "proeza.")
    modules = [import_module(each.name) for each in found if ".campaign." in each.name]
    classes = (
        each for module in modules for each in vars(module).values() if isinstance(each, type)
    )
    return {each for each in classes if hasattr(each, "decide")} - {Command, AnyCommand}


def test_every_command_is_played_in_some_game():
    assert set(m.MOVES) == every_command()
    assert set.intersection(*LACKS.values()) == set()


@pytest.mark.parametrize("game", GAMES)
def test_every_sequence_of_commands_keeps_the_promises(room, game):
    room.done.clear()
    play(room, game, EXAMPLES)
    due = every_command() - LACKS[game]
    for more in range(1, 10):  # a rare command may have been refused each time so far
        if due - set(+room.done):
            play(room, game, 2, SEED + 1000 * more)
    print(room.done.total(), "commands:", {kind.verb: n for kind, n in room.done.most_common()})
    assert set(+room.done) == due


#: By what is wrong: the game, what to replace and with what, and the promise that is broken.
FAULTS = {
    "a throw shows a non-player character's numbers": (
        ("aedos", "campaign.calls.planning.secret_sides", lambda *_call: (), "a secret is shown")
    ),
    "a belonging's name outlives the erasing of its entry": (
        ("file", "campaign.corrections.erasing._things", lambda *_entry: {}, "erased text is left")
    ),
    "a backup lacks the forum's bookmark": (
        ("acoes", "service.campaign.ending_backup", lambda line, *_: line, "a restore differs")
    ),
    "the relays are sent the narrator's table": (
        ("aedos", "standalone.distance.audience.PUBLIC", NARRATOR, "a secret is shown")
    ),
    "a void leaves the damage": (
        ("aedos", "campaign.characters.events.SheetSavedHandler._source", lambda _: None, "a void")
    ),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_it_finds_a_fault_that_is_put_back(room, monkeypatch, fault):
    game, place, faulty, broken = FAULTS[fault]
    monkeypatch.setattr(f"proeza.{place}", faulty)
    with pytest.raises(AssertionError, match=broken):
        play(room, game, examples=50)
