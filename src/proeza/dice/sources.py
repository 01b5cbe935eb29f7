"""Where faces come from: the system's randomness, a secret, a seed, or the table's own dice."""

import os
import re
from collections.abc import Sequence
from functools import cache
from itertools import count
from typing import Protocol

from proeza.dice.limits import MOST_DICE, MOST_SIDES
from proeza.dice.tree import FATE, faces_of
from proeza.text import Catalogue, Message, ProezaError, printable, quoted, read_integer

_ = Catalogue(__name__)

_WORD = 2**32
_FATE_FACES = {"+": 1, "-": -1, "−": -1, "–": -1}


class Source(Protocol):
    """Gives faces. `sides` is from 1 to 1,000,000, or 0 for a Fate die."""

    @property
    def exhausted(self) -> bool:
        """Whether the faces were given and none is left."""

    def face(self, sides: int) -> int: ...

    def faces(self, number: int, sides: int) -> Sequence[int]:
        """The faces of several dice, as if drawn one by one."""

    def face_avoiding(self, sides: int, unwanted: range) -> int:
        """A reroll for `rr`. Random dice draw among the other faces; given faces may not."""


class _RandomDice:
    """Turns uniform 32-bit words into uniform faces, by rejection sampling."""

    exhausted = False

    def _word(self) -> int:
        raise NotImplementedError

    def _below(self, n: int) -> int:
        # Words past the last whole multiple of n would favour the low faces.
        while (word := self._word()) >= _WORD - _WORD % n:
            pass
        return word % n

    def face(self, sides: int) -> int:
        return self._below(sides) + 1 if sides else self._below(3) - 1

    def faces(self, number: int, sides: int) -> Sequence[int]:
        return [self.face(sides) for _die in range(number)]

    def face_avoiding(self, sides: int, unwanted: range) -> int:
        faces = faces_of(sides)
        face = faces[self._below(len(faces) - len(unwanted))]
        return face if face < unwanted.start else face + len(unwanted)


class SecureDice(_RandomDice):
    """The operating system's randomness. Nothing is buffered, so threads and forks share none."""

    def _word(self) -> int:
        return int.from_bytes(os.urandom(4))

    def faces(self, number: int, sides: int) -> Sequence[int]:
        if not 0 < sides < 256:
            return super().faces(number, sides)
        # The same rejection sampling, on bytes, for a whole group in about one system call.
        face_of, rejected = _byte_faces(sides)
        drawn = b""
        while len(drawn) < number:
            drawn += os.urandom(number + 4).translate(face_of, rejected)
        return drawn[:number]


@cache
def _byte_faces(sides: int) -> tuple[bytes, bytes]:
    return bytes(byte % sides + 1 for byte in range(256)), bytes(range(256 - 256 % sides, 256))


class KeyedDice(_RandomDice):
    """Faces fixed by a secret and a message, which anyone who learns both can draw again.

    Word i, from 0, is the first four bytes of HMAC-SHA256(secret, message + i as four bytes),
    all big-endian.
    """

    def __init__(self, secret: bytes, message: bytes) -> None:
        from hmac import digest  # loading OpenSSL would slow a plain roll's start

        self._digest = digest
        self._secret = secret
        self._message = message
        self._counter = count()

    def _word(self) -> int:
        block = self._message + next(self._counter).to_bytes(4)
        return int.from_bytes(self._digest(self._secret, block, "sha256")[:4])


class SeededDice(KeyedDice):
    """Repeatable dice, the same on every machine and release."""

    def __init__(self, seed: str) -> None:
        from unicodedata import normalize

        # Keyboards differ in how they encode an accent.
        super().__init__(b"proeza seed", normalize("NFC", seed).encode(errors="surrogatepass"))


class GivenDice:
    """Faces rolled elsewhere, used from left to right. On a d10, 0 means 10, and on a d100, 100.

    Once they run out, faces come from `then`, or else the roll is refused.
    """

    def __init__(self, faces: Sequence[int], then: Source | None = None) -> None:
        self._given = tuple(faces)
        self._then = then
        self._used = 0

    @property
    def exhausted(self) -> bool:
        return self._used == len(self._given) and (self._then is None or self._then.exhausted)

    def face(self, sides: int) -> int:
        if self._used == len(self._given):
            if self._then is None:
                raise _refusal(self._too_few(sides))
            return self._then.face(sides)
        face = self._given[self._used]
        self._used += 1
        if sides in (10, 100) and face == 0:
            return sides
        if face not in (faces := faces_of(sides)):
            why = _(
                "The face {face} (number {place} in the list) does not fit a {die}, "
                "which shows {low} to {high}.",
                face=quoted(face),
                place=self._used,
                die=_name(sides),
                low=faces[0],
                high=faces[-1],
            )
            raise _refusal(why)
        return face

    def faces(self, number: int, sides: int) -> Sequence[int]:
        return [self.face(sides) for _die in range(number)]

    def face_avoiding(self, sides: int, unwanted: range) -> int:
        if self._used == len(self._given) and self._then is not None:
            return self._then.face_avoiding(sides, unwanted)
        return self.face(sides)

    def finish(self) -> None:
        """Refuse any face that was not used."""
        if left := self._given[self._used :]:
            why = _(
                "Too many faces: {given} given and {used} needed. Left over: {faces}.",
                given=len(self._given),
                used=self._used,
                faces=quoted(", ".join(map(str, left[:40]))),
            )
            raise _refusal(why)

    def _too_few(self, sides: int) -> Message:
        return _(
            "Too few faces: {given} given, and the roll still needs a {die}.",
            given=len(self._given),
            die=_name(sides),
        )


def _name(sides: int) -> str:
    return "dF" if sides == FATE else f"d{sides}"


def _refusal(why: Message) -> ProezaError:
    return ProezaError("invalid_faces", why)


def read_faces(raw: object) -> tuple[int, ...]:
    """Faces from `"4,8"`, `"4 8"`, `"4, 8"`, one number or a list of numbers.

    A Fate die's face may be a bare sign, as in `"+,0,-,+"`.
    """
    items: Sequence[object]
    if isinstance(raw, str):
        text = printable(raw).strip()
        items = re.split(r"\s*[,;，]\s*|\s+", text, maxsplit=MOST_DICE) if text else ()
        if re.fullmatch(r"[-+−–0 ]{1,1000}", text) and read_integer(text) is None:
            items = text.replace(" ", "")
        elif not re.search("[,;，]", text):
            _refuse_a_sum(text, items)
    else:
        items = raw if isinstance(raw, Sequence) and not isinstance(raw, bytes) else (raw,)
    if len(items) > MOST_DICE:
        why = _("At most {limit} faces can be given.", limit=MOST_DICE)
        raise ProezaError("limit_exceeded", why)
    return tuple(map(_read_face, items))


def _refuse_a_sum(text: str, items: Sequence[object]) -> None:
    """In `4 + 3`, the sign is no face of a Fate die."""
    if any(item in _FATE_FACES for item in items):
        raise _not_a_face(text)


def _not_a_face(item: object) -> ProezaError:
    return _refusal(_("{value} is not a face. Give whole numbers, as in 4,8.", value=quoted(item)))


def _read_face(item: object) -> int:
    if isinstance(item, str) and item in _FATE_FACES:
        return _FATE_FACES[item]
    face = read_integer(item)
    if face is None or not -1 <= face <= MOST_SIDES:
        raise _not_a_face(item)
    return face
