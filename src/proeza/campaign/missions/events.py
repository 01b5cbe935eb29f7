"""The event that starts a mission, changes its name or its cast, or ends it."""

from collections.abc import Iterable

from msgspec.structs import replace

from proeza.campaign.handler import Handler, News, Sealed, Voiding, nothing_to_check, register
from proeza.campaign.log import events as e
from proeza.campaign.state.lookups import mission_name
from proeza.campaign.state.records import MissionRecord
from proeza.text import Catalogue, Message, ProezaError, all_of

_ = Catalogue(__name__)


@register
class MissionSetHandler(Handler[e.MissionSet]):
    """A mission is corrected by setting it again."""

    seals = (Sealed("name", str, erased_with="entry"),)
    voiding, news, check = Voiding.NEVER, News.STORY, nothing_to_check

    def characters(self) -> Iterable[int]:
        return self.event.cast

    def owners(self) -> Iterable[int]:
        return ()

    def mission(self) -> int:
        return self.event.mission

    def apply(self) -> None:
        state, event = self.state, self.event
        if event.mission != self.entry.mission:
            raise ProezaError("wrong_state", _("It is not in the mission that it belongs to."))
        if event.mission == self.entry.number and event.name:
            state.change_head(has_missions=True)
            mission = MissionRecord(id=event.mission, name=event.name)
        else:
            mission = state.mission(event.mission)
        changes = {"name": event.name or mission.name, "cast": event.cast, "ended": event.ended}
        state.put("mission", mission.id, replace(mission, **changes))

    def words(self) -> Message:
        event = self.event
        name = self.unseal(event.name, str) or mission_name(self.state, event.mission, self.unseal)
        if event.ended:
            return _("The mission {name} ends.", name=name)
        cast = all_of(map(self.name_of, event.cast))
        if event.mission == self.entry.number:
            return _("The mission {name} begins, with {cast}.", name=name, cast=cast)
        return _("The mission {name} goes on, with {cast}.", name=name, cast=cast)
