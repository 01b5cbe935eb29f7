"""Running a program over every way that its dice can fall.

Tables share no dice, and are joined only when an instruction needs two. Before that, everything
that one table can work out alone is worked out, its spent columns go, and equal rows merge.
"""

import operator
from collections.abc import Mapping, Sequence
from heapq import heapify, heappop, heappush

from proeza.dice.formulas.computed import filled, in_formula
from proeza.dice.formulas.odds.ceilings import set_ceilings
from proeza.dice.formulas.odds.pools import joint_odds
from proeza.dice.formulas.odds.program import (
    DiceOperation,
    Operation,
    Program,
    Value,
    Variable,
    in_order,
)
from proeza.dice.formulas.odds.readings import OF_NO_DICE, Columns, Reading, Row
from proeza.dice.formulas.odds.tables import JointTable
from proeza.dice.formulas.term_dice import multiplied
from proeza.dice.tree import Dice, Node
from proeza.text import ProezaError


def run(program: Program) -> None:
    """Fill in the program's marginals, or raise the refusal that some roll would meet."""
    _Run(program).finish()


class _Run:
    def __init__(self, program: Program) -> None:
        self._meter = program.meter
        order = in_order(program.goals)
        set_ceilings(order)
        #: The instructions still to run, by their place, each with the variables that it reads.
        self._pending = dict(enumerate(order.items()))
        for place, inputs in enumerate(order.values()):
            for variable in inputs:
                variable.readers.add(place)
        self._tables: dict[Variable, JointTable] = {}
        self._known: dict[tuple[Node, tuple[Reading, ...]], Columns] = {}

    def finish(self) -> None:
        for place, (instruction, inputs) in list(self._pending.items()):
            if place not in self._pending:
                continue
            if isinstance(instruction, DiceOperation):
                self._work_within(self._draw(place, instruction, inputs))
            else:
                self._work_within(self._joined(inputs))

    def _joined(self, inputs: Sequence[Variable]) -> JointTable:
        tables = list(dict.fromkeys(map(self._tables.__getitem__, inputs)))
        table, *others = sorted(tables, key=lambda table: -len(table.ways))
        for other in others:
            self._join(table, other)
        return table

    def _join(self, table: JointTable, other: JointTable) -> None:
        """Pairs of variables that are read only to be added up are added on the way."""
        sums: dict[Variable, list[Variable]] = {}
        for variable in other.columns if table.is_numeric and other.is_numeric else ():
            place = next(iter(variable.readers))
            instruction, parts = self._pending[place]
            if (
                isinstance(instruction, Operation)
                and instruction.function is operator.add
                and any(part in table.columns for part in parts)
                and all(part.readers == {place} for part in parts)
            ):
                sums[instruction.output] = parts
                del self._pending[place]
                for part in parts:
                    self._tables.pop(part, None)
        if sums:
            table.join_adding(other, sums)
        else:
            table.join(other)

    def _work_within(self, table: JointTable) -> None:
        """Run every instruction that draws no dice and needs no other table."""
        waiting = [place for variable in table.columns for place in variable.readers]
        self._meter.spend(len(waiting) * 1.5)
        heapify(waiting)
        while waiting:
            if (place := heappop(waiting)) not in self._pending:
                continue
            instruction, inputs = self._pending[place]
            if isinstance(instruction, DiceOperation) or (
                len(inputs) > 1 and not table.has(inputs)
            ):
                continue
            if isinstance(instruction, Operation):
                table.apply(instruction)
                for reader in instruction.output.readers:
                    heappush(waiting, reader)
            else:
                instruction.weights = table.marginal(*inputs)
            self._release(place, table)
            if table.is_crowded():
                table.merge()
        self._tables.update(dict.fromkeys(table.columns, table))

    def _release(self, place: int, table: JointTable) -> None:
        """The instruction has run, so drop the columns that nothing else reads."""
        _instruction, inputs = self._pending.pop(place)
        for variable in inputs:
            variable.readers.remove(place)
            if not variable.readers:
                table.drop(variable)
                self._tables.pop(variable, None)

    def _draw(self, place: int, draw: DiceOperation, inputs: Sequence[Variable]) -> JointTable:
        """The table of `inputs` with the dice that each of its rows rolls."""
        wanted = {reading: output for reading, output in draw.outputs.items() if output.readers}
        numbers: Row = (draw.guard, *draw.numbers, *[number for _kind, number in wanted])
        if not inputs:
            del self._pending[place]
            return self._table_of(draw, wanted, numbers)
        table = self._joined(inputs)
        table.merge()
        self._meter.spend(len(table.ways) * (0.8 + len(numbers) * 0.05))
        idle = (0,) * len(numbers)  # one key for all the rows that do not roll
        keys = [key if key[0] else idle for key in zip(*table.columns_of(numbers), strict=True)]
        drawn = {key: self._table_of(draw, wanted, key) for key in dict.fromkeys(keys)}
        self._release(place, table)
        table.branch(keys, drawn)
        return table

    def _table_of(
        self, draw: DiceOperation, wanted: Mapping[tuple[str, Value], Variable], key: Row
    ) -> JointTable:
        """`key` has the guard, the numbers of the dice, and then one for each reading."""
        guard, *numbers = map(int, key)
        kinds, split = [kind for kind, _number in wanted], len(draw.numbers)
        if guard:
            self._meter.spend(10 + 10 * split)
            question = (
                _dice_of(draw, numbers[:split]),
                tuple(zip(kinds, numbers[split:], strict=True)),
            )
            if (odds := self._known.get(question)) is None:
                odds = self._known[question] = joint_odds(*question, self._meter)
        else:
            idle = [[OF_NO_DICE.get(kind, output.low)] for (kind, _n), output in wanted.items()]
            odds = Columns(idle, [1])
        table = JointTable(self._meter, wanted.values(), odds)
        table.lower_to_ceilings()
        return table


def _dice_of(draw: DiceOperation, numbers: Sequence[int]) -> Node:
    if draw.roll:
        return multiplied(draw.roll, *numbers)
    if not (draw.slots and isinstance(draw.dice, Dice)):
        return draw.dice
    try:
        return filled(draw.dice, draw.slots, numbers)
    except ProezaError as error:
        raise in_formula(error, draw.place) from None
