"""A pasted thread with the narrator's choices about it, as the turn's page shows them."""

import re
from collections.abc import Sequence
from itertools import pairwise

from msgspec import Struct
from msgspec.structs import replace

from proeza.campaign.forum.matches import Match, MatchChoices, RollChoice
from proeza.campaign.forum.recording import OutcomeChoice, RecordRolls, fingerprint, read_seat
from proeza.campaign.forum.thread import Thread
from proeza.campaign.views.models import Overview
from proeza.dice import read_faces
from proeza.service.campaign import Campaign
from proeza.service.forum import TurnOutcome, match_rolls, preview_turn, suggested_picks
from proeza.text import Catalogue, ProezaError
from proeza.web.campaign.composer.choices import Composer, Pair
from proeza.web.campaign.composer.prompts import Prompts
from proeza.web.campaign.composer.taps import read_composer
from proeza.web.campaign.composer.trial import try_out
from proeza.web.campaign.forum.composers import has_terms, options_of, unasked_test
from proeza.web.forms import Form, text_in

_ = Catalogue(__name__)

#: What the names of the form's choices start with. They hold only for the paste that they are of.
CHOICES = ("call.", "faces.", "declare.", "test.", "plays.", "name.", "rule.", "then.", "close.")
_MOST_SHOWN = 100
_OF_A_ROLL = re.compile(r"(?:call|faces|declare|test)\.([1-9][0-9]{0,8})(?:\..*)?")
_OF_A_CALL = re.compile(r"(?:rule|then|close)\.(r?[0-9]{1,10})(?:\..*)?")


class RollCard(Struct, kw_only=True):
    """One match, with what goes beside it on the page."""

    match: Match
    #: Set on the last roll for a call.
    outcome: TurnOutcome | None = None
    #: The test that it is, or could be made.
    test: Prompts | None = None
    #: Set on the last roll of each forum name.
    asks_who: bool = False
    #: Where one roll's faces answer several calls, its choices go with the first.
    is_later_piece: bool = False

    @property
    def is_settled(self) -> bool:
        """Whether it needs no look: it is in the log, or belongs to an earlier turn."""
        found = self.match
        if found.status in ("ready", "test") or self.test:
            return False
        moot = found.status in ("recorded", "quoted") or (
            found.status == "voided" and not found.open
        )
        return moot or (found.earlier and not found.open)


class Review:
    """Reads the narrator's choices from the form, and tries the turn out with them."""

    def __init__(
        self,
        campaign: Campaign,
        overview: Overview,
        thread: Thread,
        form: Form,
        hidden: Sequence[Pair],
    ) -> None:
        self._campaign, self._overview, self._form, self._hidden = campaign, overview, form, hidden
        #: A slip in one choice is reported, and loses no others.
        self.mistakes: list[ProezaError] = []
        self._tests: dict[int, Composer] = {}
        self.choices = self._choices(campaign, thread)
        self.outcomes = _outcome_choices(form)
        self.turn = RecordRolls(
            thread, self.choices, text_in(form, "address"), outcomes=self.outcomes, publishes=True
        )
        preview = preview_turn(campaign, self.turn)
        self.matching, self.entries = preview.matching, preview.entries
        self.fingerprint = fingerprint(preview.matching)
        self.cards = [RollCard(match=found) for found in self._shown(preview.matching.matches)]
        for above, card in pairwise(self.cards):
            card.is_later_piece = above.match.numbers == card.match.numbers
        by_key = {outcome.turn.key: outcome for outcome in preview.outcomes}
        names = set()
        for card in reversed(self.cards):
            found = card.match
            if found.status in ("ready", "test"):
                card.outcome = by_key.pop(found.key, None)
            if self.use(found.numbers[0]) == "test" or _is_unasked(found) or found.status == "test":
                test = self._test_of(found) if found.status != "recorded" else None
                card.test = Prompts(test, try_out(campaign, test).refusal) if test else None
            who = found.rolls[0].who
            if who and who not in names and not (card.is_settled or card.is_later_piece):
                card.asks_who = True
                names.add(who)
        #: Calls with no new roll that can be published or closed all the same.
        self.other_outcomes = list(by_key.values())

    def use(self, number: int) -> str:
        """What the narrator chose for a roll: a seat, `test`, `skip` or nothing."""
        return text_in(self._form, f"call.{number}")

    def choice_for(self, number: int) -> RollChoice:
        return self.choices.rolls.get(number) or RollChoice()

    def outcome_for(self, key: str) -> OutcomeChoice:
        return self.outcomes.get(key) or OutcomeChoice()

    @property
    def has_doubts(self) -> bool:
        return any(card.match.is_question and not card.is_settled for card in self.cards)

    def _choices(self, campaign: Campaign, thread: Thread) -> MatchChoices:
        form, rolls = self._form, {}
        numbers = {int(named[1]) for named in map(_OF_A_ROLL.fullmatch, form) if named}
        for number in (number for number in numbers if number <= len(thread.rolls)):
            try:
                if (choice := self._roll_choice(number)) != RollChoice():
                    rolls[number] = choice
            except ProezaError as error:
                self.mistakes.append(error.at(_("Roll {n}", n=number)))
        asked = {key[6:]: text_in(form, key) for key in form if key.startswith("plays.")}
        names = {text_in(form, f"name.{n}"): who for n, who in asked.items() if who}
        choices = MatchChoices(rolls, {name: who for name, who in names.items() if name})
        may_test = {n for n in numbers if self.use(n) == "test" or f"test.{n}.shown" in form}
        # A test's form depends on who rolled, which only matching can tell.
        for found in match_rolls(campaign, thread, choices).matches if may_test else ():
            number = found.numbers[0]
            test = self._test_of(found) if number in may_test else None
            if test and (self.use(number) == "test" or (has_terms(test) and not self.use(number))):
                rolls[number] = replace(rolls.get(number, RollChoice()), test=options_of(test))
        return choices

    def _roll_choice(self, number: int) -> RollChoice:
        use = self.use(number)
        call, name = (None, "") if use in ("", "skip", "test") else read_seat(use)
        return RollChoice(
            call=call,
            name=name,
            faces=read_faces(text_in(self._form, f"faces.{number}")) or None,
            declare=bool(text_in(self._form, f"declare.{number}")),
            skip=use == "skip",
        )

    def _test_of(self, found: Match) -> Composer | None:
        number, overview = found.numbers[0], self._overview
        own = [each for each in overview.characters if each.name in found.plays]
        if own and number not in self._tests:
            picks = suggested_picks(found, own[0], overview.game)
            scope = unasked_test(overview, number, own, picks, self._hidden)
            self._tests[number] = read_composer(
                self._campaign, overview, scope, self._form
            ).composer
        return self._tests.get(number)

    def _shown(self, matches: Sequence[Match]) -> list[Match]:
        """All that would be recorded or that the narrator touched, and the latest of the rest."""
        # A question that a call waits on matters more than an old roll.
        ranked = sorted(matches, key=lambda one: (bool(one.open), one.numbers))
        kept = {one.numbers[0] for one in ranked[-_MOST_SHOWN:]} | self.choices.rolls.keys()
        return [one for one in matches if one.status == "ready" or not kept.isdisjoint(one.numbers)]


def _is_unasked(found: Match) -> bool:
    return found.status in ("no_call", "extra") and not (found.earlier or found.open)


def _outcome_choices(form: Form) -> dict[str, OutcomeChoice]:
    keys = {named[1] for named in map(_OF_A_CALL.fullmatch, form) if named}
    return {
        key: OutcomeChoice(
            rule=tuple(text_in(form, name) for name in form if name.startswith(f"rule.{key}.")),
            close=bool(text_in(form, f"close.{key}")),
            hold=text_in(form, f"then.{key}") == "hold",
            reveal=text_in(form, f"then.{key}") == "reveal",
        )
        for key in keys
    }
