"""Who may use destiny, and who must."""

from collections.abc import Iterator

from proeza.kernel.game import Bookkeeper, Clock, Standing
from proeza.systems.aedos.destiny import LABEL, SPEND, fate
from proeza.systems.aedos.rules import Rules
from proeza.text import Catalogue, Message, joined

_ = Catalogue(__name__)


class DestinyKeeper(Bookkeeper[Rules]):
    has_rounds = True

    def label(self, spend: str) -> Message:
        return LABEL

    def objection(self, spend: str, standing: Standing, rules: Rules) -> Message | None:
        if not rules.destiny:
            return _("This campaign plays without destiny.")
        if standing.npc and not rules.npc_destiny:
            return _("A non-player character uses destiny only if the director allows it.")
        if spend in standing.spent:
            return _("Destiny was already used in this game session.")
        return None

    def compels(self, spend: str, standing: Standing, clock: Clock, rules: Rules) -> bool:
        # In the last round, each player character who still has destiny is called on to use it.
        return clock.last and not standing.npc and not self.objection(spend, standing, rules)

    def reading(self, spend: str, face: int, rules: Rules) -> Message:
        read = fate(face, rules)
        return joined([read.outcome.label, read.wording], " · ")

    def status(self, standing: Standing, clock: Clock, rules: Rules) -> Iterator[Message]:
        if SPEND in standing.spent:
            yield _("destiny used")
        elif self.compels(SPEND, standing, clock, rules):
            yield _("must use destiny in this last round")
        elif not self.objection(SPEND, standing, rules):
            yield _("destiny available")
