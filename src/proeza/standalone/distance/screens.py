"""A player's composer, drawn ahead for the likeliest taps, so that those need no narrator."""

from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any
from urllib.parse import parse_qsl, urlencode

from litestar.datastructures import MultiDict

from proeza.campaign.views.models import Overview
from proeza.dice import SERVER_BUDGET
from proeza.standalone.distance.audience import LinkHolder
from proeza.text import ProezaError
from proeza.web.campaign.composer.choices import Composer, ComposerScope, Pair
from proeza.web.campaign.composer.prompts import OptionButton
from proeza.web.campaign.composer.trial import Chances, chances, statement
from proeza.web.campaign.table.composing import Screen, Tap

_MOST_SCREENS = 48
_BUDGET = SERVER_BUDGET // 25


class PreparedScreens:
    """A screen's name is its form's `shown` and `step`. A tap's is that and the button's pair."""

    def __init__(self, holder: LinkHolder, overview: Overview, scope: ComposerScope) -> None:
        self._holder, self._overview, self._scope = holder, overview, scope
        self.resting = Tap(holder.campaign, overview, scope, MultiDict([])).screen()
        question = self.resting.prompts.question
        options = [*self.resting.prompts.cast, *(question.options if question else ())]
        #: Doing again what was done last, which changes more often than the rest.
        self.again = [each for each in options if each.name == "start"]
        self.others = [each for each in options if each.name != "start"]

    @property
    def at_rest(self) -> object:
        """All that the resting screen and the one for doing again rest on."""
        again = (self._tap(self.resting, (each.name, each.sends)) for each in self.again)
        composers = (self.resting.composer, *(tap.composer for tap in again))
        return [each.sends for each in self.again], self.offered, [c.fingerprint for c in composers]

    @property
    def offered(self) -> list[tuple[object, ...]]:
        return [(each.label, each.sends, each.value) for each in self.others]

    def _tap(self, screen: Screen, button: Pair) -> Tap:
        composer = screen.composer
        state = [("shown", composer.fingerprint), ("occasion", composer.scope.occasion)]
        form = MultiDict([*state, *composer.pairs, ("step", screen.prompts.step), button])
        return Tap(self._holder.campaign, self._overview, self._scope, form)

    def after(self, first: Sequence[OptionButton]) -> dict[str, Any]:
        """The screens that these taps lead to, then those that a throw must go through."""
        screens: dict[str, str] = {}
        taps: dict[str, str] = {}
        names = {_identity(self.resting.composer): _name(self.resting)}
        waiting: deque[tuple[Screen, Pair]] = deque(
            (self.resting, (each.name, each.sends)) for each in first
        )
        while waiting:
            before, button = waiting.popleft()
            tap = self._tap(before, button)
            if (identity := _identity(tap.composer)) not in names:
                # A refusal may rest on a tracked value, for which nothing is drawn again.
                if len(screens) == _MOST_SCREENS or (screen := tap.screen()).prompts.refusal:
                    continue
                names[identity] = _name(screen)
                screens[_name(screen)] = self._html(screen)
                waiting += ((screen, each) for each in _buttons(screen))
            taps |= dict.fromkeys(self._tap_names(before, button), names[identity])
        return {"screens": screens, "taps": taps}

    def _tap_names(self, before: Screen, button: Pair) -> Iterator[str]:
        name, sends = button
        yield f"start={sends}" if name == "start" else f"{_name(before)} {name}={sends}"
        if before is self.resting and name == "add":  # as the buttons on a sheet ask for it
            who = [("character", each.name) for each in before.composer.actors]
            yield f"start={urlencode([*who, *parse_qsl(sends)])}"

    def _html(self, screen: Screen) -> str:
        odds, holder = Chances(), self._holder
        with suppress(ProezaError):  # odds that cost too much need not stop the throw
            odds = chances(screen.trial, {}, _BUDGET)
        return holder.template("table/composer.html").render(
            holder.values(holder.campaign),
            screen=screen,
            odds=odds,
            statement=statement(screen.composer, screen.trial),
            to_answer=None,
        )


def _identity(composer: Composer) -> tuple[str, str]:
    return composer.fingerprint, composer.step


def _name(screen: Screen) -> str:
    return f"{screen.composer.fingerprint} {screen.prompts.step}"


def _buttons(screen: Screen) -> Iterator[Pair]:
    """Going back, and the answers to the open question, but for those that roll."""
    prompts = screen.prompts
    yield from (("remove", urlencode(chip.pairs)) for chip in screen.composer.chips if chip.pairs)
    for each in prompts.question.options if prompts.question else ():
        if each.name != "start" and not (screen.targets_roll and not each.character):
            yield each.name, each.sends
