"""Comparing a sheet of actions with the one that was settled last, which it may correct."""

from collections.abc import Sequence
from typing import NamedTuple

from proeza.campaign.log.hashing import hashed
from proeza.campaign.log.values import RoundRow
from proeza.campaign.state.current import State
from proeza.rounds.rows import Action
from proeza.text import fold


class Pair(NamedTuple):
    """An action and, if it has one, the call that stands for it in the last round."""

    action: Action
    call: int = 0
    #: The call that first stood for it, before any correction.
    first: int = 0
    is_same: bool = False
    #: Whether the same characters try the same thing, perhaps with other numbers.
    is_same_action: bool = False


class RoundChanges(NamedTuple):
    pairs: list[Pair]
    #: The last round's first call, or 0 if there is none.
    first: int
    #: Its calls that the sheet has no row for.
    left_out: Sequence[int] = ()

    @property
    def may_correct(self) -> bool:
        return any(pair.call for pair in self.pairs)

    @property
    def is_alike(self) -> bool:
        """Whether so many rows repeat an action that it could be a correction or a new round."""
        return 2 * sum(pair.is_same_action for pair in self.pairs) >= len(self.pairs) > 0

    @property
    def is_same(self) -> bool:
        return all(pair.is_same for pair in self.pairs)


def known_by(action: Action, first: int) -> RoundRow:
    names = [fold(part.options["who"]) for part in action.parts]
    cells = [(p.kind.info.name, sorted(p.options.items()), p.faces) for p in action.parts]
    said = (own.get("action") for own in (action.shared, *(p.options for p in action.parts)))
    known = (names, (names, [fold(x) for x in said if x]), (cells, sorted(action.shared.items())))
    who, does, whole = (hashed(ascii(each).encode()) for each in known)
    return RoundRow(who=who, action=does, cells=whole, first=first)


def compared(state: State, mission: int, actions: Sequence[Action]) -> RoundChanges:
    """Each action goes with an equal one, or else with one by the same characters.

    In a sheet as long as before, one with other characters goes with the one in its place.
    """
    calls = state.get("round", mission, list[int]) or []
    if calls and state.entry(calls[-1]).clock != state.clock(mission):  # play has moved on
        calls = []
    state.store.preload("call", calls)
    rows = ((n, state.unsealed(state.call_record(n).called.row, RoundRow)) for n in calls)
    earlier = list({row.first: (number, row) for number, row in rows if row}.values())
    own, paired = [known_by(action, 0) for action in actions], dict[int, int]()
    for field in ("cells", "action", "who"):
        free: dict[str, list[int]] = {}
        for place in sorted(set(range(len(earlier))) - {*paired.values()}, reverse=True):
            free.setdefault(getattr(earlier[place][1], field), []).append(place)
        for index, row in enumerate(own):
            if index not in paired and (places := free.get(getattr(row, field))):
                paired[index] = places.pop()
    if len(own) == len(earlier):
        paired |= {n: n for n in set(range(len(own))) - {*paired, *paired.values()}}
    pairs = [Pair(action) for action in actions]
    for index, place in paired.items():
        number, row = earlier[place]
        alike = row.cells == own[index].cells, row.action == own[index].action
        pairs[index] = Pair(actions[index], number, row.first, *alike)
    taken = set(paired.values())
    left_out = [number for place, (number, _row) in enumerate(earlier) if place not in taken]
    return RoundChanges(pairs, calls[0] if calls else 0, left_out)
