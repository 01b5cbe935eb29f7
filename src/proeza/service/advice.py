"""Advice in a campaign: from its sheets and house rules, and never from a hidden term."""

from collections.abc import Mapping
from typing import Any

from proeza.campaign.calls.throw import MakeThrow
from proeza.campaign.luck.report import LuckReport
from proeza.campaign.luck.statistics import judge, samples
from proeza.dice import DEFAULT_BUDGET
from proeza.rules.advice import Advice, AdviceResult
from proeza.rules.campaign_options import CALL, CHARACTERS, advice_fields
from proeza.rules.throw import AnyThrow
from proeza.service.campaign import Campaign
from proeza.terms.fields import given
from proeza.text import Catalogue, ProezaError

_ = Catalogue(__name__)

#: How many of the latest throws are looked at, unless fewer are asked for.
MOST_THROWS = 5000


def advise(
    campaign: Campaign,
    kind: type[Advice[Any]],
    options: Mapping[str, object],
    budget: int = DEFAULT_BUDGET,
    meant: type[AnyThrow] | None = None,
) -> AdviceResult:
    """The answer for the options of `advice_fields`. It uses only sheets that the viewer sees."""
    if not set(kind.question.throws) <= set(campaign.game.throws):
        raise ProezaError("unknown_name", _("That advice is for another game."))
    found = given(options, advice_fields(kind))
    if CALL.key in found:
        return _about_call(campaign, kind, CALL.read(found.pop(CALL.key)), found, budget)
    characters = CHARACTERS.read(found.pop(CHARACTERS.key, ()))
    advice, throw, terms = kind.split(found, characters=len(characters), meant=meant)
    (preview,) = campaign.preview(MakeThrow(throw.info.name, {"character": characters, **terms}))
    return advice.advise(preview.throw, preview.rules, budget)


def _about_call(
    campaign: Campaign, kind: type[Advice[Any]], entry: int, options: dict[str, Any], budget: int
) -> AdviceResult:
    call = campaign.as_player().call(entry)
    if call.throw is None:
        message = _("The terms of that call are hidden, and advice would give them away.")
        raise ProezaError("forbidden", message, CALL.key)
    if not isinstance(call.throw, kind.question.throws):
        raise ProezaError("usage", _("This advice is not for that kind of throw."), CALL.key)
    return kind.read(options).advise(call.throw, call.rules, budget)


def luck(campaign: Campaign, character: str | None = None, throws: int = MOST_THROWS) -> LuckReport:
    """Each player character's luck, from the public log. One of them is judged among them all."""
    public = campaign.as_player()
    calls = public.calls(throws)
    judged = judge(samples(calls, {each.id: each.name for each in public.characters()}))
    if character:
        name = public.character(character).name
        judged = [each for each in judged if each.sample.name == name]
    return LuckReport(
        tuple(judged), len(calls), sum(call.hidden for call in calls), bool(character)
    )
