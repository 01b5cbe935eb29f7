"""A call as its card tells it: who did what, the verdict, the dice and one reason."""

from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from proeza.campaign.calls.call import BlindThrow
from proeza.campaign.calls.words import call_report, caveats, seat_name
from proeza.campaign.views.call_models import CallView
from proeza.reports.gist import Gist, gist_of
from proeza.reports.report import Line, line, note, notice
from proeza.rules.free_roll import FreeRoll
from proeza.rules.game import Game
from proeza.text import Catalogue, Message, Text, all_of, formula, joined

_ = Catalogue(__name__)


class Summary(Struct, frozen=True):
    """It is read from the call's view alone, so it can give away no secret."""

    who: Text | None
    what: Text
    against: Text | None
    #: The trait, where `what` is an action in words.
    using: Text | None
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
    other = seats[1] if info.seating == "opposed" else call.target
    return Summary(
        who=all_of(map(seat_name, seats)) if is_group else seats[0].name or None,
        what=said or trait or info.title,
        against=seat_name(other) if other else None,
        using=trait if said else None,
        gist=_gist(call, game),
        amount=_amount(call),
        standing=_standing(call),
    )


def _gist(call: CallView, game: Game) -> Gist:
    if call.result:
        gist = call.result.gist()
    else:
        names = [seat_name(seat) for seat in call.seats] if call.seats[1:] else []
        dice = gist_of(call_report(call, game).blocks, names).dice
        statement = call.throw.statement(call.rules) if call.throw and not call.verdict else ()
        gist = Gist(call.verdict, dice, gist_of(statement).remarks)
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
