"""One side of a throw: a subtotal, a modifier, dice and perhaps destiny make a Total."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import TypeAlias

from msgspec import Struct

from proeza.dice import Expression, Roll
from proeza.games.aedos.destiny import D6, Fate, fate, fates
from proeza.games.aedos.rules import DestinyRow, Rules
from proeza.reports.faces import shown
from proeza.reports.report import Part
from proeza.rules.roller import Roller
from proeza.text import Catalogue, Message, formula, joined

_ = Catalogue(__name__)

#: None stands for an action that destiny has failed.
Total: TypeAlias = int | None

_AS_IT_IS = DestinyRow()


class Side(Struct, frozen=True):
    """What makes up one side's Total, before any die falls."""

    dice: Expression
    subtotal: int | None = None
    modifier: int = 0
    destiny: bool = False
    seat: int = 0
    #: The face of a destiny die that was rolled earlier, and is not rolled again.
    carried: int | None = None

    @property
    def has_destiny(self) -> bool:
        return self.destiny or self.carried is not None

    def plain(self, rolled: int) -> int:
        """The Total before destiny."""
        return (self.subtotal or 0) + self.modifier + rolled

    def total(self, rolled: int, row: DestinyRow) -> Total:
        return row.total(self.plain(rolled))

    def rows(self, rules: Rules) -> Counter[DestinyRow]:
        """What destiny may do to this side, with the number of faces that do it."""
        if not self.has_destiny:
            return Counter([_AS_IT_IS])
        possible = [fate(self.carried, rules)] if self.carried else fates(rules)
        return Counter(DestinyRow(fails=f.effect.fails, percent=f.effect.percent) for f in possible)

    def weights(self, row: DestinyRow, budget: int) -> Counter[Total]:
        """How many ways the dice give each Total under one row."""
        totals: Counter[Total] = Counter()
        for rolled, ways in self.dice.odds(budget).weights.items():
            totals[self.total(rolled, row)] += ways
        return totals

    def totals(self, rules: Rules, budget: int) -> Counter[Total]:
        """How many ways the destiny die, if any, and the action's dice give each Total."""
        rows = self.rows(rules)
        totals: Counter[Total] = Counter()
        for row, faces in rows.items():
            for total, ways in self.weights(row, budget // len(rows)).items():
                totals[total] += faces * ways
        return totals

    def fate(self, roller: Roller, rules: Rules) -> Fate | None:
        if self.carried:
            return fate(self.carried, rules)
        return fate(roller.die(D6, self.seat), rules) if self.destiny else None

    def play(self, roller: Roller, destiny: Fate | None, *, skip: bool = False) -> "Played":
        return Played(self, destiny, None if skip else roller.roll(self.dice, self.seat))

    def alone(self, roller: Roller, rules: Rules) -> "Played":
        """Destiny, then the action, whose faces may be left out if destiny has failed it."""
        destiny = self.fate(roller, rules)
        return self.play(roller, destiny, skip=fails(destiny) and roller.exhausted(self.seat))

    def sum(self, rolled: int | None = None) -> Message:
        """As in `6 − 1 + 3`, or `6 − 1 + 1d6` before the roll."""
        text = self.dice.text
        # Added as they stand, 1d6>3 and −1d4 would read as something else.
        shape = "({dice})" if re.search(r"^[-−]|[<>=≥≤]", text) else "{dice}"
        dice = rolled if rolled is not None else formula(shape, dice=text)
        terms: list[int | Message] = [dice] if self.subtotal is None else [self.subtotal]
        if self.modifier:
            terms.append(_added(self.modifier))
        if self.subtotal is not None:
            terms.append(_added(dice))
        return joined(terms, " ")


def _added(term: int | Message) -> Message:
    if isinstance(term, int) and term < 0:
        return formula("− {n}", n=-term)
    return formula("+ {term}", term=term)


def fails(destiny: Fate | None) -> bool:
    return destiny is not None and destiny.effect.fails


class Played(Struct, frozen=True):
    """A side after its dice have fallen."""

    side: Side
    destiny: Fate | None
    roll: Roll | None

    @property
    def row(self) -> DestinyRow:
        return self.destiny.effect if self.destiny else _AS_IT_IS

    @property
    def total(self) -> Total:
        return None if self.roll is None else self.side.total(self.roll.total, self.row)

    def parts(self) -> Iterator[Part]:
        """The faces, then the sum that they make."""
        if self.roll is None:
            return
        yield from shown(self.roll)
        if self.total is None:
            return
        plain = self.side.plain(self.roll.total)
        if self.side.subtotal is not None or self.side.modifier:
            yield formula("Total = {sum} = {n}", sum=self.side.sum(self.roll.total), n=plain)
        if self.row.percent != 100:
            yield _("with destiny: {sum} = {n}", sum=_scaling(plain, self.row), n=self.total)


def _scaling(plain: int, row: DestinyRow) -> Message:
    if row.percent % 100 == 0:
        return formula("{n} × {times}", n=plain, times=row.percent // 100)
    if row.percent == 150:
        return formula("{n} {half}", n=plain, half=_added(plain // 2))
    return formula("{n} × {percent}%", n=plain, percent=row.percent)


def comparison(total: int, target: int) -> Message:
    sign = ">" if total > target else "<" if total < target else "="
    return formula("{total} " + sign + " {target}", total=total, target=target)
