"""The one place that decides what a viewer may see.

Every secret is a sealed value, and every sealed value is read through `Sight.unsealed`. The views
are built from the public part of the log and from what that method lets through.
"""

from collections.abc import Sequence
from itertools import chain
from typing import Any

from proeza.campaign import events as e
from proeza.campaign import telling
from proeza.campaign.answers import offers
from proeza.campaign.call import Call, Chair
from proeza.campaign.chronicle import chronicle
from proeza.campaign.desk import Viewer
from proeza.campaign.orders import may_retry
from proeza.campaign.proof import Seal, receipt
from proeza.campaign.records import Character, Stored, Story
from proeza.campaign.ruling import AnyThrow, Ruling, dice_at, held, thaw
from proeza.campaign.state import State, call_numbers, entry_in, name_at, name_of
from proeza.campaign.table import finds, places
from proeza.campaign.views import (
    CallView,
    CharacterView,
    EntryView,
    Find,
    Overview,
    PlaceView,
    Proof,
    ProposalView,
    SeatView,
)
from proeza.kernel.report import Report
from proeza.kernel.sheet import Sheet
from proeza.text import Catalogue

_ = Catalogue(__name__)

# Blind throws need never be published, so they pile up for as long as a campaign lasts.
_MOST_BLIND = 20


class _Known(State):
    def roster(self) -> list[tuple[Character, Sheet]]:
        return [(character, sheet) for character, sheet in super().roster() if not character.npc]


class Sight:
    def __init__(self, state: State, viewer: Viewer) -> None:
        self._state = state
        self._viewer = viewer
        #: Whether anything so far has depended on a secret, whether or not it was shown.
        self.met_secret = False

    def _sees(self, seal: Seal | None) -> bool:
        self.met_secret |= seal is not None and not seal.open
        return seal is not None and self._viewer.sees(seal)

    def unsealed(self, digest: str | None, shape: type[Any]) -> Any:
        seal = self._state.seal(digest)
        return seal.read(shape) if seal and self._sees(seal) else None

    def seals(self, entry: e.Entry) -> dict[str, Seal]:
        """The seals of an entry that the viewer may have."""
        seals = self._state.store.seals(entry.seals)
        return {digest: seal for digest, seal in seals.items() if self._sees(seal)}

    def known(self) -> State:
        """The state without the sheets that the viewer may not see, to plan throws from."""
        return self._state if self._viewer.narrates else _Known(self._state.store, self._state.game)

    def overview(self) -> Overview:
        state, head = self._state, self._state.head
        blind = map(int, state.store.latest("blind", _MOST_BLIND))
        pending = sorted([*state.all("pending", int), *blind])
        return Overview(
            id=head.id,
            name=self.unsealed(head.name, str) or "",
            game=state.game,
            clock=head.clock,
            rules=state.rules(),
            players_enter_faces=head.players_enter_faces,
            entries=state.store.length,
            receipt=receipt(state.store.length, state.store.last_hash),
            characters=tuple(self.characters()),
            calls=tuple(self.call(state.story(n)) for n in pending),
            proposals=tuple(self._proposals()),
        )

    def characters(self) -> list[CharacterView]:
        return [
            self._character(character, sheet)
            for character, sheet in self._state.roster()
            if self._sees(self._state.seal(character.sheet))
        ]

    def _character(self, character: Character, sheet: Sheet) -> CharacterView:
        state, standing = self._state, self._state.standing(character)
        status = [*state.game.bookkeeper.status(standing, state.head.clock, state.rules())]
        if lost := character.lost:
            status.append(_.plural("{n} lost action", "{n} lost actions", lost))
        return CharacterView(
            id=character.id,
            sheet=sheet,
            retired=character.retired,
            spent=tuple(sorted(standing.spent)),
            lost_actions=lost,
            forum_names=tuple(filter(None, (self.unsealed(a, str) for a in character.aliases))),
            status=(_("retired"),) if character.retired else tuple(status),
        )

    def _proposals(self) -> list[ProposalView]:
        views = []
        for proposal in self._state.proposals():
            about = self.unsealed(proposal.about, e.About) or e.About()
            views.append(
                ProposalView(
                    entry=proposal.entry,
                    character=proposal.character,
                    name=name_of(self._state, proposal.character, self.unsealed),
                    action=about.words.get("action", ""),
                    trait=about.trait,
                )
            )
        return views

    def places(self) -> list[PlaceView]:
        maps = self._state.game.maps
        if maps is None:
            return []
        views = []
        for place, spot in places(self._state):
            if (seal := self._state.seal(place.value)) and self._sees(seal):
                found = tuple(Find(*each) for each in finds(self._state, place))
                holds = maps.describe(spot.terms)
                views.append(
                    PlaceView(
                        map=spot.map,
                        name=spot.name,
                        terms=spot.terms,
                        secret=not seal.open,
                        found=found,
                        holds=holds,
                    )
                )
        return views

    def entries(self, page: Sequence[Stored]) -> list[EntryView]:
        entries = list(map(entry_in, page))
        self._state.preload(entries)
        return [self._entry(*pair) for pair in zip(page, entries, strict=True)]

    def _entry(self, stored: Stored, entry: e.Entry) -> EntryView:
        stories = [self._state.story(number) for number in call_numbers(entry)]
        calls = tuple(self.call(story, entry.number) for story in stories)
        voidings = [
            (number, step)
            for story in stories
            for number, step in story.steps
            if isinstance(step, e.Voided) and step.entry in (entry.number, story.entry)
        ]
        blocks = tuple(chronicle(entry, self._state, self.unsealed))
        account = Report(None, blocks)
        if len(calls) == 1:
            told = telling.entry_report(calls[0], entry, self._state.game)
            later = [
                telling.void_notice(number, self.unsealed(step.reason, str) or "")
                for number, step in voidings
                if step.entry != calls[0].number
            ]
            account = Report(told.title, (*blocks, *told.blocks, *later))
        elif calls:
            told_of = (telling.call_blocks(call, self._state.game) for call in calls)
            account = Report(None, (*blocks, *chain.from_iterable(told_of)))
        elif declined := self._declined(entry):
            voidings = [declined]
            reason = self.unsealed(declined[1].reason, str) or ""
            account = Report(None, (*blocks, telling.void_notice(declined[0], reason)))
        return EntryView(
            number=entry.number,
            receipt=receipt(entry.number, stored.hash),
            time=entry.time,
            clock=entry.clock,
            token=stored.token,
            events=tuple(dict.fromkeys(map(e.event_name, entry.events))),
            calls=calls,
            void=any(number > entry.number for number, _step in voidings),
            account=account,
        )

    def _declined(self, entry: e.Entry) -> tuple[int, e.Voided] | None:
        if not isinstance(entry.events[0], e.Proposed):
            return None
        return self._state.get("declined", entry.number, tuple[int, e.Voided])

    def call(self, story: Story, until: int | None = None) -> CallView:
        """A call as it stood after the entry `until`, or as it stands now."""
        call, called = Call(story, until), story.called
        now = call if len(call.steps) == len(story.steps) else Call(story)
        kind, rules = self._state.throw(called.throw), self._state.rules(called.rules)
        about = self.unsealed(called.about, e.About) or e.About()
        seats = tuple(self._seat(call, chair, kind, live=now is call) for chair in call.chairs)
        throw = result = progress = None
        if (terms := held(called.terms, dict, self.unsealed)) is not None:
            named = thaw(kind, terms, about.words).named([seat.name for seat in seats])
            ruling = Ruling(call, named, rules, self.unsealed)
            throw = ruling.throw()
            if call.ruled or not any(chair.waits for chair in call.chairs):
                result = ruling.result()
            elif kind.info.seating == "group":
                progress = ruling.result().progress()
        when = {type(step): number for number, step in now.steps}
        return CallView(
            number=call.number,
            hash=call.hash,
            kind=kind,
            status=call.status,
            hidden=now.hidden,
            blind=called.blind and now.hidden,
            action=about.words.get("action", ""),
            trait=about.trait,
            seats=seats,
            rules=rules,
            throw=throw,
            basis=self.unsealed(called.basis, str) or "",
            result=result,
            progress=progress,
            outcome=call.ruled.outcome if call.ruled else None,
            remark=call.ruled.remark if call.ruled else None,
            retry_of=called.retry,
            may_retry=may_retry(kind, now),
            overridden=called.overridden
            or any(a.overridden for c in call.chairs for a in c.answers),
            revealed_in=when.get(e.Revealed),
            voided_in=when[e.Voided] if now.voided else None,
            void_reason=(self.unsealed(now.voided.reason, str) or "") if now.voided else "",
        )

    def _seat(self, call: Call, chair: Chair, kind: type[AnyThrow], *, live: bool) -> SeatView:
        known: dict[str, Any] = {
            "seat": chair.index,
            "character": chair.character,
            "name": name_at(self._state, call, chair, self.unsealed),
            "commitment": chair.commitment,
        }
        if not chair.answers:
            waits = chair.waits and call.status == "waiting"
            if live and waits and self._viewer.plays(chair.character):
                character = self._state.character(chair.character) if chair.character else None
                allowed, compelled = offers(self._state, kind, chair.index, character)
                known |= {
                    "may_answer": True,
                    "offers": tuple(allowed),
                    "compelled": tuple(compelled),
                }
            return SeatView(
                **known,
                state="waiting" if waits else "dropped" if chair.dropped else "absent",
                declared=chair.declared,
            )
        first = chair.answers[0]
        if first.secret and first.nonce and chair.commitment:
            known["proof"] = Proof(chair.commitment, first.secret, first.nonce, first.narrowed)
        return SeatView(
            **known,
            state="rolled",
            declared=first.declared,
            entry=chair.entry,
            dice=dice_at(chair, self.unsealed),
            origin=first.origin,
            address=self.unsealed(first.address, str) or "",
        )
