"""A call as its card tells it: who did what, the verdict, the dice and one reason."""

from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from proeza.campaign.calls.call import BlindThrow
from proeza.campaign.calls.dice_words import own_sum
from proeza.campaign.calls.words import call_report, caveats, seat_name
from proeza.campaign.views.call_models import CallView
from proeza.reports.gist import Gist, gist_of
from proeza.reports.report import Line, line, note, notice
from proeza.rules.free_roll import FreeRoll
from proeza.rules.game import Game
from proeza.terms import kinds
from proeza.text import Catalogue, Message, Text, all_of, formula, joined

_ = Catalogue(__name__)


class Summary(Struct, frozen=True):
    """It is read from the call's view alone, so it can give away no secret."""

    who: Text | None
    what: Text
    against: Text | None
    #: The trait, where `what` is an action in words.
    using: Text | None
    #: What was added to it, such as a bonus, and while it waits its difficulty.
    terms: Message | None
    gist: Gist
    #: The number that goes with the verdict, as in `Damage 8`.
    amount: Message | None
    #: What it waits for, or all that is known of a secret throw.
    standing: Message | None

    @property
    def title(self) -> Message:
        """As in `Bruna · Sword → Orc`."""
        deed = joined(filter(None, (self.who, self.what)), " · ")
        return joined([deed, self.against], " → ") if self.against else deed


def summary(call: CallView, game: Game) -> Summary:
    info, is_group = call.kind.info, call.kind.info.seating == "group"
    seats = [seat for seat in call.seats if seat.state != "dropped"]
    trait = game.layout.label(call.trait) if call.trait else None
    free = call.throw if isinstance(call.throw, FreeRoll) else None
    said = call.action or (free and (free.label or free.notation))
    return Summary(
        who=all_of(map(seat_name, seats)) if is_group else seats[0].name or None,
        what=said or trait or info.title,
        against=seat_name(call.opponent) if call.opponent else None,
        using=trait if said else None,
        terms=_terms(call),
        gist=_gist(call, game),
        amount=_amount(call),
        standing=_standing(call),
    )


def _terms(call: CallView) -> Message | None:
    own = call.own_sides
    if (throw := call.throw or (own.throw_at(0) if own else None)) is None:
        return None
    if isinstance(throw, FreeRoll):
        dice = throw.notation.removesuffix(throw.label).rstrip(" #")
        return joined([dice]) if call.throw and (throw.label or call.action) else None
    given, said = throw.options(), list[Text]()
    for field in (field for field in throw.fields() if field.key in given):
        kind, value = field.term.kind, given[field.key]
        is_difficulty = field.key in throw.info.narrators
        if (
            field.term.role not in ("plain", "argument")
            or field.term.seat
            or field.key in ("who", "action")
        ):
            continue
        if is_difficulty and (call.verdict or not call.throw):
            continue
        if isinstance(kind, kinds.Flag) and value:
            said.append(field.title)
        elif isinstance(kind, kinds.Whole | kinds.Sum | kinds.NumberOrName) or (
            is_difficulty and isinstance(kind, kinds.Notation)
        ):
            is_name = isinstance(value, str) and isinstance(kind, kinds.NumberOrName)
            said.append(joined([field.title, kind.label(value) if is_name else value], " "))
    return joined(said, " · ") if said else None


def _gist(call: CallView, game: Game) -> Gist:
    if call.result:
        gist = call.result.gist()
    else:
        names = [seat_name(seat) for seat in call.seats] if call.seats[1:] else []
        dice = gist_of(call_report(call, game).blocks, names).dice
        statement = call.throw.statement(call.rules) if call.throw and not call.verdict else ()
        gist = Gist(call.verdict, dice, gist_of(statement).remarks)
        gist = gist.because(reason) if (reason := own_sum(call)) else gist
        if gist.verdict and names and call.own_sides and 0 in call.own_sides.secret_sides:
            # The only dice on show are the other side's, so it says whose outcome this is.
            words = formula("{name}: {outcome}", name=names[0], outcome=gist.verdict.words)
            gist = replace(gist, verdict=replace(gist.verdict, words=words))
    return replace(gist, remarks=(*_remarks(call, game), *gist.remarks, *caveats(call)))


def _remarks(call: CallView, game: Game) -> Iterator[Line]:
    keeper = game.bookkeeper
    for seat in call.seats:
        spent = list(zip(seat.declared, seat.dice.faces if seat.dice else (), strict=False))
        spent += [(seat.carried.what, seat.carried.face)] if seat.carried else []
        for what, face in spent:
            die = formula("{die} {face}", die=keeper.label(what), face=face)
            whose = seat.name if call.seats[1:] else None
            yield note(whose, die, keeper.reading(what, face, call.rules))
    if remark := call.result.published()[1] if call.result else call.remark:
        yield note(call.kind.info.remarks[remark])
    if call.result and call.seats[1:]:  # the reason of one who rolls alone says so itself
        yield from map(note, call.result.narrators_rulings())
    if call.description and call.outcome is not None:
        yield line(call.description)
    if call.throw and call.verdict and not call.result:
        yield notice(_("This is what was ruled. Today's rules do not explain it."))


def _standing(call: CallView) -> Message | None:
    if call.status == "waiting":
        others = [seat for seat in call.seats if seat.state == "waiting" and not seat.may_answer]
        waits = _("Waiting for {names}", names=all_of(map(seat_name, others))) if others else None
        said = [part for part in (waits, call.progress) if part]
        return joined(said, " · ") if said else None
    if call.kind is BlindThrow:
        return _("Something was rolled in secret.")
    return (
        _("The narrator has yet to publish the outcome.") if call.status == "unpublished" else None
    )


def _amount(call: CallView) -> Message | None:
    """Where the reason is secret, any total that the players get stands in for it."""
    if call.own_sides and call.own_sides.total:
        return call.kind.total_words(call.own_sides.total)
    return call.result.amount() if call.result else None
