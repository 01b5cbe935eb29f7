"""What a viewer gets of a campaign. `Visibility` fills these in, and doors show nothing else."""

from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import asdict, replace

from proeza.campaign.calls.call import BlindThrow
from proeza.campaign.calls.call import Status as Status
from proeza.campaign.handler import News
from proeza.campaign.log.events import Carried, Narrowed, RolledDice
from proeza.campaign.log.events import Origin as Origin
from proeza.reports.report import Link, Report, Verdict, note, notice
from proeza.rules.game import Clock, Game
from proeza.rules.throw import AnyThrow, Result
from proeza.sheets.sheet import Sheet
from proeza.sheets.tracked import Tracked
from proeza.terms.fields import Terms, as_json
from proeza.text import Catalogue, Language, Message, fold

_ = Catalogue(__name__)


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
    #: Whom it is made against, where they do not roll.
    target: SeatView | None = None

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
        return known | as_json(
            {
                "call": self.number,
                "call_hash": self.hash,
                "status": self.status,
                "hidden": self.hidden,
                "blind": self.blind,
                "keeps_numbers": self.keeps_numbers,
                "action": self.action,
                "trait": self.trait,
                "remark": self.remark,
                "description": self.description,
                "seats": self.seats,
                "rulings": [choice.name for choice in self.result.decisions()]
                if self.result
                else [],
                "retry_of": self.retry_of,
                "overridden": self.overridden,
                "rolled_first": self.rolled_first,
                "revealed_in": self.revealed_in,
                "voided_in": self.voided_in,
                "voided_dice": len(self.voided_dice),
                "voided_throws": self.voided_throws,
                "now": {"status": self.now.status, "outcome": self.now.outcome},
            }
        )


class EntryView(Struct, frozen=True, kw_only=True):
    """One entry. Its calls stand as they did then, with what has since been revealed or voided."""

    number: int
    receipt: str
    time: str
    clock: Clock
    #: The secret part of the address of the entry's page.
    token: str
    events: tuple[str, ...]
    calls: tuple[CallView, ...]
    void: bool
    #: What happened, without the receipt.
    account: Report
    #: Whether it is an entry of bookkeeping, which a void takes back.
    is_bookkeeping: bool
    news: News

    @property
    def awaited(self) -> set[int | None]:
        """The characters at the seats that wait. Those who play them are offered more."""
        return {s.character for call in self.calls for s in call.seats if s.state == "waiting"}

    @property
    def is_masked(self) -> bool:
        """Whether it is about a blind throw, of which the viewer knows only that it was rolled."""
        return any(call.kind is BlindThrow for call in self.calls)

    def url(self, public_url: str) -> str:
        return f"{public_url.rstrip('/')}/e/{self.token}"

    def report(self, public_url: str | None = None) -> Report:
        """What happened, then the receipt, which pins the log wherever this is posted."""
        link = Link(_("check it"), self.url(public_url)) if public_url else None
        footer = note(_("Receipt {receipt}", receipt=self.receipt), link)
        return Report(self.account.title, (*self.account.blocks, replace(footer, pinned=True)))

    def data(self) -> dict[str, Any]:
        """The entry as JSON. An entry about one call has that call's keys as its own."""
        calls = [call.data() for call in self.calls]
        about = calls[0] if len(calls) == 1 else {"calls": calls} if calls else {}
        return about | {
            "entry": self.number,
            "receipt": self.receipt,
            "time": self.time,
            "session": self.clock.session,
            "round": self.clock.round,
            "events": list(self.events),
            "void": self.void,
        }

    def objects(self) -> list[dict[str, Any]]:
        """The JSON objects to print, one a line: several for a repeated roll."""
        data = self.data()
        rolls = data.pop("rolls", [{}])
        return [data | roll for roll in rolls]


class Written(Struct, frozen=True):
    """What a command did. It is `repeated` if its key had been used, and nothing was done again."""

    entries: tuple[EntryView, ...]
    notices: tuple[Message, ...] = ()
    repeated: bool = False

    def report(self) -> Report:
        reports = [entry.report() for entry in self.entries]
        blocks = [block for report in reports[1:] for block in report.flattened()]
        first = reports[0] if reports else Report(None, ())
        return Report(first.title, (*first.blocks, *blocks, *map(notice, self.notices)))

    def data(self, language: Language = "en") -> dict[str, Any]:
        return {
            "entries": [entry.data() for entry in self.entries],
            "notices": [message.text(language) for message in self.notices],
        }


class NoteView(Struct, frozen=True):
    """A note on a character."""

    entry: int
    text: str
    secret: bool


class SavedRollView(Struct, frozen=True):
    """A roll that is saved by name. Its notation may name the values of a sheet."""

    name: str
    notation: str
    secret: bool


class CharacterView(Struct, frozen=True, kw_only=True):
    """A character whose sheet the viewer may see."""

    id: int
    sheet: Sheet
    retired: bool
    spent: tuple[str, ...]
    lost_actions: int
    forum_names: tuple[str, ...]
    #: What to show beside the name, such as that destiny is used.
    status: tuple[Message, ...]
    #: What they may declare on their next throw, and the part of that which they must.
    offers: tuple[str, ...]
    compelled: tuple[str, ...]
    tracked: tuple[Tracked, ...] = ()
    notes: tuple[NoteView, ...] = ()
    saved_rolls: tuple[SavedRollView, ...] = ()

    @property
    def name(self) -> str:
        return self.sheet.name

    def data(self) -> dict[str, Any]:
        keys = ("id", "retired", "spent", "lost_actions", "forum_names", "tracked", "notes")
        own = {key: getattr(self, key) for key in (*keys, "saved_rolls")}
        return self.sheet.data() | as_json(own | {"belongings": self.sheet.belongings})


class SceneMember(Struct, frozen=True, kw_only=True):
    """One who is in the scene. Of a non-player character, players get only the name."""

    character: int
    name: str
    has_turn: bool
    #: Whether their turn has passed in this round.
    acted: bool
    tracked: tuple[Tracked, ...] = ()
    lost_actions: int = 0


class SceneView(Struct, frozen=True):
    """The scene in play, in its order, and the entry that last changed it."""

    entry: int
    members: tuple[SceneMember, ...]

    @property
    def turn(self) -> SceneMember | None:
        """Whose turn it is, unless they have just been retired."""
        return next((member for member in self.members if member.has_turn), None)

    @property
    def yet_to_act(self) -> tuple[SceneMember, ...]:
        return tuple(each for each in self.members if not (each.acted or each.has_turn))


class ProposalView(Struct, frozen=True, kw_only=True):
    """A proposed action that waits for the narrator."""

    entry: int
    character: int
    name: str
    action: str
    trait: str


class Find(Struct, frozen=True):
    """What one search of a place found."""

    entry: int
    outcome: str
    #: What it was called at the time, and who found it.
    what: str = ""
    finder: str = ""
    #: Whether it has gone among someone's belongings.
    taken: bool = False


class PlaceView(Struct, frozen=True, kw_only=True):
    """One find in a place on a map. Only the narrator is told which map, and of any guard."""

    map: str
    name: str
    terms: dict[str, Any]
    secret: bool
    found: tuple[Find, ...]
    #: The terms in a few words, such as `2d6 monedas de oro`.
    holds: Message
    #: The throw that must succeed first, as a map's cell has it, and the call that just did.
    guard: str = ""
    passed_in: int | None = None

    def data(self) -> dict[str, Any]:
        return as_json({key: value for key, value in asdict(self).items() if key != "holds"})


class Overview(Struct, frozen=True, kw_only=True):
    """Where a campaign stands, and what waits for someone."""

    id: str
    name: str
    game: Game
    clock: Clock
    rules: Terms
    players_enter_faces: bool
    shows_npc_numbers: bool
    entries: int
    receipt: str
    characters: tuple[CharacterView, ...]
    #: The calls that wait for a die, or for the narrator to publish: of the blind, the latest.
    calls: tuple[CallView, ...]
    #: How many such calls there are, where `calls` is only a page of them.
    open_calls: int
    proposals: tuple[ProposalView, ...]
    scene: SceneView | None = None
    #: The table's, which anyone may roll.
    saved_rolls: tuple[SavedRollView, ...] = ()

    def rolls_for(self, character: CharacterView | None) -> list[SavedRollView]:
        """What a character can roll by name: their own, and the table's that have other names."""
        own = character.saved_rolls if character else ()
        taken = {fold(roll.name) for roll in own}
        return [*own, *(roll for roll in self.saved_rolls if fold(roll.name) not in taken)]

    def data(self) -> dict[str, Any]:
        return as_json(
            {
                "id": self.id,
                "name": self.name,
                "system": self.game.key,
                "session": self.clock.session,
                "round": self.clock.round,
                "last_round": self.clock.last,
                "rules": self.rules,
                "players_enter_faces": self.players_enter_faces,
                "shows_npc_numbers": self.shows_npc_numbers,
                "entries": self.entries,
                "receipt": self.receipt,
                "characters": [character.data() for character in self.characters],
                "calls": [call.data() for call in self.calls],
                "proposals": self.proposals,
                "scene": self.scene,
                "saved_rolls": self.saved_rolls,
            }
        )
