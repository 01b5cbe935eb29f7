"""What players may see of one side of a throw whose terms come partly from a secret sheet.

They may learn which way a condition went, as the outcome tells them that anyway.
"""

from collections.abc import Collection

from proeza.dice.formulas import Step
from proeza.gamefiles.procedure import Procedure


def secret_terms(procedure: Procedure, seat: int, secret_sides: Collection[int]) -> set[str]:
    own = (term for term in procedure.terms if term.seat == seat)
    return {term.name for term in own if term.field.term.seat in secret_sides}


def secret_values(procedure: Procedure, seat: int, secret_sides: Collection[int]) -> set[str]:
    """The secret terms, and the steps from whose values they could be worked out."""
    names = secret_terms(procedure, seat, secret_sides)
    for step in procedure.steps:
        if step.formula.value_names & names:
            names.add(step.name)
    return names


def hides_faces(procedure: Procedure, seat: int, secret_sides: Collection[int]) -> bool:
    """Whether the seat's faces would tell a secret: by their number, or beside a public total."""
    names = secret_values(procedure, seat, secret_sides)
    if seat == 0 and not procedure.outcomes and procedure.result in names:
        return True
    return any(step.formula.size_names & names for step in procedure.steps)


def open_steps(procedure: Procedure, seat: int, secret_sides: Collection[int]) -> list[Step]:
    """The steps that can be worked out with no secret, up to the first die that cannot."""
    unknown, steps = secret_terms(procedure, seat, secret_sides), []
    for step in procedure.steps:
        if not step.formula.names & unknown:
            steps.append(step)
        elif step.formula.has_dice:
            break
        else:
            unknown.add(step.name)
    return steps
