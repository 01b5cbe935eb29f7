"""What goes with erased text, outside the log: links, ties and what was kept for distant phones."""

from collections.abc import Iterable

from proeza.campaign.context import Environment
from proeza.campaign.log.events import Erased, Event
from proeza.campaign.state.store import DurableStore
from proeza.service.distance.record import forget_erased


def follow_erasures(store: DurableStore, events: Iterable[Event], environment: Environment) -> bool:
    """Remove all that, and say whether any of these events erases."""
    characters = [event.character for event in events if isinstance(event, Erased)]
    for character in filter(None, characters):
        store.unlink(character)
    if characters:
        forget_erased(store, characters, environment.random_bytes(32).hex())
    return bool(characters)
