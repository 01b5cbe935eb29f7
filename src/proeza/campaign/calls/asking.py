"""Reading what a throw is asked with, and putting a saved throw's terms in."""

from collections.abc import Mapping, Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from proeza.campaign.calls.sides import actors_of
from proeza.campaign.calls.stored_terms import as_thawed
from proeza.campaign.context import CommandContext
from proeza.campaign.log.values import Request
from proeza.campaign.missions.choosing import name_mission
from proeza.campaign.rolls.reading import meant_roll, needs_reading, saved_throw
from proeza.campaign.state.lookups import call_text, waiting_proposal
from proeza.campaign.state.records import Actor
from proeza.dice.spelling import with_sides
from proeza.rules.campaign_options import (
    CampaignOptions,
    throw_fields,
)
from proeza.rules.free_roll import OPPONENT, SET, FreeRoll
from proeza.rules.throw import AnyThrow
from proeza.terms.fields import given
from proeza.text import Catalogue, ProezaError, fold, quoted

_ = Catalogue(__name__)

#: A roll that names values is read once for each character: at most so many characters of text.
_MOST_READ = 10_000
_HOW = tuple(field.key for field in CampaignOptions.fields())


class Ask(Struct, frozen=True):
    """A throw as it was asked for, with its options read and any saved throw put in."""

    kind: type[AnyThrow]
    options: dict[str, Any]
    how: CampaignOptions
    #: The keys of the options that the narrator or the game's file gave, in a saved throw.
    granted: frozenset[str] = frozenset()
    #: Whether it changes one of those.
    alters_saved: bool = False
    #: The name of a saved throw that the players may not see.
    secret_name: str = ""


def read_asks(
    context: CommandContext, throw: str, typed: Mapping[str, Any]
) -> tuple[list[Ask], CampaignOptions]:
    """One for the whole command or, where a name stands for the roll, one for each character."""
    kind = context.state.throw(throw)
    options = given(typed, throw_fields(kind))
    how = CampaignOptions.read({key: options.pop(key) for key in _HOW if key in options})
    if not context.viewer.narrates:
        _check_players(context, how)
    name_mission(context, how.mission)
    if how.proposal:
        context.mission = waiting_proposal(context.state, how.proposal).mission
    options = proposed_action(context, how) | options
    if kind is FreeRoll and isinstance(options.get("notation"), str):
        options["notation"] = with_sides(options["notation"], context.game.only_die)
    if not (kind is FreeRoll and needs_reading(options.get("notation"))):
        return [read_ask(kind, options, how)], how
    actors: Sequence[Actor | None] = actors_of(context, how)
    if len(actors) * len(options["notation"]) > _MOST_READ:
        message = _("That roll is too long to make for so many characters at once.")
        raise ProezaError("limit_exceeded", message, "character")
    return [_named_ask(context, options, how, actor) for actor in actors or [None]], how


def proposed_action(context: CommandContext, how: CampaignOptions) -> dict[str, str]:
    """The option that the proposal, if any, gives."""
    if not how.proposal:
        return {}
    proposal = waiting_proposal(context.state, how.proposal)
    request = context.unsealed(proposal.request, Request)
    if proposal.character is None or proposal.guest or (request and request.kind != "throw"):
        raise ProezaError("usage", _("That proposal is no throw."), "proposal")
    action = call_text(proposal.about, context.unsealed).words.get("action")
    return {"action": action} if action else {}


def read_ask(kind: type[AnyThrow], options: Mapping[str, Any], how: CampaignOptions) -> Ask:
    if kind is FreeRoll:
        _refuse_saved_throws_options(options)
    fields = {field.key: field for field in throw_fields(kind)}
    read = {key: fields[key].read(raw) for key, raw in given(options, fields).items()}
    return Ask(kind, as_thawed(kind, read), how)


def _refuse_saved_throws_options(options: Mapping[str, Any]) -> None:
    for field in FreeRoll.info.picks:
        if field.key in options:
            message = _("This goes with a saved throw of the game, and not with plain dice.")
            raise ProezaError("usage", message).at(field.title, field.key)


def _named_ask(
    context: CommandContext, options: Mapping[str, Any], how: CampaignOptions, actor: Actor | None
) -> Ask:
    own = how.replace(character=(actor[1].name,) if actor else ())
    if (saved := saved_throw(context, options["notation"], actor)) is None:
        if options.keys() & {SET.key, OPPONENT.key}:
            meant_roll(context, options["notation"], actor)  # a misspelt name is the likelier slip
        _refuse_saved_throws_options(options)
        return Ask(FreeRoll, dict(options), own)
    kind, typed = context.game.throw_named(saved.throw.rpartition(".")[2]), dict(options)
    del typed["notation"]
    terms = kind.given_terms(SET.read(typed.pop(SET.key, {})))
    if (opponent := typed.pop(OPPONENT.key, None)) is not None:
        if (field := kind.opponent_field()) is None:
            message = _("{name} is made against nobody.", name=quoted(saved.name))
            raise ProezaError("usage", message, OPPONENT.key)
        typed[field.key] = opponent
    named = {} if saved.secret else {"action": saved.name}
    return replace(
        read_ask(kind, named | saved.terms | terms | typed, own),
        granted=frozenset(saved.terms.keys() - terms.keys() if saved.by_narrator else ()),
        alters_saved=saved.by_narrator
        and any(
            fold(str(saved.terms[key])) != fold(str(terms[key]))
            for key in saved.terms.keys() & terms
        ),
        secret_name=saved.name if saved.secret else "",
    )


def _check_players(context: CommandContext, how: CampaignOptions) -> None:
    if any((how.hidden, how.blind, how.override, how.proposal, how.same_dice)):
        message = _("A player's throw is made in the open, and by the rules.")
        raise ProezaError("forbidden", message)
    if how.dice is not None:
        context.check_may_enter_faces()
