"""A sheet of actions, settled in a campaign: an entry for each action, or none at all."""

from collections.abc import Iterator, Sequence
from typing import Any, Literal

from msgspec import Struct

from proeza.campaign.calls.answer import accept_declarations
from proeza.campaign.calls.kept_dice import first_fell_in, kept_dice
from proeza.campaign.calls.last_round import Pair, RoundChanges, compared, known_by
from proeza.campaign.calls.planning import PlannedCall
from proeza.campaign.calls.sides import refuse_slip
from proeza.campaign.calls.spending import offers
from proeza.campaign.calls.throw import MakeThrow, check_plan, write_calls
from proeza.campaign.context import CommandContext
from proeza.campaign.corrections.voiding import void_throw
from proeza.campaign.log.hashing import held
from proeza.campaign.log.values import RolledDice
from proeza.campaign.missions.choosing import enter_mission
from proeza.rounds.rows import Action, ActionRow, read_round
from proeza.rounds.settle import DryRun
from proeza.rules.campaign_options import CampaignOptions
from proeza.rules.game import GroupRows
from proeza.rules.throw import AnyThrow, declarations
from proeza.tabular.rows import Row
from proeza.text import Catalogue, Message, ProezaError, all_of, fold, quoted

_ = Catalogue(__name__)

_CAMPAIGN_OPTIONS = tuple(
    f for f in CampaignOptions.fields() if f.key in ("call", "hidden", "address", "override")
)


class SettledAction(Struct, frozen=True):
    """What became of one action of the sheet."""

    call: int
    #: `same` is in the log already, and `corrected` takes the place of a voided throw.
    status: Literal["new", "same", "corrected"]
    #: Whether the host rolled a new die for it.
    was_rolled: bool = False


class SettleRound(Struct, frozen=True, omit_defaults=True):
    """The rows of a spreadsheet of actions, each to be made as a throw.

    A sheet that is much like the last one must say whether it is to `correct` that round, or to be
    settled `again`.
    """

    rows: Sequence[Row]
    throw: str | None = None
    ignore: Sequence[str] = ()
    correct: bool = False
    again: bool = False

    verb = "round"
    for_players = False

    def decide(self, context: CommandContext) -> None:
        if all(each.status == "same" for each in self.settle(context, self.compare(context))):
            context.notices.append(_("Nothing changed."))

    def compare(self, context: CommandContext) -> RoundChanges:
        """The sheet's actions, each beside the throw of the last round that it would correct."""
        sheet = read_round(
            self.rows, context.game, throw=self.throw, ignore=self.ignore, extra=_CAMPAIGN_OPTIONS
        )
        context.notices += sheet.notices
        names = {fold(part.options["who"]) for each in sheet.actions for part in each.parts}
        acting = (character for character, own in context.state.roster() if fold(own.name) in names)
        return compared(context.state, enter_mission(context, acting), sheet.actions)

    def settle(self, context: CommandContext, comparison: RoundChanges) -> list[SettledAction]:
        if self.correct and (self.again or not comparison.may_correct):
            raise ProezaError("usage", _("There is no such round to correct."))
        if comparison.is_alike and not (self.correct or self.again):
            message = _(
                "These rows repeat those of the round in entry {n}. Say whether to correct that "
                "round, or to settle them again as a new one.",
                n=comparison.first,
            )
            raise ProezaError("wrong_state", message, "correct")
        pairs = comparison.pairs if self.correct else [Pair(x.action) for x in comparison.pairs]
        if self.correct:
            context.notices += _left_as_they_are(context, comparison)
        changed = [pair for pair in pairs if not pair.is_same]
        # First, so that what those throws spent can be spent again.
        for pair in reversed(changed):
            if pair.call and not context.state.call(pair.call).voided:
                void_throw(context, pair.call)
        planner = _Planner(context)
        ready = iter([planner.action(pair.action) for pair in changed])
        first = comparison.first if self.correct else context.next_number
        return [
            SettledAction(pair.call, "same")
            if pair.is_same
            else _write(context, pair, *next(ready), first)
            for pair in pairs
        ]


def _left_as_they_are(context: CommandContext, comparison: RoundChanges) -> Iterator[Message]:
    """A correction may be just the rows that were wrong, so a missing row voids nothing."""
    if standing := [n for n in comparison.left_out if not context.state.call(n).voided]:
        yield _(
            "The sheet has no row for these entries, which stand unless you void them: {entries}.",
            entries=all_of(standing),
        )
    same = (pair.call for pair in comparison.pairs if pair.is_same)
    if void := [n for n in same if context.state.call(n).voided]:
        yield _("These rows are unchanged, and stay void: entries {entries}.", entries=all_of(void))


def _write(
    context: CommandContext, pair: Pair, plan: PlannedCall, how: CampaignOptions, first: int
) -> SettledAction:
    number = context.next_number
    plan.row = first, known_by(pair.action, pair.first or number)
    if pair.call and how.dice is None:
        kept = kept_dice(context, context.state.call(pair.call), plan.characters).items()
        plan.same_dice = first_fell_in(context.state.call(pair.call))
        plan.kept = {n: dice for n, dice in kept if not (dice.were_typed or n in plan.entered)}
    with pair.action.parts[0].blamed():
        write_calls(context, [plan], how)
    answers = context.state.call(number).answers
    drawn = (held(each.dice, RolledDice, context.unsealed) for each in answers)
    was_rolled = any(
        dice.faces != plan.kept[each.seat].faces
        if each.seat in plan.kept
        else each.origin == "host"
        for each, dice in zip(answers, drawn, strict=True)
        if dice and dice.faces
    )
    return SettledAction(number, "corrected" if pair.call else "new", was_rolled)


class _Planner:
    """Plans the actions one after another, minding what the earlier ones will have spent."""

    def __init__(self, context: CommandContext) -> None:
        self._context = context
        self._names = {fold(sheet.name): sheet.name for _character, sheet in context.state.roster()}
        self._rehearsal = DryRun(context.state.rules())
        self._spent: dict[tuple[int, str], int] = {}

    def action(self, action: Action) -> tuple[PlannedCall, CampaignOptions]:
        planned = [self._part(part) for part in action.parts]
        plan, how = planned[0]
        if action.party is None:
            return plan, how
        with action.parts[-1].blamed():
            plan = _together(action, action.party, [plan for plan, _options in planned])
        return plan, how.replace(dice=None)

    def _part(self, part: ActionRow) -> tuple[PlannedCall, CampaignOptions]:
        with part.blamed():
            options = self._cast(part) | {"dice": part.faces}
            (plan,), how = MakeThrow(part.kind.info.name, options).plans(self._context)
            check_plan(plan, how)
            self._rehearsal.check(part, self._as_it_will_be(plan, how, part.record.row))
        return plan, how

    def _cast(self, part: ActionRow) -> dict[str, Any]:
        """The row's options. Someone with no sheet may act, if the row gives the numbers."""
        options = dict(part.options)
        who = options["who"]
        picks = any(pick.key in options for pick in part.kind.info.picks if not pick.term.seat)
        if picks or fold(who) in self._names:
            options["character"] = options.pop("who")
            return options
        if not options.get("override"):
            refuse_slip(who, self._names.values(), "who")
        self._context.notices.append(_("{name} has no sheet.", name=quoted(who)))
        return options

    def _as_it_will_be(self, plan: PlannedCall, how: CampaignOptions, row: int) -> AnyThrow:
        """The row's throw with what it will declare, refused if an earlier row spends that."""
        kind, changes = type(plan.throw), dict[str, Any]()
        faces: list[int | None] = [None] * len(plan.characters)
        for seat, character in enumerate(plan.characters):
            (spent, carried), _forced = accept_declarations(
                self._context, kind, seat, character, plan.declared[seat], override=how.override
            )
            if character is None or how.call:
                continue
            if carried and self._spent.setdefault((character.id, carried.what), row) == row:
                faces[seat] = carried.face
            elif carried:  # an earlier row takes that die
                spent = plan.declared[seat]
            known = declarations(kind, seat)
            compelled = offers(self._context.state, kind, seat, character, self._context.clock)[1]
            compelled = [what for what in compelled if (character.id, what) not in self._spent]
            changes |= {field.name: what in (*spent, *compelled) for what, field in known.items()}
            for what in {*spent, *kind.info.spends, *compelled}:
                first = self._spent.setdefault((character.id, what), row)
                if first != row and not how.override:
                    message = _(
                        "{name} already spends this in row {row}: {what}.",
                        name=plan.names[seat],
                        row=first,
                        what=self._context.game.bookkeeper.label(what),
                    )
                    field = known[what].key if what in known else None
                    raise ProezaError("rule_forbids", message, field)
        return plan.throw.replace(**changes, carried=tuple(faces))


def _together(action: Action, party: GroupRows, plans: Sequence[PlannedCall]) -> PlannedCall:
    throw = action.together(party, [plan.throw.named(plan.names) for plan in plans])
    faces = enumerate(part.faces for part in action.parts)
    choices = dict(plans[0].choices)
    for key, names in (pair for plan in plans[1:] for pair in plan.choices.items()):
        if isinstance(names, tuple):  # a group picks one trait, but may add what anyone has
            choices[key] = (*choices.get(key, ()), *names)
    return PlannedCall(
        throw=throw,
        characters=[plan.characters[0] for plan in plans],
        names=[plan.names[0] for plan in plans],
        declared=[plan.declared[0] for plan in plans],
        trait=plans[0].trait,
        choices=choices,
        basis="; ".join(f"{plan.names[0]}: {plan.basis}" for plan in plans if plan.basis),
        open_basis="; ".join(f"{p.names[0]}: {p.open_basis}" for p in plans if p.open_basis),
        secret_sides=tuple(seat for seat, plan in enumerate(plans) if plan.secret_sides),
        conditions=tuple(entry for plan in plans for entry in plan.conditions),
        entered={seat: given for seat, given in faces if given is not None},
    )
