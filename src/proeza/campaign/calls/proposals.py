"""A player's proposal of an action, which waits for the narrator."""

from typing import Annotated

from proeza.campaign.context import Command, CommandContext, Verbs
from proeza.campaign.log import events as e
from proeza.terms.campaign_kinds import CharacterName
from proeza.terms.fields import Term
from proeza.terms.kinds import NAME, Words
from proeza.text import Catalogue, ProezaError

_ = Catalogue(__name__)

MOST_PROPOSALS = 20


class Propose(Command, frozen=True, kw_only=True):
    verb = "propose"
    translated = Verbs("propor", "proponer")
    summary = _("Propose an action, for the narrator to turn into a call.")
    for_players = True

    action: Annotated[str, Term(Words(), _("Action"), _("What the character wants to try."))]
    character: Annotated[str, Term(CharacterName(), _("Character"), _("Who proposes it."))] = ""
    trait: Annotated[str, Term(NAME, _("With"), _("What they would use, such as Destreza."))] = ""

    def decide(self, context: CommandContext) -> None:
        character, sheet = context.character(self.character)
        if character.retired:
            raise ProezaError("rule_forbids", _("{name} is retired.", name=sheet.name), "character")
        if sum(p.character == character.id for p in context.state.proposals()) >= MOST_PROPOSALS:
            message = _("At most {n} proposals of a character can wait.", n=MOST_PROPOSALS)
            raise ProezaError("limit_exceeded", message)
        about = context.seal(e.CallText(words={"action": self.action}, trait=self.trait))
        context.write([e.Proposed(character=character.id, about=about)])
