"""What an earlier entry said of a sheet, when later versions of the game gave other names."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any, TypeVar

from msgspec.structs import replace

from proeza.campaign.log import events as e
from proeza.campaign.log.values import Request
from proeza.campaign.state.current import State
from proeza.dice.formulas.sheet_values import with_names
from proeza.sheets.refitting import has_place, homes_of, refit
from proeza.sheets.sheet import Layout, Sheet
from proeza.text import ProezaError, fold

T = TypeVar("T")


def _renamings(state: State, since: int) -> Iterator[tuple[int, Mapping[str, str]]]:
    for version in state.store.scan("game") if (state.head.game or 0) > since else ():
        defined = state.entry(version).events[0] if version > since else None
        if isinstance(defined, e.GameSet) and defined.renamed:
            yield version, defined.renamed


def sheet_now(state: State, sheet: Sheet, since: int) -> Sheet:
    for version, renamed in _renamings(state, since):
        game = state.game_at(version)
        sheet = refit(sheet, game.layout, game.rules(), renamed).sheet
    return sheet


def path_now(state: State, path: str, since: int) -> str:
    """Where the value is that was at `section.Name` as of that entry."""
    section, _dot, name = path.partition(".")
    for _version, renamed in _renamings(state, since):
        name = renamed.get(name, name)
    if not has_place(layout := state.game.layout, section, name):
        section, name = next(homes_of(name, layout), (section, name))
    return f"{section}.{name}"


def request_now(state: State, request: Request, since: int) -> Request:
    """What a player proposed in that entry."""
    stood = {path_now(state, path, since): value for path, value in request.tracked.items()}
    options = request.options
    for _version, renamed in _renamings(state, since):
        if request.kind in ("edit", "add"):
            options = {new_name(name, renamed): text for name, text in options.items()}
        elif request.kind in ("throw", "adjust"):
            options = {key: new_name(value, renamed) for key, value in options.items()}
        if request.kind == "throw" and isinstance(notation := options.get("notation"), str):
            options["notation"] = with_names(notation, renamed)
    return replace(request, options=options, tracked=stood)


def new_name(typed: T, renamed: Mapping[str, str]) -> T | str:
    """What was typed, or its new name if it names a value that has one."""
    matches = (new for old, new in renamed.items() if old != new and fold(old) == fold(str(typed)))
    return next(matches, typed)


def layout_then(state: State, entry: int) -> Layout[Any]:
    """The sheet as it was laid out at that entry."""
    if (state.head.game or 0) > entry:
        version = max(version for version in state.store.scan("game") if version <= entry)
        with suppress(ProezaError):  # a version that no longer loads may have been replaced since
            return state.game_at(version).layout
    return state.game.layout
