"""What a free roll's text means in a campaign: plain dice, a saved roll, or dice with names."""

import re
from collections.abc import Mapping
from heapq import nlargest

from msgspec import Struct

from proeza.campaign.conditions.active import with_formulas
from proeza.campaign.context import CommandContext
from proeza.campaign.rolls.events import KeptRoll, kept_rolls
from proeza.campaign.rolls.values import PlainRoll, is_plain, with_numbers
from proeza.campaign.state.records import Actor
from proeza.dice import EDITION, parse
from proeza.rules.game import Game
from proeza.sheets.numbers import SheetNumber, sheet_numbers
from proeza.sheets.sheet import Sheet
from proeza.terms.kinds import LONGEST_NAME
from proeza.text import LANGUAGES, Catalogue, ProezaError, fold, joined, nearest, quoted

_ = Catalogue(__name__)

#: What may follow a saved roll's name: a modifier, a comparison or a label.
_AFTER_A_NAME = re.compile(r"[-+−–<>=≥≤#]|$")
_DICE = re.compile(r"(?i)(?<![^\W\d])\d*d(?:[\d%(]|f\b)")


_MOST_TRIED = 5


class MeantRoll(Struct, frozen=True):
    """A free roll that is ready to be made, and whether it rests on what players may not see."""

    plain: PlainRoll
    secret: bool = False
    #: Whether it is a secret saved roll that is no non-player character's, and so is rolled hidden.
    hidden: bool = False


def name_key(name: str) -> str:
    """As `fold`, but `Ataque-2` is never taken for a roll called `Ataque 2`."""
    return "-".join(map(fold, re.split("[-−–](?=[ 0-9])", name)))


def meant_roll(context: CommandContext, text: str, actor: Actor | None) -> MeantRoll:
    """The roll for one character, or for nobody."""
    try:
        return _meant(context, text, actor)
    except ProezaError as error:
        refusal = error
    if actor is None:
        refusal = _for_nobody(context, text) or refusal
        if refusal.field == "character":
            raise refusal
    rolls = _rolls_of(context, actor)
    typed = _AFTER_A_NAME.split(text, maxsplit=1)[0].strip()
    weapons = (name for weapon in context.game.weapons for name in weapon.spellings)
    names = (*weapons, *(roll.name for roll in rolls.values()))
    is_unknown = not (_saved_in(text, rolls)[0] or _DICE.search(text))
    if is_unknown and (close := nearest(typed, names)):
        unknown = _("{name} is not a saved roll.", name=quoted(typed))
        message = joined([unknown, _("Did you mean {name}?", name=quoted(close))], " ")
        refusal = ProezaError("unknown_name", message, suggestions=(text.replace(typed, close, 1),))
    refusal.field = "notation"
    raise refusal


def saved_throw(context: CommandContext, text: str, actor: Actor | None) -> KeptRoll | None:
    """The saved throw of this name or, with no saved roll of it, the game's weapon."""
    saved, rest = _saved_in(text, _rolls_of(context, actor))
    if saved is None:
        return weapon_named(context.game, text)
    if saved.throw and rest.strip():
        message = _(
            "{name} is a throw of the game, so nothing is added to its name. Set a term instead.",
            name=quoted(saved.name),
        )
        raise ProezaError("ambiguous_notation", message, "notation")
    return saved if saved.throw else None


def weapon_named(game: Game, name: str) -> KeptRoll | None:
    for weapon in game.weapons:
        if known := next((one for one in weapon.spellings if fold(one) == fold(name)), None):
            is_its_name = known in map(weapon.name.text, LANGUAGES)
            return KeptRoll(
                "",
                known if is_its_name else weapon.spellings[0],
                "",
                False,
                EDITION,
                weapon.throw,
                weapon.terms,
                by_narrator=True,
            )
    return None


def numbers_of(context: CommandContext, sheet: Sheet) -> list[SheetNumber]:
    return sheet_numbers(
        with_formulas(context.state, sheet), context.game.layout, context.state.rules()
    )


def _meant(context: CommandContext, text: str, actor: Actor | None) -> MeantRoll:
    numbers = numbers_of(context, actor[1]) if actor else []
    saved, rest = _saved_in(text, _rolls_of(context, actor))
    # With a roll and a value both called Força, `Força+1d20` is the value.
    if saved and _DICE.search(rest.partition("#")[0]):
        saved = None if any(fold(each.name) == fold(saved.name) for each in numbers) else saved
    if saved:
        plain = with_numbers(_expanded(saved, rest, numbers), numbers, saved.dice_edition)
    else:
        plain = with_numbers(text, numbers)
    is_npc = bool(actor and actor[0].npc)
    if saved and saved.secret:
        return MeantRoll(plain.secretly_named(saved.name), secret=True, hidden=not is_npc)
    shown = context.state.head.shows_npc_numbers
    return MeantRoll(plain, secret=is_npc and bool(plain.basis) and not shown)


def _rolls_of(context: CommandContext, actor: Actor | None) -> dict[str, KeptRoll]:
    """By name, the rolls at hand. A character's own goes before the table's."""
    seals = context.state.head.rolls + (actor[0].rolls if actor else ())
    return {name_key(r.name): r for r in kept_rolls(context.state, seals, context.viewer.sees)}


def _saved_in(text: str, rolls: Mapping[str, KeptRoll]) -> tuple[KeptRoll | None, str]:
    """The saved roll with the longest name that starts the text, and what follows that name."""
    ends = [end.start() for end in _AFTER_A_NAME.finditer(text) if end.start() < 2 * LONGEST_NAME]
    for end in reversed(ends):
        if saved := rolls.get(name_key(text[:end])):
            return saved, text[end:]
    return None, text


def _expanded(saved: KeptRoll, rest: str, numbers: list[SheetNumber]) -> str:
    """The saved dice with what was typed after their name, labelled with it unless it is secret."""
    added, _sign, label = map(str.strip, rest.partition("#"))
    alone = parse(with_numbers(saved.notation, numbers, saved.dice_edition).notation)
    if added and alone.is_comparison:
        message = _(
            "{name} is {dice}, a comparison, so nothing can be added to it. Write the whole roll.",
            name=quoted(saved.name),
            dice=saved.notation,
        )
        raise ProezaError("ambiguous_notation", message)
    formula = saved.notation.removesuffix(alone.label).rstrip(" #")
    said = label if saved.secret else ": ".join(filter(None, (saved.name, label or alone.label)))
    return f"{formula}{added} # {said}" if said else formula + added


def _for_nobody(context: CommandContext, text: str) -> ProezaError | None:
    """Ask who rolls if the text would be a roll for someone, or else point out a misspelt name."""
    misspelt = None
    for pair in likeliest_users(context, text):
        try:
            if not saved_throw(context, text, pair):
                _meant(context, text, pair)
        except ProezaError as error:
            misspelt = misspelt or (error if error.code == "unknown_name" else None)
        else:
            message = _("{roll} takes a sheet. Say which character.", roll=quoted(text))
            return ProezaError("missing_term", message, "character")
    return misspelt


def likeliest_users(context: CommandContext, text: str) -> list[Actor]:
    """The few characters with the most names that the text has. Reading it for all takes long."""
    roster, typed = context.state.roster(), fold(text)
    context.state.store.seals([seal for character, _sheet in roster for seal in character.rolls])

    def names_used(pair: Actor) -> int:
        rolls = kept_rolls(context.state, pair[0].rolls, context.viewer.sees)
        values = (name for section in pair[1].sections.values() for name in section)
        return sum(fold(name) in typed for name in (*values, *(roll.name for roll in rolls)))

    return nlargest(_MOST_TRIED, roster, names_used)


def needs_reading(notation: object) -> bool:
    """What is plain dice keeps its meaning, whatever the sheets and the saved rolls say."""
    return isinstance(notation, str) and not is_plain(notation)
