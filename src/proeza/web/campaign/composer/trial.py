"""Trying a composer's throw out: whether it can be made, its chances and its dice."""

from collections.abc import Sequence
from contextlib import suppress
from urllib.parse import parse_qsl

from msgspec import Struct

from proeza.campaign.calls.throw import MakeThrow
from proeza.campaign.views.preview import NeededDie, ThrowPreview
from proeza.reports.report import Line, Report, line
from proeza.rules.free_roll import FreeRoll
from proeza.service.campaign import Campaign
from proeza.terms.kinds import NumberOrName
from proeza.text import Message, ProezaError, percent
from proeza.web.campaign.composer.choices import Composer
from proeza.web.campaign.composer.prompts import Prompt
from proeza.web.replies.failures import CaughtRefusal

_MOST_LEVELS = 10


class TriedThrow(Struct, frozen=True):
    #: Empty where the throw rests on a sheet that the viewer cannot see.
    previews: Sequence[ThrowPreview] = ()
    refusal: ProezaError | None = None
    #: Whether a player's throw would wait for the narrator's word.
    is_proposal: bool = False

    def dice(self, faces: Sequence[int]) -> list[NeededDie]:
        """The dice that these faces are of, throw after throw, then the next one if any is left."""
        dice: list[NeededDie] = []
        for preview in self.previews:
            dice += preview.dice(faces[len(dice) :])
            if dice and dice[-1].face is None:
                break
        return dice


def try_out(campaign: Campaign, composer: Composer) -> TriedThrow:
    if composer.kind is None:
        return TriedThrow()
    previews: Sequence[ThrowPreview] = ()
    with CaughtRefusal() as caught:
        planned = campaign.preview(composer.command())
        for each in planned:  # a name, such as a difficulty's, is looked up only here
            tuple(each.throw.statement(each.rules))
        previews = planned
    if campaign.viewer.narrates or composer.kind is FreeRoll:
        return TriedThrow(previews, caught.error)
    if composer.opposing and composer.has(composer.opposing.key) and not composer.opponent:
        previews = ()  # their odds would be those against the game's defaults
    with CaughtRefusal() as caught:
        if isinstance(command := composer.command(), MakeThrow):
            return TriedThrow(previews, None, campaign.would_be_proposed(command))
    return TriedThrow((), caught.error)


def statement(composer: Composer, trial: TriedThrow) -> Report:
    """The terms as they will be thrown, with those from the sheets and the usual ones."""
    blocks = [block for p in trial.previews for block in p.throw.statement(p.rules)]
    roles = ("body", "notice") if len(trial.previews) == 1 else ("notice",)
    lines = [block for block in blocks if isinstance(block, Line) and block.role in roles]
    if composer.saved and composer.saved.throw and not trial.previews:
        lines = [line(composer.saved.words(composer.game))]
    return Report(None, tuple(dict.fromkeys(lines)))


class Chances(Struct, frozen=True):
    #: The chance of success of each throw, after the name of whoever makes it.
    each: Sequence[tuple[str, Message]] = ()
    #: By what an option of the open question sends, the chance if it were chosen.
    if_chosen: dict[str, Message] = {}


def levels(
    campaign: Campaign, composer: Composer, question: Prompt | None
) -> dict[str, ThrowPreview]:
    """The throw at each named difficulty that the question offers, if it is one throw."""
    is_difficulty = question and question.box and isinstance(question.box.term.kind, NumberOrName)
    if not (question and is_difficulty and composer.kind) or len(question.options) > _MOST_LEVELS:
        return {}
    if composer.actors[1:] and composer.kind.info.seating != "group":
        return {}
    found = {}
    with suppress(ProezaError):  # something else is missing too
        for option in question.options:
            pairs = [*composer.pairs, *parse_qsl(option.sends)]
            other = Composer(composer.overview, composer.scope, pairs)
            found[option.sends] = campaign.preview(other.command())[0]
    return found


def chances(trial: TriedThrow, at_levels: dict[str, ThrowPreview], budget: int) -> Chances:
    """The chances of the throws and of the levels, within one budget for all."""
    share = budget // max(1, len(trial.previews) + len(at_levels))

    def success(preview: ThrowPreview) -> Message:
        return percent(preview.throw.odds(rules=preview.rules, budget=share).success)

    def can_succeed(preview: ThrowPreview) -> bool:
        return any(map(preview.throw.info.succeeded, preview.throw.info.outcomes))

    return Chances(
        [(each.throw.names()[0], success(each)) for each in trial.previews if can_succeed(each)],
        {sends: success(each) for sends, each in at_levels.items() if can_succeed(each)},
    )
