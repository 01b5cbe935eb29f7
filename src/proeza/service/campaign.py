"""One campaign, as one viewer may read and change it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import islice
from operator import attrgetter, itemgetter
from secrets import token_urlsafe
from typing import Any, NamedTuple, Self

from msgspec.structs import replace

from proeza.campaign.calls.answer import Answer
from proeza.campaign.calls.call import BlindThrow
from proeza.campaign.calls.planning import planned_throw
from proeza.campaign.calls.throw import MakeThrow, Retry, write_calls
from proeza.campaign.characters.imports import ImportPlan, ImportSheets, Paste
from proeza.campaign.commands import COMMANDS
from proeza.campaign.context import AnyCommand, CommandContext, check_allowed
from proeza.campaign.log.events import Proposed
from proeza.campaign.log.export import ending_backup
from proeza.campaign.log.hashing import decoded
from proeza.campaign.maps.editing import ImportMap
from proeza.campaign.missions.choosing import mission_named
from proeza.campaign.settings.commands import possible_renames
from proeza.campaign.state.current import State, check_from_file, throw_named
from proeza.campaign.state.records import CallRecord
from proeza.campaign.state.store import LAST_ENTRY, DraftStore, DurableStore, Store
from proeza.campaign.travel.arriving import Arrival, ImportCharacters
from proeza.campaign.travel.packing import character_file
from proeza.campaign.views.call_models import CallView
from proeza.campaign.views.card_builder import CardBuilder
from proeza.campaign.views.cards import PAGE, Cards
from proeza.campaign.views.models import (
    CharacterView,
    EntryView,
    MissionView,
    Overview,
    PlaceView,
    Written,
)
from proeza.campaign.views.preview import ThrowPreview
from proeza.campaign.views.viewer import NARRATOR, PUBLIC, Viewer
from proeza.campaign.views.visibility import Visibility
from proeza.reports.report import Report
from proeza.rules.game import Game
from proeza.rules.throw import AnyThrow
from proeza.service.backend import Backend
from proeza.service.damage import around_damage, exported, naming_damage
from proeza.service.distance.record import for_backup
from proeza.service.erasure import follow_erasures
from proeza.service.idempotency import earlier_entries, is_used
from proeza.service.imports import import_of
from proeza.storage.campaigns import CampaignRow
from proeza.terms.campaign_kinds import Several
from proeza.terms.kinds import NAME
from proeza.text import Catalogue, ProezaError, choose, whole_number

_ = Catalogue(__name__)

LONGEST_PAGE = 200
_LATELY = 60  # entries about one character


class Definition(NamedTuple):
    """A version of a game from a file: the entry that holds it, and the file's text."""

    version: int
    text: str


class Campaign:
    """A campaign as one viewer has it. It can be shared between threads."""

    def __init__(
        self,
        backend: Backend,
        row: CampaignRow,
        game: Game | None,
        viewer: Viewer,
        mission: int | None = None,
    ) -> None:
        """Without a `game`, it is read from the log when it is first needed."""
        self.backend = backend
        self.row = row
        self._game = game
        self.viewer = viewer
        #: The mission that it is narrowed to, or 0 for what is outside them. None for all.
        self.mission = mission

    @property
    def game(self) -> Game:
        """The game, in the version that this object last read or wrote under."""
        if self._game is None:
            with self._reading() as (_store, state, _visibility):
                self._game = state.game
        return self._game

    @property
    def playable_game(self) -> Game | None:
        """The game, unless it cannot be loaded. The log can be exported all the same."""
        with suppress(ProezaError):
            return self.game
        return None

    @property
    def system(self) -> str:
        """Its game's key or, if that cannot be loaded, what the log calls it."""
        return game.key if (game := self.playable_game) else self.row.system

    def definition(self, version: int | None = None) -> Definition:
        """The game's file as it is now, or as an earlier entry set it. It need not load."""
        with self._reading() as (_store, state, _visibility):
            check_from_file(state.head)
            version = whole_number(version or state.head.game, 1, LAST_ENTRY)
            return Definition(version, state.definition(version))

    def throw_named(self, name: str) -> type[AnyThrow]:
        """One of the game's throws, or the free roll."""
        return throw_named(self.game, name)

    def state_in(self, store: Store) -> State:
        """The campaign's state, for the use cases of this package."""
        state = State(store, self._game)
        if self._game and self._game.definition:
            with suppress(ProezaError):  # whatever needs the game will say why not
                self._game = state.game
        return state

    @property
    def id(self) -> str:
        """The id that the campaign keeps for life, in any database."""
        return self.row.id

    @property
    def number(self) -> int:
        """Its number in this database."""
        return self.row.number

    @property
    def name(self) -> str:
        return self.row.name

    def seen_by(self, viewer: Viewer) -> Self:
        return type(self)(self.backend, self.row, self._game, viewer, self.mission)

    def narrowed_to(self, mission: int | None) -> Self:
        return type(self)(self.backend, self.row, self._game, self.viewer, mission)

    def in_mission(self, name: str) -> Self:
        """The campaign with only this mission's calls, scene and log. Commands then play in it."""
        with self._reading() as (_store, state, _visibility):
            return self.narrowed_to(mission_named(state, NAME.read(name)))

    def missions(self) -> tuple[MissionView, ...]:
        with self._reading() as (_store, _state, visibility):
            return visibility.missions()

    def as_player(self, *characters: str) -> Self:
        """The campaign as the player of these characters has it, or with none as a spectator."""
        if not characters:
            return self.seen_by(PUBLIC)
        self.viewer.check_narrates()
        return self.seen_by(Viewer("player", tuple(self.character(c).id for c in characters)))

    def as_guest(self, guest: str) -> Self:
        """The campaign as a player has it who is known by this id, and claims their characters."""
        self.viewer.check_narrates()
        guest = NAME.read(guest)
        with self._reading() as (_store, state, _visibility):
            return self.seen_by(Viewer("player", state.played_by(guest), guest))

    # Writing

    def throw(self, throw: str, /, **options: Any) -> Written:
        """Make or call for a throw: `throw("test", character="Ana", attribute="força", nd=9)`.

        A player's throw is called for and then answered, so that its dice are proved.
        """
        called = self.run(MakeThrow(throw, options))
        own = [call for entry in called.entries for call in entry.calls if call.seats[0].may_answer]
        if self.viewer.narrates or "call" in options or not own or options.get("dice"):
            return called
        rolled = self.run(Answer(call=own[0].number, seat=0, nonce=token_urlsafe(18)))
        return Written(called.entries + rolled.entries, called.notices + rolled.notices)

    def do(self, command: str, /, **options: Any) -> Written:
        """Give a command by name, with the command line's options: `do("answer", call=12)`."""
        return self.run(choose(command, COMMANDS, _("a command")).read(options))

    def import_characters(
        self,
        data: bytes,
        *,
        confirm: bool = False,
        worksheet: str | None = None,
        title: str = "",
        keep: Sequence[str] = (),
        take: Sequence[str] = (),
    ) -> Written:
        """Add or update characters from their file, a spreadsheet or a forum sheet, all or nothing.

        `title` is the file's name, which may say that it holds enemies. `keep` and `take` name
        the values that were changed both here and in a character's file.
        """
        self.viewer.check_narrates()
        command = import_of(data, confirm=confirm, worksheet=worksheet, title=title)
        if isinstance(command, ImportCharacters):
            command = replace(command, keep=Several().read(keep), take=Several().read(take))
        return self.run(command)

    def export_characters(self, *names: str) -> str:
        """The text of a file with these characters whole, as far as the viewer may see them.

        With no names, it has the mission's cast, or else every player character in play.
        """
        with self._reading() as (_store, _state, visibility):
            return character_file(visibility.known(), names, self.mission).text()

    def import_map(self, name: str, data: bytes, *, worksheet: str | None = None) -> Written:
        from proeza.readers.tables import read_rows

        self.viewer.check_narrates()
        return self.run(ImportMap(name, read_rows(data, worksheet)))

    def run(self, *commands: AnyCommand, key: str | None = None) -> Written:
        """Do all of these or none. Nothing about the faces leaves before the commit.

        The same commands with the same idempotency `key` give the same entries, and no new ones.
        """
        with self.backend.writing(self.number) as store:
            state = self.state_in(store)
            context, visibility = (
                CommandContext(state, self.viewer, self.backend.environment),
                Visibility(state, self.viewer),
            )
            for command in commands:
                check_allowed(command, context)
            if key is not None and (earlier := earlier_entries(store, self.viewer, key, commands)):
                return Written(tuple(visibility.entries(earlier)), repeated=True)
            for command in commands:
                context.mission = self.mission
                command.decide(context)
            has_erased = follow_erasures(store, context.events, self.backend.environment)
            written = Written(
                tuple(visibility.entries(context.written)), tuple(dict.fromkeys(context.notices))
            )
            game = state.game
        self._game = game
        if has_erased:
            self.backend.database.scrub()
        if written.entries:
            # These views were built for the writer. Live viewers may be handed them as they are
            # only if nobody would see them otherwise: no secret was read in building them, and no
            # seat waits, whose button only its player gets. Else each viewer's own are built anew.
            same_for_all = not visibility.met_secret and not any(
                entry.awaited for entry in written.entries
            )
            self.backend.changed(self.number, written.entries if same_for_all else ())
        return written

    # Reading

    @contextmanager
    def _reading(self) -> Iterator[tuple[DurableStore, State, Visibility]]:
        with self.backend.reading(self.number) as store:
            state = self.state_in(store)
            yield store, state, Visibility(state, self.viewer, self.mission)

    @contextmanager
    def dry_run(self, *, for_anyone: bool = False) -> Iterator[CommandContext]:
        """A context in which to try commands out as the narrator. Nothing is recorded.

        If other viewers may use it, they get only the sheets that they can see.
        """
        if not for_anyone:
            self.viewer.check_narrates()
        with self.backend.reading(self.number) as store:
            state = Visibility(self.state_in(DraftStore(store)), self.viewer).known()
            yield CommandContext(state, NARRATOR, self.backend.environment, self.mission)

    def preview(self, command: MakeThrow | Retry) -> list[ThrowPreview]:
        """Each throw that the command would make. A retry's terms may be hidden."""
        with self.dry_run(for_anyone=isinstance(command, MakeThrow)) as context:
            plans, rules = command.plans(context)[0], context.state.rules()
            return [ThrowPreview(planned_throw(context, plan), rules) for plan in plans]

    def preview_import(self, command: ImportSheets | Paste) -> ImportPlan:
        """What the import would do, and all that it would want confirmed."""
        with self.dry_run() as context:
            return command.plan(context, confirm=command.confirm)

    def preview_arrivals(self, command: ImportCharacters) -> list[Arrival]:
        """What a file of characters would bring, and all that it would ask."""
        with self.dry_run() as context:
            return command.plan(context)

    def possible_renames(self, game: Game) -> tuple[list[str], list[str]]:
        """The values that this version of the game would leave with no place, and its new ones."""
        with self.dry_run() as context:
            return possible_renames(context.state, game)

    def players_would_see(self, command: MakeThrow) -> list[Report]:
        """The cards that the players would get of a throw, before its dice."""
        with self.dry_run() as context:
            plans, how = command.plans(context)
            # Made-up dice would mislead, so it is shown as a call, unless no dice would show.
            write_calls(context, plans, how.replace(call=how.call or not how.blind, dice=None))
            public = Visibility(context.state, PUBLIC)
            return [entry.account for entry in public.entries(context.written)]

    def would_be_proposed(self, command: MakeThrow) -> bool:
        """Whether a player's throw would wait for the narrator. It is refused as it would be."""
        with self.backend.reading(self.number) as store:
            state = self.state_in(DraftStore(store))
            context = CommandContext(state, self.viewer, self.backend.environment, self.mission)
            check_allowed(command, context)
            command.decide(context)
            return any(isinstance(event, Proposed) for event in context.events)

    def overview(self, *, most_calls: int | None = None, skip_calls: int = 0) -> Overview:
        """Where the campaign stands, with all its open calls or a page of them."""
        with self._reading() as (_store, _state, visibility):
            return visibility.overview(most_calls, skip_calls)

    def has_recorded(self, key: str) -> bool:
        """Whether `run` has recorded anything under this idempotency key."""
        with self.backend.reading(self.number) as store:
            return is_used(store, self.viewer, key)

    def length(self) -> int:
        """How many entries the log has."""
        with self._reading() as (store, _state, _visibility):
            return store.length

    def length_and_missions(self) -> tuple[int, tuple[MissionView, ...]]:
        """Both in one read, since every page starts with them."""
        with self._reading() as (store, _state, visibility):
            return store.length, visibility.missions()

    def characters(self) -> list[CharacterView]:
        with self._reading() as (_store, _state, visibility):
            return visibility.characters()

    def character(self, name: str) -> CharacterView:
        return choose(name, {each.name: each for each in self.characters()}, _("a character here"))

    def places(self) -> list[PlaceView]:
        with self._reading() as (_store, _state, visibility):
            return visibility.places()

    def call(self, entry: int) -> CallView:
        """The call that an entry makes or answers, as it stands now."""
        with self._reading() as (_store, state, visibility):
            return visibility.call(state.call_record(whole_number(entry, 1, LAST_ENTRY)))

    def calls(self, most: int) -> list[CallView]:
        """The latest calls as they stand now, the latest first."""
        with self._reading() as (store, state, visibility):
            if self.mission is None:
                records = [decoded(data, CallRecord) for data in store.latest("call", most)]
            else:
                page = store.page(mission=self.mission, limit=most + _LATELY, latest=True)
                found = (state.get("call", stored.number, CallRecord) for stored in reversed(page))
                records = list(islice(filter(None, found), most))
            return list(map(visibility.call, records))

    def cards(self, after: int | None = None) -> Cards:
        """The table's latest cards or, for one who has them up to an entry, those that changed."""
        with self._reading() as (store, state, visibility):
            builder = CardBuilder(store, state, self.viewer, visibility, self.mission)
            if after is not None and 0 <= store.length - after <= PAGE:
                new = store.page(after=after) if after < store.length else []
                if after + len(new) == store.length and (changed := builder.changed_by(new)):
                    return changed
            return builder.latest(store.page(mission=self.mission, limit=PAGE, latest=True))

    def awaited_cards(self) -> Cards:
        """The cards of the calls that wait for the viewer."""
        with self._reading() as (store, state, visibility):
            builder = CardBuilder(store, state, self.viewer, visibility, self.mission)
            return builder.of((), builder.awaited())

    def cards_of(self, entries: Sequence[int]) -> Cards:
        """The cards of these entries, which are in the log's order."""
        with self._reading() as (store, state, visibility):
            stored = [state.stored(whole_number(n, 1, LAST_ENTRY)) for n in entries]
            return CardBuilder(store, state, self.viewer, visibility, self.mission).of(stored)

    def last_throw(self, character: int) -> CallView | None:
        """The throw that a character made last, if that was lately."""
        with self._reading() as (store, state, visibility):
            for stored in reversed(
                store.page(character=character, mission=self.mission, limit=_LATELY, latest=True)
            ):
                if state.called_characters(stored.number)[:1] == [character]:
                    call = visibility.call(state.call_record(stored.number))
                    if call.kind is not BlindThrow:  # or it would tell whom that one was about
                        return call
            return None

    def entry(self, number: int) -> EntryView:
        with self._reading() as (_store, state, visibility):
            stored = state.stored(whole_number(number, 1, LAST_ENTRY))
            return naming_damage(visibility.entries, [stored])[0]

    def proof(self, number: int) -> str:
        """One entry's line of the export."""
        with self._reading() as (store, state, visibility):
            stored = state.stored(whole_number(number, 1, LAST_ENTRY))
            ((_number, line),) = exported(store, visibility, [stored])
            return line

    def log(
        self,
        *,
        character: str | None = None,
        session: int | None = None,
        after: int | None = None,
        before: int | None = None,
        limit: int = 50,
    ) -> list[EntryView]:
        """A page in the log's order: the first entries `after` a number, or else the latest.

        Huge rolls may end it before the `limit`.
        """
        number = self.character(character).id if character else None
        low, high = (
            whole_number(after or 0, 0, LAST_ENTRY),
            whole_number(before or LAST_ENTRY, 0, LAST_ENTRY),
        )
        with self._reading() as (store, state, visibility):
            if session is not None:
                start = state.get("session", whole_number(session, 1, LAST_ENTRY - 1), int)
                if start is None:
                    raise ProezaError(
                        "not_found", _("There is no session {n}.", n=session), "session"
                    )
                low = max(low, start - 1)
                high = min(high, state.get("session", session + 1, int) or LAST_ENTRY)
            most, latest = whole_number(limit, 1, LONGEST_PAGE), after is None
            views: list[EntryView] = []
            while page := store.page(
                after=low,
                before=high,
                character=number,
                mission=self.mission,
                limit=most - len(views),
                latest=latest,
            ):
                # Listing a blind throw under a character would tell whose it is.
                seen = naming_damage(visibility.entries, page)
                kept = [view for view in seen if number is None or not view.is_masked]
                views = [*kept, *views] if latest else [*views, *kept]
                if len(kept) == len(page):
                    break
                low, high = (low, page[0].number) if latest else (page[-1].number, high)
            return views

    def entries(
        self, *, character: str | None = None, session: int | None = None, after: int = 0
    ) -> Iterator[EntryView]:
        """The whole log, or a part of it, read a page at a time.

        A damaged entry is left out, and reported by an error after all the others.
        """

        def page(after: int, before: int) -> list[EntryView]:
            return self.log(
                character=character, session=session, after=after, before=before, limit=LONGEST_PAGE
            )

        return around_damage(page, attrgetter("number"), after)

    def export(self) -> Iterator[str]:
        """The log as JSON Lines, line breaks included, with the seals that the viewer may have.

        A damaged entry is left out, and reported by an error after all the others.
        """
        with self._reading() as (store, _state, visibility):

            def page(after: int, before: int) -> list[tuple[int, str]]:
                store.forget()
                return exported(store, visibility, store.page(after=after, before=before))

            for number, line in around_damage(page, itemgetter(0)):
                ends_backup = number == store.length and self.viewer.narrates
                yield (
                    ending_backup(line, store.posted(), for_backup(store)) if ends_backup else line
                ) + "\n"
