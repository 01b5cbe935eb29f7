"""A player's own throw: made from their sheet, or proposed where the narrator must have a say."""

from msgspec.structs import replace

from proeza.campaign.calls.asking import Ask
from proeza.campaign.calls.planning import PlannedCall, own_part, plan_ask
from proeza.campaign.calls.sides import opponent_of
from proeza.campaign.conditions.active import played
from proeza.campaign.context import CommandContext
from proeza.campaign.effects.costs import unpaid
from proeza.campaign.log.values import CallText, Request
from proeza.campaign.players.proposals import check_in_play, propose
from proeza.campaign.state.records import Actor
from proeza.rules.throw import declarations
from proeza.rules.trials import dry_run
from proeza.sheets.edits import find
from proeza.terms.fields import Field, as_json
from proeza.text import Catalogue, ProezaError

_ = Catalogue(__name__)

_MOST_WAITING = 20
ONE_CHARACTER = _("A player throws for one character at a time. For a joint action, propose it.")


def plan_or_propose(context: CommandContext, ask: Ask) -> list[PlannedCall]:
    """The call to make, or none once the throw has been proposed instead.

    Only what the player can see is ever refused. Any trouble with a secret sheet makes a proposal.
    """
    kind, how = ask.kind, ask.how
    if kind.info.seating == "group" or how.character[1:]:
        raise ProezaError("forbidden", ONE_CHARACTER, "character")
    actor = context.character(how.character[0] if how.character else None)
    check_in_play(actor[0], actor[1].name)
    _check_options(ask)
    own, needs = own_part(context, ask, actor)
    # What the stand-ins would cost is not known yet.
    if not needs and (
        why := unpaid(context.state, own, (actor[0].id, None), context.unsealed, (1,))
    ):
        raise ProezaError("rule_forbids", why)
    plans = _tried(context, ask)
    if plans and not (context.must_ask or _oversteps(context, ask, actor)):
        _check_waiting(context, actor)
        return plans
    if how.dice is not None:
        raise ProezaError(
            "usage", _("This throw waits for the narrator. Enter its faces after that."), "dice"
        )
    terms = dict(ask.options)
    about = CallText(words={"action": action} if (action := terms.pop("action", "")) else {})
    opponent = opponent_of(context, kind, ask.options, how)
    request = Request(
        kind="throw",
        throw=kind.info.name,
        options=as_json(terms),
        needs=() if plans else _lacking(context, ask, needs, opponent),
    )
    propose(context, actor[0], request, about, opponent[0].id if opponent else None)
    return []


def _check_options(ask: Ask) -> None:
    """Rulings are the narrator's, and so is what the other side declares."""
    theirs = [field for field in ask.kind.fields() if field.term.role == "decision"]
    for field in (*theirs, *declarations(ask.kind, 1).values()):
        if field.key in ask.options:
            raise ProezaError("forbidden", _("Only the narrator can do that."), field.key)


def _oversteps(context: CommandContext, ask: Ask, actor: Actor) -> bool:
    """Whether the player gave a number that is for the narrator, or for a sheet, to give."""
    kind, sheet = ask.kind, played(context.state, *actor)
    picked = {pick.term.fills for pick in kind.info.picks}

    def is_theirs(field: Field, value: object) -> bool:
        if field.term.role == "opponent":  # a stranger's numbers are the narrator's to give
            return not value or opponent_of(context, kind, ask.options, ask.how) is not None
        if field.term.seat or field.key in kind.info.narrators:
            return False
        if field.term.role != "sheet":
            return True
        return field.key in picked and (value == field.default or is_on_sheet(value))

    def is_on_sheet(value: object) -> bool:
        try:
            return isinstance(value, str) and bool(find(sheet, value, context.game.layout))
        except ProezaError:
            return False

    typed = ask.options.keys() - ask.granted
    fields = (field for field in (*kind.fields(), *kind.info.picks) if field.key in typed)
    return ask.alters_saved or not all(is_theirs(field, ask.options[field.key]) for field in fields)


def _tried(context: CommandContext, ask: Ask) -> list[PlannedCall]:
    try:
        plans = plan_ask(context, ask)
        for plan in plans:
            plan.by_player = True
            dry_run(plan.throw, context.state.rules())
    except ProezaError as error:
        if error.is_fault:
            raise
        return []
    return plans


def _lacking(
    context: CommandContext, ask: Ask, needs: list[str], opponent: Actor | None
) -> tuple[str, ...]:
    """Those of the stand-ins that the opponent's sheet does not give."""
    if opponent is None:
        return tuple(needs)
    # A term with a default is needed too, where it must name a value of the opponent's sheet.
    theirs = (f.key for f in ask.kind.fields() if f.term.seat and f.term.role == "sheet")
    keys = list(dict.fromkeys([*needs, *(key for key in theirs if key not in ask.options)]))

    def works_without(key: str | None) -> bool:
        others = {other: ask.kind.stand_in(other) for other in keys if other != key}
        return bool(_tried(context, replace(ask, options=ask.options | others)))

    return (
        tuple(key for key in keys if not works_without(key)) if works_without(None) else (*needs,)
    )


def _check_waiting(context: CommandContext, actor: Actor) -> None:
    state = context.state
    waiting = sum(actor[0].id in state.called_characters(n) for n in state.all("pending", int))
    if waiting >= _MOST_WAITING:
        message = _(
            "{name} has {n} throws waiting. Roll those first.", name=actor[1].name, n=waiting
        )
        raise ProezaError("limit_exceeded", message)
