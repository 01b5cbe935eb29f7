"""How much a sheet changes by in play, and the event that records it."""

import re

from msgspec.structs import replace

from proeza.campaign.characters.renamed import path_now
from proeza.campaign.handler import Writer
from proeza.campaign.log import events as e
from proeza.campaign.log.values import Amount, RolledDice
from proeza.campaign.state.current import State
from proeza.campaign.state.records import Character
from proeza.dice import GivenDice, Source, parse_amount
from proeza.sheets.changes import remembering_import
from proeza.sheets.sheet import Sheet


def rolled(notation: str, source: Source) -> Amount:
    dice = parse_amount(notation)
    roll = dice.roll(source)
    return Amount(
        total=roll.total,
        notation=dice.text,
        dice=RolledDice(faces=roll.faces, sides=roll.sides),
        origin="entered" if isinstance(source, GivenDice) else "host",
    )


def one_way(amount: Amount, by: str) -> Amount:
    """Damage never heals, and healing never hurts. With `2-1d6`, either may be meant."""
    if re.match(r"[ (]*[-−–]", by):
        return limited(amount, min(amount.total, 0))
    subtracts_dice = re.search(r"(?i)[-−–][ (]*\d*d", by)
    return amount if subtracts_dice else limited(amount, max(amount.total, 0))


def limited(amount: Amount, total: int, *, stopped: bool = False) -> Amount:
    if total == amount.total:
        return amount
    return replace(amount, total=total, unlimited=amount.total, stopped=stopped)


def sheet_changed(
    writer: Writer,
    character: Character,
    sheet: Sheet,
    amount: Amount,
    reason: str = "",
    cause: int | None = None,
) -> e.SheetSaved:
    """The event of a change made in play, which a void can take back."""
    secret, before = character.npc, writer.state.unsealed(character.sheet, Sheet)
    return e.SheetSaved(
        character=character.id,
        sheet=writer.seal(remembering_import(sheet, before or sheet), secret=secret),
        was=character.sheet,
        npc=secret,
        amount=writer.seal(amount, secret=secret),
        # A secret change always has one, since lacking it would say something.
        reason=writer.seal(reason, secret=secret) if reason or secret else None,
        cause=cause,
    )


def introduced(writer: Writer, character: Character, name: str) -> list[e.Event]:
    """The event that gives the players a secret character's name, if they know no other."""
    if character.known_as or not (character.npc and name):
        return []
    return [e.Introduced(character=character.id, name=writer.seal(name))]


def changed_value(state: State, event: e.SheetSaved, entry: int) -> str | None:
    """The number that a change in play was aimed at, as `section.Name`."""
    amount = state.unsealed(event.amount, Amount)
    return path_now(state, amount.value, entry) if amount and amount.value else None
