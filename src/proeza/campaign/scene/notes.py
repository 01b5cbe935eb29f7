"""Words for the record: notes on characters, and the narrator's account of a throw."""

from typing import Annotated

from proeza.campaign.calls.answer import CallNumber
from proeza.campaign.characters.editing import Who
from proeza.campaign.context import Command, CommandContext, Verbs
from proeza.campaign.log import events as e
from proeza.terms.fields import Term
from proeza.terms.kinds import Flag, Words
from proeza.text import Catalogue, ProezaError

_ = Catalogue(__name__)

MOST_NOTES = 100


class Note(Command, frozen=True, kw_only=True):
    verb = "note"
    translated = Verbs("anotar", "anotar")
    summary = _("Keep a note on a character. Voiding its entry removes it.")
    for_players = True

    character: Who
    text: Annotated[str, Term(Words(), _("Note"), _("What to remember."), "argument")]
    public: Annotated[
        bool, Term(Flag(), _("Public"), _("Let the players read a narrator's note."))
    ] = False
    secret: Annotated[
        bool, Term(Flag(), _("Secret"), _("Only the narrator reads it, as is usual for theirs."))
    ] = False

    def decide(self, context: CommandContext) -> None:
        if self.secret:
            context.viewer.check_narrates()
        character, sheet = context.character(self.character)
        if self.public and (self.secret or character.npc):
            message = _("That note on {name} cannot be both public and secret.", name=sheet.name)
            raise ProezaError("usage", message, "public")
        if len(character.notes) >= MOST_NOTES:
            message = _("A character has at most {n} notes. Void one first.", n=MOST_NOTES)
            raise ProezaError("limit_exceeded", message)
        text = context.seal(self.text, secret=context.viewer.narrates and not self.public)
        context.write([e.Noted(character=character.id, text=text)])


class Describe(Command, frozen=True, kw_only=True):
    verb = "describe"
    translated = Verbs("narrar", "narrar")
    summary = _("Say in your own words what came of a throw, such as a destiny's result.")

    call: CallNumber
    text: Annotated[
        str, Term(Words(), _("Words"), _("What happens, for everyone to read."), "argument")
    ]

    def decide(self, context: CommandContext) -> None:
        call = context.state.call(self.call)
        call.check_in_play()
        if call.ruled is None:
            raise ProezaError("wrong_state", _("Call {n} has no published outcome.", n=call.number))
        context.write([e.Described(call=call.number, text=context.seal(self.text))])
