"""Running the table: sessions and rounds, house rules, proposals and maps."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any

import msgspec
from msgspec import Struct

from proeza.campaign import events as e
from proeza.campaign.desk import Command, Desk
from proeza.campaign.orders import Order, stage
from proeza.campaign.records import Place
from proeza.campaign.roster import Who
from proeza.campaign.staging import Faces, Name, Post, Settings, Waits
from proeza.campaign.state import State
from proeza.kernel.game import Clock, Game, Maps
from proeza.kernel.kinds import NAME, Flag, Words
from proeza.kernel.rows import Row
from proeza.kernel.terms import Term, Terms, as_json, given
from proeza.text import Catalogue, ProezaError, all_of, any_of, choose, fold, quoted

_ = Catalogue(__name__)

MOST_PLACES = 5000
MOST_PROPOSALS = 20


def create(desk: Desk, uid: str, name: str, rules: Terms) -> None:
    """Write a campaign's first entry."""
    created = e.Created(id=uid, system=desk.game.key, name=desk.seal(name))
    desk.write([created, e.Housed(rules=as_json(rules))])


class NextSession(Command, frozen=True, kw_only=True):
    verb = "next-session"
    summary = _("Start the next game session, in its first round.")

    def decide(self, desk: Desk) -> None:
        desk.write([e.Clocked(clock=Clock(desk.state.head.clock.session + 1))])


class NextRound(Command, frozen=True, kw_only=True):
    verb = "next-round"
    summary = _("Start the next round.")

    last: Annotated[
        bool, Term(Flag(), _("Last round"), _("Announce it as the session's last."))
    ] = False

    def decide(self, desk: Desk) -> None:
        state, keeper = desk.state, desk.game.bookkeeper
        now = state.head.clock
        clock = Clock(now.session, now.round + 1, self.last or now.last)
        desk.write([e.Clocked(clock=clock)])
        if now.last:
            desk.notices.append(_("The last round was already announced. Is it a new session?"))
        fields = (field for throw in desk.game.throws for field in throw.fields())
        for what in dict.fromkeys(filter(None, (field.term.declares for field in fields))):
            bound = [
                sheet.name
                for character, sheet in state.roster()
                if not character.retired
                and keeper.compels(what, state.standing(character), clock, state.rules())
            ]
            if bound:
                desk.notices.append(
                    _(
                        "{what} goes with the next action of {names}.",
                        what=keeper.label(what),
                        names=all_of(bound),
                    )
                )


class Served(Command, frozen=True, kw_only=True):
    verb = "served"
    summary = _("Mark one of a character's lost actions as served.")

    character: Who

    def decide(self, desk: Desk) -> None:
        character, sheet = desk.character(self.character)
        if not character.lost:
            raise ProezaError("wrong_state", _("{name} has no lost action.", name=sheet.name))
        desk.write([e.Served(character=character.id)])


class SetRules(Command, frozen=True, kw_only=True):
    verb = "set-rules"
    summary = _("Change house rules. Earlier calls keep the rules that they were made under.")

    set: Annotated[
        Mapping[str, Any],
        Term(Settings(), _("Rules"), _("A rule and its value, such as upgrade_ten=true.")),
    ]

    def decide(self, desk: Desk) -> None:
        kind, before = desk.game.rules, desk.state.head.rules
        rules = as_json(before)
        for key, value in self.set.items():
            # A dotted key, such as levels.Regular, changes one value of a table.
            head, *path = key.split(".", 2)
            for name, changed in given({head: value}, kind.fields()).items():
                rules[name] = _with(rules[name], path, changed)
        rules = as_json(kind.read(rules))
        if rules == before:
            desk.notices.append(_("Nothing changed."))
        else:
            desk.write([e.Housed(rules=rules)])


def _with(table: object, path: Sequence[str], value: object) -> object:
    if not path:
        return value
    known = table if isinstance(table, dict) else {}
    name = next((name for name in known if fold(name) == fold(path[0])), path[0])
    return known | {name: _with(known.get(name), path[1:], value)}


class Allow(Command, frozen=True, kw_only=True):
    verb = "allow-faces"
    summary = _("Say whether players may enter faces that they rolled elsewhere.")

    allowed: Annotated[bool, Term(Flag(), _("Allowed"), _("Yes or no."), "argument")]

    def decide(self, desk: Desk) -> None:
        if self.allowed != desk.state.head.players_enter_faces:
            desk.write([e.Allowed(entered=self.allowed)])
        else:
            desk.notices.append(_("Nothing changed."))


class Propose(Command, frozen=True, kw_only=True):
    verb = "propose"
    summary = _("Propose an action, for the narrator to turn into a call.")
    for_players = True

    action: Annotated[str, Term(Words(), _("Action"), _("What the character wants to try."))]
    character: Annotated[str, Term(Name(), _("Character"), _("Who proposes it."))] = ""
    trait: Annotated[str, Term(NAME, _("With"), _("What they would use, such as Destreza."))] = ""

    def decide(self, desk: Desk) -> None:
        character, sheet = desk.character(self.character)
        if character.retired:
            raise ProezaError("rule_forbids", _("{name} is retired.", name=sheet.name), "character")
        if sum(p.character == character.id for p in desk.state.proposals()) >= MOST_PROPOSALS:
            message = _("At most {n} proposals of a character can wait.", n=MOST_PROPOSALS)
            raise ProezaError("limit_exceeded", message)
        about = desk.seal(e.About(words={"action": self.action}, trait=self.trait))
        desk.write([e.Proposed(character=character.id, about=about)])


def places(state: State) -> list[tuple[Place, e.Spot]]:
    every = state.all("place", Place)
    seals = state.store.seals([place.value for place in every])
    return [(place, seals[place.value].read(e.Spot)) for place in every if place.value in seals]


def finds(state: State, place: Place) -> list[tuple[int, str]]:
    """The entry and the outcome of each search that stands."""
    calls = map(state.call, place.searches)
    return [(call.number, call.ruled.outcome) for call in calls if call.ruled and not call.voided]


def maps_of(game: Game) -> Maps:
    if game.maps is None:
        raise ProezaError("usage", _("{game} has no maps.", game=game.title))
    return game.maps


class ImportMap(Struct, frozen=True):
    """The rows of a map. Each place stays secret until it is searched; importing again updates."""

    name: str
    rows: list[Row]

    for_players = False

    def decide(self, desk: Desk) -> None:
        read, notices = maps_of(desk.game).read(self.rows)
        desk.notices += notices
        known = {(fold(s.map), fold(s.name)): (place, s) for place, s in places(desk.state)}
        last = len(desk.state.store.scan("place"))
        name = NAME.read(self.name)
        name = next(
            (spot.map for _place, spot in known.values() if fold(spot.map) == fold(name)), name
        )
        events = []
        for new in read:
            maps_of(desk.game).search.read(new.terms)
            spot = e.Spot(map=name, name=new.name, terms=new.terms)
            place, before = known.get((fold(name), fold(new.name)), (None, None))
            last += place is None
            if spot != before:
                value = desk.seal(spot, secret=True)
                events.append(e.Placed(place=place.id if place else last, value=value))
        if last > MOST_PLACES:
            raise ProezaError(
                "limit_exceeded", _("A campaign has at most {n} places.", n=MOST_PLACES)
            )
        if events:
            desk.write(events)
        else:
            desk.notices.append(_("Nothing changed."))


class Search(Command, frozen=True, kw_only=True):
    verb = "search"
    summary = _("Search a place on a map, which shows it to the players.")

    place: Annotated[str, Term(NAME, _("Place"), _("The place's name."), "argument")]
    map: Annotated[str, Term(NAME, _("Map"), _("The map, if several have such a place."))] = ""
    character: Annotated[str, Term(Name(), _("Character"), _("Who searches."))] = ""
    call: Waits = False
    dice: Faces = None
    address: Post = ""

    def decide(self, desk: Desk) -> None:
        throw = maps_of(desk.game).search
        place, spot = self._find(desk)
        for entry, found in finds(desk.state, place)[-1:]:
            desk.notices.append(
                _(
                    "{place} was already searched, in entry {n}, and gave {found}.",
                    place=spot.name,
                    n=entry,
                    found=found,
                )
            )
        options = {
            k: v for k, v in msgspec.structs.asdict(self).items() if k not in ("place", "map")
        }
        order = Order(throw.info.name, spot.terms | options | {"action": spot.name})
        (plan,), staging = order.plans(desk)
        plan.place = place.id
        if (seal := desk.state.seal(place.value)) and not seal.open:
            plan.first = (e.Revealed(seals=(place.value,)),)
        stage(desk, [plan], staging)

    def _find(self, desk: Desk) -> tuple[Place, e.Spot]:
        every = places(desk.state)
        if self.map:
            name = choose(self.map, {spot.map: spot.map for _p, spot in every}, _("a map here"))
            every = [pair for pair in every if pair[1].map == name]
        name = choose(self.place, {spot.name: spot.name for _p, spot in every}, _("a place here"))
        found = [pair for pair in every if fold(pair[1].name) == fold(name)]
        if len(found) > 1:
            message = _(
                "{place} is on several maps. Say which: {maps}.",
                place=quoted(name),
                maps=any_of(spot.map for _place, spot in found),
            )
            raise ProezaError("ambiguous_name", message, "map")
        return found[0]
