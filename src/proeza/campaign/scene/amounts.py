"""Working out how much a sheet changes by, and writing that change."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Annotated

from msgspec.structs import replace

from proeza.campaign.calls.call import Call
from proeza.campaign.calls.planning import Actor
from proeza.campaign.context import CommandContext
from proeza.campaign.log import events as e
from proeza.campaign.state.records import Character
from proeza.dice import GivenDice, Source, parse_amount
from proeza.rules.throw import MEASURES, Measure
from proeza.sheets.changes import remembering_import
from proeza.sheets.sheet import Sheet
from proeza.terms.campaign_kinds import OneOrSeveral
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
Disclose = Annotated[
    bool,
    Term(Flag(), _("Confirm"), _("Use a hidden throw's number, though the players will see it.")),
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


def rolled(notation: str, source: Source) -> e.Amount:
    dice = parse_amount(notation)
    roll = dice.roll(source)
    return e.Amount(
        total=roll.total,
        notation=dice.text,
        dice=e.RolledDice(faces=roll.faces, sides=roll.sides),
        origin="entered" if isinstance(source, GivenDice) else "host",
    )


def one_way(amount: e.Amount, by: str) -> e.Amount:
    """Damage never heals, and healing never hurts. With `2-1d6`, either may be meant."""
    if re.match(r"[ (]*[-−–]", by):
        return limited(amount, min(amount.total, 0))
    subtracts_dice = re.search(r"(?i)[-−–][ (]*\d*d", by)
    return amount if subtracts_dice else limited(amount, max(amount.total, 0))


def limited(amount: e.Amount, total: int) -> e.Amount:
    return amount if total == amount.total else replace(amount, total=total, unlimited=amount.total)


def measure_in(by: int | str) -> Measure | None:
    return next((each for each in MEASURES if by in (each, f"-{each}")), None)


def ruled_call(context: CommandContext, entry: int) -> Call:
    """A call that has all its dice."""
    call = context.state.call(entry)
    call.check_in_play()
    if call.waiting:
        raise ProezaError("wrong_state", _("Call {n} still waits for a die.", n=call.number))
    return call


def measured(context: CommandContext, call: Call, measure: Measure, *, taken: bool) -> e.Amount:
    number = context.ruling(call).result().measures().get(measure)
    if number is None:
        message = _("The ruling of call {n} has no {what}.", n=call.number, what=MEASURES[measure])
        raise ProezaError("wrong_state", message, "by")
    return e.Amount(total=-number if taken else number, call=call.number, measure=measure)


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


def sheet_changed(
    context: CommandContext, character: Character, sheet: Sheet, amount: e.Amount, reason: str = ""
) -> e.SheetSaved:
    """The event of a change made in play, which a void can take back."""
    secret, before = character.npc, context.unsealed(character.sheet, Sheet)
    return e.SheetSaved(
        character=character.id,
        sheet=context.seal(remembering_import(sheet, before), secret=secret),
        was=character.sheet,
        npc=secret,
        amount=context.seal(amount, secret=secret),
        # A secret change always has one, since lacking it would say something.
        reason=context.seal(reason, secret=secret) if reason or secret else None,
    )
