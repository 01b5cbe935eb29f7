"""Making a throw, or trying one again: as a call that waits, or rolled and ruled at once."""

from collections.abc import Sequence
from functools import partial
from typing import Annotated, Any

from msgspec import Struct
from msgspec.structs import replace

from proeza.campaign.calls.answer import (
    Accepted,
    Answer,
    accept_declarations,
    check_costs,
    note_pacing,
    seal_address,
)
from proeza.campaign.calls.asking import read_asks
from proeza.campaign.calls.call import Call, identity_of, masked
from proeza.campaign.calls.kept_dice import check_same_sides, first_fell_in, kept_dice
from proeza.campaign.calls.planning import PlannedCall, plan_ask, plan_calls
from proeza.campaign.calls.ruling import Ruling, by_seat, may_retry, without_dropped
from proeza.campaign.calls.sides import secret_sides
from proeza.campaign.calls.spending import offers
from proeza.campaign.calls.stored_terms import freeze, open_terms, thaw
from proeza.campaign.conditions.active import is_public
from proeza.campaign.context import Command, CommandContext, Verbs
from proeza.campaign.log import events as e
from proeza.campaign.log.values import Basis, CallText
from proeza.campaign.missions.choosing import enter_mission
from proeza.campaign.players.proposals import check_in_play
from proeza.campaign.players.throws import ONE_CHARACTER, plan_or_propose
from proeza.campaign.state.lookups import basis_of, call_text
from proeza.campaign.state.records import CallRecord
from proeza.dice import EDITION as DICE_EDITION
from proeza.dice import GivenDice, Source
from proeza.rules.campaign_options import (
    CampaignOptions,
    Declare,
    EnteredDice,
    Override,
    PostAddress,
    SameDice,
    Waits,
)
from proeza.rules.free_roll import FreeRoll
from proeza.rules.roller import Roller
from proeza.rules.trials import dry_run
from proeza.terms.campaign_kinds import ENTRY
from proeza.terms.fields import Term, is_blank
from proeza.terms.kinds import Whole
from proeza.text import Catalogue, ProezaError

_ = Catalogue(__name__)


class ProofAhead(Struct, frozen=True):
    """A player's nonce, for a secret kept for them. It proves dice with no second message."""

    #: None where no secret is left for them, so that the throw waits for their answer.
    commitment: str | None
    nonce: str


class MakeThrow(Struct, frozen=True, omit_defaults=True):
    """A throw by name, with the options of `throw_fields`."""

    throw: str
    options: dict[str, Any]
    #: Whoever gives it has checked that the commitment is this player's, and was never used.
    ahead: ProofAhead | None = None

    verb = "throw"
    for_players = True

    def decide(self, context: CommandContext) -> None:
        if context.viewer.narrates:
            write_calls(context, *self.plans(context))
            return
        asks, how = read_asks(context, self.throw, self.options)
        ahead = self.ahead if how.dice is None and not asks[1:] else None
        if all(ask.kind is FreeRoll for ask in asks):
            plans = [plan for ask in asks for plan in plan_ask(context, ask)]
            if ahead and plans[0].characters[0]:
                _call_and_answer(context, plans, how, ahead)
            else:
                write_calls(context, plans, how.replace(call=False))
            return
        if asks[1:]:
            raise ProezaError("forbidden", ONE_CHARACTER, "character")
        plans = plan_or_propose(context, asks[0])
        if plans and ahead:
            _call_and_answer(context, plans, how, ahead)
            return
        # Unless they say not to, it waits for their own answer: only then can its dice be proved.
        others_roll = any(c and not c.npc for plan in plans for c in plan.characters[1:])
        waits = (
            others_roll or how.call or how.dice is not None or is_blank(self.options.get("call"))
        )
        write_calls(context, plans, how.replace(call=waits, dice=None, address=""))
        if plans and how.dice is not None:
            Answer(call=context.written[-1].number, dice=how.dice, address=how.address).decide(
                context
            )

    def plans(self, context: CommandContext) -> tuple[list[PlannedCall], CampaignOptions]:
        return plan_calls(context, self.throw, self.options)


def _call_and_answer(
    context: CommandContext, plans: Sequence[PlannedCall], how: CampaignOptions, ahead: ProofAhead
) -> None:
    call, context.promised = context.next_number, ahead.commitment
    write_calls(context, plans, how.replace(call=True, address=""))
    if ahead.commitment:
        answer = Answer.read({"call": call, "seat": 0, "nonce": ahead.nonce})
        answer.replace(ahead=True).decide(context)


def write_calls(
    context: CommandContext, plans: Sequence[PlannedCall], how: CampaignOptions
) -> None:
    """Write each plan's entry: a call that waits, or a call with its answers and its outcome."""
    rules = context.state.rules()
    if how.same_dice and context.mission is None:
        context.mission = context.state.call(how.same_dice).mission
    mission = enter_mission(context, (each for plan in plans for each in plan.characters))
    how = _with_same_dice(context, plans, how) if how.same_dice else how
    for plan in plans:
        check_plan(plan, how)
        if how.call or len(plans) > 1:
            dry_run(plan.throw, rules)
    typed = how.dice
    if typed is not None and len(plans) == 1:
        typed = tuple(plans[0].throw.faces_meant(typed, rules))
    faces = None if typed is None else GivenDice(typed)
    first = context.next_number
    for plan in plans:
        # An earlier call of the same command may have spent something since this was planned.
        plan.characters = [each and context.state.character(each.id) for each in plan.characters]
        seats = _seats(context, plan, how)
        called = _called(context, plan, how, seats)
        is_unpaid = check_costs(context, called, plan.throw, override=how.override)
        called = replace(
            called,
            overridden=called.overridden or is_unpaid,
            proposal=how.proposal if context.next_number == first else None,
            batch=first if len(plans) > 1 else None,
        )
        logged = _masked(context, called, how, seats) if how.blind else called
        known = replace(called, identity=logged.identity)
        call = Call(CallRecord(context.next_number, "", known, mission=mission))
        if not how.call:
            _roll(context, call, plan, how, seats, faces or context.environment.dice)
        context.write([logged, *(step for _entry, step in call.steps)])
        for seat, kept in plan.kept.items() if how.call else ():
            answer = Answer(call=call.number, seat=seat, dice=kept.faces, rolled_first=True)
            answer.replace(from_forum=kept.answer.forum, kept_origin=kept.origin).decide(context)
        if plan.kept:
            check_same_sides(context, context.state.call(call.number), plan.kept)
    if faces is not None:
        faces.finish()


def _with_same_dice(
    context: CommandContext, plans: Sequence[PlannedCall], how: CampaignOptions
) -> CampaignOptions:
    """Give the plan the voided throw's dice. It waits for whoever had not rolled yet."""
    if how.dice is not None or len(plans) != 1:
        message = _("The same dice go to one throw, which takes no other faces.")
        raise ProezaError("usage", message, "same_dice")
    (plan,) = plans
    voided = context.state.call(how.same_dice or 0)
    plan.kept, plan.same_dice = kept_dice(context, voided, plan.characters), first_fell_in(voided)
    # A throw that is rolled at once is published at once, and the narrator was holding this back.
    is_held = how.hidden and not how.blind and voided.ruled is None
    return how.replace(call=how.call or is_held or len(plan.kept) < len(plan.characters))


def check_plan(plan: PlannedCall, how: CampaignOptions) -> None:
    for character, name in zip(plan.characters, plan.names, strict=True):
        if character and not how.override:
            check_in_play(character, name)
    if how.blind and plan.throw.info.spends and any(plan.characters):
        message = _("What a character spends is in plain sight, so this throw cannot be blind.")
        raise ProezaError("rule_forbids", message, "blind")


def _seats(context: CommandContext, plan: PlannedCall, how: CampaignOptions) -> list[Accepted]:
    """What each seat declares, and whether that took an override."""
    kind, seats = type(plan.throw), []
    for seat, character in enumerate(plan.characters):
        # What a waiting seat must declare is settled when it answers.
        compelled = (
            [] if how.call else offers(context.state, kind, seat, character, context.clock)[1]
        )
        wanted = (*plan.declared[seat], *compelled)
        seats.append(
            accept_declarations(context, kind, seat, character, wanted, override=how.override)
        )
    return seats


def _called(
    context: CommandContext,
    plan: PlannedCall,
    how: CampaignOptions,
    seats: Sequence[Accepted],
) -> e.Called:
    hidden, throw = how.hidden or how.blind, plan.throw
    terms, words = freeze(throw)
    sides = () if how.blind else plan.secret_sides
    sealed, partly = hidden or bool(sides), bool(sides) and not hidden
    unlisted = [
        "" if character and not character.npc else name
        for character, name in zip(plan.characters, plan.names, strict=True)
    ]
    about = CallText(
        words=words,
        trait=plan.trait,
        names=tuple(unlisted) if any(unlisted) else (),
        basis=plan.open_basis if partly else "",
        conditions=tuple(filter(partial(is_public, context.state), plan.conditions))
        if partly
        else (),
        compares=sealed and not throw.info.outcomes and not throw.gives_number,
    )
    basis: Basis | str = plan.basis
    if plan.choices or plan.conditions:
        basis = Basis(words=plan.basis, choices=plan.choices, conditions=plan.conditions)
    retired = any(character and character.retired for character in plan.characters)
    forced = retired or any(overridden for _declared, overridden in seats)
    # A sealed call always has a basis, and a blind one a text: lacking one would say something.
    has_text = how.blind or about != CallText()
    return e.Called(
        throw=throw.info.name,
        rules=context.state.head.rules_entry,
        edition=context.game.edition,
        dice_edition=DICE_EDITION,
        terms=context.held(terms, hidden=sealed),
        secret_sides=sides,
        open_terms=open_terms(type(throw), terms, sides) if partly else None,
        seats=tuple(
            e.Seat(
                character=character.id if character else None,
                declared=declared.spent,
                commitment=context.commitment() if how.call else None,
            )
            for character, (declared, _forced) in zip(plan.characters, seats, strict=True)
        ),
        about=context.seal(about, secret=how.blind) if has_text else None,
        basis=context.seal(basis, secret=sealed)
        if plan.basis or plan.conditions or sealed
        else None,
        blind=how.blind,
        hides_faces=how.hidden and not how.blind and throw.faces_tell_terms,
        overridden=forced or (how.override and plan.retry is not None),
        retry=plan.retry,
        place=plan.place,
        round=plan.row[0] if plan.row else None,
        row=context.seal(plan.row[1], secret=True) if plan.row else None,
        same_dice=plan.same_dice if plan.kept else None,
        game=context.state.head.game,
        opponent=plan.opponent,
        by_player=plan.by_player,
    )


def _masked(
    context: CommandContext,
    called: e.Called,
    how: CampaignOptions,
    seats: Sequence[Accepted],
) -> e.Called:
    """A blind call's public event. It names only who is asked to roll, and who spends something."""
    in_sight = {i for i, (declared, _forced) in enumerate(seats) if how.call or any(declared)}
    return masked(called, context.seal(identity_of(called), secret=True), in_sight=in_sight)


def _roll(
    context: CommandContext,
    call: Call,
    plan: PlannedCall,
    how: CampaignOptions,
    seats: Sequence[Accepted],
    source: Source,
) -> None:
    """Answer for every seat from one source, in the order that the throw draws."""
    ruling = Ruling(call, plan.throw.named(plan.names), context.state.rules(), context.unsealed)
    declared = {index: each for index, (each, _forced) in enumerate(seats)}
    entered = {index: GivenDice(faces) for index, faces in plan.entered.items()}
    # New terms may call for a die more, as when a miss becomes a hit.
    again = {index: GivenDice(kept.faces, then=source) for index, kept in plan.kept.items()}
    roller = Roller([(again | entered).get(index, source) for index in declared])
    result = ruling.throw(answering=declared).rule(roller, ruling.rules)
    address = seal_address(context, call, how.address)
    for index, dice in enumerate(by_seat(roller)):
        note_pacing(context, call, index, plan.characters[index], plan.names[index])
        earlier = plan.kept.get(index)
        is_entered = earlier.origin == "entered" if earlier else how.dice is not None
        answer = e.Answered(
            call=call.number,
            seat=index,
            dice=context.held(dice, hidden=ruling.seals_faces(index)),
            origin="entered" if is_entered or index in entered else "host",
            forum=bool(earlier and earlier.answer.forum),
            rolled_first=earlier is not None,
            declared=declared[index].spent,
            carried=declared[index].carried,
            address=address,
        )
        call.take(call.number, answer)
    if not how.blind:
        call.take(call.number, ruling.ruled(result, context.held({}, hidden=call.sealed)))
    context.state.just_ruled[call.number] = result


class Retry(Command, frozen=True, kw_only=True):
    verb = "retry"
    translated = Verbs("repetir", "reintentar")
    summary = _("Try a failed throw again, perhaps eased.")

    entry: Annotated[int, Term(ENTRY, _("Entry"), _("The entry of the failed throw."), "argument")]
    ease: Annotated[
        int, Term(Whole(0, 1000), _("Ease by"), _("Points to take off the difficulty this time."))
    ] = 0
    declare: Declare = ()
    call: Waits = False
    dice: EnteredDice = None
    same_dice: SameDice = None
    address: PostAddress = ""
    override: Override = False

    def decide(self, context: CommandContext) -> None:
        write_calls(context, *self.plans(context))

    def plans(self, context: CommandContext) -> tuple[list[PlannedCall], CampaignOptions]:
        """The one call that trying again would make."""
        failed = context.state.call(self.entry)
        failed.check_in_play()
        context.mission = failed.mission
        if failed.called.game != context.state.head.game:
            message = _("The game has changed since. Make it as a new throw.")
            raise ProezaError("rule_forbids", message)
        kind = context.state.throw(failed.called.throw)
        if failed.ruled is None:
            raise ProezaError(
                "wrong_state", _("Call {n} has no published outcome.", n=failed.number)
            )
        if not (self.override or may_retry(kind, failed)):
            raise ProezaError("rule_forbids", _("Only a failed action can be tried again."))
        about = call_text(failed.called.about, context.state.unsealed)
        throw = thaw(
            kind, context.state.terms_of(failed.called, context.unsealed) or {}, about.words
        )
        first = without_dropped(throw, failed)
        throw = first.within_limits(context.state.rules())
        if throw != first:
            context.notices.append(
                _("The house rules now allow less easing, so this try has less.")
            )
        characters = [context.state.character_at(seat) for seat in failed.seated]
        target, basis = failed.called.opponent, basis_of(failed.called, context.unsealed)
        sides = [*characters, *([context.state.character(target)] if target else ())]
        # What was secret stays so, even where numbers are shown now: it may name a secret roll.
        kept = failed.called.secret_sides
        plan = PlannedCall(
            throw=throw.eased_by(self.ease),
            characters=characters,
            names=[context.name_at(failed, seat) for seat in failed.seated],
            declared=[self.declare, *[()] * (len(characters) - 1)],
            trait=about.trait,
            basis=basis.words,
            choices=basis.choices,
            conditions=basis.conditions,
            open_basis=about.basis,
            secret_sides=tuple(sorted({*kept, *secret_sides(context, kind, sides)})),
            retry=failed.number,
            place=failed.called.place,
            opponent=target,
        )
        how = CampaignOptions(
            call=self.call,
            hidden=failed.hidden,
            blind=failed.hidden and failed.called.blind,
            dice=self.dice,
            same_dice=self.same_dice,
            address=self.address,
            override=self.override,
        )
        return [plan], how
