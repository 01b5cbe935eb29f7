"""How narrators head the columns of a round, and how its rows make a joint action."""

from collections.abc import Sequence
from typing import Any

from proeza.kernel.game import Party, Rounds
from proeza.systems.acoes.joint import Joint
from proeza.systems.acoes.members import Member
from proeza.systems.acoes.solo import Test


def _members(tests: Sequence[Test]) -> dict[str, Any]:
    return {"member": [Member(test.who, test.ca, test.bonus, test.reducer) for test in tests]}


ROUNDS = Rounds(
    spellings={
        "nd": (
            *("Dificuldade", "Dificultad", "Difficulty"),
            *("Nível de Dificuldade", "Nivel de dificultad"),
        ),
        "ca": (
            *("Classe", "Clase", "Class"),
            *("Classe do Atributo", "Classe de Atributo", "Clase del atributo"),
        ),
        "bonus": ("Bonos", "Bonificación", "Bonificador", "Bonuses"),
        "reducer": (
            *("Redutores", "Reductores", "Reducers"),
            *("Penalidade", "Penalización", "Penalty"),
        ),
        "using": ("Usando", "Perícia", "Perícias", "Pericia", "Skill", "Skills"),
    },
    captions=("attribute",),
    party=Party(Joint, Test, ("ca", "bonus", "reducer", "attribute", "using"), _members),
    example="Personagem,ND,Classe,Bônus,Dado\nAlfredo,Regular,C,1,7\nAna,12,B,3,",
)
