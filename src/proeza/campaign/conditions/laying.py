"""The events that lay a condition on, whether the narrator or a ruling does it."""

from proeza.campaign.conditions.active import named_conditions
from proeza.campaign.handler import Writer
from proeza.campaign.log import events as e
from proeza.campaign.log.values import ConditionDetails
from proeza.campaign.state.records import Character

MOST_CONDITIONS = 20


def laid(
    writer: Writer,
    character: Character,
    details: ConditionDetails,
    name: str = "",
    *,
    secret: bool,
    cause: int | None,
) -> e.ConditionLaid:
    return e.ConditionLaid(
        character=character.id,
        details=writer.seal(details, secret=secret),
        # A secret one always has a name, since lacking it would say something.
        name=writer.seal(name, secret=secret) if name or secret else None,
        cause=cause,
    )


def ended(writer: Writer, character: Character, kind: tuple[str, str]) -> list[e.Event]:
    """The events that end this condition, for each time that it was laid on."""
    every = named_conditions(writer.state, character.conditions, writer.state.unsealed)
    return [e.ConditionEnded(condition=each.entry) for each in every if each.kind == kind]
