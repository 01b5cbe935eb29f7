"""Looking up, for forum rolls, which character a member plays and which dice a seat needs."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import TypeAlias

from msgspec import Struct

from proeza.campaign.calls.call import Call, Declared
from proeza.campaign.calls.kept_dice import standing_correction
from proeza.campaign.calls.spending import carried_by, offers
from proeza.campaign.context import CommandContext
from proeza.campaign.forum.groups import arranged, sides_of
from proeza.campaign.forum.percentiles import as_logged, is_half, tens_first
from proeza.campaign.forum.receipts import Receipts
from proeza.campaign.forum.thread import ForumRoll
from proeza.campaign.log import events as e
from proeza.campaign.log.hashing import held
from proeza.campaign.log.values import RolledDice
from proeza.campaign.state.lookups import call_text
from proeza.campaign.state.store import StoredEntry
from proeza.dice import GivenDice
from proeza.rules.throw import declarations
from proeza.rules.trials import dice_to_roll, sides_in
from proeza.sheets.sheet import Sheet
from proeza.text import LANGUAGES, Catalogue, Message, ProezaError, fold, joined, quoted

_ = Catalogue(__name__)

#: A character's number, or the folded name of someone with no sheet.
Person: TypeAlias = int | str


class ForumSeat(Struct, frozen=True):
    """A seat of a call, with the name and the action by which the narrator knows it."""

    call: int
    index: int
    person: Person
    name: str
    #: What the call is about, in its narrator's words.
    action: str
    trait: str = ""

    def order(self) -> tuple[int, int]:
        return self.call, self.index

    @property
    def about(self) -> Message:
        """As in `Pick the lock · Destreza`."""
        return joined(dict.fromkeys(filter(None, (self.action, self.trait))), " · ")

    @property
    def words(self) -> Message:
        name = self.name or _("Narrator")
        named = joined([name, self.about], ": ") if self.action else name
        return _("call {n} ({name})", n=self.call, name=named)


class EnteredFaces(Struct, frozen=True):
    """Faces that were entered by hand in an entry, even if it has since been voided."""

    entry: int
    call: int
    seat: int
    faces: tuple[int, ...]
    voided: bool = False
    rolled_first: bool = False


def plain_faces(faces: Sequence[int]) -> tuple[int, ...]:
    """Faces as a post and the log are compared: in any order, and with a d10's 0 as 10."""
    return tuple(sorted(face or 10 for face in faces))


class SeatLookup:
    """The campaign's seats and who plays them. It caches, so a long thread reads each only once."""

    def __init__(self, context: CommandContext, names: Mapping[str, str]) -> None:
        self._context, self._state = context, context.state
        self.mission = context.mission or 0
        self.call = cache(self._state.call)
        self.seats = cache(self._seats)
        self.entered = cache(self._entered)
        self._ruling = cache(lambda number: context.ruling(self.call(number)))
        self._offers = cache(self._offered)
        self.receipts = Receipts(self._state)
        self._spent: set[tuple[Person, str]] = set()
        #: The sheets of the characters, by their numbers.
        self.sheets: dict[Person, Sheet] = {
            character.id: sheet for character, sheet in self._state.roster()
        }
        self._people = self._by_forum_name(names)
        self.waiting: dict[Person, list[ForumSeat]] = {}
        for number in self._state.calls_listed("pending", self.mission):
            for seat in filter(self.waits, self.seats(number)):
                self.waiting.setdefault(seat.person, []).append(seat)

    def _by_forum_name(self, chosen: Mapping[str, str]) -> dict[str, set[Person]]:
        """An alias comes before a character's name, which another member may happen to use."""
        named: dict[str, set[Person]] = {}
        known: dict[str, set[Person]] = {}
        roster = self._state.roster()
        for character, sheet in roster:
            named.setdefault(fold(sheet.name), set()).add(character.id)
            for alias in character.aliases:
                name = fold(self._state.unsealed(alias, str) or "")
                known.setdefault(name, set()).add(character.id)
        people = named | known
        for character, sheet in roster:
            people.setdefault(fold(sheet.player), set()).add(character.id)
        people.pop("", None)
        # A member with several characters plays the ones who are in this mission.
        cast = set(self._state.mission(self.mission).cast) if self.mission else set()
        people = {name: own & cast or own for name, own in people.items()}
        return people | {fold(who): {self._context.character(c)[0].id} for who, c in chosen.items()}

    def people(self, forum_name: str) -> set[Person]:
        """Whom a member of the forum may be rolling for."""
        name = fold(forum_name)
        return self._people.get(name) or ({name} if name and name in self.waiting else set())

    def _seats(self, number: int) -> list[ForumSeat]:
        call: Call = self.call(number)
        about = call_text(call.called.about, self._state.unsealed)
        action = about.words.get("action") or about.trait
        names = [self._context.name_at(call, seat) for seat in call.seats]
        return [
            ForumSeat(
                call.number, seat.index, seat.character or fold(name), name, action, about.trait
            )
            for seat, name in zip(call.seats, names, strict=True)
        ]

    def waits(self, seat: ForumSeat) -> bool:
        call = self.call(seat.call)
        return call.status == "waiting" and call.seats[seat.index].waits

    def answer(self, seat: ForumSeat) -> EnteredFaces | None:
        """The seat's answer, if it was entered by hand."""
        state = self.call(seat.call).seats[seat.index]
        return self._by_hand(state.entry, state.answers[0]) if state.entry else None

    def voided_answers(self, seat: ForumSeat) -> list[EnteredFaces]:
        """What was entered at a seat and then voided, so that it could roll again."""
        call = self.call(seat.call)
        found = (
            self._by_hand(entry, step)
            for entry, step in call.steps
            if isinstance(step, e.Answered) and step.seat == seat.index
        )
        return [one for one in found if one and one.voided and one != self.answer(seat)]

    def voided_in(self, seat: ForumSeat) -> int:
        """The entry that voided the call while this seat still waited, or else 0."""
        call = self.call(seat.call)
        return call.steps[-1][0] if call.voided and call.seats[seat.index].waits else 0

    def _entered(self, person: Person, after: int) -> dict[tuple[int, ...], list[EnteredFaces]]:
        """By faces, what was entered for someone after an entry."""
        store = self._state.store
        if isinstance(person, int):
            later = (stored for stored in store.entries_of(person) if stored.number > after)
        else:
            later = (self._state.stored(n) for n in range(after + 1, store.length + 1))
        found: dict[tuple[int, ...], list[EnteredFaces]] = {}
        for entry in map(StoredEntry.entry, later):
            for event in entry.events:
                one = self._by_hand(entry.number, event) if isinstance(event, e.Answered) else None
                if one and self.seats(one.call)[one.seat].person == person:
                    found.setdefault(one.faces, []).append(one)
        return found

    def _offered(self, seat: ForumSeat) -> tuple[list[str], list[str]]:
        character = self._state.character(seat.person) if isinstance(seat.person, int) else None
        kind = type(self._ruling(seat.call).frozen)
        return offers(self._state, kind, seat.index, character, self._context.clock)

    def declarable(self, seat: ForumSeat) -> tuple[list[str], list[str]]:
        """What is declared at a seat, and what else could be."""
        allowed, compelled = self._offers(seat)
        call = self.call(seat.call)
        preset = call.seats[seat.index].declared
        allowed = [what for what in allowed if (seat.person, what) not in self._spent]
        declared = [what for what in allowed if what in (*preset, *compelled)]
        if call.called.overridden:
            declared = list(dict.fromkeys((*preset, *declared)))
        return declared, [what for what in allowed if what not in declared]

    def _declared(self, seat: ForumSeat, spent: Sequence[str]) -> Declared:
        character = self._state.character(seat.person) if isinstance(seat.person, int) else None
        kind = type(self._ruling(seat.call).frozen)
        return Declared(tuple(spent), carried_by(self._state, kind, seat.index, character))

    def spend(self, seat: ForumSeat, declared: Sequence[str]) -> None:
        if isinstance(seat.person, int):
            self._spent.update((seat.person, what) for what in declared)

    def named_after(self, roll: ForumRoll, seat: ForumSeat) -> str | None:
        """The declaration that the roll's die is named after, such as destiny."""
        label, die = self._context.game.bookkeeper.label, fold(roll.die)
        known = declarations(type(self._ruling(seat.call).frozen), seat.index)
        named = (w for w in known if any(fold(label(w).text(lang)) in die for lang in LANGUAGES))
        return next(named, None)

    def out_of_turn(
        self, seat: ForumSeat, rolls: Sequence[ForumRoll], declared: Sequence[str]
    ) -> Message | None:
        """Why these rolls are in doubt, if a die named after a declaration comes too late."""
        each = [roll for roll in rolls for _face in roll.faces]
        late = next((roll for roll in each[len(declared) :] if self.named_after(roll, seat)), None)
        return _("{die} must be rolled first, and once.", die=quoted(late.die)) if late else None

    def is_spare(self, roll: ForumRoll, seat: ForumSeat) -> bool:
        """Whether the roll's die is one that the seat needs only at times, as for damage."""
        size, ruling = sides_of(roll), self._ruling(seat.call)
        if size is None or ruling.frozen.info.seating == "group":
            return False
        sure, perhaps = map(sides_in, dice_to_roll(ruling.frozen, seat.index, ruling.rules))
        # One like the first die may as well be the answer to another call.
        return size in set(perhaps).difference(sure[:1])

    def fitted(
        self, seat: ForumSeat, rolls: Sequence[ForumRoll], declared: Sequence[str], *, by_name: bool
    ) -> tuple[int, ...] | Message:
        """The faces with which these rolls answer at a seat, or why they cannot.

        With `by_name` their dice's names count, and nothing that is in doubt is taken as posted.
        """
        ruling = self._ruling(seat.call)
        throw, state = ruling.frozen, self.call(seat.call).seats[seat.index]
        if throw.info.percentile:
            if by_name and is_half(rolls):
                return _("{die} is only half of a percentile.", die=quoted(rolls[0].die))
            rolls = tens_first(rolls)
        if by_name and (late := self.out_of_turn(seat, rolls, declared)):
            return late
        posted = [face for roll in rolls for face in roll.faces]
        if self._context.game.definition:
            found = arranged(rolls, throw, seat.index, ruling.rules)
            if isinstance(found, tuple) or (found and by_name):
                return found
        sides = [sides_of(roll) for roll in rolls for _face in roll.faces]
        if throw.info.percentile:  # a plain d10's 10 is its zero
            posted = [
                face % 10 if own == 10 else face for face, own in zip(posted, sides, strict=True)
            ]
        try:
            faces = GivenDice(throw.faces_meant(posted, ruling.rules, seat.index))
            dice = ruling.draw(state, self._declared(seat, declared), faces)
            faces.finish()
        except ProezaError as error:
            return error.message
        each = [roll for roll in rolls if by_name for _face in roll.faces]
        in_two = [own for each in dice.sides for own in ((10, 10) if each == 100 else (each,))]
        drawn = dice.sides if len(dice.sides) == len(posted) else in_two
        for place, (roll, own) in enumerate(zip(each, drawn, strict=False)):
            if sides[place] not in (None, own):
                return _("{die} is not a d{sides}.", die=quoted(roll.die), sides=own)
        if by_name and any(roll.is_sorted and len(set(roll.faces)) > 1 for roll in rolls):
            is_tens_and_units = throw.info.percentile and len(posted) != len(dice.faces)
            if declared or is_tens_and_units:
                return _("The bot sorted these faces, so it does not show which came first.")
        return tuple(posted)

    def as_entered(self, rolls: Sequence[ForumRoll]) -> list[tuple[int, ...]]:
        """What an answer with these rolls may hold, as `plain_faces`."""
        posted = [face for roll in rolls for face in roll.faces]
        has_percentile = any(throw.info.percentile for throw in self._context.game.throws)
        others = as_logged(rolls) if has_percentile and posted else ()
        return list(dict.fromkeys(map(plain_faces, (posted, *others))))

    def _kept_its_dice(self, voided: Call, seat: int) -> bool:
        """Whether this seat's dice still count, in a throw that corrected the terms."""
        correction = standing_correction(self._state, voided)
        seats = correction.seats if correction else ()
        return voided.seats[seat].character in (each.character for each in seats)

    def _by_hand(self, entry: int, answer: e.Answered) -> EnteredFaces | None:
        dice = held(answer.dice, RolledDice, self._state.unsealed)
        call = self.call(answer.call)
        if answer.origin != "entered" or dice is None or call.mission != self.mission:
            return None
        is_gone = bool(call.voided) and not self._kept_its_dice(call, answer.seat)
        voided = is_gone or call.seats[answer.seat].entry != entry
        first = answer.rolled_first or call.called.rolled_first
        return EnteredFaces(entry, answer.call, answer.seat, plain_faces(dice.faces), voided, first)
