"""Answering a call: who may, what they declare, and which dice they get."""

import re
from collections.abc import Sequence
from typing import Annotated

from proeza.campaign import events as e
from proeza.campaign.call import Call, Chair
from proeza.campaign.desk import Command, Desk
from proeza.campaign.proof import ProvedDice
from proeza.campaign.records import Character
from proeza.campaign.ruling import AnyThrow, Ruling, declarations
from proeza.campaign.staging import ENTRY, Declare, Faces, Name, Override, Post
from proeza.campaign.state import State
from proeza.dice import GivenDice, Source
from proeza.kernel.kinds import Flag, Kind, Whole
from proeza.kernel.terms import Term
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
    summary = _("Roll for a call, or enter the faces that were rolled elsewhere.")
    for_players = True

    call: CallNumber
    character: Annotated[
        str, Term(Name(), _("Character"), _("Who answers, if the call waits for several."))
    ] = ""
    seat: Annotated[
        int | None, Term(Whole(0, 99), _("Seat"), _("The seat that answers, counted from 0."))
    ] = None
    everyone: Annotated[
        bool, Term(Flag(), _("Everyone"), _("Roll for everyone who has yet to answer."))
    ] = False
    declare: Declare = ()
    dice: Faces = None
    address: Post = ""
    nonce: Annotated[
        str | None,
        Term(_Nonce(), _("Nonce"), _("Random text of your own, which makes the dice proved.")),
    ] = None
    override: Override = False

    def decide(self, desk: Desk) -> None:
        if self.override or self.everyone:
            desk.viewer.check_narrates()
        if self.dice is not None:
            desk.check_may_enter_faces()
        if self.everyone and (self.dice is not None or self.character or self.seat is not None):
            raise ProezaError("usage", _("Faces are entered for one seat at a time."), "everyone")
        call = desk.state.call(self.call)
        ruling, before = desk.ruling(call), len(call.steps)
        everyone = call.waiting if self.everyone else []
        for chair in everyone or [chair_of(desk, call, self.character, self.seat)]:
            call.take(desk.next_number, self._answer(desk, ruling, chair))
        conclude(desk, ruling)
        desk.write([step for _entry, step in call.steps[before:]])

    def _answer(self, desk: Desk, ruling: Ruling, chair: Chair) -> e.Answered:
        call, kind = ruling.call, type(ruling.frozen)
        character = desk.state.character(chair.character) if chair.character else None
        # What the narrator declared with the call lapses if it has since been spent elsewhere.
        allowed, compelled = offers(desk.state, kind, chair.index, character)
        preset = [what for what in chair.declared if what in allowed or call.called.overridden]
        declared, overridden = admitted(
            desk,
            kind,
            chair.index,
            character,
            self.declare,
            override=self.override,
            granted=(*preset, *compelled, *(kind.info.spends if call.called.overridden else ())),
        )
        pace(desk, kind, character, desk.name_at(call, chair))
        secret = desk.state.store.take_secret(chair.commitment) if chair.commitment else None
        source: Source = desk.world.dice
        origin: e.Origin = "host"
        if self.dice is not None:
            source, origin = GivenDice(self.dice), "entered"
        elif self.nonce and secret:
            source, origin = ProvedDice(secret, call.hash, chair.index, self.nonce), "proved"
        dice = ruling.draw(chair, declared, source)
        if isinstance(source, GivenDice):
            source.finish()
        return e.Answered(
            call=call.number,
            seat=chair.index,
            dice=dice,
            origin=origin,
            declared=declared,
            nonce=self.nonce if origin == "proved" else None,
            secret=secret.hex() if secret and origin == "proved" else None,
            narrowed=tuple(source.narrowed) if isinstance(source, ProvedDice) else (),
            address=desk.seal(self.address) if self.address else None,
            overridden=overridden,
        )


def chair_of(desk: Desk, call: Call, name: str, seat: int | None = None) -> Chair:
    """The seat that is meant, which must be the viewer's and must still wait."""
    if seat is not None:
        chairs = call.chairs[seat : seat + 1] or [call.open_chair(seat)]
    elif name:
        by_name = {desk.name_at(call, chair): chair for chair in reversed(call.chairs)}
        by_name |= {desk.name_at(call, chair): chair for chair in reversed(call.waiting)}
        chairs = [choose(name, by_name, _("in call {n}", n=call.number))]
    else:
        chairs = call.chairs
    own = [chair for chair in chairs if desk.viewer.plays(chair.character)]
    if not own:
        raise ProezaError("forbidden", _("That die is not yours to roll."))
    waiting = [chair for chair in own if chair.waits]
    if len(waiting) > 1 and call.waiting:
        names = [desk.name_at(call, chair) for chair in waiting]
        if all(names):
            message = _("Say who answers: {names}.", names=any_of(names))
            raise ProezaError("missing_term", message, "character")
        seats = any_of(chair.index for chair in waiting)
        raise ProezaError(
            "missing_term", _("Say which seat answers: {seats}.", seats=seats), "seat"
        )
    return call.open_chair((waiting or own)[0].index)


def conclude(desk: Desk, ruling: Ruling) -> None:
    """Once every die is in: draw any that break a tie, and publish unless the call is hidden."""
    call = ruling.call
    if call.status != "unpublished":
        return
    for seat, dice in ruling.extra_dice(desk.world.dice).items():
        extra = e.Answered(call=call.number, seat=seat, dice=dice, origin="host", extra=True)
        call.take(desk.next_number, extra)
    if not call.hidden:
        call.take(desk.next_number, ruling.ruled(ruling.result(), {}))


def offers(
    state: State, kind: type[AnyThrow], seat: int, character: Character | None
) -> tuple[list[str], list[str]]:
    """What may be declared at a seat now, and the part of that which must be."""
    if not declarations(kind, seat):
        return [], []
    keeper, rules, standing = state.game.bookkeeper, state.rules(), state.standing(character)
    allowed = [w for w in declarations(kind, seat) if not keeper.objection(w, standing, rules)]
    return allowed, [w for w in allowed if keeper.compels(w, standing, state.head.clock, rules)]


def admitted(
    desk: Desk,
    kind: type[AnyThrow],
    seat: int,
    character: Character | None,
    wanted: Sequence[str],
    *,
    override: bool,
    granted: Sequence[str] = (),
) -> tuple[tuple[str, ...], bool]:
    """What a seat chooses to declare, and whether that took the narrator's override."""
    keeper, known = desk.game.bookkeeper, declarations(kind, seat)
    if not known and not wanted and not kind.info.spends:
        return (), False
    spellings = {keeper.label(w).text(language): w for w in known for language in LANGUAGES}
    spellings |= {what: what for what in known}
    chosen = [choose(typed, spellings, _("something to declare here")) for typed in wanted]
    standing, overridden = desk.state.standing(character), False
    for what in (*kind.info.spends, *chosen):
        objection = (
            None if what in granted else keeper.objection(what, standing, desk.state.rules())
        )
        if objection and not override:
            message = joined([objection, _("The narrator can override this.")], " ")
            raise ProezaError("rule_forbids", message, "override")
        overridden |= objection is not None
    return tuple(what for what in known if what in (*chosen, *granted)), overridden


def pace(desk: Desk, kind: type[AnyThrow], character: Character | None, name: str) -> None:
    """Matters of pacing get a notice, never a refusal."""
    if character is None or not kind.info.may_retry:
        return
    clock = desk.state.head.clock
    if character.acted == (clock.session, clock.round):
        desk.notices.append(
            _("{name} has already acted in round {n}. Is it the next?", name=name, n=clock.round)
        )
    if character.lost:
        desk.notices.append(_("{name} has a lost action still to serve.", name=name))
