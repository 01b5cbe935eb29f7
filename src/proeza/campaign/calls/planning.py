"""From a throw's options to the calls that it would make, with the numbers from the sheets."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from msgspec import Struct

from proeza.campaign.calls.effects import carried_by, offers
from proeza.campaign.calls.stored_terms import as_thawed
from proeza.campaign.context import CommandContext
from proeza.campaign.rolls.reading import meant_roll, needs_reading
from proeza.campaign.state.current import call_text, named, waiting_proposal
from proeza.campaign.state.records import Character
from proeza.rules.campaign_options import (
    CampaignOptions,
    throw_fields,
)
from proeza.rules.free_roll import FreeRoll
from proeza.rules.throw import AnyThrow, SeatSheets, declarations, declared_in
from proeza.sheets.sheet import Sheet
from proeza.terms.fields import given
from proeza.text import Catalogue, ProezaError, fold, nearest, quoted

_ = Catalogue(__name__)

Actor = tuple[Character, Sheet]
_EVERYONE = ("all", "everyone", "todos", "todas")
#: A roll that names values is read once for each character: at most so many characters of text.
_MOST_READ = 10_000
_HOW = tuple(field.key for field in CampaignOptions.fields())


class PlannedCall(Struct, kw_only=True):
    """One call that is ready to be made."""

    throw: AnyThrow
    #: For each seat, its character if it has one, and its name.
    characters: list[Character | None]
    names: list[str]
    declared: list[tuple[str, ...]]
    trait: str = ""
    #: The sheets' values that it uses, in words: all of them, and those that players can see.
    basis: str = ""
    open_basis: str = ""
    #: By option, the names that picked those values.
    choices: dict[str, str | tuple[str, ...]] = {}
    #: The sides whose numbers the players may not see: seats, or 1 for `opponent`.
    secret_sides: tuple[int, ...] = ()
    retry: int | None = None
    place: int | None = None
    #: By seat, the faces of those members of a group who rolled elsewhere.
    entered: dict[int, tuple[int, ...]] = {}
    rolled_first: bool = False
    #: The character whom it is made against, if they have no seat.
    opponent: int | None = None


def plan_calls(
    context: CommandContext, throw: str, typed: Mapping[str, Any]
) -> tuple[list[PlannedCall], CampaignOptions]:
    """One call for a group, or else one for each character."""
    kind = context.state.throw(throw)
    fields = {field.key: field for field in throw_fields(kind)}
    options = given(typed, fields.values())
    how = CampaignOptions.read({key: options.pop(key) for key in _HOW if key in options})
    if not context.viewer.narrates:
        _check_free_roll(context, kind, how)
    if kind is FreeRoll and needs_reading(options.get("notation")):
        return _plan_named_rolls(context, options, how)
    options = {key: fields[key].read(raw) for key, raw in options.items()}
    options = as_thawed(kind, options)
    actors = _actors(context, how, options)
    if kind.info.seating == "group" and actors:
        return [_plan(context, kind, options, actors)], how
    opponent = [_opponent(context, kind, options, how)] if kind.opponent_field() else []
    each: Sequence[Actor | None] = [*actors] if actors else [None]
    party = tuple(sheet for _character, sheet in actors)
    return [_plan(context, kind, options, [actor, *opponent], party) for actor in each], how


def _plan_named_rolls(
    context: CommandContext, options: dict[str, Any], how: CampaignOptions
) -> tuple[list[PlannedCall], CampaignOptions]:
    """A saved roll, or one that names a sheet's values, has other dice for each character."""
    plans = []
    each: Sequence[Actor | None] = _actors(context, how, options)
    if len(each) * len(options["notation"]) > _MOST_READ:
        message = _("That roll is too long to make for so many characters at once.")
        raise ProezaError("limit_exceeded", message, "character")
    for actor in each or [None]:
        meant = meant_roll(context, options["notation"], actor)
        terms = options | {"notation": meant.plain.notation}
        plans.append(_plan(context, FreeRoll, as_thawed(FreeRoll, terms), [actor]))
        plans[-1].basis = meant.plain.basis
        if meant.secret:
            plans[-1].secret_sides = (0,)
        if meant.hidden and not (how.hidden or how.blind):
            how = how.replace(hidden=True)
            context.notices.append(_("It uses what the players cannot see, so it is hidden."))
    return plans, how


def planned_throw(context: CommandContext, plan: PlannedCall) -> AnyThrow:
    """A plan's throw as it would be rolled now, with its names and all that must be declared."""
    kind, changes = type(plan.throw), dict[str, Any]()
    carried = [carried_by(context.state, kind, *pair) for pair in enumerate(plan.characters)]
    for seat, (character, die) in enumerate(zip(plan.characters, carried, strict=True)):
        wanted = {*plan.declared[seat], *offers(context.state, kind, seat, character)[1]}
        wanted -= {die.what} if die else set()
        changes |= {f.name: what in wanted for what, f in declarations(kind, seat).items()}
    if any(carried):
        changes["carried"] = tuple(die.face if die else None for die in carried)
    return plan.throw.named(plan.names).replace(**changes)


def _check_free_roll(context: CommandContext, kind: type[AnyThrow], how: CampaignOptions) -> None:
    if kind is not FreeRoll or any((how.call, how.hidden, how.blind, how.override, how.proposal)):
        message = _("Players make free rolls. For any other throw, propose it to the narrator.")
        raise ProezaError("forbidden", message)
    if how.dice is not None:
        context.check_may_enter_faces()


def _actors(context: CommandContext, how: CampaignOptions, options: dict[str, Any]) -> list[Actor]:
    names: Sequence[str | None] = how.character or ([] if context.viewer.narrates else [None])
    actors = _whole_party(context, how.character) or [context.character(name) for name in names]
    if how.proposal:
        proposal = waiting_proposal(context.state, how.proposal)
        actors = actors or [p for p in context.state.roster() if p[0].id == proposal.character]
        about = call_text(proposal.about, context.state.unsealed)
        options.setdefault("action", about.words.get("action", ""))
    return actors


def _whole_party(context: CommandContext, names: Sequence[str]) -> list[Actor]:
    """Every player character in play, if the narrator asks for `all` and nobody is called that."""
    if not (context.viewer.narrates and len(names) == 1 and fold(names[0]) in _EVERYONE):
        return []
    if context.state.find(names[0]):
        return []
    return [pair for pair in context.state.roster() if not (pair[0].npc or pair[0].retired)]


def _opponent(
    context: CommandContext, kind: type[AnyThrow], options: dict[str, Any], how: CampaignOptions
) -> Actor | None:
    """The opponent's sheet. Without one, an opponent is just a name and a number."""
    field = kind.opponent_field()
    if field is None or not (typed := options.get(field.key)):
        return None
    roster = context.state.roster()
    names = [sheet.name for _character, sheet in roster]
    uses_sheet = any(pick.term.seat == 1 and pick.key in options for pick in kind.info.picks)
    if uses_sheet or fold(typed) in map(fold, names):
        return named(typed, roster, field.key)
    if not how.override:
        refuse_slip(typed, names, field.key)
    return None


def _plan(
    context: CommandContext,
    kind: type[AnyThrow],
    options: dict[str, Any],
    actors: Sequence[Actor | None],
    party: tuple[Sheet, ...] = (),
) -> PlannedCall:
    characters = [actor[0] if actor else None for actor in actors]
    numbers = [character.id for character in characters if character]
    if len(set(numbers)) < len(numbers):
        raise ProezaError("invalid_value", _("A character takes only one seat."), "character")
    picks = {pick.key: options[pick.key] for pick in kind.info.picks if pick.key in options}
    if picks and not numbers:
        raise ProezaError("missing_term", _("Say which character."), "character")
    terms = {key: value for key, value in options.items() if key not in picks}
    sheets = tuple(actor[1] if actor else None for actor in actors)
    if numbers:
        filled = kind.fill(terms, SeatSheets(sheets, picks, party), context.state.rules())
        terms, trait, bases = filled.options, filled.trait, filled.bases
    else:
        trait, bases = "", ()
    secret = secret_sides(context, kind, characters)
    if kind.info.seating != "group":
        keys = ("who", opposing.key) if (opposing := kind.opponent_field()) else ("who",)
        terms |= {key: sheet.name for key, sheet in zip(keys, sheets, strict=False) if sheet}
    throw = kind.read(terms)
    unseated = characters.pop() if len(characters) > throw.seats else None
    # A group without sheets has as many seats as its terms say.
    characters += [None] * (throw.seats - len(characters))
    names = list(throw.names())
    for seat, sheet in enumerate(sheets[: throw.seats]):
        names[seat] = sheet.name if sheet else names[seat]
    return PlannedCall(
        throw=throw,
        characters=characters,
        names=names,
        declared=[declared_in(throw, seat) for seat in range(throw.seats)],
        trait=trait,
        choices=_names_in(kind, options) | picks,
        basis="; ".join(filter(None, bases)),
        open_basis="; ".join(own for side, own in enumerate(bases) if own and side not in secret),
        secret_sides=secret,
        opponent=unseated.id if unseated else None,
    )


def _names_in(kind: type[AnyThrow], options: Mapping[str, Any]) -> dict[str, str]:
    """In a game from a file, a term itself may name the value on the sheet."""
    keys = (pick.term.fills for pick in kind.info.picks)
    return {key: name for key in keys if isinstance(name := options.get(key), str)}


def refuse_slip(typed: str, names: Iterable[str], field: str) -> None:
    """Refuse a name with no sheet that is nearly a character's. `Orc 2` is no slip for `Orc 1`."""
    stem = fold(typed).rstrip("0123456789 ")
    others = (name for name in names if fold(name).rstrip("0123456789 ") != stem)
    if close := nearest(typed, others, likeness=0.8):
        message = _(
            "{name} has no sheet. Did you mean {close}? For someone else, override.",
            name=quoted(typed),
            close=quoted(close),
        )
        raise ProezaError("unknown_name", message, field, suggestions=(close,))


def secret_sides(
    context: CommandContext, kind: type[AnyThrow], characters: Sequence[Character | None]
) -> tuple[int, ...]:
    """The sides of non-player characters, where the throw takes a number from that side's sheet."""
    if context.state.head.shows_npc_numbers:
        return ()
    reads = {field.term.seat for field in kind.fields() if field.term.role == "sheet"}
    return tuple(
        side
        for side, character in enumerate(characters)
        if character and character.npc and (side in reads or kind.info.seating == "group")
    )
