"""The composers on the turn's page: for the next test, and for each roll nobody asked for."""

from collections.abc import Mapping, Sequence
from typing import Any

from proeza.campaign.forum.unasked import usual_throw
from proeza.campaign.views.models import CharacterView, Overview
from proeza.service.campaign import Campaign
from proeza.terms.fields import Field
from proeza.web.campaign.composer.choices import PRESET, Composer, ComposerScope, Pair

NEXT = "next."
#: How many of the latest calls to search for the narrator's last test. The first nearly always do.
_LATEST = (5, 200)


def secrecy(campaign: Campaign) -> list[Pair]:
    """A test starts hidden if the narrator's last was. One slip would publish its terms."""
    calls = (call for most in _LATEST for call in campaign.calls(most))
    tests = (call for call in calls if call.kind.info.may_retry and not call.by_player)
    return [("hidden", "true")] if (last := next(tests, None)) and last.hidden else []


def _is_for_a_post(field: Field) -> bool:
    return field.key not in ("dice", "address", "blind")


def next_test(overview: Overview, hidden: Sequence[Pair]) -> ComposerScope:
    cast = sorted((c for c in overview.characters if not c.retired), key=lambda c: c.sheet.npc)
    party = [
        ("character", each.name)
        for each in cast
        if not each.sheet.npc and overview.takes_part(each)
    ]
    return ComposerScope(
        throws=overview.game.throws,
        cast=cast,
        allows=_is_for_a_post,
        preset=[*party, PRESET, *hidden],
        occasion=str(overview.mission.id) if overview.mission else "",
        prefix=NEXT,
        boxes=("action",),
    )


def unasked_test(
    overview: Overview,
    number: int,
    plays: Sequence[CharacterView],
    picks: Mapping[str, Sequence[str]],
    hidden: Sequence[Pair],
) -> ComposerScope:
    """`picks` are the traits that the roll's post names."""
    traits = [(key, trait) for key, named in picks.items() for trait in named]
    return ComposerScope(
        throws=[usual_throw(overview.game)],
        cast=plays,
        one_actor=True,
        allows=lambda field: _is_for_a_post(field) and field.key != "override",
        preset=[("character", plays[0].name), *traits, *hidden],
        prefix=f"test.{number}.",
    )


def has_terms(composer: Composer) -> bool:
    """Whether the narrator has given what makes a roll a test, such as its difficulty."""
    fields = composer.kind.fields() if composer.kind else ()
    return composer.has(*(field.key for field in fields if field.key != "action"))


def options_of(composer: Composer) -> dict[str, Any]:
    """What `RollChoice.test` takes. An empty list says that no suggested trait was kept."""
    none: dict[str, Any] = {slot.key: [] for slot in composer.slots if slot.many}
    return none | composer.options() | {"hidden": composer.has("hidden")}
