"""A throw in a campaign: its terms filled from the sheets, then called or rolled at once."""

from collections.abc import Sequence
from typing import Annotated, Any

from msgspec import Struct

from proeza.campaign import events as e
from proeza.campaign.answers import admitted, offers, pace
from proeza.campaign.call import Call
from proeza.campaign.desk import Command, Desk
from proeza.campaign.projection import waiting_proposal
from proeza.campaign.records import Character, Story
from proeza.campaign.ruling import (
    AnyThrow,
    Ruling,
    by_seat,
    declarations,
    declared_in,
    freeze,
    held,
    thaw,
    without_dropped,
)
from proeza.campaign.staging import (
    ENTRY,
    Declare,
    Faces,
    Override,
    Post,
    Staging,
    Waits,
    order_fields,
)
from proeza.campaign.state import named
from proeza.dice import GivenDice, SeededDice, Source
from proeza.kernel.free_roll import FreeRoll
from proeza.kernel.hands import Hands
from proeza.kernel.kinds import Whole, Words
from proeza.kernel.sheet import Sheet
from proeza.kernel.terms import Term, given
from proeza.kernel.throw import Cast
from proeza.text import Catalogue, ProezaError, fold, nearest, quoted

_ = Catalogue(__name__)

Actor = tuple[Character, Sheet]


class Plan(Struct, kw_only=True):
    """One call that is ready to be made."""

    throw: AnyThrow
    #: For each seat, its character if it has one, and its name.
    characters: list[Character | None]
    names: list[str]
    declared: list[tuple[str, ...]]
    trait: str = ""
    basis: str = ""
    retry: int | None = None
    place: int | None = None
    first: tuple[e.Event, ...] = ()
    #: By seat, the faces of those members of a group who rolled elsewhere.
    entered: dict[int, tuple[int, ...]] = {}


class Order(Struct, frozen=True):
    """A throw by name, with the options of `order_fields`."""

    throw: str
    options: dict[str, Any]

    for_players = True

    def decide(self, desk: Desk) -> None:
        stage(desk, *self.plans(desk))

    def plans(self, desk: Desk) -> tuple[list[Plan], Staging]:
        """One plan for a group, or else one for each character."""
        kind = desk.state.throw(self.throw)
        fields = {field.key: field for field in order_fields(kind)}
        options = given(self.options, fields.values())
        staging = Staging.read({f.key: options.pop(f.key, None) for f in Staging.fields()})
        if not desk.viewer.narrates:
            _check_free_roll(desk, kind, staging)
        options = {key: fields[key].read(raw) for key, raw in options.items()}
        actors = _actors(desk, staging, options)
        if kind.info.seating == "group" and actors:
            return [_plan(desk, kind, options, actors)], staging
        opponent = [_opponent(desk, kind, options)] if kind.info.seating == "opposed" else []
        each: Sequence[Actor | None] = [*actors] if actors else [None]
        return [_plan(desk, kind, options, [actor, *opponent]) for actor in each], staging


def rehearsed(desk: Desk, plan: Plan) -> AnyThrow:
    """A plan's throw as it would be rolled now, with its names and all that must be declared."""
    kind, changes = type(plan.throw), {}
    for seat, character in enumerate(plan.characters):
        for what in offers(desk.state, kind, seat, character)[1]:
            changes[declarations(kind, seat)[what].name] = True
    return plan.throw.named(plan.names).replace(**changes)


def _check_free_roll(desk: Desk, kind: type[AnyThrow], staging: Staging) -> None:
    if kind is not FreeRoll or any(
        (staging.call, staging.hidden, staging.blind, staging.override, staging.proposal)
    ):
        message = _("Players make free rolls. For any other throw, propose it to the narrator.")
        raise ProezaError("forbidden", message)
    if staging.dice is not None:
        desk.check_may_enter_faces()


def _actors(desk: Desk, staging: Staging, options: dict[str, Any]) -> list[Actor]:
    names: Sequence[str | None] = staging.character or ([] if desk.viewer.narrates else [None])
    actors = [desk.character(name) for name in names]
    if staging.proposal:
        proposal = waiting_proposal(desk.state, staging.proposal)
        actors = actors or [p for p in desk.state.roster() if p[0].id == proposal.character]
        about = desk.state.unsealed(proposal.about, e.About) or e.About()
        options.setdefault("action", about.words.get("action", ""))
    return actors


def _opponent(desk: Desk, kind: type[AnyThrow], options: dict[str, Any]) -> Actor | None:
    """The opponent's sheet. Without one, an opponent is just a name and a number."""
    field = next(f for f in kind.fields() if f.term.seat == 1 and isinstance(f.term.kind, Words))
    if not (typed := options.get(field.key)):
        return None
    roster = desk.state.roster()
    names = [sheet.name for _character, sheet in roster]
    uses_sheet = any(pick.term.seat == 1 and pick.key in options for pick in kind.info.picks)
    if uses_sheet or fold(typed) in map(fold, names):
        return named(typed, roster, field.key)
    if close := nearest(typed, names, likeness=0.8):
        desk.notices.append(
            _("{name} has no sheet. Did you mean {close}?", name=quoted(typed), close=quoted(close))
        )
    return None


def _plan(
    desk: Desk, kind: type[AnyThrow], options: dict[str, Any], actors: Sequence[Actor | None]
) -> Plan:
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
        filled = kind.fill(terms, Cast(sheets, picks), desk.state.rules())
        terms, trait, basis = filled.options, filled.trait, filled.basis
    else:
        trait = basis = ""
    throw = kind.read(terms)
    # A group without sheets has as many seats as its terms say.
    characters += [None] * (throw.seats - len(characters))
    names = list(throw.names())
    for seat, sheet in enumerate(sheets):
        names[seat] = sheet.name if sheet else names[seat]
    return Plan(
        throw=throw,
        characters=characters,
        names=names,
        declared=[declared_in(throw, seat) for seat in range(throw.seats)],
        trait=trait,
        basis=basis,
    )


def stage(desk: Desk, plans: Sequence[Plan], staging: Staging) -> None:
    """Write each plan's entry: a call that waits, or a call with its answers and its outcome."""
    rules = desk.state.rules()
    for plan in plans:
        check_in_play(plan, staging)
        if staging.call or len(plans) > 1:
            # A rehearsal, so that every refusal comes now and none depends on the faces.
            plan.throw.rule(Hands([SeededDice("")] * plan.throw.seats), rules)
    faces = None if staging.dice is None else GivenDice(staging.dice)
    for index, plan in enumerate(plans):
        called = _called(desk, plan, staging, staging.proposal if index == 0 else None)
        call = Call(Story(desk.next_number, "", called))
        if not staging.call:
            _roll(desk, desk.ruling(call), plan, staging, faces or desk.world.dice)
        desk.write([*plan.first, called, *(step for _entry, step in call.steps)])
    if faces is not None:
        faces.finish()


def check_in_play(plan: Plan, staging: Staging) -> None:
    for character, name in zip(plan.characters, plan.names, strict=True):
        if character and character.retired and not staging.override:
            raise ProezaError("rule_forbids", _("{name} is retired.", name=name), "character")


def _called(desk: Desk, plan: Plan, staging: Staging, proposal: int | None) -> e.Called:
    hidden = staging.hidden or staging.blind
    kind = type(plan.throw)
    terms, words = freeze(plan.throw)
    seats, overridden = [], False
    for seat, character in enumerate(plan.characters):
        # What a waiting seat must declare is settled when it answers.
        compelled = [] if staging.call else offers(desk.state, kind, seat, character)[1]
        wanted = (*plan.declared[seat], *compelled)
        declared, forced = admitted(desk, kind, seat, character, wanted, override=staging.override)
        overridden |= forced or bool(character and character.retired)
        seats.append(
            e.Seat(
                character=character.id if character else None,
                declared=declared,
                commitment=desk.commitment() if staging.call else None,
            )
        )
    unlisted = [
        "" if character and not character.npc else name
        for character, name in zip(plan.characters, plan.names, strict=True)
    ]
    about = e.About(
        words=words,
        trait=plan.trait,
        names=tuple(unlisted) if any(unlisted) else (),
    )
    return e.Called(
        throw=kind.info.name,
        rules=desk.state.head.rules_entry,
        terms=desk.held(terms, hidden=hidden),
        seats=tuple(seats),
        about=desk.seal(about) if about != e.About() else None,
        # A hidden call always has a basis, since having one or not would say something.
        basis=desk.seal(plan.basis, secret=hidden) if plan.basis or hidden else None,
        blind=staging.blind,
        overridden=overridden or (staging.override and plan.retry is not None),
        retry=plan.retry,
        proposal=proposal,
        place=plan.place,
    )


def _roll(desk: Desk, ruling: Ruling, plan: Plan, staging: Staging, source: Source) -> None:
    """Answer for every seat from one source, in the order that the throw draws."""
    call = ruling.call
    entered = {seat: GivenDice(faces) for seat, faces in plan.entered.items()}
    hands = Hands([entered.get(chair.index, source) for chair in call.chairs])
    result = ruling.throw().rule(hands, ruling.rules)
    address = desk.seal(staging.address) if staging.address else None
    seats = zip(call.chairs, plan.characters, plan.names, by_seat(hands), strict=True)
    for chair, character, name, dice in seats:
        pace(desk, type(plan.throw), character, name)
        answer = e.Answered(
            call=call.number,
            seat=chair.index,
            dice=desk.held(dice, hidden=staging.blind),
            origin="host" if staging.dice is None and chair.index not in entered else "entered",
            declared=chair.declared,
            address=address,
        )
        call.take(call.number, answer)
    if not staging.blind:
        call.take(call.number, ruling.ruled(result, desk.held({}, hidden=call.hidden)))


class Retry(Command, frozen=True, kw_only=True):
    verb = "retry"
    summary = _("Try a failed throw again, perhaps eased.")

    entry: Annotated[int, Term(ENTRY, _("Entry"), _("The entry of the failed throw."), "argument")]
    ease: Annotated[
        int, Term(Whole(0, 1000), _("Ease by"), _("Points to take off the difficulty this time."))
    ] = 0
    declare: Declare = ()
    call: Waits = False
    dice: Faces = None
    address: Post = ""
    override: Override = False

    def decide(self, desk: Desk) -> None:
        failed = desk.state.call(self.entry)
        failed.check_in_play()
        kind = desk.state.throw(failed.called.throw)
        if failed.ruled is None:
            raise ProezaError(
                "wrong_state", _("Call {n} has no published outcome.", n=failed.number)
            )
        if not (self.override or may_retry(kind, failed)):
            raise ProezaError("rule_forbids", _("Only a failed action can be tried again."))
        about = desk.state.unsealed(failed.called.about, e.About) or e.About()
        throw = thaw(kind, held(failed.called.terms, dict, desk.unsealed) or {}, about.words)
        throw = without_dropped(throw, failed)
        characters = [
            desk.state.character(chair.character) if chair.character else None
            for chair in failed.seated
        ]
        plan = Plan(
            throw=throw.eased_by(self.ease),
            characters=characters,
            names=[desk.name_at(failed, chair) for chair in failed.seated],
            declared=[self.declare, *[()] * (len(characters) - 1)],
            trait=about.trait,
            basis=desk.state.unsealed(failed.called.basis, str) or "",
            retry=failed.number,
        )
        staging = Staging(
            call=self.call,
            hidden=failed.hidden,
            blind=failed.hidden and failed.called.blind and not self.call,
            dice=self.dice,
            address=self.address,
            override=self.override,
        )
        stage(desk, [plan], staging)


def may_retry(kind: type[AnyThrow], call: Call) -> bool:
    ruled = call.ruled if call.status == "ruled" else None
    return bool(ruled and kind.info.may_retry and not kind.info.succeeded(ruled.outcome))
