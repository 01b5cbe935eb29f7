"""What a log that passed was found to hold, and what could not be checked in it."""

from collections import deque
from collections.abc import Callable, Iterator
from typing import Any

from msgspec import Struct, field
from msgspec.structs import asdict

from proeza.campaign.calls.ruling import Ruling
from proeza.campaign.log import events as e
from proeza.dice import EDITION as DICE_EDITION
from proeza.reports.report import Line, Report, Verdict, line, note, notice
from proeza.sheets.sheet import Sheet
from proeza.terms.fields import as_json
from proeza.text import Catalogue, Message, ProezaError, all_of, at_most

_ = Catalogue(__name__)

_MOST_NAMED = 10


class Verification(Struct, frozen=True, kw_only=True):
    """A log that passed."""

    entries: int
    #: The outcomes that were ruled again, and the throws whose terms this copy does not have.
    rulings: int
    sealed: int
    #: The latest entry for which a receipt was given. Up to it, the log cannot have been rewritten.
    pinned: int | None
    receipt: str
    #: The answers that were voided, and the throws in which the narrator overrode a rule.
    voided_dice: int
    overrides: int
    #: The answers that were rolled by the host or entered by hand, which nothing can prove.
    unproved_dice: int
    #: The throws that used a number which is not on the character's sheet, and the first few.
    off_sheet: int
    off_sheet_entries: tuple[int, ...]

    def data(self) -> dict[str, Any]:
        return {"ok": True} | as_json(self)

    def report(self) -> Report:
        if self.pinned is None:
            verdict = Verdict(_("Consistent, but not pinned"), "mixed")
            caveat = _("Anyone can build a consistent log. Give a receipt from an earlier post.")
        else:
            verdict = Verdict(_("Verified, and pinned up to entry {n}", n=self.pinned), "good")
            caveat = _("Later entries are consistent, but only a later receipt pins them.")
        counts = line(
            _.plural("{n} entry", "{n} entries", self.entries),
            _.plural("{n} ruling made again", "{n} rulings made again", self.rulings),
            _.plural("{n} throw still sealed", "{n} throws still sealed", self.sealed),
        )
        caveats = [] if self.pinned == self.entries else [note(caveat)]
        last = note(_("Last receipt: {receipt}", receipt=self.receipt))
        return Report(None, (line(verdict), counts, *self._reservations(), *caveats, last))

    def _reservations(self) -> Iterator[Line]:
        if self.voided_dice or self.overrides:
            yield notice(
                _.plural("{n} voided die", "{n} voided dice", self.voided_dice),
                _.plural("{n} rule overridden", "{n} rules overridden", self.overrides),
            )
        if self.off_sheet:
            where = all_of(at_most(self.off_sheet_entries, _MOST_NAMED, self.off_sheet))
            yield notice(
                _.plural(
                    "{n} throw used a number that is not on the sheet: entry {where}.",
                    "{n} throws used a number that is not on the sheet: entries {where}.",
                    self.off_sheet,
                    where=where,
                )
            )
        if self.sealed:
            yield note(
                _("Not checked: the outcomes of sealed throws. They are the narrator's word.")
            )
        if self.unproved_dice:
            yield note(
                _.plural(
                    "Not checked: that {n} roll, made by the host or entered by hand, was fair.",
                    "Not checked: that {n} rolls, made by the host or entered by hand, were fair.",
                    self.unproved_dice,
                )
            )


class Audit(Struct):
    """What the checks of a log's events share, while it is being read."""

    #: Called before each piece of work. It may raise `too_costly`.
    tick: Callable[[], None]
    #: Whether the log is to be played on, so that all in it must be fit to show.
    whole: bool

    rulings: int = 0
    sealed: int = 0
    voided_dice: int = 0
    overrides: int = 0
    unproved_dice: int = 0
    off_sheet: int = 0
    off_sheet_entries: tuple[int, ...] = ()
    #: The latest edition of the game that a call was made under.
    edition: int = 1
    #: The seals that the file lacks and no entry has erased: their entry, and whether secret.
    missing: dict[str, tuple[int, bool]] = {}
    erased: set[str] = set()
    #: By call, the rulings that the checks of the entry in hand have made ready.
    ready: dict[int, Ruling | None] = {}
    #: By character, the sheet that was read last, and its seal.
    sheets: dict[int, tuple[str, Sheet | None]] = {}

    #: A check for each effect that is yet to be seen, and whether the entry in hand is one.
    due: deque[Callable[[Any], bool]] = field(default_factory=deque)
    was_due: bool = False

    def note_off_sheet(self, entry: int) -> None:
        self.off_sheet += 1
        self.off_sheet_entries = (*self.off_sheet_entries, entry)[:_MOST_NAMED]

    def verification(self, entries: int, pinned: int | None, receipt: str) -> Verification:
        counts = {k: v for k, v in asdict(self).items() if k in Verification.__struct_fields__}
        return Verification(entries=entries, pinned=pinned, receipt=receipt, **counts)


def wrong(why: Message) -> ProezaError:
    """A failed check. The verifier adds the number of the entry."""
    return ProezaError("wrong_state", why)


def check_dice_edition(edition: int) -> None:
    if edition > DICE_EDITION:
        raise e.newer_log()
