"""What a viewer gets of a campaign. `Visibility` fills these in, and doors show nothing else.

Each `…Reply` is the JSON that a view's `data()` gives, and the source of its schema in the API.
"""

from typing import Annotated, Any, NotRequired, TypedDict

from msgspec import Meta, Struct
from msgspec.structs import replace

from proeza.campaign.calls.call import BlindThrow
from proeza.campaign.handler import News
from proeza.campaign.log.values import Request
from proeza.campaign.players.words import throw_words
from proeza.campaign.views.call_models import CallReply, CallView
from proeza.reports.report import Link, Report, note, notice
from proeza.rules.effects import condition_words
from proeza.rules.game import Clock, Game
from proeza.sheets.sheet import Sheet
from proeza.sheets.tracked import Tracked
from proeza.terms.fields import Field, Terms, as_json, json_of
from proeza.text import Catalogue, Language, Message, Text, fold

_ = Catalogue(__name__)


class EntryReply(TypedDict):
    """An entry. One that is about one call has that call's keys as its own."""

    calls: NotRequired[list[CallReply]]
    entry: int
    receipt: str
    time: str
    session: int
    round: int
    mission: NotRequired[Annotated[str, Meta(description="The name of its mission, if any.")]]
    events: list[str]
    void: bool


class EntryView(Struct, frozen=True, kw_only=True):
    """One entry. Its calls stand as they did then, with what has since been revealed or voided."""

    number: int
    receipt: str
    time: str
    clock: Clock
    #: Its mission, or 0 outside any; and the missions whose posts tell of it.
    mission: int = 0
    mission_name: str = ""
    heard_in: tuple[int, ...] = (0,)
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
        footer = note(_("Receipt {receipt}", receipt=self.receipt), self.mission_name, link)
        return Report(self.account.title, (*self.account.blocks, replace(footer, pinned=True)))

    def data(self) -> dict[str, Any]:
        """The entry as JSON. An entry about one call has that call's keys as its own."""
        calls = [call.data() for call in self.calls]
        about = calls[0] if len(calls) == 1 else {"calls": calls} if calls else {}
        own = {"entry": self.number, "session": self.clock.session, "round": self.clock.round}
        about |= {"mission": self.mission_name} if self.mission else {}
        return about | json_of(EntryReply, self, **own, events=list(self.events))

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
    #: In place of a notation, a throw of the game and the terms that it is given.
    throw: str = ""
    terms: dict[str, Any] = {}

    def words(self, game: Game) -> Text:
        return self.notation or throw_words(self.throw, self.terms, game)


class ConditionView(Struct, frozen=True, kw_only=True):
    """A condition that a character has."""

    entry: int
    #: The game's key for it or, with none, the name that it was given.
    key: str
    name: str
    turns_left: int | None
    modifies: dict[str, int]
    each_turn: dict[str, str]

    def label(self, game: Game) -> Text:
        return game.conditions[self.key].name if self.key in game.conditions else self.name

    def words(self, game: Game) -> Message:
        return condition_words(
            self.label(game), self.turns_left, self.modifies, self.each_turn, game.layout
        )


class CharacterView(Struct, frozen=True, kw_only=True):
    """A character whose sheet the viewer may see."""

    id: int
    #: As it is played, with its formulas and conditions; and as it was typed, without.
    sheet: Sheet
    typed: Sheet
    retired: bool
    spent: tuple[str, ...]
    lost_actions: int
    forum_names: tuple[str, ...]
    #: What to show beside the name, such as that destiny is used.
    status: tuple[Message, ...]
    #: What they may declare on their next throw, and the part of that which they must.
    offers: tuple[str, ...]
    compelled: tuple[str, ...]
    #: The face of each die that was rolled ahead, and that their next throw will take.
    waiting: dict[str, int] = {}
    tracked: tuple[Tracked, ...] = ()
    notes: tuple[NoteView, ...] = ()
    saved_rolls: tuple[SavedRollView, ...] = ()
    active_conditions: tuple[ConditionView, ...] = ()

    @property
    def name(self) -> str:
        return self.sheet.name

    def data(self) -> dict[str, Any]:
        sheet = self.sheet.data()
        return sheet | as_json(
            json_of(CharacterReply, self, **sheet, belongings=self.sheet.belongings)
        )


class CharacterReply(TypedDict):
    """A character. Each section of the game's sheet, such as `attributes`, has its own key."""

    name: str
    player: str
    npc: bool
    level: int | None
    id: int
    retired: bool
    spent: list[str]
    lost_actions: int
    forum_names: list[str]
    tracked: list[Tracked]
    notes: list[NoteView]
    saved_rolls: list[SavedRollView]
    active_conditions: list[ConditionView]
    belongings: dict[str, int]


class SceneMember(Struct, frozen=True, kw_only=True):
    """One who is in the scene. Of a non-player character, players get only the name."""

    character: int
    name: str
    has_turn: bool
    #: Whether their turn has passed in this round.
    acted: bool
    tracked: tuple[Tracked, ...] = ()
    lost_actions: int = 0
    active_conditions: tuple[ConditionView, ...] = ()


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
    """What a player proposed, and that waits for the narrator."""

    entry: int
    #: None for a character who is yet to be made.
    character: int | None
    name: str
    action: str
    trait: str
    #: None for an action in words, which needs a throw. Any other needs only approving.
    request: Request | None
    words: Message
    #: The terms that the narrator must give to a throw, and the character whom it is against.
    needs: tuple[Field, ...]
    opponent: int | None = None

    def data(self) -> dict[str, Any]:
        return json_of(ProposalReply, self)


class ProposalReply(TypedDict):
    """What a player proposed, and that waits for the narrator."""

    entry: int
    character: int | None
    name: str
    action: str
    trait: str
    request: Annotated[Request | None, Meta(description="What `approve` would do, if it can.")]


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
        return as_json(json_of(PlaceReply, self))


class PlaceReply(TypedDict):
    """One find in a place on a map."""

    map: str
    name: str
    terms: dict[str, Any]
    secret: bool
    found: list[Find]
    guard: Annotated[str, Meta(description="For the narrator, a throw that must succeed first.")]
    passed_in: Annotated[int | None, Meta(description="The call that just did.")]


class MissionView(Struct, frozen=True, kw_only=True):
    """A mission. It is known by the entry that started it, and its cast by their ids."""

    id: int
    name: str
    cast: tuple[int, ...]
    ended: bool
    round: int


class Overview(Struct, frozen=True, kw_only=True):
    """Where a campaign stands, and what waits for someone."""

    id: str
    name: str
    game: Game
    clock: Clock
    rules: Terms
    players_enter_faces: bool
    shows_npc_numbers: bool
    asks_first: bool
    entries: int
    receipt: str
    characters: tuple[CharacterView, ...]
    #: The calls that wait for a die, or for the narrator to publish: of the blind, the latest.
    calls: tuple[CallView, ...]
    #: How many such calls there are, where `calls` is only a page of them.
    open_calls: int
    proposals: tuple[ProposalView, ...]
    scene: SceneView | None = None
    #: The names by which the players know the non-player characters whom they have met.
    met: tuple[str, ...] = ()
    #: The table's, which anyone may roll.
    saved_rolls: tuple[SavedRollView, ...] = ()
    #: Every mission, and the one whose clock, scene and calls these are.
    missions: tuple[MissionView, ...] = ()
    mission: MissionView | None = None

    def takes_part(self, character: CharacterView) -> bool:
        """Whether they are in the mission, if there is one. Any mission has the narrator's."""
        return not self.mission or character.sheet.npc or character.id in self.mission.cast

    def rolls_for(self, character: CharacterView | None) -> list[SavedRollView]:
        """What a character can roll by name: their own, and the table's that have other names."""
        own = character.saved_rolls if character else ()
        taken = {fold(roll.name) for roll in own}
        return [*own, *(roll for roll in self.saved_rolls if fold(roll.name) not in taken)]

    def data(self) -> dict[str, Any]:
        own = json_of(
            OverviewReply,
            self,
            system=self.game.key,
            session=self.clock.session,
            round=self.clock.round,
            last_round=self.clock.last,
            characters=[character.data() for character in self.characters],
            calls=[call.data() for call in self.calls],
            proposals=[proposal.data() for proposal in self.proposals],
        )
        return as_json(own | ({"missions": self.missions} if self.missions else {}))


class OverviewReply(TypedDict):
    """Where a campaign stands, and what waits for someone."""

    id: str
    name: str
    system: str
    session: int
    round: int
    last_round: bool
    rules: dict[str, Any]
    players_enter_faces: bool
    shows_npc_numbers: bool
    asks_first: bool
    entries: int
    receipt: str
    characters: list[CharacterReply]
    calls: list[CallReply]
    proposals: list[ProposalReply]
    scene: SceneView | None
    missions: NotRequired[list[MissionView]]
    saved_rolls: list[SavedRollView]
