"""Answering a call: who may, what they declare, and which dice they get."""

import re
from collections.abc import Collection, Sequence
from typing import Annotated, Any, NamedTuple

from msgspec.structs import replace

from proeza.campaign.calls.call import Call, Declared, SeatState
from proeza.campaign.calls.ruling import Ruling
from proeza.campaign.calls.spending import carried_by, offers, takes_turn
from proeza.campaign.context import Command, CommandContext, Verbs
from proeza.campaign.effects.costs import unpaid
from proeza.campaign.log import events as e
from proeza.campaign.log.proved_dice import ProvedDice
from proeza.campaign.log.values import Origin, ProofSecret
from proeza.campaign.state.records import Character
from proeza.dice import GivenDice, Source
from proeza.rules.campaign_options import Declare, EnteredDice, Override, PostAddress
from proeza.rules.game import Bookkeeper
from proeza.rules.throw import AnyThrow, declarations
from proeza.terms.campaign_kinds import ENTRY, CharacterName
from proeza.terms.fields import Term
from proeza.terms.kinds import Flag, Kind, Whole
from proeza.text import LANGUAGES, Catalogue, ProezaError, any_of, choose, joined, quoted

_ = Catalogue(__name__)

CallNumber = Annotated[int, Term(ENTRY, _("Call"), _("The call's entry."), "argument")]


class _Nonce(Kind, frozen=True):
    def read(self, raw: object) -> str:
        if not isinstance(raw, str) or not re.fullmatch("[0-9A-Za-z_-]{8,64}", raw):
            message = _("{value} is not 8 to 64 letters, digits or dashes.", value=quoted(raw))
            raise ProezaError("invalid_value", message)
        return raw

    def schema(self) -> dict[str, object]:
        return {"type": "string", "pattern": "^[0-9A-Za-z_-]{8,64}$"}


class Answer(Command, frozen=True, kw_only=True):
    verb = "answer"
    translated = Verbs("responder", "responder")
    summary = _("Roll for a call, or enter the faces that were rolled elsewhere.")
    for_players = True

    call: CallNumber
    character: Annotated[
        str, Term(CharacterName(), _("Character"), _("Who answers, if the call waits for several."))
    ] = ""
    seat: Annotated[
        int | None, Term(Whole(0, 99), _("Seat"), _("The seat that answers, counted from 0."))
    ] = None
    everyone: Annotated[
        bool, Term(Flag(), _("Everyone"), _("Roll for everyone who has yet to answer."))
    ] = False
    declare: Declare = ()
    dice: EnteredDice = None
    address: PostAddress = ""
    nonce: Annotated[
        str | None,
        Term(_Nonce(), _("Nonce"), _("Random text of your own, which makes the dice proved.")),
    ] = None
    override: Override = False
    #: Whether `dice` were read from a pasted thread, and whether they fell before the call was
    #: made. No door offers these as options.
    from_forum: bool = False
    rolled_first: bool = False
    #: How `dice` fell, if they are kept from a voided throw. Its new terms may need more or fewer.
    kept_origin: Origin | None = None
    #: Whether the host had the `nonce` before it made the call. Nor is this an option.
    ahead: bool = False

    def decide(self, context: CommandContext) -> None:
        if self.override or self.everyone:
            context.viewer.check_narrates()
        if self.dice is not None:
            context.check_may_enter_faces()
        if self.everyone and (self.dice is not None or self.character or self.seat is not None):
            raise ProezaError("usage", _("Faces are entered for one seat at a time."), "everyone")
        call = context.state.call(self.call)
        if self.dice is not None and call.called.blind and not context.viewer.narrates:
            message = _("You may not see the faces of a blind throw, so you cannot enter them.")
            raise ProezaError("forbidden", message, "dice")
        if call.masked and not call.waiting and not context.viewer.narrates:
            # Any other refusal would tell whether the throw was this player's.
            raise ProezaError("wrong_state", _("Call {n} takes no more dice.", n=call.number))
        ruling = context.ruling(call)
        everyone = call.waiting if self.everyone else []
        for seat in everyone or [find_seat(context, call, self.character, self.seat)]:
            call.take(context.next_number, self.answer_at(context, ruling, seat))
        if call.called.by_player and not context.viewer.narrates:
            for seat in call.waiting:
                if (other := context.state.character_at(seat)) is None or other.npc:
                    call.take(
                        context.next_number,
                        Answer(call=call.number).answer_at(context, ruling, seat),
                    )
        conclude(context, ruling)
        context.write(call.steps_in(context.next_number))

    def answer_at(self, context: CommandContext, ruling: Ruling, seat: SeatState) -> e.Answered:
        """The event for one seat, which the caller has yet to write."""
        call, kind = ruling.call, type(ruling.frozen)
        character = context.state.character_at(seat)
        # What the narrator declared with the call lapses if it has since been spent elsewhere.
        clock = context.state.clock(call.mission)
        allowed, compelled = offers(context.state, kind, seat.index, character, clock)
        preset = [what for what in seat.declared if what in allowed or call.called.overridden]
        declared, overridden = accept_declarations(
            context,
            kind,
            seat.index,
            character,
            self.declare,
            override=self.override,
            granted=(*preset, *compelled, *(kind.info.spends if call.called.overridden else ())),
        )
        sealed = ruling.seals_faces(seat.index)
        secret_sides = call.called.secret_sides if call.sealed else ()
        # Being asked for a damage die, or not, would tell of a hit with nothing in the log.
        tells = secret_sides and (sealed or ruling.frozen.dice_rest_on(seat.index, secret_sides))
        if tells and self.dice and not context.viewer.narrates:
            message = _("These dice rest on secret numbers, so only the narrator can enter faces.")
            raise ProezaError("forbidden", message, "dice")
        if not (call.called.overridden or any(other.answers for other in call.seats)):
            overridden |= check_costs(context, call.called, ruling.frozen, override=self.override)
        note_pacing(context, call, seat.index, character, context.name_at(call, seat))
        secret = context.state.store.take_secret(seat.commitment) if seat.commitment else None
        source: Source = context.environment.dice
        origin: Origin = "host"
        if self.dice is not None and self.kept_origin:
            source, origin = GivenDice(self.dice, then=source), self.kept_origin
        elif self.dice is not None:
            faces = ruling.frozen.faces_meant(self.dice, ruling.rules, seat.index)
            source, origin = GivenDice(faces), "entered"
        elif self.nonce and secret:  # no backup has it, since it would let dice be steered
            call_hash = "" if self.ahead else call.hash
            source, origin = ProvedDice(secret, call_hash, seat.index, self.nonce), "proved"
        dice = ruling.draw(seat, declared, source)
        if isinstance(source, GivenDice) and not self.kept_origin:
            source.finish()
        answer = e.Answered(
            call=call.number,
            seat=seat.index,
            dice=context.held(dice, hidden=sealed),
            origin=origin,
            declared=declared.spent,
            carried=declared.carried,
            address=seal_address(context, call, self.address),
            forum=self.from_forum,
            rolled_first=self.rolled_first,
            overridden=overridden,
        )
        if not (secret and isinstance(source, ProvedDice)):
            return answer
        answer = replace(answer, nonce=self.nonce, ahead=self.ahead)
        proof = ProofSecret(secret=secret.hex(), narrowed=tuple(source.narrowed))
        if sealed:  # anyone could work the faces out from the secret
            return replace(answer, proof=context.seal(proof, secret=True))
        return replace(answer, secret=proof.secret, narrowed=proof.narrowed)


def check_costs(
    context: CommandContext, called: e.Called, throw: AnyThrow, *, override: bool
) -> bool:
    """Refuse a throw that cannot be paid for, or say that it took an override."""
    if not throw.info.has_effects:
        return False
    sides, unknown = called.sides, list[int]()
    if not context.viewer.narrates:
        if isinstance(called.terms, str) and called.open_terms is None:
            return False  # the refusal would tell of hidden terms
        unknown = [i for i, n in enumerate(sides) if n and context.state.character(n).npc]
    why = unpaid(context.state, throw, sides, context.unsealed, unknown, called.game)
    if why and not override:
        raise ProezaError(
            "rule_forbids", joined([why, _("The narrator can override this.")], " "), "override"
        )
    return why is not None


def seal_address(context: CommandContext, call: Call, address: str) -> str | None:
    """The seal of the post that shows an answer's faces, which is secret if the throw is blind."""
    secret = call.hidden and call.called.identity is not None
    return context.seal(address, secret=secret) if address else None


def find_seat(
    context: CommandContext, call: Call, name: str, index: int | None = None
) -> SeatState:
    """The seat that is meant, which must be the viewer's and must still wait."""
    if index is not None:
        seats = call.seats[index : index + 1] or [call.open_seat(index)]
    elif name:
        by_name = {context.name_at(call, seat): seat for seat in reversed(call.seats)}
        by_name |= {context.name_at(call, seat): seat for seat in reversed(call.waiting)}
        seats = [choose(name, by_name, _("in call {n}", n=call.number))]
    else:
        seats = call.seats
    own = [seat for seat in seats if context.viewer.plays(seat.character)]
    if not own:
        raise ProezaError("forbidden", _("That die is not yours to roll."))
    waiting = [seat for seat in own if seat.waits]
    if len(waiting) > 1 and call.waiting:
        names = [context.name_at(call, seat) for seat in waiting]
        if all(names):
            message = _("Say who answers: {names}.", names=any_of(names))
            raise ProezaError("missing_term", message, "character")
        numbers = any_of(seat.index for seat in waiting)
        raise ProezaError(
            "missing_term", _("Say which seat answers: {seats}.", seats=numbers), "seat"
        )
    return call.open_seat((waiting or own)[0].index)


def conclude(context: CommandContext, ruling: Ruling) -> None:
    """Once every die is in: draw any that break a tie, and publish unless the call is hidden."""
    break_ties(context, ruling)
    if ruling.call.status == "unpublished" and not ruling.call.hidden:
        publish(context, ruling, {})


def break_ties(context: CommandContext, ruling: Ruling) -> None:
    """Once every die is in, draw any more that the ruling needs."""
    call = ruling.call
    if call.status != "unpublished":
        return
    for seat, dice in ruling.extra_dice(context.environment.dice).items():
        held = context.held(dice, hidden=ruling.seals_faces(seat))
        extra = e.Answered(call=call.number, seat=seat, dice=held, origin="host", extra=True)
        call.take(context.next_number, extra)


def publish(context: CommandContext, ruling: Ruling, decisions: dict[str, Any]) -> None:
    """Give the call its outcome, in the entry that the caller is about to write."""
    # Sealed even when there are none: that a ten could be raised would give the DF away.
    shown = context.held(decisions, hidden=ruling.call.sealed)
    ruling.call.take(context.next_number, ruling.ruled(ruling.result(decisions), shown))


class Accepted(NamedTuple):
    """A seat's declarations, once the rules have allowed them."""

    declared: Declared
    #: Whether it took the narrator's override.
    overridden: bool = False


def accept_declarations(
    context: CommandContext,
    kind: type[AnyThrow],
    seat: int,
    character: Character | None,
    wanted: Sequence[str],
    *,
    override: bool,
    granted: Sequence[str] = (),
) -> Accepted:
    """What goes with a seat's throw, or a refusal if the rules forbid it."""
    keeper, known = context.game.bookkeeper, declarations(kind, seat)
    if not known and not wanted and not kind.info.spends:
        return Accepted(Declared())
    chosen = [typed if typed in known else _named(typed, known, keeper) for typed in wanted]
    # A die that was rolled ahead goes with this throw, so asking for one spends nothing more.
    if carried := carried_by(context.state, kind, seat, character):
        chosen = [what for what in chosen if what != carried.what]
        granted = [what for what in granted if what != carried.what]
    status, overridden = context.state.character_status(character), False
    for what in (*kind.info.spends, *chosen):
        objection = (
            None if what in granted else keeper.objection(what, status, context.state.rules())
        )
        if objection and not override:
            message = joined([objection, _("The narrator can override this.")], " ")
            raise ProezaError("rule_forbids", message, "override")
        overridden |= objection is not None
    spent = tuple(what for what in known if what in (*chosen, *granted))
    return Accepted(Declared(spent, carried), overridden)


def _named(typed: str, known: Collection[str], keeper: Bookkeeper[Any]) -> str:
    spellings = {keeper.label(w).text(language): w for w in known for language in LANGUAGES}
    return choose(typed, spellings | {w: w for w in known}, _("something to declare here"))


def note_pacing(
    context: CommandContext, call: Call, seat: int, character: Character | None, name: str
) -> None:
    """Matters of pacing get a notice to the narrator, never a refusal."""
    kind, clock = context.state.kind_of(call.called), context.state.clock(call.mission)
    if character is None or not (takes_turn(kind, seat) and context.viewer.narrates):
        return
    if (character.acted, character.acted_in) == ((clock.session, clock.round), call.mission):
        context.notices.append(
            _("{name} has already acted in round {n}. Is it the next?", name=name, n=clock.round)
        )
    if character.lost:
        context.notices.append(_("{name} has a lost action still to serve.", name=name))
