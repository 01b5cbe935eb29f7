"""A player's change to a sheet in play: done at once, proposed, or refused."""

from collections.abc import Sequence
from typing import Literal, cast

from proeza.campaign.context import Command, CommandContext
from proeza.campaign.log.values import Request
from proeza.campaign.players.proposals import check_in_play, propose
from proeza.campaign.state.records import Actor


def is_proposed(
    context: CommandContext, command: Command, actors: Sequence[Actor], *, always: bool
) -> bool:
    """Propose an `adjust` or a `give` that must wait for the narrator, and say if it did."""
    if context.viewer.narrates:
        return False
    options = {key: value for key, value in command.options().items() if key != "character"}
    if options.keys() & {"call", "override", "confirm"}:
        context.viewer.check_narrates()
    if "dice" in options:
        context.check_may_enter_faces()
    for character, sheet in actors:
        check_in_play(character, sheet.name)
    if not (always or context.must_ask):
        return False
    request = Request(kind=cast("Literal['adjust', 'give']", command.verb), options=options)
    for character, _sheet in actors:
        propose(context, character, request)
    return True
