"""Advice for Ações e Testes: which ND to set, and who should join in."""

from msgspec.structs import replace

from proeza.games.acoes.grading import SIDES
from proeza.games.acoes.joint import Joint
from proeza.games.acoes.party import parties
from proeza.games.acoes.rules import Rules
from proeza.games.acoes.solo import Test
from proeza.reports.report import Chart, Verdict, line, note
from proeza.rules.advice import Advice, AdviceResult, Question, Wanted
from proeza.rules.throw import Outcome, bar
from proeza.text import Catalogue, all_of, formula, fraction_text, percent

_ = Catalogue(__name__)

#: From certain success to certain failure. Every other DF plays like one of the two ends.
_DFS = range(SIDES + 2)
_PARTIALS = _("A partial success is not counted as a success.")


def _nds(throw: Test | Joint, rules: Rules) -> list[int]:
    """The ND that gives each DF."""
    strength = rules.nd(throw.nd) - throw.df(rules)
    return [strength + df for df in _DFS]


class Suggest(Advice[Rules], frozen=True, kw_only=True):
    question = Question(
        name="acoes.suggest",
        title=_("Which ND?"),
        summary=_("The ND that gives a character or a party about the chance that you want."),
        words={"pt": "sugerir", "es": "sugerir"},
        throws=(Test, Joint),
        varies={"nd": 0, "combat": False},
    )

    chance: Wanted

    def advise(self, throw: Test | Joint, rules: Rules, budget: int) -> AdviceResult:
        from proeza.rules.sweep import Axis, Sweep

        nds = Axis.of(formula("ND"), _nds(throw, rules))
        sweep = Sweep.of(lambda nd: throw.replace(nd=nd).odds(rules=rules).success, nds)
        best = sweep.nearest(self.chance, neighbours=len(_DFS))
        chosen, chance = throw.replace(nd=best.value), fraction_text(best.chance)
        blocks = best.blocks(lambda nd: formula("ND {nd}", nd=nd), chosen.statement(rules))
        return self.answer(
            (*blocks, note(_PARTIALS)), nd=best.value, df=chosen.df(rules), chance=chance
        )


class HeatMap(Advice[Rules], frozen=True, kw_only=True):
    question = Question(
        name="acoes.heatmap",
        title=_("Chance of success by class and ND"),
        summary=_("A heat map of the chance of success, by class and ND."),
        words={"pt": "mapa-de-calor", "es": "mapa-de-calor"},
        throws=(Test,),
        varies={"nd": 0, "ca": 0, "combat": False, "upgrade_ten": False},
        is_heat_map=True,
    )

    def advise(self, throw: Test, rules: Rules, budget: int) -> AdviceResult:
        from proeza.rules.sweep import Axis, Sweep

        classes = sorted(rules.classes, key=rules.classes.__getitem__)
        tests = [throw.replace(ca=name) for name in classes]
        sweep = Sweep.of(
            lambda nd, column: tests[column].replace(nd=nd).odds(rules=rules).success,
            Axis.of(formula("ND"), {nd for test in tests for nd in _nds(test, rules)}),
            Axis.of(_("Class"), range(len(classes))),
        )
        heat = replace(sweep.grid(), columns=tuple(classes))
        terms = _("Bonus {bonus}, reducer {reducer}", bonus=throw.bonus, reducer=throw.reducer)
        return self.answer([note(terms, _PARTIALS)], heat)


class Team(Advice[Rules], frozen=True, kw_only=True):
    question = Question(
        name="acoes.team",
        title=_("Who should join in?"),
        summary=_("The party with the best chance in a joint action. The first one named leads."),
        words={"pt": "equipe", "es": "equipo"},
        throws=(Joint,),
    )

    def advise(self, throw: Joint, rules: Rules, budget: int) -> AdviceResult:
        every = parties(throw, rules, budget)
        best = max(every, key=lambda party: party.odds.success)  # the first, so the smallest
        names = [throw.members[seat].name for seat in best.seats]
        who = all_of(names) if len(names) > 1 else _("{name}, alone", name=names[0])
        bars = (
            bar(
                Outcome(
                    _.plural(
                        "{n} character, DF {df}",
                        "{n} characters, DF {df}",
                        len(party.seats),
                        df=party.df,
                    ),
                    "good" if party is best else "neutral",
                ),
                party.odds.success,
            )
            for party in every
        )
        chance = _("Chance of success: {chance}", chance=percent(best.odds.success))
        blocks = (
            line(Verdict(who, "good" if best.odds.success else "bad"), chance),
            *best.odds.terms.statement(rules),
            Chart(tuple(bars)),
            note(_("Each bar is the best party of its size."), _PARTIALS),
        )
        return self.answer(
            blocks, members=names, df=best.df, chance=fraction_text(best.odds.success)
        )
