"""A throw from a game file in words: its terms, a line for each step, and the outcome."""

from collections.abc import Iterator, Mapping, Sequence

from msgspec.structs import replace

from proeza.dice.formulas import Step, Worked
from proeza.dice.formulas.rolling import WorkedStep
from proeza.dice.formulas.tree import Formula
from proeza.dice.tree import Comparison
from proeza.gamefiles.effects import EffectRule
from proeza.gamefiles.procedure import Procedure
from proeza.gamefiles.reasons import plain_reason, reason, yes_or_no
from proeza.gamefiles.terms import FileTerm
from proeza.reports.faces import shown
from proeza.reports.report import Faces, Line, Part, Verdict, line
from proeza.rules.effects import Effect, lasting, signed
from proeza.rules.throw import ThrowInfo
from proeza.text import Message, Text, formula, joined

_MOST_FACES = 100
_FEWEST_FACES = 10
_OPPOSITES = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "=": "<>", "<>": "="}
_TONES = ("disaster", "bad", "neutral", "mixed", "good", "triumph")


def value_words(term: FileTerm, value: int | str) -> Message:
    """As in `3`, `Hard (20)` or `yes`."""
    if term.is_flag:
        return yes_or_no(bool(value))
    if row := term.table.get(value):
        return formula("{name} ({n})", name=row.label, n=row.value)
    return formula("{n}", n=value)


def term_words(label: Message, term: FileTerm, value: int | str) -> Message | None:
    """A term and its value. One that was left at nothing is not worth a word."""
    if not value and value == term.field.default:
        return None
    if value is True:
        return label
    return labelled(label, value_words(term, value))


def labelled(label: Text, value: Text | int) -> Message:
    return formula("{label}: {value}", label=label, value=value)


def effect_words(rule: EffectRule, effect: Effect, names: Sequence[Text]) -> Message:
    """As in `Orc: PV −8` or `Orc: Poisoned, for 2 turns`."""
    if effect.condition:
        return labelled(names[effect.side], lasting(rule.label, effect.turns))
    return labelled(names[effect.side], signed(rule.label, effect.by))


def step_lines(procedure: Procedure, steps: Sequence[Step], *sides: Worked) -> Iterator[Line]:
    """A step that is left out of the explanation still shows any dice that it rolled."""
    most = _most_faces(worked := sides[0])
    of_effects = {rule.step.name for rule in procedure.effects if rule.step}
    for step in (each for each in steps if each.name in worked.steps):
        label, dice = procedure.labels[step.name], shown(worked.steps[step.name].roll, most)
        if step.name.startswith("_") or (step.name in of_effects and not dice):
            yield from [line(*dice)] if dice else []
        elif dice and worked.steps[step.name].working:
            yield line(label, *dice, _value(step, procedure, sides))
        elif dice and _dice_say_it_all(step, procedure, worked):
            yield line(label, *dice)
        else:
            yield line(labelled(label, _value(step, procedure, sides)), *dice)


def all_dice(worked: Worked) -> Iterator[Part]:
    for step in worked.steps.values():
        yield from shown(step.roll, _most_faces(worked))


def pools(worked: Worked) -> dict[str, WorkedStep]:
    """The steps that rolled dice, if they are several and each has a label to tell it by."""
    steps = {name: step for name, step in worked.steps.items() if step.groups}
    return {} if len(steps) < 2 or any(name.startswith("_") for name in steps) else steps


def pools_alike(procedure: Procedure, worked: Worked) -> tuple[tuple[Text, Faces], ...]:
    """Each step's dice under its label, if they are several pools of one kind of die."""
    steps = pools(worked)
    if len({group.dice.sides for step in steps.values() for group in step.groups}) > 1:
        return ()
    return tuple(
        (procedure.labels[name], part)
        for name, step in steps.items()
        for part in shown(step.roll, _most_faces(worked))
        if isinstance(part, Faces)
    )


def compared_step(procedure: Procedure, values: Mapping[str, int]) -> Message | None:
    """The last of these steps that decides the outcome, as in `Total 9`."""
    asked = (step.formula for step in procedure.every_step if step.formula.is_yes_no)
    deciding = {name for condition in (*procedure.whens, *asked) for name in condition.names}
    for step in reversed(procedure.steps):
        is_number = not (step.name.startswith("_") or step.formula.is_yes_no)
        if is_number and step.name in deciding and step.name in values:
            return joined([procedure.labels[step.name], values[step.name]], " ")
    return None


def _most_faces(worked: Worked) -> int:
    """How many faces each step may show."""
    rolling = sum(bool(each.groups) for each in worked.steps.values())
    return max(_FEWEST_FACES, _MOST_FACES // max(1, rolling))


def _value(step: Step, procedure: Procedure, sides: Sequence[Worked]) -> Message:
    """As in `17 + 3 = 20`, or `yes (Total 20 ≥ 15)`."""
    own = sides[0].steps[step.name]
    if step.formula.is_yes_no:
        why = own.working if step.formula.has_dice else reason(step.formula, procedure, sides)
        answer = yes_or_no(bool(own.value))
        return formula("{answer} ({why})", answer=answer, why=why) if why else answer
    return joined([own.working, own.value] if own.working else [own.value], " = ")


def _dice_say_it_all(step: Step, procedure: Procedure, worked: Worked) -> bool:
    """Whether it is one die, or a pool whose dice are counted, so that its sum would mislead."""
    own = worked.steps[step.name]
    formulas = procedure.formulas
    is_pool = step.name != procedure.result and any(step.name in f.inspected for f in formulas)
    return is_pool or own.roll.faces == (own.value,)


def verdict(
    info: ThrowInfo, procedure: Procedure, outcome: str, sides: Sequence[Worked]
) -> Verdict:
    """The outcome, with all the facts that decided it."""
    _key, when = _deciding(info, procedure, outcome)
    return info.verdict(outcome, reason(when, procedure, sides) if when else None)


def for_the_player(
    info: ThrowInfo, procedure: Procedure, outcome: str, sides: Sequence[Worked]
) -> Message | None:
    key, when = _deciding(info, procedure, outcome)
    is_goal = info.outcomes[key].tone not in ("bad", "disaster")
    if when and not is_goal and info.succeeded(outcome) and isinstance(when.root, Comparison):
        # The success is what is left when that failure's condition does not hold.
        opposite = replace(when.root, relation=_OPPOSITES[when.root.relation])
        when, is_goal = replace(when, root=opposite), True
    # What was needed is taken to be for a success, unless it says otherwise.
    partial = info.outcomes[key].label if info.outcomes[key].tone == "mixed" else None
    return plain_reason(when, procedure, sides, is_goal=is_goal, only_for=partial) if when else None


def _deciding(info: ThrowInfo, procedure: Procedure, outcome: str) -> tuple[str, Formula | None]:
    """The outcome and its condition. The last has none, so the nearest one missed stands in."""
    whens = dict(zip(procedure.outcomes, procedure.whens, strict=False))
    if outcome in whens or not whens:
        return outcome, whens.get(outcome)

    def rank(key: str) -> int:
        return _TONES.index(info.outcomes[key].tone)

    better = [key for key in whens if rank(key) > rank(outcome)]
    worse = [key for key in whens if rank(key) < rank(outcome)]
    near = (worse if info.succeeded(outcome) else better) or better or worse or whens
    nearest = min(reversed(near), key=lambda k: abs(rank(k) - rank(outcome)))
    return nearest, whens[nearest]
