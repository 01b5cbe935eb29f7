"""The view of one call. Sealed values come only through the `unseal` that `Visibility` gives."""

from typing import Any

from msgspec.structs import replace

from proeza.campaign.calls.call import BlindThrow, Call, Declared, SeatState
from proeza.campaign.calls.kept_dice import added_dice
from proeza.campaign.calls.ruling import Ruling, dice_at, may_retry
from proeza.campaign.calls.spending import carried_by, offers
from proeza.campaign.calls.stored_terms import in_todays_notation, thaw
from proeza.campaign.conditions.active import named_conditions
from proeza.campaign.log import events as e
from proeza.campaign.log.hashing import Unseal, held
from proeza.campaign.log.values import Amount, CallText, ProofSecret, RolledDice
from proeza.campaign.state.current import State
from proeza.campaign.state.lookups import basis_of, call_text, mission_name, name_at
from proeza.campaign.views.call_models import (
    CallView,
    Change,
    Now,
    OwnSides,
    Proof,
    SeatView,
    VoidedAnswer,
)
from proeza.campaign.views.viewer import Viewer
from proeza.reports.report import Verdict
from proeza.rules.throw import AnyThrow, Result, declarations
from proeza.sheets.sheet import Sheet
from proeza.text import Catalogue, Message, ProezaError, joined

_ = Catalogue(__name__)

_COMPARED = {True: Verdict(_("Success"), "good"), False: Verdict(_("Failure"), "bad")}


def call_view(state: State, viewer: Viewer, unseal: Unseal, call: Call, now: Call) -> CallView:
    """The view of `call`, which is `now` or an earlier moment of it."""
    called = call.called
    kind, basis = state.kind_of(called), basis_of(called, unseal)
    text = call_text(called.about, unseal)
    seats = tuple(_seat(state, viewer, unseal, call, s, live=now is call) for s in call.seats)
    throw, result, progress = _explained(state, unseal, call, now, text, seats)
    outcome = call.ruled.outcome if call.ruled else None
    today = now.ruled.outcome if now.status == "ruled" and now.ruled else None
    amounts = [(n, amount) for n, seal in now.amounts if (amount := unseal(seal, Amount))]
    change = _change(call, now, unseal)
    when = {type(step): number for number, step in now.steps}
    return CallView(
        number=call.number,
        hash=call.hash,
        mission=mission_name(state, call.mission, unseal),
        kind=kind,
        status=call.status,
        hidden=now.hidden,
        blind=called.blind and now.hidden,
        keeps_numbers=now.sealed and not now.hidden,
        own_sides=None if throw else _own_sides(state, call, now, seats),
        action=text.words.get("action", ""),
        trait=text.trait,
        seats=seats,
        rules=state.rules(called.rules),
        throw=throw,
        basis=basis.words or text.basis,
        choices=basis.choices,
        conditions=tuple(
            x.name for x in named_conditions(state, basis.conditions or text.conditions, unseal)
        ),
        caused=tuple(state.caused_by(call.number)) if call.ruled else (),
        result=result,
        progress=None if change else progress,
        outcome=outcome,
        verdict=_verdict(kind, outcome, text),
        remark=call.ruled.remark if call.ruled else None,
        now=Now(now.status, today, _verdict(kind, today, text), change),
        voided_dice=tuple(
            VoidedAnswer(a.seat, a.origin, held(a.dice, RolledDice, unseal))
            for a in call.voided_answers
            if not a.extra
        ),
        voided_throws=call.voided_before,
        retry_of=called.retry,
        proposal=called.proposal,
        may_retry=may_retry(kind, now) and called.game == state.head.game,
        target=_target(kind, called, text),
        overridden=call.overridden,
        rolled_first=call.rolled_first,
        has_same_dice=bool(called.same_dice),
        added_dice=added_dice(call, state.call(called.same_dice), unseal)
        if called.same_dice
        else 0,
        by_player=called.by_player,
        revealed_in=when.get(e.Revealed),
        voided_in=when[e.Voided] if now.voided else None,
        void_reason=(unseal(now.voided.reason, str) or "") if now.voided else "",
        easing_left=throw.easing_left(state.rules()) if throw else 0,
        description=(unseal(now.descriptions[-1][1], str) or "") if now.descriptions else "",
        applied_in=tuple(dict.fromkeys(n for n, amount in amounts if amount.measure)),
        taken_in=next((n for n, amount in amounts if not amount.measure), None),
    )


def masked_view(state: State, viewer: Viewer, unseal: Unseal, call: Call, now: Call) -> CallView:
    """What players get of a blind call: that something was rolled, and who is asked to roll."""
    if call.called.seats[0].commitment:  # only a call that waited for its answers has them
        seats = tuple(
            _asked(state, _seat(state, viewer, _nothing, call, seat, live=now is call), unseal)
            for seat in call.seats
        )
    else:
        seats = (SeatView(seat=0, character=None, name="", state="rolled", declared=()),)
    voids = [number for number, step in now.steps if step is now.voided]
    return CallView(
        number=call.number,
        hash=call.hash,
        mission=mission_name(state, call.mission, unseal),
        kind=BlindThrow,
        status=call.status,
        hidden=True,
        blind=True,
        action="",
        trait="",
        seats=seats,
        rules=state.rules(call.called.rules),
        throw=None,
        basis="",
        result=None,
        progress=None,
        outcome=None,
        verdict=None,
        remark=None,
        now=Now(now.status, None, None, _change(call, now, unseal)),
        voided_dice=tuple(
            VoidedAnswer(a.seat, None, None) for a in call.voided_answers if not a.extra
        ),
        voided_throws=0,
        retry_of=None,
        may_retry=False,
        overridden=call.overridden,
        revealed_in=None,
        voided_in=voids[0] if voids else None,
        void_reason=(unseal(now.voided.reason, str) or "") if now.voided else "",
    )


def _target(kind: type[AnyThrow], called: e.Called, text: CallText) -> SeatView | None:
    field = kind.opponent_field()
    name = text.words.get(field.key, "") if field else ""
    if not name and called.opponent is None:
        return None
    name = name or f"#{called.opponent}"
    return SeatView(seat=1, character=called.opponent, name=name, state="absent", declared=())


def _nothing(digest: str | None, shape: type[Any]) -> None:
    return None


def _asked(state: State, seat: SeatView, unseal: Unseal) -> SeatView:
    """A seat of a blind call, named only if its character's sheet is public."""
    sheet = seat.character and unseal(state.character(seat.character).sheet, Sheet)
    if sheet:
        return replace(seat, name=sheet.name)
    return replace(seat, name="", character=None)


def _explained(
    state: State,
    unseal: Unseal,
    call: Call,
    now: Call,
    text: CallText,
    seats: tuple[SeatView, ...],
) -> tuple[AnyThrow | None, Result[Any] | None, Message | None]:
    """The throw, its result and a group's progress, for a viewer who may see the terms.

    The log holds an outcome without its reasons, so they are worked out again, under the call's
    own edition. They are shown only if they lead to that outcome: what was ruled is a fact.
    """
    if (terms := state.terms_of(call.called, unseal)) is None:
        return None, None, None
    just_ruled = state.just_ruled.get(call.number)
    if just_ruled and all(entry == call.number for entry, _step in call.steps):
        return just_ruled.terms, just_ruled, None
    kind, throw = state.kind_of(call.called), None
    try:
        named = thaw(kind, terms, text.words).named([seat.name for seat in seats])
        ruling = Ruling(call, named, state.rules(call.called.rules), unseal)
        throw = ruling.throw(answering=_to_come(state, call, now))
        if call.ruled or not any(seat.waits for seat in call.seats):
            result = ruling.result()
            agrees = not call.ruled or result.published() == (call.ruled.outcome, call.ruled.remark)
            return throw, result if agrees else None, None
        return throw, None, ruling.result().progress() if kind.info.seating == "group" else None
    except ProezaError as error:
        if error.is_fault or not call.ruled:
            raise
        return throw, None, None


def _to_come(state: State, call: Call, now: Call) -> dict[int, Declared]:
    """What goes with each seat that waits: what went with its answer since, or else would now."""
    kind, coming = state.kind_of(call.called), {}
    for seat in call.waiting:
        if now.seats[seat.index].answers:
            coming[seat.index] = now.seats[seat.index].declaration
        elif seat.character and now.is_open and declarations(kind, seat.index):
            character = state.character(seat.character)
            carried = carried_by(state, kind, seat.index, character)
            spent = (
                *seat.declared,
                *offers(state, kind, seat.index, character, state.clock(call.mission))[1],
            )
            coming[seat.index] = Declared(() if carried else spent, carried)
    return coming


def _own_sides(state: State, call: Call, now: Call, seats: tuple[SeatView, ...]) -> OwnSides | None:
    called = call.called
    if called.open_terms is None:
        return None
    kind = state.kind_of(called)
    if throw := kind.with_stand_ins(
        in_todays_notation(kind, called.open_terms, called.dice_edition)
    ):
        named = throw.named([seat.name for seat in seats])
        ruling = Ruling(call, named, state.rules(called.rules), _nothing)
        throw = ruling.throw({}, _to_come(state, call, now))
    return OwnSides(called.secret_sides, throw, call.ruled.total if call.ruled else None)


def _verdict(kind: type[AnyThrow], outcome: str | None, text: CallText) -> Verdict | None:
    if outcome is None:
        return None
    if text.compares:
        each = [_COMPARED[value == "1"] for value in outcome.split(", ")]
        return each[0] if len(each) == 1 else Verdict(joined(one.words for one in each))
    return kind.announce(outcome, text.words)


def _change(call: Call, now: Call, unseal: Unseal) -> Change | None:
    """What has since voided a die that the call had then, or replaced its outcome."""
    if now.voided:
        return None
    later, counted = now.steps[len(call.steps) :], {seat.entry for seat in call.seats}
    for entry, step in later:
        if isinstance(step, e.Voided) and step.entry in counted:
            return Change(entry, unseal(step.reason, str) or "")
    if call.ruled and now.ruled is not call.ruled:
        return Change(next(n for n, step in later if step is now.ruled), None)
    return None


def _seat(
    state: State, viewer: Viewer, unseal: Unseal, call: Call, seat: SeatState, *, live: bool
) -> SeatView:
    known: dict[str, Any] = {
        "seat": seat.index,
        "character": seat.character,
        "name": name_at(state, call, seat, unseal),
        "commitment": seat.commitment,
    }
    if not seat.answers:
        waits = seat.waits and call.status == "waiting"
        if live and waits and viewer.plays(seat.character):
            kind = state.kind_of(call.called)
            character = state.character_at(seat)
            allowed, compelled = offers(
                state, kind, seat.index, character, state.clock(call.mission)
            )
            known |= {
                "may_answer": True,
                "offers": tuple(allowed),
                "compelled": tuple(compelled),
                "carried": carried_by(state, kind, seat.index, character),
            }
        return SeatView(
            **known,
            state="waiting" if waits else "dropped" if seat.dropped else "absent",
            declared=seat.declared,
        )
    first = seat.answers[0]
    opened = unseal(first.proof, ProofSecret) or first
    if opened.secret and first.nonce and seat.commitment:
        known["proof"] = Proof(seat.commitment, opened.secret, first.nonce, opened.narrowed)
    return SeatView(
        **known,
        state="rolled",
        declared=first.declared,
        carried=first.carried,
        entry=seat.entry,
        dice=dice_at(seat, unseal),
        origin=first.origin,
        address=unseal(first.address, str) or "",
        from_forum=first.forum,
    )
