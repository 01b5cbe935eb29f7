"""The classes of a game file's throws, which are made as it is loaded."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import takewhile
from typing import TYPE_CHECKING, Any, ClassVar, Self

import msgspec
from msgspec.structs import replace

from proeza.dice.formulas import Worked, holds, name_key, work_out, work_out_closing
from proeza.dice.formulas.rolling import RollStep
from proeza.dice.formulas.term_dice import TermValue
from proeza.dice.formulas.tree import Name
from proeza.gamefiles import explanation, from_sheets, secrecy
from proeza.gamefiles.effects import EffectRule, costs_of, effects_of
from proeza.gamefiles.parsing.model import ThrowSpec
from proeza.gamefiles.procedure import Procedure
from proeza.gamefiles.terms import AGAINST, FileTerm
from proeza.gamefiles.wording import said
from proeza.reports.gist import Gist
from proeza.reports.report import Block, Heading, Line, Verdict, line, note
from proeza.rules.effects import Effect
from proeza.rules.roller import DiceUse, Roller
from proeza.rules.throw import (
    FilledTerms,
    Measure,
    Odds,
    Outcome,
    Result,
    SeatSheets,
    Throw,
    ThrowInfo,
    shares,
)
from proeza.sheets.sheet import Value
from proeza.terms.fields import Field, Term, Terms, given, with_fields
from proeza.terms.kinds import NAME
from proeza.text import Catalogue, Message, Text, fold, joined, read_integer

if TYPE_CHECKING:
    from proeza.dice.formulas.odds import ThrowOdds

_ = Catalogue(__name__)

_MARGINS = ("margem", "margen", "margin")
_OPPONENT = Field(
    "opponent",
    "opponent",
    Term(NAME, _("Opponent"), _("Who stands against them."), "opponent", seat=1),
    default="",
)


class FileThrow(Throw[Terms, "FileResult"], frozen=True, kw_only=True):
    """A throw that follows its `procedure`. Each subclass has a field for each of its terms."""

    procedure: ClassVar[Procedure]

    def __post_init__(self) -> None:
        super().__post_init__()
        for term in self.procedure.terms:
            if term.pick and isinstance(value := self.value_of(term), str):
                term.settled(value)
            elif term.name in self.procedure.multiplied:
                term.check_multipliable(self.value_of(term))

    @classmethod
    def of(cls, /, **terms: object) -> Self:
        """The throw with these terms, under the names that the file gives them.

        `who`, `action` and `opponent` are taken too, unless a term has that name.
        """
        named = cls.plain_names()
        taken = set(map(fold, named))
        others = {f.key: f for f in cls.fields() if not f.term.alias and f.key not in taken}
        return cls.read(given(terms, named | others))

    @classmethod
    def plain_names(cls) -> dict[str, Field]:
        return {term.plain_name: term.field for term in cls.procedure.terms}

    def replace(self, /, **changes: Any) -> Self:
        """A checked copy. Terms go by their plain names too, unless a field has that name."""
        fields = self.__struct_fields__
        names = {name: f.name for name, f in self.plain_names().items() if name not in fields}
        return super().replace(**{names.get(name, name): new for name, new in changes.items()})

    def value_of(self, term: FileTerm) -> int | str:
        value: int | str = getattr(self, term.key)
        return value

    def numbers(self, seat: int) -> dict[str, TermValue]:
        """A seat's terms as its formulas read them."""
        own = (term for term in self.procedure.terms if term.seat == seat)
        return {term.name: term.for_formulas(self.value_of(term)) for term in own}

    def rule(self, roller: Roller, rules: Terms) -> "FileResult":
        procedure = self.procedure
        sides = [self._work_out(roller, 0)]
        if self.seats > 1:
            sides.append(self._work_out(roller, 1, after=sides[0]))
        if procedure.closing:
            sides[0] = work_out_closing(
                procedure.closing, sides[0], sides[1], self._rolling(roller, 0)
            )
        held = (index for index, when in enumerate(procedure.whens) if holds(when, *sides))
        return FileResult(
            terms=self,
            faces=roller.faces,
            sides=tuple(sides),
            values={
                AGAINST * seat + name: value
                for seat, side in enumerate(sides)
                for name, value in side.values.items()
            },
            outcome=procedure.outcomes[next(held, -1)] if procedure.outcomes else None,
            total=sides[0].values[procedure.result] if procedure.result else None,
            worked_effects=tuple(effects_of(procedure.effects, sides)),
        )

    def draw(self, roller: Roller, seat: int, rules: Terms) -> None:
        self._work_out(roller, seat)

    def _work_out(self, roller: Roller, seat: int, after: Worked | None = None) -> Worked:
        return work_out(
            self.procedure.steps, self.numbers(seat), self._rolling(roller, seat), after
        )

    def _rolling(self, roller: Roller, seat: int) -> RollStep:
        labels, tens = self.procedure.labels, self.procedure.tens
        return lambda dice, step: roller.roll(dice, seat, DiceUse(labels[step], step in tens))

    def costs(self, secret_sides: Collection[int] = ()) -> Sequence[Effect]:
        sides = [Worked(self.numbers(seat), {}) for seat in range(self.seats)]
        secret = (t for t in self.procedure.terms if t.field.term.seat in secret_sides)
        unknown = [Name(term.name, bool(term.seat)) for term in secret]
        return list(costs_of(self.procedure.effects, sides, unknown))

    def ways(self, budget: int, *, outcomes: bool = True, result: bool = True) -> "ThrowOdds":
        """The distributions behind the odds. Leaving one out saves its work."""
        from proeza.dice.formulas.odds import throw_odds

        procedure = self.procedure
        return throw_odds(
            procedure.steps,
            self.numbers(0),
            whens=procedure.whens if outcomes else (),
            result=procedure.result if result else None,
            against=self.numbers(1) if self.seats > 1 else None,
            closing=procedure.closing,
            budget=budget,
        )

    def chances(self, rules: Terms, budget: int) -> Odds:
        from proeza.reports.histogram import histogram, summary

        keys, ways = self.procedure.outcomes, self.ways(budget)
        totals = ways.result

        def explain(odds: Odds) -> Iterator[Block]:
            yield from self.statement(rules)
            if keys:
                yield odds.chart()
            if totals is not None and keys:
                yield line(self.result_label(), *summary(totals).parts)
            elif totals is not None:
                yield from histogram(totals)

        chances: Mapping[Any, Any] = totals or {}
        if keys:
            chances = shares(keys, {keys[index]: n for index, n in ways.outcomes.weights.items()})
        return _FileOdds(self, chances, explain, mean=None if totals is None else totals.mean)

    @classmethod
    def result_label(cls) -> Message:
        return cls.procedure.labels[cls.procedure.result or ""]

    def statement(self, rules: Terms) -> Iterator[Line]:
        for seat, name in enumerate(self.seat_labels()):
            words = self.term_words(seat)
            if words and self.seats > 1:
                yield line(name, *words)
            elif words:
                yield line(*words)

    def term_words(self, seat: int, but: Collection[str] = ()) -> list[Message]:
        own = (t for t in self.procedure.terms if t.seat == seat and t.name not in but)
        words = (explanation.term_words(term.label, term, self.value_of(term)) for term in own)
        return list(filter(None, words))

    def facts(self) -> dict[str, Any]:
        """For JSON: the terms under their plain names, and apart from them who does what."""
        options = self.options()
        terms = {t.plain_name: options.pop(t.key) for t in self.procedure.terms if t.key in options}
        return options | {"terms": terms}

    @property
    def opponent_name(self) -> str:
        return getattr(self, _OPPONENT.name, "")

    def heading(self) -> Message:
        if not self.opponent_name or self.seats > 1:
            return super().heading()
        return joined([super().heading(), _("against {name}", name=self.opponent_name)], " · ")

    @classmethod
    def fill(cls, options: dict[str, Any], seated: SeatSheets, rules: Terms) -> FilledTerms:
        return from_sheets.fill(cls.info.name, cls.procedure, options, seated)

    def sheet_values(self) -> Sequence[Value]:
        traits = (from_sheets.leading(self.procedure.terms, seat) for seat in range(self.seats))
        # A default stands in for a blank, so `verify` must not look for it on the sheet.
        used = takewhile(lambda t: self.value_of(t) != t.field.default, filter(None, traits))
        return list(map(self.value_of, used))

    @property
    def faces_tell_terms(self) -> bool:
        terms = (term.name for term in self.procedure.terms)
        return self.gives_number or self.procedure.dice_depend_on(terms, self.procedure.every_step)

    def dice_rest_on(self, seat: int, secret_sides: Collection[int]) -> bool:
        secret = secrecy.secret_terms(self.procedure, seat, secret_sides)
        return self.procedure.dice_depend_on(secret, self.procedure.steps)

    @classmethod
    def stand_in(cls, key: str) -> object:
        return next(term.usual_value for term in cls.procedure.terms if term.key == key)

    @classmethod
    def secret_seats(cls, secret_sides: Collection[int]) -> Collection[int]:
        seats = {term.seat for term in cls.procedure.terms}
        hidden = (seat for seat in seats if secrecy.hides_faces(cls.procedure, seat, secret_sides))
        return {*secret_sides, *hidden}

    @classmethod
    def with_stand_ins(cls, open_terms: Mapping[str, Any]) -> Self:
        needed = {term.key: term.usual_value for term in cls.procedure.terms if term.field.required}
        return cls.read({**needed, **open_terms})

    def own_side(
        self, seat: int, roller: Roller | None, secret_sides: Collection[int], rules: Terms
    ) -> Iterator[Line]:
        procedure = self.procedure
        words = self.term_words(seat, secrecy.secret_terms(procedure, seat, secret_sides))
        if name := self.seat_labels()[seat] if self.seats > 1 else None:
            yield line(Heading(name), *words)
        elif words:
            yield line(*words)
        if roller is not None:
            worked = self._open_steps(seat, roller, secret_sides)
            yield from explanation.step_lines(procedure, procedure.steps, worked)

    def own_sum(
        self, seat: int, roller: Roller, secret_sides: Collection[int], rules: Terms
    ) -> Message | None:
        values = self._open_steps(seat, roller, secret_sides).values
        return explanation.compared_step(self.procedure, values)

    def _open_steps(self, seat: int, roller: Roller, secret_sides: Collection[int]) -> Worked:
        """A seat's steps worked out, as far as no secret bears on them."""
        steps = secrecy.open_steps(self.procedure, seat, secret_sides)
        return work_out(steps, self.numbers(seat), self._rolling(roller, seat))

    @classmethod
    def announce(cls, outcome: str, words: Mapping[str, str]) -> Verdict:
        if not cls.info.outcomes and (total := read_integer(outcome)) is not None:
            return Verdict(explanation.labelled(cls.result_label(), total))
        return cls.info.verdict(outcome, cls.procedure.texts.get(outcome))

    def names(self) -> Sequence[str]:
        return (self.who, self.opponent_name)[: self.seats]

    def seat_labels(self) -> Sequence[Text]:
        if self.seats == 1:
            return (self.who,)
        return self.who or _("The one who acts"), self.opponent_name or _OPPONENT.title

    def named(self, names: Sequence[str]) -> Self:
        return self.replace(**dict(zip(("who", _OPPONENT.name), names, strict=False)))


class _FileOdds(Odds):
    terms: FileThrow

    def data(self) -> dict[str, Any]:
        return super().data() | self.terms.facts()


class FileResult(Result[FileThrow], frozen=True, kw_only=True):
    unlisted = ("sides", "worked_effects")

    sides: tuple[Worked, ...]
    #: Every step. The other side's names start with `against.`.
    values: dict[str, int]
    outcome: str | None
    total: int | None
    worked_effects: tuple[tuple[EffectRule, Effect], ...] = ()

    def effects(self) -> Sequence[Effect]:
        return [effect for _rule, effect in self.worked_effects]

    def explain(self) -> Iterator[Block]:
        throw, labels = self.terms, self.terms.seat_labels()
        for seat, side in enumerate(self.sides):
            words = throw.term_words(seat)
            if throw.seats > 1:
                yield line(Heading(labels[seat]), *words)
            elif words:
                yield line(*words)
            yield from explanation.step_lines(throw.procedure, throw.procedure.steps, side)
        yield from explanation.step_lines(throw.procedure, throw.procedure.closing, *self.sides)
        yield line(labels[0] if throw.seats > 1 else None, *self._verdict())
        if text := throw.procedure.texts.get(self.outcome or ""):
            yield line(text)
        if self.worked_effects:
            names = throw.who or _("The one who acts"), throw.opponent_name or _OPPONENT.title
            yield note(*(explanation.effect_words(*each, names) for each in self.worked_effects))

    def briefly(self) -> Iterator[Block]:
        throw, labels = self.terms, self.terms.seat_labels()
        for seat, side in enumerate(self.sides):
            name = labels[seat] if throw.seats > 1 else None
            yield line(name, *throw.term_words(seat), *explanation.all_dice(side))
        yield line(labels[0] if throw.seats > 1 else None, *self._verdict())
        if text := throw.procedure.texts.get(self.outcome or ""):
            yield line(text)

    def gist(self) -> Gist:
        info, procedure = self.terms.info, self.terms.procedure
        why = self.outcome and explanation.for_the_player(info, procedure, self.outcome, self.sides)
        gist = super().gist().because(why)
        pools = explanation.pools_alike(procedure, self.sides[0]) if self.terms.seats == 1 else ()
        return replace(gist, dice=pools) if pools else gist

    def dice_labels(self, seat: int) -> Sequence[Text]:
        labels, steps = self.terms.procedure.labels, explanation.pools(self.sides[seat])
        return [labels[name] for name, step in steps.items() for _face in step.roll.faces]

    def amount(self) -> Message | None:
        throw = self.terms
        is_blow = throw.info.has_effects or (throw.seats == 1 and throw.opponent_field())
        return throw.total_words(self.total) if is_blow and self.outcome and self.total else None

    def _verdict(self) -> Iterator[Verdict | Message]:
        throw = self.terms
        if self.outcome is None:
            yield throw.announce(str(self.total), {})
            return
        yield explanation.verdict(throw.info, throw.procedure, self.outcome, self.sides)
        if self.total is not None:
            yield explanation.labelled(throw.result_label(), self.total)

    def data(self) -> dict[str, Any]:
        data = {key: value for key, value in super().data().items() if value is not None}
        effects = (
            {"effects": msgspec.to_builtins(self.effects())} if self.terms.info.has_effects else {}
        )
        return data | effects | self.terms.facts()

    def published(self) -> tuple[str, None]:
        return str(self.total) if self.outcome is None else self.outcome, None

    def open_total(self, secret_sides: Collection[int]) -> int | None:
        throw = self.terms
        if self.outcome is None:  # it is the outcome itself
            return None
        if 0 in secret_sides:  # what a non-player character does to a player's, such as damage
            hurts = throw.seats == 1 or any(rule.effect.side for rule in throw.procedure.effects)
            is_blow = hurts and throw.opponent_field() and 1 not in secret_sides
            return self.total if is_blow else None
        secret = secrecy.secret_values(throw.procedure, 0, secret_sides)
        return None if throw.procedure.result in secret else self.total

    def measures(self) -> dict[Measure, int]:
        measures: dict[Measure, int] = {} if self.total is None else {"total": self.total}
        for name, value in self.values.items():
            if name_key(name) in _MARGINS:
                measures["margin"] = abs(value - self.values.get(AGAINST + name, 0))
        return measures


def throw_class(name: str, spec: ThrowSpec, procedure: Procedure) -> type[FileThrow]:
    """The class for the throw whose full name is `name`."""
    title = said(spec.name, name.rpartition(".")[2])
    outcomes = {each.key: Outcome(said(each.name, each.key), each.tone) for each in spec.outcomes}
    example = spec.examples[0].terms if spec.examples else {}
    info = ThrowInfo(
        name=name,
        title=title,
        summary=said(spec.summary) if spec.summary else title,
        rules=Terms,
        outcomes=outcomes,
        seating="opposed" if spec.opposed else "solo",
        picks=tuple(term.pick for term in procedure.terms if term.pick),
        may_retry=any(outcome.tone in ("good", "triumph") for outcome in outcomes.values()),
        dice=procedure.fixed_dice,
        narrators=tuple(term.key for term in procedure.terms if term.narrators),
        example={
            term.key: example[term.plain_name]
            for term in procedure.terms
            if term.plain_name in example and (term.field.required or term.needed)
        },
        has_effects=bool(procedure.effects),
        percentile=procedure.is_percentile,
        work=procedure.work * (2 if spec.opposed else 1),
    )
    fields = [term.field for term in procedure.terms]
    on_opponent = any(rule.effect.side for rule in procedure.effects)
    if spec.opposed or on_opponent or any(field.term.seat for field in fields):
        fields.append(_OPPONENT)
    return with_fields(FileThrow, fields, info=info, procedure=procedure)
