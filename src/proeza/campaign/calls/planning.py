"""From a throw's options to the calls that it would make, with the numbers from the sheets."""

from collections.abc import Mapping, Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from proeza.campaign.calls.asking import Ask, read_asks
from proeza.campaign.calls.kept_dice import KeptDice
from proeza.campaign.calls.sides import actors_of, opponent_of, secret_sides
from proeza.campaign.calls.spending import carried_by, offers
from proeza.campaign.calls.stored_terms import as_thawed
from proeza.campaign.conditions.active import Active, conditions_of, counting, played, under
from proeza.campaign.context import CommandContext
from proeza.campaign.log.values import RoundRow
from proeza.campaign.rolls.reading import MeantRoll, meant_roll, needs_reading
from proeza.campaign.state.current import State
from proeza.campaign.state.records import Actor, Character
from proeza.rules.campaign_options import (
    CampaignOptions,
)
from proeza.rules.free_roll import FreeRoll
from proeza.rules.throw import AnyThrow, FilledTerms, SeatSheets, declarations, declared_in
from proeza.rules.trials import dry_run
from proeza.text import Catalogue, ProezaError

_ = Catalogue(__name__)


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
    #: By seat, the dice that it takes over from a voided throw.
    kept: dict[int, KeptDice] = {}
    same_dice: int | None = None
    #: For an action of a sheet, that round's first call and what the action is known again by.
    row: tuple[int, RoundRow] | None = None
    #: The character whom it is made against, if they have no seat.
    opponent: int | None = None
    #: The conditions that changed its terms.
    conditions: tuple[int, ...] = ()
    by_player: bool = False
    #: Whether it is a secret saved roll that is no non-player character's, and so must be hidden.
    must_hide: bool = False


def plan_calls(
    context: CommandContext, throw: str, typed: Mapping[str, Any]
) -> tuple[list[PlannedCall], CampaignOptions]:
    """One call for a group, or else one for each character."""
    asks, how = read_asks(context, throw, typed)
    plans = [plan for ask in asks for plan in plan_ask(context, ask)]
    if any(plan.must_hide for plan in plans) and not (how.hidden or how.blind):
        how = how.replace(hidden=True)
        context.notices.append(_("It uses what the players cannot see, so it is hidden."))
    return plans, how


def plan_ask(context: CommandContext, ask: Ask) -> list[PlannedCall]:
    kind, options, actors = ask.kind, ask.options, actors_of(context, ask.how)
    if kind is FreeRoll and needs_reading(options.get("notation")):
        return [_plan_named_roll(context, options, actors[0] if actors else None)]
    if kind.info.seating == "group" and actors:
        return [_plan(context, kind, options, actors)]
    opponent = [opponent_of(context, kind, options, ask.how)] if kind.opponent_field() else []
    each: Sequence[Actor | None] = [*actors] if actors else [None]
    plans = [_plan(context, kind, options, [actor, *opponent], actors) for actor in each]
    for plan in plans if ask.secret_name else ():
        plan.basis = " · ".join(filter(None, (ask.secret_name, plan.basis)))
        plan.secret_sides = tuple(sorted({0, *plan.secret_sides}))
        plan.open_basis, plan.must_hide = "", not (actors and actors[0][0].npc)
    return plans


def _plan_named_roll(
    context: CommandContext, options: dict[str, Any], actor: Actor | None
) -> PlannedCall:
    """A saved roll, or one that names a sheet's values."""
    conditions = conditions_of(context.state, actor[0], context.unsealed) if actor else []

    def meant(conditions: Sequence[Active]) -> MeantRoll:
        played = actor and (actor[0], under(context.state, actor[1], conditions))
        return meant_roll(context, options["notation"], played)

    roll = meant(conditions)
    terms = as_thawed(FreeRoll, options | {"notation": roll.plain.notation})
    plan = _plan(context, FreeRoll, terms, [actor])
    plan.basis, plan.must_hide = roll.plain.basis, roll.hidden
    plan.secret_sides = (0,) if roll.secret else plan.secret_sides
    plan.conditions = tuple(
        each.entry
        for each in conditions
        if each.modifies and meant([other for other in conditions if other is not each]) != roll
    )
    return plan


def own_part(context: CommandContext, ask: Ask, actor: Actor | None) -> tuple[AnyThrow, list[str]]:
    """The throw with stand-ins for all that the narrator or an opponent must give, and their keys.

    It is refused for any fault in the rest, and reads no sheet but the actor's.
    """
    kind = ask.kind
    theirs = [
        field
        for field in (*kind.fields(), *kind.info.picks)
        if (field.term.seat or field.key in kind.info.narrators) and field.term.role != "opponent"
    ]
    given_theirs = {field.key for field in theirs if field.term.seat}
    options = {key: value for key, value in ask.options.items() if key not in given_theirs}
    needs = [field.key for field in theirs if field.required and field.key not in options]
    options |= {key: kind.stand_in(key) for key in needs}
    sides = [actor, None] if kind.opponent_field() else [actor]
    throw = _plan(context, kind, options, sides).throw
    try:
        dry_run(throw, context.state.rules())
    except ProezaError as error:
        # A term that is usually optional may be needed here, as a faculty's difficulty is.
        key = error.field or ""
        if error.code != "missing_term" or key not in kind.info.narrators or key in options:
            raise
        throw, others = own_part(
            context, replace(ask, options=ask.options | {key: kind.stand_in(key)}), actor
        )
        return throw, [key, *others]
    return throw, [key for key in needs if key not in ask.options]


def planned_throw(context: CommandContext, plan: PlannedCall) -> AnyThrow:
    """A plan's throw as it would be rolled now, with its names and all that must be declared."""
    kind, changes = type(plan.throw), dict[str, Any]()
    carried = [carried_by(context.state, kind, *pair) for pair in enumerate(plan.characters)]
    for seat, (character, die) in enumerate(zip(plan.characters, carried, strict=True)):
        wanted = {
            *plan.declared[seat],
            *offers(context.state, kind, seat, character, context.clock)[1],
        }
        wanted -= {die.what} if die else set()
        changes |= {f.name: what in wanted for what, f in declarations(kind, seat).items()}
    if any(carried):
        changes["carried"] = tuple(die.face if die else None for die in carried)
    return plan.throw.named(plan.names).replace(**changes)


def _names_in(kind: type[AnyThrow], options: Mapping[str, Any]) -> dict[str, str]:
    """In a game from a file, a term itself may name the value on the sheet."""
    keys = (pick.term.fills for pick in kind.info.picks)
    return {key: name for key in keys if isinstance(name := options.get(key), str)}


def _plan(
    context: CommandContext,
    kind: type[AnyThrow],
    options: dict[str, Any],
    actors: Sequence[Actor | None],
    party: Sequence[Actor] = (),
) -> PlannedCall:
    characters = [actor[0] if actor else None for actor in actors]
    numbers = [character.id for character in characters if character]
    if len(set(numbers)) < len(numbers):
        raise ProezaError("invalid_value", _("A character takes only one seat."), "character")
    picks = {pick.key: options[pick.key] for pick in kind.info.picks if pick.key in options}
    if picks and not numbers:
        raise ProezaError("missing_term", _("Say which character."), "character")
    terms = {key: value for key, value in options.items() if key not in picks}
    filled, conditions = FilledTerms(terms), tuple[int, ...]()
    if numbers:
        filled, conditions = _filled(context.state, kind, terms, picks, actors, party)
    terms, bases = dict(filled.options), filled.bases
    names_given = [actor[1].name if actor else "" for actor in actors]
    secret = secret_sides(context, kind, characters)
    if kind.info.seating != "group":
        keys = ("who", opposing.key) if (opposing := kind.opponent_field()) else ("who",)
        terms |= {key: name for key, name in zip(keys, names_given, strict=False) if name}
    throw = kind.read(terms)
    unseated = characters.pop() if len(characters) > throw.seats else None
    # A group without sheets has as many seats as its terms say.
    characters += [None] * (throw.seats - len(characters))
    names = list(throw.names())
    for seat, name in enumerate(names_given[: throw.seats]):
        names[seat] = name or names[seat]
    return PlannedCall(
        throw=throw,
        characters=characters,
        names=names,
        declared=[declared_in(throw, seat) for seat in range(throw.seats)],
        trait=filled.trait,
        choices=filled.before_conditions | _names_in(kind, options) | picks,
        basis="; ".join(filter(None, bases)),
        open_basis="; ".join(own for side, own in enumerate(bases) if own and side not in secret),
        secret_sides=secret,
        opponent=unseated.id if unseated else None,
        conditions=conditions,
    )


def _filled(
    state: State,
    kind: type[AnyThrow],
    terms: dict[str, Any],
    picks: Mapping[str, Any],
    actors: Sequence[Actor | None],
    party: Sequence[Actor],
) -> tuple[FilledTerms, tuple[int, ...]]:
    """The terms from the sheets as they are played, and the conditions that make a difference."""
    active = [conditions_of(state, actor[0], state.unsealed) if actor else [] for actor in actors]
    members = party if len(party) > 1 else ()
    others = {character.id: played(state, character, sheet) for character, sheet in members}

    def without(entry: int | None) -> FilledTerms:
        kept = [[each for each in own if each.entry != entry] for own in active]
        sheets = [a and under(state, a[1], own) for a, own in zip(actors, kept, strict=True)]
        whole = others | {actors[0][0].id: sheets[0]} if others and actors[0] and sheets[0] else {}
        defined = tuple(
            tuple(each.defined for each in counting(own) if each.defined) for own in kept
        )
        seated = SeatSheets(tuple(sheets), picks, tuple(whole.values()), defined)
        return kind.fill(dict(terms), seated, state.rules())

    def bears(entry: int) -> bool:
        try:
            return without(entry).options != filled.options
        except ProezaError:
            return True

    filled = without(None)
    return filled, tuple(each.entry for own in active for each in own if bears(each.entry))
