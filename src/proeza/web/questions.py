"""What the advice pages share, in a campaign or outside one: questions, forms and answers."""

from collections.abc import Callable, Iterable, Mapping
from typing import Annotated, Any, TypeAlias

from markupsafe import Markup
from msgspec import Struct
from msgspec.structs import replace

from proeza.render import heat
from proeza.reports.report import Line, Report, Verdict
from proeza.rules.advice import Advice, AdviceResult, Question
from proeza.rules.attempts import within
from proeza.rules.game import Game
from proeza.rules.throw import AnyThrow
from proeza.terms.fields import Field, Term
from proeza.terms.kinds import NumberOrName, Whole
from proeza.terms.per_class import per_class
from proeza.text import Catalogue, Language, ProezaError, choose, formula
from proeza.web.forms import Control, controls
from proeza.web.limits.compute import compute_pool
from proeza.web.replies.failures import CaughtRefusal, named_by_address
from proeza.web.replies.pages import attachment
from proeza.web.visitors import Request, Response, language

_ = Catalogue(__name__)

AnyAdvice: TypeAlias = type[Advice[Any]]

_USUAL_CHANCES = tuple((str(n), formula(f"{n}%")) for n in (25, 50, 75, 90))


def questions(game: Game) -> tuple[AnyAdvice, ...]:
    """The game's advice, heat maps last, with a question about tries if any throw allows them."""
    retried = tuple(throw for throw in game.throws if throw.info.may_retry)
    kinds = (*game.advice, *([_tries(retried[0], game.key, retried)] if retried else []))
    return tuple(sorted(kinds, key=lambda kind: kind.question.is_heat_map))


@per_class
def _tries(_first: type[AnyThrow], game: str, throws: tuple[type[AnyThrow], ...]) -> AnyAdvice:
    class Tries(Advice[Any], frozen=True, kw_only=True):
        question = Question(
            name=f"{game}.tries",
            title=_("How many tries?"),
            summary=_("The chance of succeeding at least once, when a failure can be tried again."),
            throws=throws,
        )

        attempts: Annotated[int, Term(Whole(1, 100), _("Tries"), _("From 1 to 100."))] = 3

        def advise(self, throw: AnyThrow, rules: Any, budget: int) -> AdviceResult:
            odds = within(throw, self.attempts, rules, budget)
            return self.answer(odds.report().blocks, **odds.data())

    return Tries


def named(kinds: Iterable[AnyAdvice], name: str) -> AnyAdvice:
    """The question that an address names, or else the first."""
    if not (known := {kind.question.name: kind for kind in kinds}):
        message = _("This game has no throw that succeeds or fails, so there is no advice for it.")
        raise ProezaError("not_found", message)
    with named_by_address():
        return choose(name or next(iter(known), ""), known, _("a question"))


def asked_of(kind: AnyAdvice, throw: type[AnyThrow]) -> tuple[Field, ...]:
    """The throw's terms that bear on the question."""
    return tuple(filter(kind.question.asks, throw.fields()))


def own_controls(kind: AnyAdvice, options: Mapping[str, Any]) -> list[Control]:
    """Controls for the question's own terms."""
    return [
        replace(each, widget="pick", chips=_USUAL_CHANCES) if each.field.key == "chance" else each
        for each in controls(kind.fields(), options)
    ]


def _varied(kind: AnyAdvice, throw: type[AnyThrow]) -> list[Field]:
    question = kind.question
    covers = throw in question.throws and not question.is_heat_map
    return [field for field in throw.fields() if covers and field.key in question.varies]


def difficulty_found(kind: AnyAdvice, throw: type[AnyThrow]) -> str | None:
    """The key of the throw's difficulty, if that is what the question finds."""
    fields = _varied(kind, throw)
    return next((f.key for f in fields if isinstance(f.term.kind, NumberOrName)), None)


def weighing(game: Game, throw: type[AnyThrow], seat: int, declaration: str) -> Question | None:
    """The question that weighs what this seat may declare, if there is one."""
    for kind in game.advice:
        if any(f.key == declaration and f.term.seat == seat for f in _varied(kind, throw)):
            return kind.question
    return None


class AdviceReply(Struct, frozen=True):
    advice_result: AdviceResult | None = None
    error: ProezaError | None = None
    #: What may be posted, which is nothing if the answer rests on a secret sheet.
    post: Report | None = None

    @property
    def words(self) -> Report:
        """All but the heat map."""
        return Report(None, self.advice_result.blocks if self.advice_result else ())

    @property
    def headline(self) -> Report:
        """The verdict, or else the last line, to keep in sight while the form is filled in."""
        lines = [b for b in self.words.blocks if isinstance(b, Line) and b.role == "body"]
        decisive = [each for each in lines if any(isinstance(p, Verdict) for p in each.parts)]
        return Report(None, tuple(decisive[:1] or lines[-1:]))

    def picture(self, tongue: Language) -> Markup:
        if not (self.advice_result and self.advice_result.heat):
            return Markup()
        return Markup(heat.svg(self.advice_result.heat, tongue))


async def answered(request: Request, work: Callable[[int], AdviceReply]) -> AdviceReply:
    """The answer within the server's budget, or the reason that there is none."""
    with CaughtRefusal() as caught:
        return await compute_pool(request).run(work)
    return AdviceReply(error=caught.error)


def download(request: Request, answer: AdviceReply) -> Response:
    """The answer's heat map as the file that `?format=` asks for."""
    if answer.error:
        raise answer.error
    form, tongue = request.query_params["format"], language(request)
    if not (answer.advice_result and answer.advice_result.heat and form in ("svg", "csv")):
        raise ProezaError("usage", _("Only a heat map can be downloaded, as SVG or CSV."))
    name = f"{answer.advice_result.question.name.replace('.', '-')}.{form}"
    grid = answer.advice_result.heat
    caption = Report(answer.advice_result.question.title, answer.advice_result.blocks)
    if form == "svg":
        return attachment([heat.svg(grid, tongue, caption).encode()], name, "image/svg+xml")
    return attachment([heat.csv(grid, tongue, caption).encode("utf-8-sig")], name, "text/csv")
