"""Starting a mission, changing its cast, and ending it with its rewards."""

import re
from collections.abc import Mapping
from typing import Annotated, Any

from proeza.campaign.calls.call import Call
from proeza.campaign.characters.editing import Confirm
from proeza.campaign.context import Command, CommandContext, Verbs
from proeza.campaign.corrections.voiding import take_back, void_throw
from proeza.campaign.log import events as e
from proeza.campaign.missions.choosing import OUTSIDE, by_name
from proeza.campaign.players.proposals import check_in_play
from proeza.campaign.scene.amounts import characters_named
from proeza.campaign.scene.rewards import Reward
from proeza.campaign.scene.turns import SetScene
from proeza.campaign.state.lookups import call_text, current_scene
from proeza.campaign.state.records import MissionRecord
from proeza.terms.campaign_kinds import Assignments, Several
from proeza.terms.fields import Term
from proeza.terms.kinds import NAME, Flag
from proeza.text import (
    Catalogue,
    Message,
    ProezaError,
    all_of,
    choose,
    fold,
    formula,
    joined,
    nearest,
    quoted,
)

_ = Catalogue(__name__)

MOST_MISSIONS = 1000
MOST_IN_A_CAST = 100


class SetMission(Command, frozen=True, kw_only=True):
    verb = "mission"
    translated = Verbs("missão", "misión")
    summary = _("Start a mission, which is a thread of its own, change its cast, or end it.")

    name: Annotated[str, Term(NAME, _("Mission"), _("The mission's name."), "argument")]
    characters: Annotated[
        tuple[str, ...],
        Term(Several(), _("Characters"), _("All the player characters in it."), "argument"),
    ] = ()
    add: Annotated[tuple[str, ...], Term(Several(), _("Add"), _("Who joins it."))] = ()
    remove: Annotated[tuple[str, ...], Term(Several(), _("Remove"), _("Who leaves it."))] = ()
    rename: Annotated[str, Term(NAME, _("New name"), _("What it is called from now on."))] = ""
    end: Annotated[bool, Term(Flag(), _("End"), _("End the mission."))] = False
    reward: Annotated[
        Mapping[str, Any] | None,
        Term(Assignments(), _("Rewards"), _("What each of the cast gets, such as XP=40.")),
    ] = None
    confirm: Confirm = False

    def decide(self, context: CommandContext) -> None:
        state, written = context.state, len(context.written)
        is_known = fold(self.name) in map(fold, by_name(state))
        if is_known or not (self.characters or self.add):
            context.mission = choose(self.name, by_name(state), _("a mission here")).id
            self._change(context, state.mission(context.mission))
        else:
            self._start(context)
        mission = state.mission(context.mission or 0)
        cast = [s.name for c, s in state.roster() if c.id in mission.cast and not c.retired]
        for what, by in (self.reward or {}).items():
            Reward(tuple(cast), what, str(by)).decide(context)
        if self.end and not mission.ended:
            self._end(context, mission)
        if len(context.written) == written:
            context.notices.append(_("Nothing changed."))

    def _start(self, context: CommandContext) -> None:
        known = by_name(context.state)
        _check_free(context, self.name, "name")
        if len(known) >= MOST_MISSIONS:
            message = _("A campaign has at most {n} missions.", n=MOST_MISSIONS)
            raise ProezaError("limit_exceeded", message)
        # `Museu 2` is no slip for `Museu 1`.
        others = (n for n, m in known.items() if not (m.ended or _stem(n) == _stem(self.name)))
        if not self.confirm and (close := nearest(self.name, others, likeness=0.8)):
            message = _(
                "There is a mission called {close}. To start another as {name}, confirm.",
                close=quoted(close),
                name=quoted(self.name),
            )
            raise ProezaError("unknown_name", message, "confirm")
        number, cast = context.next_number, self._cast(context, ())
        context.write([e.MissionSet(mission=number, name=context.seal(self.name), cast=cast)])
        context.mission = number

    def _change(self, context: CommandContext, mission: MissionRecord) -> None:
        """Naming who is in an ended mission takes it up again."""
        cast = self._cast(context, mission.cast)
        ended = mission.ended and not (self.characters or self.add)
        if ended and self.end:  # or sending it twice would give the rewards twice
            raise ProezaError("wrong_state", _("The mission {name} has ended.", name=self.name))
        is_renamed = self.rename not in ("", context.state.unsealed(mission.name, str))
        if is_renamed and fold(self.rename) != fold(self.name):
            _check_free(context, self.rename, "rename")
        if is_renamed or ({*cast}, ended) != ({*mission.cast}, mission.ended):
            name = context.seal(self.rename) if is_renamed else None
            context.write([e.MissionSet(mission=mission.id, name=name, cast=cast, ended=ended)])

    def _cast(self, context: CommandContext, before: tuple[int, ...]) -> tuple[int, ...]:
        named = characters_named(context, (*self.characters, *self.add))
        for character, sheet in (pair for pair in named if pair[0].id not in before):
            check_in_play(character, sheet.name)
            if character.npc:
                message = _(
                    "{name} is a non-player character, whom any mission can use as it is.",
                    name=sheet.name,
                )
                raise ProezaError("invalid_value", message, "characters")
        cast = dict.fromkeys((*(() if self.characters else before), *(c.id for c, _s in named)))
        for character, sheet in characters_named(context, self.remove):
            if character.id not in cast:
                message = _("{who} is not in the mission {name}.", who=sheet.name, name=self.name)
                raise ProezaError("not_found", message, "remove")
            del cast[character.id]
        if not 0 < len(cast) <= MOST_IN_A_CAST:
            message = _("A mission has 1 to {n} characters.", n=MOST_IN_A_CAST)
            raise ProezaError("invalid_value", message, "characters")
        return tuple(cast)

    def _end(self, context: CommandContext, mission: MissionRecord) -> None:
        state = context.state
        waiting = state.calls_listed("pending", mission.id)
        calls = [state.call(number) for number in waiting]
        if held := [call for call in calls if call.status == "unpublished"]:
            message = _(
                "Publish or void these results first: {calls}.",
                calls=all_of(_about(context, call) for call in held),
            )
            raise ProezaError("wrong_state", message)
        proposed = [each.entry for each in state.proposals() if each.mission == mission.id]
        if (waiting or proposed) and not self.confirm:
            message = _(
                "These calls have no outcome yet: {calls}. To void them and end the mission, "
                "confirm.",
                calls=all_of([*(_about(context, call) for call in calls), *map(str, proposed)]),
            )
            raise ProezaError("rule_forbids", message, "confirm")
        for number in reversed(waiting):
            void_throw(context, number)
        # Voiding a call makes its proposal wait again.
        for proposal in [each for each in state.proposals() if each.mission == mission.id]:
            take_back(context, proposal.entry)
        if current_scene(state, mission.id)[1].order:
            SetScene(end=True).decide(context)
        context.write([e.MissionSet(mission=mission.id, cast=mission.cast, ended=True)])
        if not self.reward:
            context.notices.append(_("Its whole cast can still be given a reward, such as XP=40."))


def _about(context: CommandContext, call: Call) -> Message:
    """As in `12 (Ana, Abrir o cofre)`."""
    action = call_text(call.called.about, context.unsealed).words.get("action", "")
    words = filter(None, (context.name_at(call, call.seats[0]), action))
    return formula("{n} ({words})", n=call.number, words=joined(words))


def _stem(name: str) -> str:
    return re.sub(r" ?[0-9]+$| [ivx]+$", "", fold(name))


def _check_free(context: CommandContext, name: str, field: str) -> None:
    if not fold(name) or fold(name) in (*OUTSIDE, *map(fold, by_name(context.state))):
        message = _("{name} is taken. Give the mission another name.", name=quoted(name))
        raise ProezaError("already_exists", message, field)
