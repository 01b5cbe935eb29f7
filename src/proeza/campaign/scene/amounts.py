"""Working out how much a sheet changes by, and writing that change."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Annotated

from proeza.campaign.calls.call import Call
from proeza.campaign.characters.amounts import changed_value
from proeza.campaign.context import CommandContext
from proeza.campaign.effects.due import ValueChange, after_ruling
from proeza.campaign.log import events as e
from proeza.campaign.log.values import Amount
from proeza.campaign.state.records import Actor
from proeza.dice import GivenDice, Source
from proeza.rules.throw import MEASURES, Measure
from proeza.terms.campaign_kinds import ENTRY, OneOrSeveral
from proeza.terms.fields import Term
from proeza.terms.kinds import Flag, Words
from proeza.text import Catalogue, ProezaError

_ = Catalogue(__name__)

Whose = Annotated[
    str | tuple[str, ...],
    Term(
        OneOrSeveral(),
        _("Character"),
        _("The character's name. For several, put ; between the names."),
        "argument",
    ),
]
Reason = Annotated[
    str, Term(Words(), _("Reason"), _("Why. The players read it, if they can see the sheet."))
]
Cause = Annotated[
    int | None,
    Term(ENTRY, _("Call"), _("The throw that it comes from. Voiding that takes it back.")),
]
Disclose = Annotated[
    bool,
    Term(Flag(), _("Confirm"), _("Use a hidden throw's number, or take from a ruling again.")),
]


def characters_named(context: CommandContext, typed: str | Sequence[str]) -> list[Actor]:
    """The characters of these names, each once. A text may list several, with `;` or `,`."""
    found: dict[int, Actor] = {}
    for text in [typed] if isinstance(typed, str) else typed:
        for name in _split(context, text, ";,"):
            character, sheet = context.character(name)
            found[character.id] = character, sheet
    return list(found.values())


def _split(context: CommandContext, text: str, separators: str) -> list[str]:
    if not any(mark in text for mark in separators) or context.state.find(text):
        return [text]
    parts = filter(None, map(str.strip, text.split(separators[0])))
    return [name for part in parts for name in _split(context, part, separators[1:])]


@contextmanager
def dice_from(context: CommandContext, faces: Sequence[int] | None) -> Iterator[Source]:
    """The faces that were entered, all of which must be used, or else the host's dice."""
    if faces is None:
        yield context.environment.dice
    else:
        yield (given := GivenDice(faces))
        given.finish()


def measure_in(by: int | str) -> Measure | None:
    return next((each for each in MEASURES if by in (each, f"-{each}")), None)


def ruled_call(context: CommandContext, entry: int) -> Call:
    """A call that has all its dice."""
    call = context.state.call(entry)
    call.check_in_play()
    if call.waiting:
        raise ProezaError("wrong_state", _("Call {n} still waits for a die.", n=call.number))
    return call


def cause_of(context: CommandContext, entry: int | None) -> int | None:
    return None if entry is None else ruled_call(context, entry).number


def check_not_taken(context: CommandContext, call: Call, actor: Actor, path: str) -> None:
    """Refuse to change a value by a ruling that has changed it already."""
    state = context.state
    due = after_ruling(state, call, state.unsealed) if call.status == "unpublished" else ()
    if any(
        isinstance(x, ValueChange) and (x.character, x.path) == (actor[0].id, path) for x in due
    ):
        message = _(
            "Publishing call {call} will change that for {name}. Confirm to change it as well.",
            call=call.number,
            name=actor[1].name,
        )
        raise ProezaError("wrong_state", message, "confirm")
    for number in (*state.caused_by(call.number), *(entry for entry, _seal in call.amounts)):
        for event in state.entry(number).events:
            if not (isinstance(event, e.SheetSaved) and event.character == actor[0].id):
                continue
            if changed_value(state, event, number) == path:
                message = _(
                    "Call {call} has changed that for {name} already, in entry {n}. "
                    "Amend that entry, or confirm to change it again.",
                    call=call.number,
                    name=actor[1].name,
                    n=number,
                )
                raise ProezaError("wrong_state", message, "confirm")


def measured(context: CommandContext, call: Call, measure: Measure, *, taken: bool) -> Amount:
    number = context.ruling(call).result().measures().get(measure)
    if number is None:
        message = _("The ruling of call {n} has no {what}.", n=call.number, what=MEASURES[measure])
        raise ProezaError("wrong_state", message, "by")
    return Amount(total=-number if taken else number, call=call.number, measure=measure)


def check_not_disclosed(
    context: CommandContext, call: Call, actors: Sequence[Actor], *, is_damage: bool = False
) -> None:
    """Refuse to put a secret throw's number on a sheet that the players read.

    They do learn the damage that they take from a throw that hides only its enemy's numbers.
    """
    is_published = call.ruled and (
        call.ruled.total is not None or context.ruling(call).frozen.gives_number
    )
    shown = [sheet.name for character, sheet in actors if not character.npc]
    if (call.hidden if is_damage else call.sealed) and shown and not is_published:
        message = _(
            "Call {n} is hidden, and the players would read its number off the sheet of {name}.",
            n=call.number,
            name=shown[0],
        )
        raise ProezaError("rule_forbids", message, "confirm")
