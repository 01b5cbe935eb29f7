"""The narrator's approval of a proposal, which does what it asked."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Annotated, Any

from msgspec.structs import replace

from proeza.campaign.calls.asking import proposed_action, read_ask
from proeza.campaign.calls.planning import plan_ask
from proeza.campaign.calls.throw import write_calls
from proeza.campaign.characters.editing import edited, save_sheets
from proeza.campaign.characters.renamed import request_now
from proeza.campaign.context import Command, CommandContext, Verbs
from proeza.campaign.log import events as e
from proeza.campaign.log.values import Request
from proeza.campaign.scene.belongings import Give
from proeza.campaign.scene.values import Adjust
from proeza.campaign.state.lookups import waiting_proposal
from proeza.campaign.state.records import Actor, Proposal
from proeza.rules.campaign_options import CampaignOptions, Override
from proeza.sheets.changes import remembering_import
from proeza.sheets.edits import NAME as NAME_COLUMN
from proeza.sheets.edits import edit, new_sheet
from proeza.sheets.in_play import InPlay
from proeza.sheets.sheet import Sheet
from proeza.sheets.tracked import room_in, tracked
from proeza.terms.campaign_kinds import ENTRY, Assignments
from proeza.terms.fields import Term, given
from proeza.terms.kinds import NAME, Flag
from proeza.text import Catalogue, ProezaError

_ = Catalogue(__name__)


class Approve(Command, frozen=True, kw_only=True):
    verb = "approve"
    translated = Verbs("aprovar", "aprobar")
    summary = _("Do what a player proposed: a throw, a change to a sheet, or taking a character.")

    entry: Annotated[int, Term(ENTRY, _("Proposal"), _("The proposal's entry."), "argument")]
    number: Annotated[
        str, Term(NAME, _("Number"), _("The one number that a throw waits for."), "argument")
    ] = ""
    set: Annotated[
        Mapping[str, Any] | None,
        Term(Assignments(), _("Values"), _("Anything to give or to change first, such as nd=9.")),
    ] = None
    hidden: Annotated[
        bool, Term(Flag(), _("Hidden"), _("Keep the terms from the players until you reveal them."))
    ] = False
    roll: Annotated[
        bool,
        Term(Flag(), _("Roll"), _("Roll a throw at once, instead of leaving it to the player.")),
    ] = False
    override: Override = False

    def decide(self, context: CommandContext) -> None:
        state = context.state
        proposal = waiting_proposal(state, self.entry)
        if (request := context.unsealed(proposal.request, Request)) is None:
            erased = _("That proposal was erased. Void it.")
            message = _("That is an action in words. Make the throw for it, or void it.")
            raise ProezaError("wrong_state", erased if proposal.request else message, "entry")
        request = request_now(state, request, self.entry)
        if request.kind != "throw" and (self.number or self.hidden or self.roll):
            raise ProezaError("usage", _("That proposal is no throw."), "entry")
        if request.kind == "add":
            self._add(context, proposal, request)
            return
        character = state.character(proposal.character or 0)
        sheet = context.unsealed(character.sheet, Sheet)
        if sheet is None or character.retired or character.npc:
            raise ProezaError(
                "wrong_state", _("That character is no longer a player's. Void the proposal.")
            )
        if request.kind == "throw":
            context.mission = proposal.mission
            self._throw(context, proposal, request, sheet.name)
            return
        context.along.append(e.Approved(proposal=self.entry))
        self._change(context, proposal, request, context.character(sheet.name))
        if context.along:  # nothing had to change
            context.write([])

    def _change(
        self,
        context: CommandContext,
        proposal: Proposal,
        request: Request,
        actor: Actor,
    ) -> None:
        character, sheet = actor
        if request.kind == "claim":
            context.write(_claimed(context, proposal, character.id))
        elif request.kind == "edit":
            save_sheets(
                context,
                [(character, remembering_import(self._edited(context, sheet, request), sheet))],
            )
        else:
            command = Adjust if request.kind == "adjust" else Give
            options = request.options | given(self.set or {}, command.fields())
            options |= {"override": self.override} if command is Adjust else {}
            command.read(options | {"character": [sheet.name]}).decide(context)

    def _add(self, context: CommandContext, proposal: Proposal, request: Request) -> None:
        blank = new_sheet(
            request.options[NAME_COLUMN.spellings[0]], context.game.layout, context.state.rules()
        )
        sheet = self._edited(context, blank, request)
        number = context.state.last_character() + 1
        context.along += [*_claimed(context, proposal, number), e.Approved(proposal=self.entry)]
        save_sheets(context, [(None, sheet)])

    def _edited(self, context: CommandContext, sheet: Sheet, request: Request) -> Sheet:
        proposed = edit(
            sheet, request.options, context.game.layout, context.state.rules(), confirm=True
        )
        # What play has done since to a tracked value stays done.
        play = InPlay(context.game.layout, context.state.rules())
        for each in tracked(play.shown(sheet), context.game.layout):
            is_set = request.options.get(each.name) or request.options.get(each.path)
            since = each.value - request.tracked.get(each.path, each.value) if is_set else 0
            room = room_in(play.shown(proposed), each.section, each.name, context.game.layout)
            since = since if room is None else min(since, room)
            with suppress(ProezaError):
                proposed = play.adjusted(proposed, each.path, since) if since else proposed
        return replace(edited(context, proposed, self.set, confirm=True), npc=False)

    def _throw(
        self, context: CommandContext, proposal: Proposal, request: Request, name: str
    ) -> None:
        kind = context.state.throw(request.throw)
        terms = kind.given_terms(self.set or {})
        if self.number:
            if len(request.needs) != 1:
                message = _(
                    "That throw does not wait for just one number. Give each as NAME=VALUE."
                )
                raise ProezaError("usage", message, "number")
            terms[request.needs[0]] = self.number
        target = next((s for c, s in context.state.roster() if c.id == proposal.opponent), None)
        if target and (field := kind.opponent_field()):  # who may have another name by now
            terms.setdefault(field.key, target.name)
        how = CampaignOptions(
            character=(name,),
            call=not self.roll,
            hidden=self.hidden,
            proposal=self.entry,
            override=self.override,
        )
        plans = plan_ask(
            context, read_ask(kind, proposed_action(context, how) | request.options | terms, how)
        )
        for plan in plans:
            plan.by_player = True
        write_calls(context, plans, how)


def _claimed(context: CommandContext, proposal: Proposal, character: int) -> list[e.Event]:
    """Nothing if the id of whoever asked was erased."""
    guest = context.unsealed(proposal.guest, str)
    return [e.Claimed(character=character, guest=context.seal(guest, secret=True))] if guest else []
