"""The solo test: one d10 against DF = ND − (CA + bonus − reducer)."""

from collections.abc import Iterator
from typing import Annotated, Any

from proeza.kernel.hands import Hands
from proeza.kernel.kinds import Flag
from proeza.kernel.report import Block, Die, Faces, Line, line, note
from proeza.kernel.terms import Term
from proeza.kernel.throw import Cast, Decision, Filled, Info, Odds, Result, Throw, shares
from proeza.systems.acoes import casting, wording
from proeza.systems.acoes.grading import SIDES, Grade, Rule, faces_by_grade, grade
from proeza.systems.acoes.rules import Rules, spelling
from proeza.text import Catalogue, Message, formula

_ = Catalogue(__name__)


class Test(Throw[Rules, "TestResult"], frozen=True, kw_only=True):
    """One character's action. `Test(nd="regular", ca="C", bonus=1).resolve()`."""

    __test__ = False  # or pytest would try to collect it from our users' test modules

    info = Info(
        name="acoes.test",
        title=_("Test"),
        summary=_("One character rolls a d10 against the final difficulty (DF)."),
        rules=Rules,
        words={"pt": "teste", "es": "prueba"},
        outcomes=wording.OUTCOMES,
        remarks=wording.REMARKS,
        picks=casting.PICKS,
        may_retry=True,
    )

    nd: wording.ND
    ca: wording.CA
    bonus: wording.Bonus = 0
    reducer: wording.Reducer = 0
    combat: Annotated[
        bool, Term(Flag(), _("Combat"), _("In combat, a partial success favours the defence."))
    ] = False
    upgrade_ten: wording.UpgradeTen = False
    partial: wording.Partial = None

    def df(self, rules: Rules) -> int:
        return rules.nd(self.nd) - (rules.ca(self.ca) + self.bonus - self.reducer)

    def rule(self, hands: Hands, rules: Rules) -> "TestResult":
        df = self.df(rules)
        # The die is rolled even when it cannot matter, or a hidden ND would give itself away.
        die = hands.die(SIDES)
        outcome, rule = grade(df, die, upgrade_ten=self.upgrade_ten or rules.upgrade_ten)
        return TestResult(
            terms=self,
            rules=rules,
            faces=hands.faces,
            outcome=outcome,
            rule=rule,
            nd=rules.nd(self.nd),
            ca=rules.ca(self.ca),
            df=df,
            may_upgrade=rule == "ten_may_be_raised",
        )

    def chances(self, rules: Rules, budget: int) -> Odds:
        df = self.df(rules)
        faces = faces_by_grade(df, upgrade_ten=self.upgrade_ten or rules.upgrade_ten)

        def explain(odds: Odds) -> Iterator[Block]:
            yield from self.statement(rules)
            yield from wording.chance_blocks(odds)

        return Odds(self, shares(wording.OUTCOMES, faces), explain, nd=rules.nd(self.nd), df=df)

    def statement(self, rules: Rules) -> Iterator[Block]:
        yield line(self.arithmetic(rules))
        yield from self.legend(rules)

    def arithmetic(self, rules: Rules) -> Message:
        return formula(
            "DF = {nd} − ({ca} {bonus} − {reducer}) = {df}",
            nd=rules.nd(self.nd),
            ca=rules.ca(self.ca),
            bonus=wording.plus(self.bonus),
            reducer=self.reducer,
            df=self.df(rules),
        )

    def legend(self, rules: Rules) -> Iterator[Line]:
        """What the named level and class stand for."""
        named = [wording.level_named(self.nd, rules)]
        if isinstance(self.ca, str):
            name = spelling(self.ca, rules.classes)
            named.append(formula("CA {name} = {ca}", name=name, ca=rules.ca(self.ca)))
        if any(named):
            yield note(*named)

    @classmethod
    def fill(cls, options: dict[str, Any], cast: Cast, rules: Rules) -> Filled:
        return casting.solo(options, cast)


class TestResult(Result[Test], frozen=True, kw_only=True):
    __test__ = False
    unlisted = ("rules",)

    rules: Rules
    outcome: Grade
    rule: Rule
    nd: int
    ca: int
    df: int
    may_upgrade: bool

    def explain(self) -> Iterator[Block]:
        (die,) = self.faces
        yield line(
            self.terms.arithmetic(self.rules),
            Faces(formula("d10"), (Die(die, SIDES),)),
            Test.info.verdict(self.outcome, wording.reason(self.rule, self.df, die)),
        )
        yield from self.terms.legend(self.rules)
        yield from wording.exception(self.rule)
        yield from wording.on_a_partial(*self.published())

    def published(self) -> tuple[Grade, str | None]:
        said = wording.remark(self.outcome, self.terms.partial, combat=self.terms.combat)
        return self.outcome, said

    def decisions(self) -> tuple[Decision, ...]:
        if self.may_upgrade:
            return (wording.RAISE_TEN,)
        return wording.ON_A_PARTIAL if self.published() == ("partial_success", None) else ()
