"""`proeza forum read`: the dice in a saved thread, and the calls that they answer."""

import sys
from collections.abc import Iterator

from proeza.campaign.forum.match_words import (
    dice_words,
    match_data,
)
from proeza.campaign.forum.matches import Matching
from proeza.campaign.forum.recording import RecordTurn
from proeza.campaign.forum.thread import Thread
from proeza.cli.commands import CliCommand, Games, Options
from proeza.cli.console import Console, Output
from proeza.cli.files import contents
from proeza.cli.forum.matches import FILE, NO_DICE, Doubts, match_blocks
from proeza.cli.in_campaign import (
    CAMPAIGN,
    DB,
    MISSION,
    PUBLIC_URL,
    check_outside,
    note_recorded,
    open_campaign,
    public_address,
    show_entries,
)
from proeza.cli.posting import LONG, show_block
from proeza.readers.decoding import decode
from proeza.readers.threads import read_thread
from proeza.reports.report import Block, Report, line
from proeza.service.forum import for_posting, match_rolls, narrowed_to_thread, note_posted
from proeza.text import Catalogue

_ = Catalogue(__name__)


def command(games: Games) -> CliCommand:
    def run(console: Console, options: Options) -> None:
        with contents(options[FILE.key]) as data:
            thread = read_thread(decode(data))
        if CAMPAIGN.key in options:
            _in_campaign(console, thread, options, games)
            return
        check_outside(options, (*Doubts.fields(), MISSION))
        lines = [
            line(roll.who, dice_words([roll]), _("quoted") if roll.quoted else None)
            for roll in thread.rolls
        ]
        report = Report(None, tuple(lines or [NO_DICE]))
        console.answer(report, [roll.data() for roll in thread.rolls])

    return CliCommand(
        "read",
        _("Find the forum's dice in a thread, and match them to a campaign's calls."),
        [FILE, CAMPAIGN, MISSION, *Doubts.fields(), LONG, DB, PUBLIC_URL],
        run,
        aliases=("ler", "leer"),
    )


def _in_campaign(console: Console, thread: Thread, options: Options, games: Games) -> None:
    answers = Doubts.read({field.key: options.get(field.key) for field in Doubts.fields()})
    public_url = public_address(options)
    with open_campaign(options, games) as whole:
        campaign = narrowed_to_thread(whole, thread)
        choices = answers.choices(campaign.game)
        matching = match_rolls(campaign, thread, choices)
        written = None
        if answers.confirm:
            written = campaign.run(RecordTurn(thread, choices, answers.address))
            note_posted(campaign, thread)
            note_recorded(console, written.entries)
            matching = match_rolls(campaign, thread, choices)
        report = Report(None, tuple(_blocks(matching, confirmed=answers.confirm)))
        if console.wants_json:
            rolls = (d for one in matching.matches for d in match_data(one, console.language))
            console.dump([sorted(rolls, key=lambda roll: roll["roll"])])
        elif console.is_for_posting:  # the matches are for the narrator, and stay out of the post
            console.write(Console(console.language, Output()).rendered(report), sys.stderr)
            if written and written.entries:
                show_block(
                    console,
                    for_posting(campaign, written, public_url, long=LONG.key in options),
                    None,
                )
        else:
            console.show(report)
            if written and written.entries:
                console.write("")
                show_entries(console, written.entries, public_url)
        for message in written.notices if written else ():
            console.aside(message)


def _blocks(matching: Matching, *, confirmed: bool) -> Iterator[Block]:
    yield from match_blocks(matching)
    count = sum(found.status in ("ready", "test") for found in matching.matches)
    if count and not confirmed:
        yield line(
            _.plural(
                "Nothing is recorded yet. Add --confirm to record {n} answer.",
                "Nothing is recorded yet. Add --confirm to record {n} answers.",
                count,
            )
        )
