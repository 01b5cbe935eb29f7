"""Dice drawn from the host's secret and the player's nonce."""

from collections.abc import Iterable, Sequence

from proeza.campaign.log.values import Narrowed
from proeza.dice import KeyedDice
from proeza.dice.limits import MOST_SIDES


class ProvedDice(KeyedDice):
    """Dice that neither the host, who chose the secret, nor the player could choose.

    They note each reroll for `rr`, so that the faces can be checked while the terms are sealed.
    """

    def __init__(self, secret: bytes, call_hash: str, seat: int, nonce: str) -> None:
        super().__init__(secret, f"{call_hash}:{seat}:{nonce}".encode())
        self.narrowed: list[Narrowed] = []
        self._drawn = 0

    def face(self, sides: int) -> int:
        self._drawn += 1
        return super().face(sides)

    def faces(self, number: int, sides: int) -> list[int]:
        return [self.face(sides) for _die in range(number)]

    def face_avoiding(self, sides: int, unwanted: range) -> int:
        self.narrowed.append(
            Narrowed(index=self._drawn, low=unwanted.start, high=unwanted.stop - 1)
        )
        self._drawn += 1
        return super().face_avoiding(sides, unwanted)

    def again(self, sides: Sequence[int], narrowed: Iterable[Narrowed]) -> tuple[int, ...]:
        """The faces of the dice that an answer says were drawn."""
        if not all(0 <= each <= MOST_SIDES for each in sides):
            raise ValueError("no such die")
        avoided = {reroll.index: range(reroll.low, reroll.high + 1) for reroll in narrowed}
        return tuple(
            self.face_avoiding(each, avoided[index]) if index in avoided else self.face(each)
            for index, each in enumerate(sides)
        )
