"""Reading a composer back from its form, with the change that the tapped button asks for.

A button is named `add`, `remove` or `start`, and its value holds choices as an address does; or it
is named `open`, and its value is the key of a question.
"""

from collections.abc import Sequence
from typing import NamedTuple
from urllib.parse import parse_qsl

from proeza.campaign.views.models import Overview
from proeza.service.campaign import Campaign
from proeza.terms.campaign_kinds import ENTRY
from proeza.text import Catalogue
from proeza.web.campaign.composer.choices import (
    PRESET,
    Composer,
    ComposerScope,
    Pair,
    RetryComposer,
)
from proeza.web.forms import Form, fields_under, pairs_in, text_in

_ = Catalogue(__name__)

CHANGED = _("Something changed meanwhile, so nothing was recorded. Look again.")
#: The step at which the cast is offered, though a throw is chosen.
CAST = "cast"


class Tapped(NamedTuple):
    composer: Composer
    #: Whether the screen that was tapped showed other chips than the same choices give now.
    was_outdated: bool
    #: Whether the tap changed the throw, or opened a question.
    is_changed: bool


def composer_of(
    campaign: Campaign,
    overview: Overview,
    scope: ComposerScope,
    choices: Sequence[Pair],
    step: str = "",
) -> Composer:
    if (retry := dict(choices).get("retry")) and campaign.viewer.narrates and scope.saved_in:
        return RetryComposer(overview, scope, choices, step, campaign.call(ENTRY.read(retry)))
    return Composer(overview, scope, choices, step)


def read_composer(
    campaign: Campaign, overview: Overview, scope: ComposerScope, form: Form
) -> Tapped:
    own = fields_under(form, scope.prefix)

    def made(choices: Sequence[Pair], step: str = "") -> Composer:
        return composer_of(campaign, overview, scope, choices, step)

    if "start" in own:
        return Tapped(made(parse_qsl(text_in(own, "start")) or scope.preset), False, True)
    given = [(name, value.strip()) for name, value in pairs_in(own) if isinstance(value, str)]
    before = made(given if "shown" in own else scope.preset, text_in(own, "step"))
    was_outdated = text_in(own, "shown") not in ("", before.fingerprint)
    is_unchosen = PRESET in before.pairs or not (before.pairs or "add" in own or "open" in own)
    if "shown" in own and text_in(own, "occasion") != scope.occasion and is_unchosen:
        anew = made(scope.preset)
        if anew.actors != before.actors:
            return Tapped(anew, bool(before.kind), True)
    if "open" in own:
        return Tapped(made(before.pairs, text_in(own, "open")), was_outdated, True)
    if removed := parse_qsl(text_in(own, "remove")):
        return Tapped(made(_without(before, removed)), was_outdated, True)
    if added := parse_qsl(text_in(own, "add")):
        stays_open = CAST if before.step == CAST and dict(added).keys() == {"character"} else ""
        return Tapped(made(_with(before, added), stays_open), was_outdated, True)
    return Tapped(before, was_outdated, False)


def _with(composer: Composer, added: Sequence[Pair]) -> list[Pair]:
    pairs, names = composer.pairs, [name for name, _value in added]
    if names.count("character") > 1 or ("character" in names and PRESET in pairs):
        pairs = [pair for pair in pairs if pair[0] != "character" and pair != PRESET]
    if {"hidden", "blind"} & {*names}:
        pairs = [pair for pair in pairs if pair[0] not in ("hidden", "blind")]
    return [*pairs, *added]


def _without(composer: Composer, removed: Sequence[Pair]) -> list[Pair]:
    """With a throw go its terms."""
    kept = [pair for pair in composer.pairs if pair not in removed]
    if {"throw", "saved", "retry"} & dict(removed).keys():
        stay = ("character", "preset", "proposal", "action", "hidden", "blind")
        return [pair for pair in kept if pair[0] in stay]
    return kept
