"""Who is in a throw: those who roll, their opponent, and whose numbers stay secret."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from msgspec.structs import replace

from proeza.campaign.context import CommandContext
from proeza.campaign.missions.choosing import enter_mission
from proeza.campaign.state.lookups import named, waiting_proposal
from proeza.campaign.state.records import Actor, Character
from proeza.rules.campaign_options import CampaignOptions
from proeza.rules.throw import AnyThrow
from proeza.text import Catalogue, ProezaError, fold, nearest, quoted

_ = Catalogue(__name__)

_EVERYONE = ("all", "everyone", "todos", "todas")


def actors_of(context: CommandContext, how: CampaignOptions) -> list[Actor]:
    names: Sequence[str | None] = how.character or ([] if context.viewer.narrates else [None])
    actors = _whole_party(context, how.character) or [context.character(name) for name in names]
    if how.proposal and not actors:
        proposal = waiting_proposal(context.state, how.proposal)
        return [pair for pair in context.state.roster() if pair[0].id == proposal.character]
    return actors


def _whole_party(context: CommandContext, names: Sequence[str]) -> list[Actor]:
    """The mission's cast or the whole party, if the narrator asks for `all` and it is no name."""
    if not (context.viewer.narrates and len(names) == 1 and fold(names[0]) in _EVERYONE):
        return []
    if context.state.find(names[0]):
        return []
    party = [pair for pair in context.state.roster() if not (pair[0].npc or pair[0].retired)]
    cast = context.state.mission(mission).cast if (mission := enter_mission(context)) else None
    return [pair for pair in party if cast is None or pair[0].id in cast]


def opponent_of(
    context: CommandContext, kind: type[AnyThrow], options: Mapping[str, Any], how: CampaignOptions
) -> Actor | None:
    """The opponent's sheet. Without one, an opponent is just a name and a number."""
    field = kind.opponent_field()
    if field is None or not (typed := options.get(field.key)):
        return None
    roster = _opponents(context)
    names = [sheet.name for _character, sheet in roster]
    uses_sheet = any(pick.term.seat == 1 and pick.key in options for pick in kind.info.picks)
    if (uses_sheet and context.viewer.narrates) or fold(typed) in map(fold, names):
        return named(typed, roster, field.key)
    if not how.override:
        refuse_slip(typed, names, field.key)
    return None


def _opponents(context: CommandContext) -> list[Actor]:
    """Those whom the viewer can name. Players know a secret character as they were introduced."""
    roster, met = context.state.roster(), []
    seen = [pair for pair in roster if context.sees(pair[0])]
    taken = {fold(sheet.name) for _character, sheet in seen}
    for character, sheet in reversed(roster):
        name = context.state.unsealed(character.known_as, str) if character.npc else None
        if name and fold(name) not in taken and not character.retired:
            taken.add(fold(name))
            met.append((character, replace(sheet, name=name)))
    return [*seen, *met]


def refuse_slip(typed: str, names: Iterable[str], field: str) -> None:
    """Refuse a name with no sheet that is nearly a character's. `Orc 2` is no slip for `Orc 1`."""
    stem = fold(typed).rstrip("0123456789 ")
    others = (name for name in names if fold(name).rstrip("0123456789 ") != stem)
    if close := nearest(typed, others, likeness=0.8):
        message = _(
            "{name} has no sheet. Did you mean {close}? For someone else, override.",
            name=quoted(typed),
            close=quoted(close),
        )
        raise ProezaError("unknown_name", message, field, suggestions=(close,))


def secret_sides(
    context: CommandContext, kind: type[AnyThrow], characters: Sequence[Character | None]
) -> tuple[int, ...]:
    """The sides of non-player characters, where the throw takes a number from that side's sheet."""
    if context.state.head.shows_npc_numbers:
        return ()
    reads = {field.term.seat for field in kind.fields() if field.term.role == "sheet"}
    return tuple(
        side
        for side, character in enumerate(characters)
        if character and character.npc and (side in reads or kind.info.seating == "group")
    )
