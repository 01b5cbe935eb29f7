"""Checking a character from a file, which anyone may have edited, as a typed one is checked."""

from msgspec.structs import replace

from proeza.campaign.log.values import SavedRoll
from proeza.campaign.rolls.saving import MOST_SAVED
from proeza.campaign.scene.notes import MOST_NOTES
from proeza.campaign.travel.file import Extra, Traveller, damaged
from proeza.dice import EDITION as DICE_EDITION
from proeza.rules.game import Game
from proeza.sheets.parts import parts_of
from proeza.sheets.refitting import refit
from proeza.sheets.sheet import LARGEST_NUMBER, Sheet
from proeza.sheets.tracked import MOST_KINDS, MOST_OF_ONE
from proeza.terms.fields import Terms
from proeza.terms.kinds import NAME, Whole, Words
from proeza.text import Catalogue, ProezaError, all_of

_ = Catalogue(__name__)

_MOST_PARTS = 2000
_MOST_EXTRAS = MOST_NOTES + MOST_SAVED + 100
_LONGEST_TEXT = 5000


def checked(traveller: Traveller, game: Game, rules: Terms) -> Traveller:
    """The same, with each value where this version of the game has it."""
    try:
        _check_sheet(traveller.sheet, game)
        travels = traveller.travels
        sizes = [len(travels.copies), len(travels.changes) // 10]
        Whole(0, _MOST_PARTS).read(max(sizes))
        Whole(0, _MOST_EXTRAS).read(len(traveller.extras))
        for extra in traveller.extras:
            _check_extra(extra)
        fit = refit(traveller.sheet, game.layout, rules)
        if fit.unfit:
            message = _(
                "This campaign does not allow its value of {names}.", names=all_of(fit.unfit)
            )
            raise ProezaError("invalid_value", message)
    except ProezaError as error:
        raise error.at(traveller.sheet.name[:80]) from None
    extras = list({each.id: each for each in traveller.extras}.values())
    return replace(traveller, sheet=replace(fit.sheet, imported={}), extras=extras)


def _check_sheet(sheet: Sheet, game: Game) -> None:
    parts = parts_of(sheet, game.layout).values()
    Whole(0, _MOST_PARTS).read(len(parts) + len(sheet.maxima))
    Whole(0, MOST_KINDS).read(len(sheet.belongings))
    _check_text(sheet.name, NAME, may_be_blank=False)
    _check_text(sheet.player, NAME)
    for maximum in filter(None, sheet.maxima.values()):
        Whole(0, LARGEST_NUMBER).read(maximum)
    for part in parts:
        _check_text(part.name, NAME)
        _check_text(part.section, NAME)
        if isinstance(part.value, str):
            Whole(0, _LONGEST_TEXT).read(len(part.value))
        elif part.kind == "belonging":
            Whole(1, MOST_OF_ONE).read(part.value)
        else:
            Whole(-LARGEST_NUMBER, LARGEST_NUMBER).read(part.value)


def _check_extra(extra: Extra) -> None:
    if sum(map(bool, (extra.note, extra.forum_name, extra.roll))) != 1:
        raise damaged()
    _check_text(extra.note, Words())
    _check_text(extra.forum_name, NAME)
    if extra.roll:
        _check_roll(extra.roll)


def _check_roll(roll: SavedRoll) -> None:
    _check_text(roll.name, NAME, may_be_blank=False)
    for text in (roll.notation, roll.throw):
        _check_text(text, Words())
    values = (
        x for term in roll.terms.values() for x in (term if isinstance(term, list) else [term])
    )
    is_plain = all(
        isinstance(x, str) or (isinstance(x, int) and abs(x) <= LARGEST_NUMBER) for x in values
    )
    if not is_plain or roll.dice_edition > DICE_EDITION or len(str(roll.terms)) > _LONGEST_TEXT:
        raise damaged()


def _check_text(text: str, kind: Words, *, may_be_blank: bool = True) -> None:
    """Proeza wrote it as it would read it: with no control character, and not too long."""
    if (text or not may_be_blank) and (not text or kind.read(text) != text):
        raise damaged()
