"""The notes, forum names and saved rolls that a character's file brings, or has lost."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from msgspec import Struct

from proeza.campaign.context import CommandContext
from proeza.campaign.corrections.voiding import take_back
from proeza.campaign.log import events as e
from proeza.campaign.log.values import SavedRoll
from proeza.campaign.rolls.saving import MOST_SAVED
from proeza.campaign.scene.notes import MOST_NOTES
from proeza.campaign.state.current import State
from proeza.campaign.state.lookups import name_of
from proeza.campaign.state.records import Character
from proeza.campaign.travel.file import Extra, Traveller
from proeza.campaign.travel.packing import extras_given, opened
from proeza.dice import EDITION as DICE_EDITION
from proeza.text import Catalogue, Message, ProezaError, Text, fold, formula, joined

_ = Catalogue(__name__)


class HeldExtra(NamedTuple):
    extra: Extra
    #: The entry that gave it, and its seal.
    entry: int
    seal: str


class ExtrasChange(Struct, frozen=True, kw_only=True):
    added: Sequence[Extra] = ()
    removed: Sequence[HeldExtra] = ()

    def words(self) -> Iterator[Message]:
        yield from (formula("− {what}", what=extra_words(each.extra)) for each in self.removed)
        yield from (formula("+ {what}", what=extra_words(each)) for each in self.added)


def extra_words(extra: Extra) -> Message:
    kind = _("Saved roll") if extra.roll else _("Note") if extra.note else _("Forum name")
    said = extra.roll.name if extra.roll else extra.note or extra.forum_name
    words = formula("{kind} “{said}”", kind=kind, said=said)
    return formula("{words} ({how})", words=words, how=_("secret")) if extra.secret else words


def extras_change(
    state: State, character: Character, theirs: Traveller, takes: Callable[[Text, Text, Text], bool]
) -> ExtrasChange:
    """What was ever here is not brought again. `takes` settles two saved rolls of one name."""
    ever = list(extras_given(character, list(state.entries_of(character.id))))
    held = [HeldExtra(x, g.entry, g.seal) for g in ever if g.is_held and (x := opened(state, g))]
    had, gone = {each.id for each in ever}, set(theirs.gone)
    removed, added = [each for each in held if each.extra.id in gone], []
    kept = [each for each in held if each.extra.id not in gone]
    rolls = {fold(each.extra.roll.name): each for each in kept if each.extra.roll}
    for extra in theirs.extras:
        if extra.id in had or any(extra.says_the_same(each.extra) for each in kept):
            continue
        rival = rolls.get(fold(extra.roll.name)) if extra.roll else None
        if rival and rival.extra.roll and extra.roll:
            if not takes(extra.roll.name, _dice(rival.extra.roll), _dice(extra.roll)):
                continue
            removed.append(rival)
        added.append(extra)
    return ExtrasChange(added=added, removed=removed)


def _dice(roll: SavedRoll) -> Text:
    return roll.notation or joined(f"{key}={value}" for key, value in roll.terms.items())


def write_extras(context: CommandContext, number: int, change: ExtrasChange) -> None:
    """Each note has an entry of its own, since voiding its entry is what removes one."""
    is_npc = context.state.character(number).npc
    for extra, entry, seal in change.removed:
        if extra.note:
            take_back(context, entry)
        elif extra.roll:
            context.write([e.RollRemoved(character=number, roll=seal)])
        else:
            context.write([e.AliasRemoved(character=number, alias=seal)])
    for extra in change.added:
        seal = context.seal(
            extra.roll or extra.note or extra.forum_name, secret=is_npc or extra.secret
        )
        if extra.roll:
            saved = e.RollSaved(
                character=number, roll=seal, dice_edition=DICE_EDITION, origin=extra.id
            )
            context.write([saved])
        elif extra.note:
            context.write([e.Noted(character=number, text=seal, origin=extra.id)])
        else:
            context.write([e.AliasAdded(character=number, name=seal, origin=extra.id)])
    character = context.state.character(number)
    if len(character.notes) > MOST_NOTES or len(character.rolls) > MOST_SAVED:
        message = _(
            "{name} would have over {notes} notes or {rolls} saved rolls. Remove some first.",
            name=name_of(context.state, number, context.unsealed),
            notes=MOST_NOTES,
            rolls=MOST_SAVED,
        )
        raise ProezaError("limit_exceeded", message)
