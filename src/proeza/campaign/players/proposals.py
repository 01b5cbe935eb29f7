"""A player's proposal, which waits for the narrator."""

from typing import Annotated

from proeza.campaign.context import Command, CommandContext, Verbs
from proeza.campaign.log import events as e
from proeza.campaign.log.values import CallText, Request
from proeza.campaign.missions.choosing import enter_mission, name_mission
from proeza.campaign.state.lookups import named
from proeza.campaign.state.records import Character
from proeza.rules.campaign_options import InMission
from proeza.terms.campaign_kinds import CharacterName
from proeza.terms.fields import Term
from proeza.terms.kinds import NAME, Words
from proeza.text import Catalogue, ProezaError

_ = Catalogue(__name__)

MOST_PROPOSALS = 20
#: Of those who ask to play a character: for each of them, and in all.
_MOST_CLAIMS, _MOST_OF_ALL_CLAIMS = 5, 100


class Propose(Command, frozen=True, kw_only=True):
    verb = "propose"
    translated = Verbs("propor", "proponer")
    summary = _("Propose an action, for the narrator to turn into a call.")
    for_players = True

    action: Annotated[str, Term(Words(), _("Action"), _("What the character wants to try."))]
    character: Annotated[str, Term(CharacterName(), _("Character"), _("Who proposes it."))] = ""
    trait: Annotated[str, Term(NAME, _("With"), _("What they would use, such as Destreza."))] = ""
    mission: InMission = ""

    def decide(self, context: CommandContext) -> None:
        name_mission(context, self.mission)
        character, sheet = context.character(self.character)
        check_in_play(character, sheet.name)
        propose(context, character, about=CallText(words={"action": self.action}, trait=self.trait))


class ClaimCharacter(Command, frozen=True, kw_only=True):
    verb = "claim"
    translated = Verbs("assumir", "reclamar")
    summary = _("Ask to play a character who is in the campaign already.")
    for_players = True

    character: Annotated[
        str, Term(CharacterName(), _("Character"), _("Whom you want to play."), "argument")
    ]
    player: Annotated[str, Term(NAME, _("Your name"), _("So that the narrator knows who asks."))]

    def decide(self, context: CommandContext) -> None:
        if not context.viewer.guest:
            raise ProezaError(
                "forbidden", _("Only someone who came by an invitation claims a character.")
            )
        party = (pair for pair in context.state.roster() if not pair[0].npc)
        character, sheet = named(self.character, party)
        check_in_play(character, sheet.name)
        if context.viewer.plays(character.id):
            raise ProezaError("already_exists", _("You play {name} already.", name=sheet.name))
        options = {"player": self.player, "taken": bool(character.guests)}
        propose(context, character, Request(kind="claim", options=options))


def check_in_play(character: Character, name: str) -> None:
    if character.retired:
        raise ProezaError("rule_forbids", _("{name} is retired.", name=name), "character")


def propose(
    context: CommandContext,
    character: Character | None,
    request: Request | None = None,
    about: CallText | None = None,
    opponent: int | None = None,
) -> None:
    """Write a proposal. One that brings the player a character also says who they are."""
    state, number = context.state, character.id if character else None
    joins = bool(request and request.kind in ("add", "claim"))
    if joins:
        asking = [state.unsealed(p.guest, str) for p in state.proposals() if p.guest]
        if asking.count(context.viewer.guest) >= _MOST_CLAIMS or len(asking) >= _MOST_OF_ALL_CLAIMS:
            message = _(
                "Too many requests for characters wait. The narrator must answer some first."
            )
            raise ProezaError("limit_exceeded", message)
    elif sum(p.character == number and not p.guest for p in state.proposals()) >= MOST_PROPOSALS:
        message = _("At most {n} proposals of a character can wait.", n=MOST_PROPOSALS)
        raise ProezaError("limit_exceeded", message)
    if character and (request is None or request.kind == "throw"):
        enter_mission(context, [character])
    else:
        context.mission = 0  # whichever narrator sees it may answer it
    proposed = e.Proposed(
        character=number,
        about=context.seal(about or CallText()),
        request=context.seal(request) if request else None,
        guest=context.seal(context.viewer.guest, secret=True) if joins else None,
        opponent=opponent,
    )
    context.write([proposed])
    if request:
        context.notices.append(_("It waits for the narrator."))
