"""Which roll of a pasted thread answers which call. What is in doubt is left to the narrator."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice

from msgspec.structs import replace

from proeza.campaign.context import CommandContext
from proeza.campaign.forum.anchors import Anchors
from proeza.campaign.forum.likeliest import CallFinder, Likeliest, could_answer
from proeza.campaign.forum.matches import Match, MatchChoices, Matching, MatchStatus, RollChoice
from proeza.campaign.forum.receipts import below_a_post_of, mission_of_thread
from proeza.campaign.forum.seats import EnteredFaces, ForumSeat, Person, SeatLookup, plain_faces
from proeza.campaign.forum.thread import ForumRoll, Receipt, Thread
from proeza.campaign.forum.unasked import completed, plan_test, says
from proeza.text import Catalogue, Message, ProezaError, all_of, choose, fold, quoted

_ = Catalogue(__name__)

_NO_NUMBER = _("The paste shows no number. Read it from the post.")
_MOST_GROUPS = 10
_MOST_CHOICES = 10


def match(context: CommandContext, thread: Thread, choices: MatchChoices) -> Matching:
    """A match for every roll, in the thread's order. Writes nothing."""
    context.viewer.check_narrates()
    if beyond := [number for number in choices.rolls if number > len(thread.rolls)]:
        message = _(
            "There is no roll {n}. The thread has {last}.", n=beyond[0], last=len(thread.rolls)
        )
        raise ProezaError("not_found", message)
    context.mission = mission_of_thread(context.state, thread, context.mission)
    return _Matcher(context, thread, choices).run()


class _Matcher:
    """Walks down a thread, giving each roll to the first call above it that waits for one."""

    def __init__(self, context: CommandContext, thread: Thread, choices: MatchChoices) -> None:
        self._context, self._thread = context, thread
        self._lookup = SeatLookup(context, choices.names)
        self._choices, self._named = choices.rolls, set(map(fold, choices.names))
        self._rolls = {
            number: replace(roll, faces=self._choice(number).faces or roll.faces)
            for number, roll in enumerate(thread.rolls, 1)
        }
        self._next = self._followers()
        self._promised = {
            (seat.call, seat.person)
            for number, choice in self._choices.items()
            if choice.call and not choice.skip
            for seat in self._chosen_seats(number, choice.call)
        }
        self._above = Anchors(self._lookup, thread, context.state.store.length)
        self._finder = CallFinder(self._lookup, self._above, context.game)
        self._taken: set[ForumSeat] = set()
        self._spares: dict[int, Message] = {}
        #: The rolls that were recorded for a call that is void, and that the narrator uses anew.
        self._reused: set[int] = set()
        self._last_alike = {
            (fold(roll.who), roll.faces): n for n, roll in self._rolls.items() if not roll.quoted
        }
        self._rivals = self._names_in_common()

    def _choice(self, number: int) -> RollChoice:
        return self._choices.get(number) or RollChoice()

    def _counts(self, number: int) -> bool:
        choice = self._choice(number)
        return not choice.skip and (
            bool(choice.call) or choice.test is not None or not self._rolls[number].quoted
        )

    def _counting_rolls(self) -> Iterator[tuple[int, int, ForumRoll]]:
        """Each roll that counts, after its number and how many receipts stand above it."""
        number = stretch = 0
        for mark in self._thread.marks():
            if isinstance(mark, Receipt):
                stretch += 1
            elif self._counts(number := number + 1):
                yield number, stretch, mark

    def _followers(self) -> dict[int, int]:
        """Each roll's next by the same member, where the two may be parts of one answer."""
        following: dict[int, int] = {}
        last: dict[str, tuple[int, int]] = {}
        for number, stretch, roll in self._counting_rolls():
            if self._choice(number).test is None:
                before, its_stretch = last.get(fold(roll.who), (0, -1))
                own, earlier = self._choice(number), self._choice(before)
                alike = (own.call, own.name) == (earlier.call, earlier.name)
                if alike if own.call else its_stretch == stretch:
                    following[before] = number
                last[fold(roll.who)] = number, stretch
        return following

    def _names_in_common(self) -> dict[int, str]:
        """By roll, another forum name that rolls for its one character under the same post."""
        rolling: dict[tuple[int, Person], dict[int, str]] = {}
        for number, stretch, roll in self._counting_rolls():
            people = self._lookup.people(roll.who)
            for person in people if len(people) == 1 else ():
                rolling.setdefault((stretch, person), {})[number] = roll.who
        rivals = {}
        for names in rolling.values():
            distinct = {fold(name): name for name in names.values()}
            for number, name in names.items() if len(distinct) > 1 else ():
                rivals[number] = next(x for key, x in distinct.items() if key != fold(name))
        return rivals

    def run(self) -> Matching:
        matches: list[Match] = []
        used: set[int] = set()
        foreign, number, length = list[Receipt](), 0, self._context.state.store.length
        for mark in self._thread.marks():
            if isinstance(mark, Receipt):
                foreign += [] if self._above.pass_receipt(mark) else [mark]
            elif (number := number + 1) not in used:
                self._above.pass_roll()
                matches += self._split(number) or [self._match(number)]
                used.update(matches[-1].numbers)
                self._note_spares(matches[-1])
        notices = []
        if foreign:
            notices.append(
                _.plural(
                    "{n} receipt in the thread is not this campaign's.",
                    "{n} receipts in the thread are not this campaign's.",
                    len(foreign),
                )
            )
        if any(receipt.entry > length for receipt in foreign):
            notices.append(_("If you restored a backup, it may be older than that post."))
        if any(found.status == "other_mission" for found in matches):
            notices.append(
                _("The paste has posts of another mission. Paste that thread by itself.")
            )
        if matches and not self._above.receipts:
            notices.append(_("The thread shows no call. Copy it from the post with the receipt."))
        told = tuple(map(self._in_hindsight, matches))
        return Matching(told, tuple(notices))

    def _note_spares(self, found: Match) -> None:
        """Players roll their damage in the same post, before they know whether they hit."""
        if found.seat is None or found.status not in ("ready", "recorded", "voided"):
            return
        number: int | None = found.numbers[-1]
        while (number := self._next.get(number or 0)) and number not in self._choices:
            roll = self._rolls[number]
            if roll.post != found.rolls[-1].post or not self._lookup.is_spare(roll, found.seat):
                break
            self._spares[number] = _("Call {n} did not need this die.", n=found.seat.call)

    def _in_hindsight(self, found: Match) -> Match:
        """The match with what only the rest of the thread could tell."""
        people = self._lookup.people(found.rolls[0].who)
        plays = sorted(
            self._lookup.sheets[one].name for one in people if one in self._lookup.sheets
        )
        earlier = (
            bool(self._above.receipts)
            and found.rolls[0].position < self._above.receipts[-1].position
        )
        # Only a second try competes with the roll that has the seat.
        free = [seat for seat in found.open if found.status == "extra" or seat not in self._taken]
        taken = [seat for seat in found.open if seat not in free]
        if found.status == "ready":
            free, taken = list(found.open), []
        unrelated = (*taken, *found.unrelated)
        return replace(
            found, plays=tuple(plays), earlier=earlier, open=tuple(free), unrelated=unrelated
        )

    def _runs(self, number: int) -> list[tuple[int, ...]]:
        """The roll alone, then with each of those that follow it."""
        runs: list[tuple[int, ...]] = [(number,)]
        while len(runs) < _MOST_GROUPS and (following := self._next.get(runs[-1][-1])):
            if self._rolls[following].no_number:
                break
            runs.append((*runs[-1], following))
        return runs

    def _made(self, run: Sequence[int], status: MatchStatus, **facts: object) -> Match:
        rolls = tuple(self._rolls[number] for number in run)
        return replace(Match(tuple(run), rolls, status), **facts)

    def _split(self, number: int) -> list[Match]:
        """Several faces rolled at once, where each answers a call of its own.

        The first goes to the call that the narrator chose, or else to the first above it.
        """
        roll = self._rolls[number]
        choice = self._choice(number)
        settled = choice != RollChoice(choice.call, name=choice.name) or number in self._spares
        is_ours = self._counts(number) and self._above.elsewhere is None
        if not 1 < len(roll.faces) <= _MOST_GROUPS or settled or not is_ours:
            return []
        people = self._lookup.people(roll.who)
        if len(people) != 1 or self._above.expected(person := min(people), plain_faces(roll.faces)):
            return []
        pieces = [Match((number,), (replace(roll, faces=(f,)),), "ready") for f in roll.faces]
        answers: list[EnteredFaces] = []
        for piece in pieces:
            if answer := self._above.expected(person, plain_faces(piece.faces), besides=answers):
                answers.append(answer)
        if len(answers) == len(pieces):
            return list(map(self._accounted_for, pieces, answers))
        seats = sorted(islice(self._free(people), _MOST_CHOICES), key=ForumSeat.order)
        if choice.call:
            chosen = self._chosen_seats(number, choice.call)
            seats = [*(seat for seat in chosen if seat.person == person), *seats]
        elif seats:
            likeliest = self._finder.find(roll.words, (), seats)
            is_unsure = likeliest.doubt or likeliest.more_rolls >= len(pieces)
            if is_unsure or likeliest.seats != seats or (roll.is_sorted and len({*roll.faces}) > 1):
                return []
        if len(seats) < len(pieces) or any(
            not self._lookup.waits(seat)
            or self._lookup.declarable(seat)[0]
            or not isinstance(self._lookup.fitted(seat, piece.rolls, (), by_name=True), tuple)
            for seat, piece in zip(seats, pieces, strict=False)
        ):
            return []
        return [
            self._take(replace(self._twin(piece, seat) or piece, seat=seat))
            for seat, piece in zip(seats, pieces, strict=False)
        ]

    def _match(self, number: int) -> Match:
        roll, choice = self._rolls[number], self._choice(number)
        if choice.skip or number in self._spares:
            return self._made([number], "skipped", why=self._spares.get(number))
        if (other := self._above.elsewhere) is not None:
            why = below_a_post_of(self._context.state, other)
            return self._made([number], "other_mission", why=why)
        people = self._lookup.people(roll.who)
        if not self._counts(number):
            found = self._quoted(number, people)
        elif recorded := self._recorded(number, people):
            found = recorded
        elif choice.test is not None:
            found = self._tested(number, people)
        else:
            found = self._seated(number, people)
        return found if found.status == "recorded" else self._with_choices(found, people)

    def _quoted(self, number: int, people: set[Person]) -> Match:
        roll = self._rolls[number]
        if not roll.may_be_new:
            return self._made([number], "quoted", why=_("It stands in a quotation."))
        # The narrator may have taken it as new already, unless a roll below accounts for that.
        is_below = self._last_alike.get((fold(roll.who), roll.faces), 0) > number
        if not is_below and (recorded := self._recorded(number, people)):
            return recorded
        if not roll.repeats:
            self._finder.doubted.update(self._free(people))
        why = _("Its post quotes someone. Is this roll new, or part of the quotation?")
        return self._made([number], "quoted", why=why)

    def _with_choices(self, found: Match, people: set[Person]) -> Match:
        # A member who is no character's player may be the narrator, rolling for the other side.
        anyone = not found.rolls[0].who
        people = people or {one for one in self._lookup.waiting if anyone or isinstance(one, str)}
        waiting = (seat for person in people for seat in self._lookup.waiting.get(person, ()))
        others = sorted(islice(waiting, _MOST_CHOICES), key=ForumSeat.order)
        own = [seat for seat in (found.seat, *found.open) if seat and self._lookup.waits(seat)]
        likely = dict.fromkeys([*own, *(seat for seat in others if self._related(found, seat))])
        unrelated = tuple(seat for seat in others if seat not in likely)
        return replace(found, open=tuple(likely), unrelated=unrelated)

    def _related(self, found: Match, seat: ForumSeat) -> bool:
        """Whether anything ties the roll to this call, besides who rolled."""
        roll, voided = found.rolls[0], found.seat if found.status == "voided" else None
        is_story = found.status == "quoted"  # whose words may be another's
        if self._finder.other_traits(roll.words, seat, outright=is_story):
            return False
        if (
            seat.call in self._above.posted
            or not self._above.receipts
            or (voided and seat.call > voided.call)
        ):
            return True
        words = fold(roll.words)
        return bool(says(words, seat.trait) or says(words, seat.action))

    def _tested(self, number: int, people: set[Person]) -> Match:
        """A roll that the narrator makes a test, unless its terms or its faces will not do."""
        found = self._made([number], "test")
        if found.rolls[0].no_number:
            return replace(found, status="no_number", why=_NO_NUMBER)
        sheets = [self._lookup.sheets[one] for one in people if one in self._lookup.sheets]
        given = self._choice(number).test or {}
        options = completed(given, found.rolls[0].words, sheets, self._context.game)
        try:
            plan_test(self._context, options, found.faces)
        except ProezaError as error:
            if error.is_fault:
                raise
            return replace(found, status="no_call", why=error.message)
        return replace(found, test=options)

    def _recorded(self, number: int, people: set[Person]) -> Match | None:
        choice = self._choice(number)
        seats = self._chosen_seats(number, choice.call) if choice.call else []
        chosen = list(map(self._lookup.answer, seats))
        if not self._rolls[number].who:
            people = set(self._lookup.sheets)
        readings = (
            (run, faces)
            for run in reversed(self._runs(number) if people or chosen else ())
            for faces in self._lookup.as_entered([self._rolls[each] for each in run])
        )
        for run, faces in readings:
            expected = (self._above.expected(person, faces) for person in people)
            later = (self._above.called_later(person, faces) for person in people)
            for answer in chain(chosen, expected, later):
                if not answer or answer.faces != faces or answer in self._above.accounted:
                    continue
                if answer.voided and (
                    choice.call or choice.test is not None
                ):  # the narrator uses it anew
                    self._above.accounted.add(answer)
                    if answer.entry < (choice.call or 0):
                        self._reused.add(number)
                else:
                    return self._accounted_for(self._made(run, "recorded"), answer)
        return None

    def _accounted_for(self, found: Match, answer: EnteredFaces) -> Match:
        self._above.accounted.add(answer)
        seat = self._lookup.seats(answer.call)[answer.seat]
        self._above.rolled.add(seat.person)
        if answer.voided:
            why = _("It was recorded in entry {n}, and then voided.", n=answer.entry)
            return replace(found, status="voided", seat=seat, why=why)
        why = _("Already recorded, in entry {n}.", n=answer.entry)
        return replace(found, status="recorded", seat=seat, why=why)

    def _chosen_seats(self, number: int, call: int) -> list[ForumSeat]:
        """The member's own seats in the call, or else any that the narrator could mean."""
        people = self._lookup.people(self._rolls[number].who)
        seats = self._lookup.seats(call)
        if self._lookup.call(call).mission != self._lookup.mission:
            raise ProezaError("usage", _("Call {n} belongs to another thread.", n=call))
        if name := self._choice(number).name:
            return [choose(name, {seat.name: seat for seat in seats}, _("in call {n}", n=call))]
        own = [seat for seat in seats if seat.person in people]
        sheetless = [seat for seat in seats if isinstance(seat.person, str)]
        return own or sheetless or list(filter(self._lookup.waits, seats)) or seats

    def _seated(self, number: int, people: set[Person]) -> Match:
        if call := self._choice(number).call:
            return self._as_chosen(number, call, people)
        if why := self._who_is_unsure(number, people):
            return self._made([number], "unknown_name", why=why)
        seats, doubt, more_rolls = self._likeliest(number, people)
        if not seats:
            return self._unasked(number, people)
        if not doubt and seats[0] in self._above.void:
            why = _("It was rolled for call {n}, which is void.", n=seats[0].call)
            return self._take(self._made([number], "voided", seat=seats[0], why=why))
        if not doubt:
            found = self._fitted(number, seats[0])
            if len(self._runs(number)[-1]) - len(found.numbers) >= more_rolls:
                return self._take(found)
        self._finder.doubted.update(seats)
        return self._made([number], "unclear", why=doubt or could_answer(seats), open=tuple(seats))

    def _as_chosen(self, number: int, call: int, people: set[Person]) -> Match:
        chosen = filter(self._lookup.waits, self._chosen_seats(number, call))
        seats = [seat for seat in chosen if seat not in self._taken]
        if not seats:
            why = _("Call {n} does not wait for this roll.", n=call)
            return self._made([number], "extra", why=why)
        if seats[1:]:
            return self._made([number], "unclear", why=could_answer(seats))
        # With no receipt above, only the call's own receipt below shows which came first.
        is_below = any(receipt.entry == call for receipt in self._above.receipts)
        is_later = self._above.latest < call and (is_below or self._above.latest > 0)
        came_first = is_later or number in self._reused
        found = self._fitted(number, seats[0])
        return self._take(replace(found, stranger=not people, came_first=came_first))

    def _who_is_unsure(self, number: int, people: set[Person]) -> Message | None:
        who = self._rolls[number].who
        if not who:
            return _("The paste does not show who rolled.")
        if not people:
            return _("Nobody here is known as {name}.", name=quoted(who))
        sheet = self._lookup.sheets.get(next(iter(people)))
        if number in self._rivals and sheet and fold(who) not in (fold(sheet.name), *self._named):
            names = all_of(map(quoted, (who, self._rivals[number])))
            return _("{names} both roll for {character}.", names=names, character=sheet.name)
        return None

    def _likeliest(self, number: int, people: set[Person]) -> Likeliest:
        """A member with several characters rolls for the one whom their post names."""
        words, *later = (self._rolls[each].words for each in self._runs(number)[-1])
        free = (list(islice(self._free({person}), _MOST_CHOICES)) for person in people)
        each = [self._finder.find(words, later, seats) for seats in free if seats]
        each = [own for own in each if own.seats]
        named = [own for own in each if says(fold(words), own.seats[0].name)]
        if len(each) == 1 or len(named) == 1:
            return (named or each)[0]
        seats = sorted((seat for own in each for seat in own.seats), key=ForumSeat.order)
        return Likeliest(seats, could_answer(seats))

    def _unasked(self, number: int, people: set[Person]) -> Match:
        roll, found = self._rolls[number], self._made([number], "no_call")
        seat = next(self._free(people), None)
        if seat and (asked := self._finder.other_traits(roll.words, seat)):
            why = _(
                "The post tests {asked}, and the call is for {trait}.",
                asked=asked[0],
                trait=seat.trait,
            )
            return replace(found, why=why)
        if people & self._above.rolled or any(map(self._above.seats.get, people)):
            return replace(
                found, status="extra", why=_("The calls above it have their dice already.")
            )
        waiting = (seat for person in people for seat in self._lookup.waiting.get(person, ())[:1])
        twins = (self._twin(found, seat) for seat in waiting)
        why = _("No call to {name} stands above it.", name=quoted(roll.who))
        return (
            next(filter(None, twins), None)
            or self._doubt(found, self._above.tested_twin(people, plain_faces(roll.faces)))
            or replace(found, why=why)
        )

    def _free(self, people: set[Person]) -> Iterator[ForumSeat]:
        above = (seat for person in people for seat in self._above.seats.get(person, ()))
        return (seat for seat in above if (seat.call, seat.person) not in self._promised)

    def _take(self, found: Match) -> Match:
        """A roll in doubt holds its seat too, or a second try would pass for the first."""
        if found.seat:
            self._above.take(found.seat)
        if found.seat and found.status == "ready":
            self._taken.add(found.seat)
            self._lookup.spend(found.seat, found.declared)
        return found

    def _fitted(self, number: int, seat: ForumSeat) -> Match:
        choice, runs = self._choice(number), self._runs(number)
        roll = self._rolls[number]
        if roll.no_number:
            return self._made([number], "no_number", seat=seat, why=_NO_NUMBER)
        declared, possible = self._lookup.declarable(seat)
        if choice.declare:
            declared, possible = [*declared, *possible], []
        whole = [run for run in runs if self._rolls[run[-1]].post == roll.post][-1]
        # Of two plain dice in one post, the first may be the one that had to be declared.
        unsure = possible and len(whole) > 1 and not choice.call
        if unsure or (self._lookup.named_after(roll, seat) and not declared):
            why = _(
                "It may start with a die that was not declared: {dice}.", dice=self._dice(whole)
            )
            status: MatchStatus = "undeclared" if possible else "misfit"
            return self._made(whole, status, seat=seat, why=why)
        # A first die that would fail the action by itself must not pass for the declared one.
        if declared and not (choice.call or self._lookup.named_after(roll, seat)):
            for run in runs:
                if late := self._lookup.out_of_turn(seat, [self._rolls[n] for n in run], declared):
                    post = self._rolls[run[-1]].post  # the rest of it is no answer to another call
                    doubted = [each for each in runs if self._rolls[each[-1]].post == post][-1]
                    return self._made(doubted, "misfit", seat=seat, why=late)
        fits = {
            run: self._lookup.fitted(
                seat, [self._rolls[each] for each in run], declared, by_name=not choice.call
            )
            for run in runs
        }
        if fitting := [run for run, faces in fits.items() if isinstance(faces, tuple)]:
            run = fitting[-1]
            found = self._made(
                run, "ready", seat=seat, declared=tuple(declared), in_order=fits[run]
            )
            twin = None if choice.call else self._twin(found, seat)
            return replace(twin, seat=seat) if twin else found
        return self._made(whole, "misfit", seat=seat, why=fits[whole])

    def _dice(self, run: Sequence[int]) -> Message:
        return all_of(quoted(self._rolls[number].die) for number in run)

    def _twin(self, found: Match, seat: ForumSeat) -> Match | None:
        return self._doubt(found, self._above.twin(seat, plain_faces(found.faces)))

    def _doubt(self, found: Match, answer: EnteredFaces | None) -> Match | None:
        """The doubt that this roll is in the log already, though the paste does not show where."""
        if answer is None:
            return None
        self._above.accounted.add(answer)
        why = _("Entry {n} has the same faces, and may be this very roll.", n=answer.entry)
        return replace(found, status="maybe_recorded", seat=None, why=why)
