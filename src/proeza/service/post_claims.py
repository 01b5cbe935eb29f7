"""What a post says of dice, numbers and outcomes, whatever its markup, and how that compares."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from difflib import get_close_matches
from typing import NamedTuple

from proeza.text import fold

_MARKUP = re.compile(
    r"\[/?[a-z*]{1,10}(?:=[^\]\n]{0,200})?\]|[*_~`\\]|https?://\S+|#\d+", re.IGNORECASE
)
_FACES = re.compile(r"d[\df][\w!<>=]{0,40}: ?\(?[-+\d]")
_NUMBER = r"-?\d+"
_MOST_SOUGHT, _LONGEST_COMPARED = 30, 100


class Claim(NamedTuple):
    """A line, or a part of one, that has a name, a number or an outcome."""

    line: str
    bare: str
    #: Whether it has dice or an outcome, as Proeza writes those.
    is_result: bool
    #: Its names, numbers and outcomes, in order.
    facts: tuple[str, ...]


class ClaimReader:
    def __init__(self, outcomes: Iterable[str], names: Iterable[str]) -> None:
        """`names` are all other words that must be as the log has them, such as a ruling's."""
        self._outcomes = set(filter(None, map(_bare, outcomes)))
        words = sorted({*self._outcomes, *filter(None, map(_bare, names))}, key=len, reverse=True)
        self._facts = re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, words))})(?!\w)|{_NUMBER}")

    def read(self, lines: Iterable[str]) -> list[Claim]:
        return [claim for line in lines for claim in self._claims_in(line.strip())]

    def _claims_in(self, line: str) -> Iterator[Claim]:
        bare = _bare(line)
        parts = [part.strip() for part in bare.split("·")]
        whole = tuple(self._facts.findall(bare))
        # In a sentence, a word such as "success" claims nothing.
        verdicts = (part.partition(" (")[0].rpartition(": ")[2] for part in parts)
        if _FACES.search(bare) or not self._outcomes.isdisjoint(verdicts):
            yield Claim(line, bare, True, whole)
            return
        # Some posts join several lines in one, so each part stands alone.
        for part in parts:
            if facts := self._facts.findall(part):
                yield Claim(line, part, False, tuple(facts))
        # A title counts whole too, so that a name in it cannot give way to an unknown one.
        if parts[1:] and not re.search(r"\d", bare) and ":" not in parts[0]:
            yield Claim(line, bare, False, whole)


def _bare(text: str) -> str:
    """Folded, without markup, and with each minus sign joined to its number."""
    plain = unicodedata.normalize("NFKC", _MARKUP.sub("", text))
    return "-".join(map(fold, re.split(r"[-−–] ?(?=\d)", plain)))


class PostComparison(NamedTuple):
    """A post's lines against those that the log gives."""

    matched: int
    differing: list[str]
    #: Whether the log has more results there than the post.
    lacks: bool
    #: How many lines, and how many words, are the same. That tells the post's form and language.
    alike: tuple[int, int]


def compared(claims: Sequence[Claim], logged: Sequence[Claim]) -> PostComparison:
    results, due = ([each for each in own if each.is_result] for own in (claims, logged))
    if len(results) == len(due):
        wrong = [one for one, other in zip(results, due, strict=True) if one.facts != other.facts]
    else:  # lines were added or left out, so their places say nothing
        wrong = _not_among(results, due)
    # Any other line may be the narrator's story, unless it is nearly one of the log's that is gone.
    gone = [each.bare for each in _not_among(logged, claims)[:_MOST_SOUGHT]]
    strays = [each for each in _not_among(claims, logged) if not each.is_result]
    edited = [each for each in strays[:_MOST_SOUGHT] if _resembles(each.bare, gone)]
    return PostComparison(
        matched=len({each.line for each in claims} - {each.line for each in (*wrong, *strays)}),
        differing=list(dict.fromkeys(each.line for each in (*wrong, *edited))),
        lacks=len(due) > len(results) + len(edited),
        alike=(
            len({each.bare for each in claims} & {each.bare for each in logged}),
            len(_words(claims) & _words(logged)),
        ),
    )


def _words(claims: Sequence[Claim]) -> set[str]:
    return set(re.findall(r"\w+", " ".join({each.line for each in claims})))


def _not_among(claims: Sequence[Claim], others: Sequence[Claim]) -> list[Claim]:
    left, rest = Counter(each.facts for each in others), []
    for claim in claims:
        left[claim.facts] -= 1
        if left[claim.facts] < 0:
            rest.append(claim)
    return rest


def _resembles(line: str, others: Sequence[str]) -> bool:
    shape, *shapes = (re.sub(_NUMBER, "0", each[:_LONGEST_COMPARED]) for each in (line, *others))
    is_part = ":" in shape and any(shape in other for other in shapes)
    return is_part or bool(get_close_matches(shape, shapes, 1, cutoff=0.7))
