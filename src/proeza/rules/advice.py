"""The contract of advice: a question about a throw, answered from that throw's own odds."""

from collections.abc import Iterable, Mapping
from typing import Annotated, Any, ClassVar, Generic, Self

from msgspec import Struct

from proeza.reports.heat_map import HeatGrid
from proeza.reports.report import Block, Report
from proeza.rules.throw import AnyThrow, R
from proeza.terms.fields import Field, Term, Terms, given
from proeza.terms.kinds import Whole, Words
from proeza.text import Catalogue, Message, ProezaError

_ = Catalogue(__name__)


class _Percent(Whole, frozen=True):
    def read(self, raw: object) -> int:
        return super().read(raw.strip().removesuffix("%") if isinstance(raw, str) else raw)


WANTED = Term(_Percent(0, 100), _("Chance wanted"), _("The chance of success, from 0 to 100%."))
Wanted = Annotated[int, WANTED]


class Question(Struct, frozen=True, kw_only=True):
    """What doors know about a kind of advice."""

    #: The game's key and the question's, as in `acoes.suggest`.
    name: str
    title: Message
    summary: Message
    words: dict[str, str] = {}
    #: The throws that it can be asked of. The first one that fits the options is meant.
    throws: tuple[type[AnyThrow], ...]
    #: Terms that are not asked for, since the advice varies them, each with a value to stand in.
    varies: dict[str, object] = {}
    #: A heat map is about no particular character, and can also be drawn.
    is_heat_map: bool = False

    @property
    def command(self) -> str:
        return self.name.rpartition(".")[2]

    def asks(self, field: Field) -> bool:
        """Whether a throw's term bears on the advice. Text and rulings after the fact do not."""
        ruling = field.term.role == "decision" and field.default is None
        text = isinstance(field.term.kind, Words) and field.term.role != "opponent"
        return field.key not in self.varies and not ruling and not text


class AdviceResult(Struct, frozen=True):
    """An answer. `heat` is there when it is a heat map, which can also be drawn or tabulated."""

    question: Question
    blocks: tuple[Block, ...]
    facts: dict[str, Any]
    heat: HeatGrid | None = None

    def report(self) -> Report:
        table = [self.heat.table()] if self.heat else []
        return Report(self.question.title, (*table, *self.blocks))

    def data(self) -> dict[str, Any]:
        return {"advice": self.question.name} | self.facts | (self.heat.data() if self.heat else {})


class Advice(Terms, Generic[R], frozen=True, kw_only=True):
    """A question's own terms. A game's advice declares them, and writes `advise`."""

    question: ClassVar[Question]

    def advise(self, throw: Any, rules: R, budget: int) -> AdviceResult:
        """The answer for one of the question's throws."""
        raise NotImplementedError

    @classmethod
    def asked(cls, *, from_sheets: bool = False) -> tuple[Field, ...]:
        """Every option: the throws' terms, then the question's own."""
        throws = cls.question.throws
        fields: dict[str, Field] = {}
        for throw in throws:
            for field in (*(throw.info.picks if from_sheets else ()), *throw.fields()):
                shared = all(field.key in _keys(other) for other in throws)
                required = (
                    field.required and shared and not (from_sheets and field.term.role == "sheet")
                )
                if cls.question.asks(field):
                    fields.setdefault(
                        field.key, Field(field.name, field.key, field.term, required, field.default)
                    )
        return (*fields.values(), *cls.fields())

    @classmethod
    def split(
        cls,
        options: Mapping[str, object],
        *,
        characters: int = 0,
        meant: type[AnyThrow] | None = None,
    ) -> tuple[Self, type[AnyThrow], dict[str, Any]]:
        """The question, the throw (the first that fits, unless `meant`), and its options."""
        terms = given(options, cls.asked(from_sheets=characters > 0))
        advice = cls.read({field.key: terms.pop(field.key, None) for field in cls.fields()})
        for throw in [meant] if meant else cls.question.throws:
            keys = _keys(throw)
            if terms.keys() <= keys and (characters < 2 or throw.info.seating == "group"):
                return (
                    advice,
                    throw,
                    terms | {k: v for k, v in cls.question.varies.items() if k in keys},
                )
        raise ProezaError(
            "usage", _("Those terms do not describe one throw that this advice covers.")
        )

    @classmethod
    def ask(
        cls,
        options: Mapping[str, object],
        rules: Any,
        budget: int,
        meant: type[AnyThrow] | None = None,
    ) -> AdviceResult:
        """The answer to a door's options, outside any campaign."""
        advice, throw, terms = cls.split(options, meant=meant)
        rules = rules or throw.info.rules()
        return advice.advise(throw.read(terms), rules, budget)

    def answer(
        self, blocks: Iterable[Block], heat: HeatGrid | None = None, **facts: object
    ) -> AdviceResult:
        return AdviceResult(self.question, tuple(blocks), facts, heat)


def _keys(throw: type[AnyThrow]) -> set[str]:
    return {field.key for field in (*throw.info.picks, *throw.fields())}
