"""`proeza forum turn`: paste a thread, confirm its rolls, and get the next post."""

import sys
from collections.abc import Iterator
from itertools import chain
from typing import Annotated, Any

from msgspec.structs import replace

from proeza.campaign.calls.words import call_title, seat_name
from proeza.campaign.forum.match_words import (
    match_data,
)
from proeza.campaign.forum.outcomes import OutcomeChoice
from proeza.campaign.forum.recording import RecordTurn
from proeza.cli.commands import CliCommand, Games, Options
from proeza.cli.console import Console, Output
from proeza.cli.files import contents
from proeza.cli.forum.matches import FILE, Doubts, Numbers, Pairs, match_blocks
from proeza.cli.in_campaign import (
    DB,
    MISSION,
    PUBLIC_URL,
    WHICH,
    note_recorded,
    open_campaign,
    public_address,
)
from proeza.cli.posting import LIMIT, LONG, show_block
from proeza.readers.decoding import decode
from proeza.readers.threads import read_thread
from proeza.reports.report import Block, Heading, Report, line, note
from proeza.service.forum import (
    TurnOutcome,
    TurnPreview,
    narrowed_to_thread,
    news,
    note_posted,
    preview_turn,
)
from proeza.terms.fields import Term
from proeza.text import Catalogue, Language, all_of, formula

_ = Catalogue(__name__)


class _Rulings(Pairs, frozen=True):
    placeholder = "N=NAME"


class _Turn(Doubts, frozen=True, kw_only=True):
    """Those options, and the narrator's decisions about the outcomes."""

    rule: Annotated[
        dict[str, str] | None,
        Term(_Rulings(), _("Ruling"), _("A ruling that a call offers, as in 12=raise-ten.")),
    ] = None
    close: Annotated[
        tuple[str, ...],
        Term(Numbers(), _("Close"), _("Close a group's action with the dice that are in.")),
    ] = ()
    hold: Annotated[
        tuple[str, ...],
        Term(Numbers(), _("Hold"), _("Record this hidden call's dice, but do not publish it.")),
    ] = ()
    publish: Annotated[
        tuple[str, ...],
        Term(Numbers(), _("Publish"), _("Publish a hidden call that was held in an earlier turn.")),
    ] = ()
    reveal: Annotated[
        tuple[str, ...], Term(Numbers(), _("Reveal"), _("Reveal the hidden terms too."))
    ] = ()
    drop: Annotated[
        tuple[str, ...],
        Term(Numbers(), _("Drop"), _("Stop waiting for this call, which is then void.")),
    ] = ()

    def outcomes(self) -> dict[str, OutcomeChoice]:
        rule = {
            key: tuple(names.replace(",", " ").split()) for key, names in (self.rule or {}).items()
        }
        flags = {x: getattr(self, x) for x in ("close", "drop", "hold", "publish", "reveal")}
        return {
            key: OutcomeChoice(rule.get(key, ()), **{x: key in keys for x, keys in flags.items()})
            for key in chain(rule, *flags.values())
        }


def command(games: Games) -> CliCommand:
    return CliCommand(
        "turn",
        _("Read a thread's dice, publish what is complete, and print the next post."),
        [WHICH, FILE, MISSION, *_Turn.fields(), LONG, LIMIT, DB, PUBLIC_URL],
        lambda console, options: _run(console, options, games),
        aliases=("turno",),
    )


def _run(console: Console, options: Options, games: Games) -> None:
    asked = _Turn.read({field.key: options.get(field.key) for field in _Turn.fields()})
    limit = LIMIT.read(options[LIMIT.key]) if LIMIT.key in options else None
    public_url = public_address(options)
    with contents(options[FILE.key]) as data:
        thread = read_thread(decode(data))
    with open_campaign(options, games) as whole:
        campaign = narrowed_to_thread(whole, thread)
        note_posted(campaign, thread)
        choices, outcomes = asked.choices(campaign.game), asked.outcomes()
        turn = RecordTurn(thread, choices, asked.address, outcomes=outcomes, publishes=True)
        preview = preview_turn(campaign, turn, strict=True)
        if not asked.confirm:
            _for_narrator(console, preview, Report(None, tuple(_preview(preview))))
            return
        written = campaign.run(replace(turn, shown=preview.fingerprint))
        note_recorded(console, written.entries)
        if console.wants_json:
            console.dump([_data(preview, console.language) | written.data(console.language)])
            return
        matches = preview.matching.matches
        if left := tuple(one for one in matches if one.is_question and not one.is_settled):
            blocks = match_blocks(replace(preview.matching, matches=left))
            _for_narrator(console, preview, Report(_("Left out, still in doubt"), tuple(blocks)))
        fresh = news(campaign, None, public_url, long=LONG.key in options)
    if fresh.reports:
        show_block(console, fresh.reports, limit)
    else:
        console.aside(_("Nothing has happened since entry {n}.", n=fresh.after))
    for message in written.notices:
        console.aside(message)


def _for_narrator(console: Console, preview: TurnPreview, report: Report) -> None:
    """It may hold hidden terms, so it stays out of anything that is printed for posting."""
    if console.is_for_posting:
        console.write(Console(console.language, Output()).rendered(report), sys.stderr)
    else:
        console.answer(report, _data(preview, console.language))


def _preview(preview: TurnPreview) -> Iterator[Block]:
    matching = preview.matching
    current = tuple(one for one in matching.matches if not one.earlier or one.status != "recorded")
    if current or not matching.matches:
        yield from match_blocks(replace(matching, matches=current))
    for outcome in preview.outcomes:
        call = outcome.call
        hidden = call.kind.info.hidden if call.hidden else None
        yield line(Heading(call.action or call.kind.info.title), call.trait, hidden)
        yield from outcome.report.blocks
        yield from _offers(outcome)
    for outcome in (*preview.waiting, *preview.hidden):
        yield from _offers(outcome)
    if preview.entries:
        yield line(_("Nothing is recorded yet. Add --confirm to record this and get the post."))
    else:
        yield line(_("There is nothing new to record."))


def _offers(outcome: TurnOutcome) -> Iterator[Block]:
    turn = outcome.turn
    for ruling in turn.rulings:
        yield note(ruling.label, formula("--rule {key}={name}", key=turn.key, name=ruling.name))
    if turn.may_close:
        yield note(_("Close with the dice that are in"), formula("--close {key}", key=turn.key))
    if turn.is_held:
        yield note(_("Not published yet"), formula("--publish {key}", key=turn.key))
    if turn.may_drop and outcome.call.status == "waiting":
        waits = _("Still to roll: {names}", names=all_of(map(seat_name, outcome.call.seats)))
        yield note(waits, outcome.call.action, formula("--drop {key}", key=turn.key))
    if turn.may_reveal and outcome.call.hidden and not turn.may_hold:
        hidden = call_title(outcome.call), outcome.call.kind.info.hidden
        yield note(*hidden, formula("--reveal {key}", key=turn.key))


def _data(preview: TurnPreview, language: Language) -> dict[str, Any]:
    rolls = (each for found in preview.matching.matches for each in match_data(found, language))
    return {
        "rolls": sorted(rolls, key=lambda roll: roll["roll"]),
        "outcomes": [
            {
                "key": each.turn.key,
                "call": each.turn.number,
                "outcome": None if each.turn.rerolled else each.call.outcome,
                "rulings": [ruling.name for ruling in each.turn.rulings],
                "may_close": each.turn.may_close,
                "held": each.turn.is_held,
            }
            for each in preview.outcomes
        ],
    }
