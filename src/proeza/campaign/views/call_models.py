"""What a viewer gets of a call, and its JSON."""

from typing import Annotated, Any, Literal, NotRequired, TypedDict

from msgspec import Meta, Struct

from proeza.campaign.calls.call import Status
from proeza.campaign.log.events import Carried
from proeza.campaign.log.values import Narrowed, Origin, RolledDice
from proeza.reports.report import Verdict
from proeza.rules.throw import AnyThrow, Result
from proeza.terms.fields import Terms, as_json, json_of
from proeza.text import Message, Text


class Proof(Struct, frozen=True):
    """With the call's hash and the seat's number, all that it takes to draw proved dice again."""

    commitment: str
    secret: str
    nonce: str
    narrowed: tuple[Narrowed, ...]


class SeatView(Struct, frozen=True, kw_only=True):
    """One who rolls in a call, and what they rolled."""

    seat: int
    character: int | None
    name: str
    state: Literal["waiting", "rolled", "dropped", "absent"]
    declared: tuple[str, ...]
    #: The entry of the seat's answer.
    entry: int | None = None
    #: None until the seat answers, and while a blind roll is sealed.
    dice: RolledDice | None = None
    origin: Origin | None = None
    address: str = ""
    from_forum: bool = False
    commitment: str | None = None
    proof: Proof | None = None
    #: A die that the character rolled ahead, and that goes with this throw.
    carried: Carried | None = None
    #: Whether the viewer may answer here now, what they may declare, and what they must.
    may_answer: bool = False
    offers: tuple[str, ...] = ()
    compelled: tuple[str, ...] = ()


class VoidedAnswer(Struct, frozen=True):
    """An answer that was voided, so that its seat could roll again."""

    seat: int
    origin: Origin | None
    #: None while they are sealed.
    dice: RolledDice | None


class Change(Struct, frozen=True):
    """The later entry that undid an outcome, by voiding a die, or that ruled it otherwise."""

    entry: int
    #: Why the die was voided. None for a new ruling.
    reason: str | None


class Now(Struct, frozen=True):
    """How a call stands today, in a view of how it stood at an earlier entry."""

    status: Status
    outcome: str | None
    verdict: Verdict | None
    change: Change | None


class OwnSides(Struct, frozen=True):
    """What players have of a throw in which only a non-player character's numbers are secret."""

    secret_sides: tuple[int, ...]
    #: The throw with made-up numbers for those, so it is good only for the other sides.
    stand_in: AnyThrow | None
    #: The number that goes with the outcome, such as the damage.
    total: int | None

    def throw_at(self, seat: int) -> AnyThrow | None:
        """The stand-in, if this seat's dice do not rest on a secret."""
        throw = self.stand_in
        return None if not throw or seat in throw.secret_seats(self.secret_sides) else throw


class CallView(Struct, frozen=True, kw_only=True):
    """A call. `throw`, `result` and `basis` are there only for a viewer who may see the terms."""

    number: int
    hash: str
    #: The name of its mission, if it has one.
    mission: str = ""
    kind: type[AnyThrow]
    status: Status
    #: Whether the players have yet to see the terms, and the faces.
    hidden: bool
    blind: bool
    #: Whether they see all of it but a non-player character's numbers, and what that leaves them.
    keeps_numbers: bool = False
    own_sides: OwnSides | None = None
    action: str
    trait: str
    seats: tuple[SeatView, ...]
    rules: Terms
    throw: AnyThrow | None
    basis: str
    #: By option, the names that the narrator gave to pick the values in `basis`.
    choices: dict[str, str | tuple[str, ...]] = {}
    #: The names of the conditions that changed its terms.
    conditions: tuple[Text, ...] = ()
    #: The ruling once every die is in or the call is closed, and a group's count until then.
    result: Result[Any] | None
    progress: Message | None
    #: What has been published.
    outcome: str | None
    verdict: Verdict | None
    remark: str | None
    now: Now
    #: The second chances behind it: its own answers that were voided, and the whole throws that
    #: were rolled and voided just before it.
    voided_dice: tuple[VoidedAnswer, ...]
    voided_throws: int
    retry_of: int | None
    may_retry: bool
    overridden: bool
    #: Whether the die was rolled before the terms were set.
    rolled_first: bool = False
    #: Whether its dice are those of a voided throw whose terms it corrects.
    has_same_dice: bool = False
    #: How many more dice those terms needed, as when a miss became a hit. None if that is secret.
    added_dice: int | None = 0
    #: Whether a player made it, with no call from the narrator.
    by_player: bool = False
    revealed_in: int | None
    voided_in: int | None
    void_reason: str
    #: By how much another try may still be eased, under the house rules in force.
    easing_left: int = 0
    #: The narrator's own words for what came of it.
    description: str = ""
    #: The entries that changed a sheet by its margin or total, and the one that took what it found.
    applied_in: tuple[int, ...] = ()
    taken_in: int | None = None
    #: The entries of its effects, and of anything else that belongs to it and still stands.
    caused: tuple[int, ...] = ()
    #: The entry of the proposal that it took up.
    proposal: int | None = None
    #: Whom it is made against, where they do not roll.
    target: SeatView | None = None

    def dice_are_secret(self, seat: int) -> bool:
        """Whether which dice the seat needs would tell the viewer a secret, so they enter none."""
        if (own := self.own_sides) is None:
            return False
        throw = own.throw_at(seat)
        return throw is None or throw.dice_rest_on(seat, own.secret_sides)

    @property
    def opponent(self) -> SeatView | None:
        """Whom it is against, whether or not they roll."""
        return self.seats[1] if self.kind.info.seating == "opposed" else self.target

    @property
    def loser(self) -> SeatView | None:
        """Who came off worse in a published ruling: the one who acted, or a beaten opponent."""
        tone = self.verdict.tone if self.verdict and self.status == "ruled" else None
        if tone and self.target:  # a miss harms nobody
            return None if tone in ("bad", "disaster") else self.target
        if tone in ("bad", "disaster"):
            return self.seats[0]
        is_beaten = tone in ("good", "triumph") and self.kind.info.seating == "opposed"
        return self.seats[1] if is_beaten else None

    @property
    def may_take(self) -> bool:
        """Whether it found something that has yet to go among its finder's belongings."""
        stands = self.now.status == "ruled" and self.taken_in is None
        return bool(stands and self.result and self.result.found() and self.seats[0].character)

    @property
    def is_undone(self) -> bool:
        """Whether a void has cancelled the throw, or the outcome that this view shows."""
        change = self.now.change
        return self.voided_in is not None or (change is not None and change.reason is not None)

    def data(self) -> dict[str, Any]:
        """The throw's own JSON, as far as it is known to the viewer, and the call's."""
        known: dict[str, Any] = {"throw": self.kind.info.name}
        if self.result:
            known = self.result.data()
        else:
            known["faces"] = [face for s in self.seats if s.dice for face in s.dice.faces]
            if self.throw:
                known["terms"] = self.throw.options()
            if self.outcome is not None:
                known["outcome"] = self.outcome
            if self.own_sides and self.own_sides.total is not None:
                known["total"] = self.own_sides.total
        own = json_of(
            CallReply,
            self,
            throw=known["throw"],
            call=self.number,
            call_hash=self.hash,
            rulings=[choice.name for choice in self.result.decisions()] if self.result else [],
            voided_dice=len(self.voided_dice),
            now=json_of(NowReply, self.now),
        )
        return known | as_json(own) | ({"mission": self.mission} if self.mission else {})


class NowReply(TypedDict):
    """How the call stands today."""

    status: Status
    outcome: str | None


class CallReply(TypedDict):
    """A call. The terms and the throw's own keys are there only for a viewer who may see them."""

    throw: str
    terms: NotRequired[dict[str, Any]]
    faces: NotRequired[list[int]]
    outcome: NotRequired[str]
    call: Annotated[int, Meta(description="The entry that made the call.")]
    call_hash: str
    mission: NotRequired[str]
    status: Status
    hidden: bool
    blind: bool
    keeps_numbers: Annotated[bool, Meta(description="Whether it has a secret sheet's numbers.")]
    action: str
    trait: str
    remark: str | None
    description: Annotated[str, Meta(description="The narrator's words for what came of it.")]
    seats: list[SeatView]
    rulings: Annotated[list[str], Meta(description="What `publish` may still decide.")]
    caused: Annotated[list[int], Meta(description="The entries of its effects that stand.")]
    retry_of: int | None
    overridden: bool
    rolled_first: bool
    revealed_in: int | None
    voided_in: int | None
    voided_dice: Annotated[int, Meta(description="How many answers to it were voided.")]
    voided_throws: Annotated[int, Meta(description="How many such throws were just voided.")]
    now: NowReply
