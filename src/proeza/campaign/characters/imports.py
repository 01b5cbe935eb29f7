"""Adding and updating characters from a spreadsheet or a pasted sheet."""

from collections.abc import Sequence
from typing import Annotated

from msgspec import Struct
from msgspec.structs import replace

from proeza.campaign.characters.editing import (
    Confirm,
    confirmed,
    publication,
    save_or_propose,
    save_sheets,
)
from proeza.campaign.characters.older_sheets import with_first_import
from proeza.campaign.context import Command, CommandContext, Verbs
from proeza.campaign.state.records import Actor, Character
from proeza.sheets.changes import Clash, merged
from proeza.sheets.paste import paste_sheet
from proeza.sheets.rows import Imported, import_sheets
from proeza.sheets.sheet import Sheet
from proeza.tabular.rows import Row
from proeza.terms.campaign_kinds import Pasted
from proeza.terms.fields import Term
from proeza.terms.kinds import NAME
from proeza.text import Catalogue, Message, at_most, fold, formula, joined

_ = Catalogue(__name__)

_MOST_LISTED = 12


class ImportedSheet(Struct, frozen=True):
    """A sheet as an import would leave it, and as it is now if the character exists."""

    sheet: Sheet
    character: Character | None = None
    before: Sheet | None = None


class ImportPlan(Struct, frozen=True):
    sheets: list[ImportedSheet]
    notices: list[Message]
    #: What has changed on a sheet since its import, and would be overwritten.
    doubts: list[Message]


class ImportSheets(Struct, frozen=True, omit_defaults=True):
    """The rows of a spreadsheet of characters. Importing again updates."""

    rows: list[Row]
    confirm: bool = False
    #: The file's name, which may say that it holds enemies.
    title: str = ""
    #: The names of the sheets that players may see, where the narrator has said so of each.
    public: tuple[str, ...] | None = None
    verb = "import"
    for_players = False

    def decide(self, context: CommandContext) -> None:
        _write(context, self)

    def plan(self, context: CommandContext, *, confirm: bool) -> ImportPlan:
        sheets = [sheet for _character, sheet in context.state.roster()]
        layout, rules = context.game.layout, context.state.rules()
        read = import_sheets(self.rows, sheets, layout, rules, confirm=confirm, title=self.title)
        return _plan(context, read, self.public)


class Paste(Command, frozen=True, kw_only=True):
    verb = "paste"
    translated = Verbs("colar", "pegar")
    summary = _("Add or update a character from a sheet pasted from a forum profile.")
    for_players = True

    text: Annotated[str, Term(Pasted(), _("Sheet"), _("The sheet, as copied from the forum."))]
    name: Annotated[str, Term(NAME, _("Name"), _("The name, if the sheet has none."))] = ""
    confirm: Confirm = False
    #: As in `ImportSheets`.
    public: tuple[str, ...] | None = None

    def decide(self, context: CommandContext) -> None:
        _write(context, self)

    def plan(self, context: CommandContext, *, confirm: bool) -> ImportPlan:
        sheets = [sheet for _character, sheet in _roster(context)]
        layout, rules = context.game.layout, context.state.rules()
        read = paste_sheet(self.text, sheets, layout, rules, name=self.name, confirm=confirm)
        return _plan(context, read, self.public)


def _write(context: CommandContext, command: ImportSheets | Paste) -> None:
    def read(confirm: bool) -> tuple[ImportPlan, list[Message]]:
        plan = command.plan(context, confirm=confirm)
        changes = ((each.before, each.sheet) for each in plan.sheets if each.before)
        return plan, [*publication(changes), *plan.doubts]

    plan = confirmed(read, command.confirm)
    context.notices += plan.notices
    if context.viewer.narrates:
        save_sheets(context, [(each.character, each.sheet) for each in plan.sheets])
        return
    for each in plan.sheets:
        was = (each.character, each.before) if each.character and each.before else None
        save_or_propose(context, was, each.sheet)


def _roster(context: CommandContext) -> list[Actor]:
    """The sheets that the viewer may write over."""
    roster = context.state.roster()
    return [pair for pair in roster if context.sees(pair[0]) and context.viewer.plays(pair[0].id)]


def _plan(context: CommandContext, read: Imported, public: Sequence[str] | None) -> ImportPlan:
    known = {fold(sheet.name): (character, sheet) for character, sheet in _roster(context)}
    shown = set(map(fold, public or ()))
    sheets, kept, overwritten = [], list[Message](), list[Message]()
    for written in read.sheets:
        key = fold(written.name)
        sheet = written if public is None else replace(written, npc=key not in shown)
        if key not in known:
            sheets.append(ImportedSheet(sheet))
            continue
        character, before = known[key]
        remembered = with_first_import(context.state, character.id, before)
        merge = merged(remembered, sheet, context.game.layout)
        sheets.append(ImportedSheet(merge.sheet, character, before))
        kept += (_clash(sheet, each) for each in merge.kept)
        overwritten += (_clash(sheet, each) for each in merge.overwritten)
    stays = _("Changed since the last import, and left as it is: {values}.", values=_listed(kept))
    goes = _(
        "This overwrites what has changed since the last import: {values}.",
        values=_listed(overwritten),
    )
    notices = [*read.notices, stays] if kept else read.notices
    return ImportPlan(sheets, notices, [goes] if overwritten else [])


def _clash(sheet: Sheet, clash: Clash) -> Message:
    now, wanted = (formula("–") if each is None else each for each in clash[1:])
    name = _("Level") if clash.name == "level" else clash.name
    return _("{who}, {name} {now} (the file has {n})", who=sheet.name, name=name, now=now, n=wanted)


def _listed(values: Sequence[Message]) -> Message:
    return joined(at_most(values, _MOST_LISTED), "; ")
