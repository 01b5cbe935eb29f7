"""A sheet of actions, settled in a campaign: an entry for each action, or none at all."""

from collections.abc import Sequence
from typing import Any

from msgspec import Struct

from proeza.campaign.answers import admitted, offers
from proeza.campaign.desk import Desk
from proeza.campaign.orders import Order, Plan, check_in_play, stage
from proeza.campaign.ruling import AnyThrow, declarations
from proeza.campaign.staging import Staging
from proeza.kernel.game import Party
from proeza.kernel.round_rows import Action, Part, read_round
from proeza.kernel.rounds import Rehearsal
from proeza.kernel.rows import Row
from proeza.text import Catalogue, ProezaError, fold, joined, nearest, quoted

_ = Catalogue(__name__)

_STAGING = tuple(f for f in Staging.fields() if f.key in ("call", "hidden", "address", "override"))


class SettleRound(Struct, frozen=True):
    rows: Sequence[Row]
    throw: str | None = None
    ignore: Sequence[str] = ()

    for_players = False

    def decide(self, desk: Desk) -> None:
        sheet = read_round(
            self.rows, desk.game, throw=self.throw, ignore=self.ignore, extra=_STAGING
        )
        desk.notices += sheet.notices
        planner = _Planner(desk)
        ready = [planner.action(action) for action in sheet.actions]
        for action, (plan, staging) in zip(sheet.actions, ready, strict=True):
            with action.parts[0].blamed():
                stage(desk, [plan], staging)


class _Planner:
    """Plans the actions one after another, minding what the earlier ones will have spent."""

    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._names = {fold(sheet.name): sheet.name for _character, sheet in desk.state.roster()}
        self._rehearsal = Rehearsal(desk.state.rules())
        self._spent: dict[tuple[int, str], int] = {}

    def action(self, action: Action) -> tuple[Plan, Staging]:
        planned = [self._part(part) for part in action.parts]
        plan, staging = planned[0]
        if action.party is None:
            return plan, staging
        with action.parts[-1].blamed():
            plan = _together(action, action.party, [plan for plan, _staging in planned])
        return plan, staging.replace(dice=None)

    def _part(self, part: Part) -> tuple[Plan, Staging]:
        with part.blamed():
            options = self._cast(part) | {"dice": part.faces}
            (plan,), staging = Order(part.kind.info.name, options).plans(self._desk)
            check_in_play(plan, staging)
            self._rehearsal.check(part, self._as_it_will_be(plan, staging, part.record.row))
        return plan, staging

    def _cast(self, part: Part) -> dict[str, Any]:
        """The row's options. Someone with no sheet may act, if the row gives the numbers."""
        options = dict(part.options)
        who = options["who"]
        picks = any(pick.key in options for pick in part.kind.info.picks if not pick.term.seat)
        if picks or fold(who) in self._names:
            options["character"] = options.pop("who")
            return options
        words = [_("{name} has no sheet.", name=quoted(who))]
        if close := nearest(who, self._names.values(), likeness=0.8):
            words.append(_("Did you mean {name}?", name=quoted(close)))
        self._desk.notices.append(joined(words, " "))
        return options

    def _as_it_will_be(self, plan: Plan, staging: Staging, row: int) -> AnyThrow:
        kind, changes = type(plan.throw), dict[str, bool]()
        for seat, character in enumerate(plan.characters):
            admitted(
                self._desk, kind, seat, character, plan.declared[seat], override=staging.override
            )
            if character is None or staging.call:
                continue
            known = declarations(kind, seat)
            compelled = offers(self._desk.state, kind, seat, character)[1]
            compelled = [what for what in compelled if (character.id, what) not in self._spent]
            changes |= {known[what].name: True for what in compelled}
            for what in {*plan.declared[seat], *kind.info.spends, *compelled}:
                first = self._spent.setdefault((character.id, what), row)
                if first != row and not staging.override:
                    message = _(
                        "{name} already spends this in row {row}: {what}.",
                        name=plan.names[seat],
                        row=first,
                        what=self._desk.game.bookkeeper.label(what),
                    )
                    field = known[what].key if what in known else None
                    raise ProezaError("rule_forbids", message, field)
        return plan.throw.replace(**changes)


def _together(action: Action, party: Party, plans: Sequence[Plan]) -> Plan:
    throw = action.together(party, [plan.throw.named(plan.names) for plan in plans])
    faces = enumerate(part.faces for part in action.parts)
    return Plan(
        throw=throw,
        characters=[plan.characters[0] for plan in plans],
        names=[plan.names[0] for plan in plans],
        declared=[plan.declared[0] for plan in plans],
        trait=plans[0].trait,
        basis="; ".join(f"{plan.names[0]}: {plan.basis}" for plan in plans if plan.basis),
        entered={seat: given for seat, given in faces if given is not None},
    )
