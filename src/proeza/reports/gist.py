"""What a player reads first of a ruling: the verdict, the dice and one reason."""

from collections.abc import Collection, Iterable

from msgspec import Struct
from msgspec.structs import replace

from proeza.reports.report import Block, Faces, Heading, Line, Verdict
from proeza.text import Text


class Gist(Struct, frozen=True):
    verdict: Verdict | None = None
    #: Each group of dice, after the name of whoever rolled it where several did.
    dice: tuple[tuple[Text | None, Faces], ...] = ()
    #: What follows the verdict, and whatever asks for attention.
    remarks: tuple[Line, ...] = ()

    def because(self, reason: Text | None) -> "Gist":
        """The same with another reason."""
        return replace(self, verdict=self.verdict and replace(self.verdict, reason=reason))


def gist_of(blocks: Iterable[Block], names: Collection[Text] = ()) -> Gist:
    """An explanation without its arithmetic. `names` are of those who roll, if they are several."""
    lines = [block for block in blocks if isinstance(block, Line) and block.parts]
    verdict, dice, after = None, list[tuple[Text | None, Faces]](), list[Line]()
    heading: Text | None = None
    for line in (each for each in lines if each.role == "body"):
        first = line.parts[0]
        heading = first.words if isinstance(first, Heading) else heading
        name = next((name for name in names if name == first), heading)
        faces = [(name, part) for part in line.parts if isinstance(part, Faces)]
        dice += faces
        if verdicts := [part for part in line.parts if isinstance(part, Verdict)]:
            verdict, after = verdicts[-1], []
        elif verdict and not faces:
            after.append(line)
    notices = (line for line in lines if line.role == "notice")
    return Gist(verdict, tuple(dice), (*after, *notices))
