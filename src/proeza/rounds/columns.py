"""The columns that a round's spreadsheet may have, made from the terms of a game's throws."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby, islice

from proeza.rules.game import Game
from proeza.rules.throw import AnyThrow
from proeza.tabular.cells import cleaned, without_decimals
from proeza.tabular.columns import Column, Headings, Records, read_records
from proeza.tabular.rows import Row
from proeza.terms.fields import Field
from proeza.terms.kinds import Flag, Sum
from proeza.text import Catalogue, ProezaError, any_of, fold, joined, quoted

_ = Catalogue(__name__)

WHO, FACES, GROUP, THROW = "who", "dice", "group", "throw"

_COMMON = {
    WHO: ("Personagem", "Personaje", "Character", "Nome", "Nombre", "Name", "Personagens", "PJ"),
    "action": ("Ação", "Acción", "Action", "Ações", "Acciones"),
    FACES: ("Dado", "Die", "Face", "Faces", "Cara", "Caras", "Resultado do dado", "d10", "d6"),
    GROUP: ("Grupo", "Group", "Equipe", "Equipo", "Team"),
    THROW: ("Lance", "Throw", "Tipo de teste", "Tipo de lance", "Tipo de tirada"),
}
# These head the faces, unless a throw of the game has a term of that name.
_FACES_TOO = ("Dados", "Dice", "Rolagem", "Tirada", "Roll")
# Columns that say nothing of a ruling, even when they hold numbers.
_ASIDE = re.compile(
    r"\W*|id|no?\.?|n°|num(ero)?|index|indice|unnamed.*|colu(mn|na|mna) ?\d+|ordem|orden|order"
    r"|jogador|jugador|player|rodada|ronda|round|turno?|sess?(ao|ion)|post|pagina|page"
    r"|dat[ae]|fecha|not[ae]s?|obs\.?|observa\w+|coment\w+|comments?"
)
_DICE = re.compile(r"\d*[dD]\d\S*")
_ROWS_SEARCHED = 30


def terms_of(throw: type[AnyThrow]) -> list[Field]:
    return [*throw.fields(), *throw.info.picks]


class RoundColumns:
    """A game's columns. Terms of different throws that have one label share a column."""

    def __init__(self, game: Game, extra: Sequence[Field] = ()) -> None:
        self.game = game
        self.extra = extra
        # The names that a game file gives its terms come before ours, which have other spellings.
        authored = (f for throw in game.throws for f in throw.fields() if f.term.alias)
        taken = {fold(name) for field in authored for name in self._names(field)}
        self._spellings = {
            key: [name for name in names if fold(name) not in taken] or [key]
            for key, names in _COMMON.items()
        }
        self._owners = {fold(name): key for key, own in self._spellings.items() for name in own}
        self._together = [{f.key for f in (*terms_of(throw), *extra)} for throw in game.throws]
        self._columns: dict[str, str] = {}
        party = game.rounds.party
        for throw in game.throws:
            for field in terms_of(throw):
                # A group's members come from its rows.
                if not (party and throw is party.throw and field.term.role == "sheet"):
                    self._add(field)
        for field in extra:
            self._add(field)
        self._spellings[FACES] += [name for name in _FACES_TOO if fold(name) not in self._owners]
        self.headings = Headings(
            Column(key, tuple(names), required=key == WHO) for key, names in self._spellings.items()
        )

    def _names(self, field: Field) -> list[str]:
        labels = [field.term.label.text(language) for language in ("pt", "es", "en")]
        spellings = self.game.rounds.spellings.get(field.key, ())
        return [*labels, *spellings, *filter(None, [field.term.alias]), field.key]

    def _add(self, field: Field) -> None:
        if field.key not in self._columns:
            alike = self._owners.get(fold(field.term.label.text("en")), field.key)
            sharing = {key for key, column in self._columns.items() if column == alike}
            is_apart = any(field.key in keys and keys & sharing for keys in self._together)
            self._columns[field.key] = field.key if is_apart else alike
        column = self._columns[field.key]
        for name in self._names(field):
            is_aside = not field.term.alias and _ASIDE.fullmatch(fold(name))
            if fold(name) not in self._owners and not is_aside:
                self._owners[fold(name)] = column
                self._spellings.setdefault(column, []).append(name)

    def column(self, key: str | None) -> str | None:
        """The column that holds the term with this key."""
        return self._columns.get(key or "", key)

    def fields(self, throw: type[AnyThrow]) -> dict[str, Field]:
        """A throw's terms by column."""
        fields = (*terms_of(throw), *self.extra)
        return {self._columns[field.key]: field for field in fields if field.key in self._columns}

    def fit(self, rows: Sequence[Row]) -> int:
        """The most columns that any row near the top of a worksheet names."""
        sheets = groupby(rows, lambda row: row.worksheet)
        tops = (row for _name, own in sheets for row in islice(own, _ROWS_SEARCHED))
        return max(
            (len(set(map(self.headings.key, row.cells)) - {None}) for row in tops), default=0
        )

    def read(self, rows: Iterable[Row], ignore: Sequence[str]) -> Records:
        """The records. An unknown column that looks like a term is refused unless in `ignore`."""
        ignored = set(map(fold, ignore))

        def adopt(heading: str, cells: Sequence[str]) -> None:
            if not cells or fold(heading) in ignored or _ASIDE.fullmatch(fold(heading)):
                return
            hint = self.headings.hint(heading)
            if hint or any(map(_could_be_a_term, cells)):
                unknown = _(
                    "The column {name} is unknown, and might change a ruling.", name=quoted(heading)
                )
                advice = _("Rename it, remove it, or name it as a column to ignore.")
                raise ProezaError("invalid_file", joined([unknown, *hint, advice], " "), "ignore")

        table = read_records(rows, self.headings.columns, adopt)
        for record in table.records:
            for key, heading in record.headings.items():
                if key != WHO and fold(heading) in ignored:
                    del record.cells[key]
        return table


def _could_be_a_term(cell: str) -> bool:
    for kind in (Sum(), Flag()):
        try:
            kind.read(without_decimals(cleaned(cell)))
        except ProezaError:
            continue
        return True
    return _DICE.fullmatch(cell.strip()) is not None


def game_of(rows: Sequence[Row], games: Sequence[Game]) -> Game:
    """The game that knows the most of the sheet's headings."""
    fits = {game.key: RoundColumns(game).fit(rows) for game in games}
    best = [game for game in games if fits[game.key] == max(fits.values())]
    if len(best) > 1:
        RoundColumns(best[0]).read(rows, ())  # a sheet with no header has a better message
        message = _(
            "The columns do not tell whether this is {games}.",
            games=any_of(game.title for game in best),
        )
        raise ProezaError("missing_term", message, "system")
    return best[0]
