"""Ruling on a call: drawing its dice, and working out its result from those recorded."""

from collections.abc import Mapping
from typing import Any

from proeza.campaign.calls.call import Call, Declared, SeatState
from proeza.campaign.log.events import Ruled
from proeza.campaign.log.hashing import Unseal, held
from proeza.campaign.log.values import RolledDice
from proeza.dice import GivenDice, Source
from proeza.rules.roller import Roller
from proeza.rules.throw import AnyThrow, Result, declarations
from proeza.terms.fields import Terms
from proeza.text import Catalogue, ProezaError

_ = Catalogue(__name__)


def without_dropped(throw: AnyThrow, call: Call) -> AnyThrow:
    """The throw of the members who are still seated."""
    for seat in reversed(call.seats):  # from the end, so that the other seats keep their places
        if seat.dropped:
            throw = throw.without(seat.index)
    return throw


def by_seat(roller: Roller) -> list[RolledDice]:
    """What each seat has drawn."""
    drawn: list[tuple[list[int], list[int]]] = [([], []) for _seat in range(roller.seats)]
    for seat, face, sides in roller.draws:
        drawn[seat][0].append(face)
        drawn[seat][1].append(sides)
    return [RolledDice(faces=tuple(faces), sides=tuple(sides)) for faces, sides in drawn]


def dice_at(seat: SeatState, unseal: Unseal) -> RolledDice | None:
    """All of a seat's dice, unless it has none or they are sealed."""
    rolled = [dice for answer in seat.answers if (dice := held(answer.dice, RolledDice, unseal))]
    if len(rolled) < 2:
        return rolled[0] if rolled else None
    return RolledDice(
        faces=tuple(face for dice in rolled for face in dice.faces),
        sides=tuple(sides for dice in rolled for sides in dice.sides),
    )


class Ruling:
    """A call whose terms the reader has, ready to be drawn for and ruled on."""

    def __init__(self, call: Call, frozen: AnyThrow, rules: Terms, unseal: Unseal) -> None:
        self.call = call
        self.frozen = frozen
        self.rules = rules
        self._unseal = unseal

    def decisions(self, ruled: Ruled | None = None) -> dict[str, Any]:
        """The terms that the narrator set in this ruling, or else in the call's latest."""
        ruled = ruled or self.call.ruled
        decisions = held(ruled.decisions, dict, self._unseal) if ruled else None
        if not decisions:
            return {}
        allowed = {field.key for field in self.frozen.fields() if field.term.role == "decision"}
        if not decisions.keys() <= allowed:
            raise ProezaError("rule_forbids", _("A ruling may not change the terms of its call."))
        return decisions

    def throw(
        self,
        decisions: Mapping[str, Any] | None = None,
        answering: Mapping[int, Declared] = {},
    ) -> AnyThrow:
        """The throw with its seats' declarations and the narrator's decisions, less who dropped.

        `answering` has what each seat declares that is about to answer.
        """
        changes: dict[str, Any] = {}
        faces = []
        for seat in self.call.seats:
            declared, carried = answering.get(seat.index) or seat.declaration
            if (offered := declarations(type(self.frozen), seat.index)) or declared:
                changes |= {field.name: False for field in offered.values()}
                changes |= {offered[what].name: True for what in declared}
            if not seat.dropped:
                faces.append(carried.face if carried else None)
        if any(faces):
            changes["carried"] = tuple(faces)
        if decided := self.decisions() if decisions is None else decisions:
            names = {field.key: field.name for field in self.frozen.fields()}
            changes |= {names[key]: value for key, value in decided.items()}
        throw = without_dropped(self.frozen, self.call)
        return throw.replace(**changes) if changes else throw

    def seals_faces(self, seat: int) -> bool:
        """Whether the players may not see this seat's faces."""
        called = self.call.called
        if not self.call.sealed:
            return False
        secret = self.frozen.secret_seats(called.secret_sides) if called.secret_sides else ()
        return called.blind or called.hides_faces or seat in secret

    def draw(self, seat: SeatState, declared: Declared, source: Source) -> RolledDice:
        """One seat's dice."""
        seated = self.call.seated
        roller = Roller([source] * len(seated))
        position = [other.index for other in seated].index(seat.index)
        self.throw(answering={seat.index: declared}).draw(roller, position, self.rules)
        return by_seat(roller)[position]

    def result(self, decisions: Mapping[str, Any] | None = None) -> Result[Any]:
        """The result of the dice that are in, which must be just the dice that the throw draws."""
        recorded = [dice_at(seat, self._unseal) for seat in self.call.seated]
        roller = Roller([GivenDice(dice.faces) if dice else None for dice in recorded])
        result: Result[Any] = self.throw(decisions).rule(roller, self.rules)
        for dice, drawn in zip(recorded, by_seat(roller), strict=True):
            if dice and dice != drawn:
                message = _("Its dice are not those that its terms call for.")
                raise ProezaError("invalid_faces", message)
        return result

    def extra_dice(self, host: Source) -> dict[int, RolledDice]:
        """By seat, the dice that the ruling needs beyond the answers, as when a tie is rerolled."""
        seated = self.call.seated
        own = [dice_at(seat, self._unseal) or RolledDice(faces=(), sides=()) for seat in seated]
        roller = Roller([_Answers(dice.faces, host) for dice in own])
        self.throw().rule(roller, self.rules)
        return {
            seat.index: RolledDice(faces=drawn.faces[had:], sides=drawn.sides[had:])
            for seat, dice, drawn in zip(seated, own, by_seat(roller), strict=True)
            if len(drawn.faces) > (had := len(dice.faces))
        }

    def ruled(self, result: Result[Any], decisions: dict[str, Any] | str) -> Ruled:
        """The event that publishes a result."""
        outcome, remark = result.published()
        called, lost = self.call.called, [0] * len(self.call.seats)
        for position, seat in enumerate(self.call.seated):
            lost[seat.index] = result.lost_actions(position)
        return Ruled(
            call=self.call.number,
            outcome=outcome,
            remark=remark,
            decisions=decisions,
            edition=called.edition,
            total=None if called.open_terms is None else result.open_total(called.secret_sides),
            lost=tuple(lost) if any(lost) else (),
        )


class _Answers(GivenDice):
    """A seat's answer, then the host's dice, but only where the throw cannot do without more."""

    @property
    def exhausted(self) -> bool:
        return self._used >= len(self._given)


def may_retry(kind: type[AnyThrow], call: Call) -> bool:
    ruled = call.ruled if call.status == "ruled" else None
    return bool(ruled and kind.info.may_retry and not kind.info.succeeded(ruled.outcome))
