"""A free roll that names a sheet's values, such as `1d20+Força`, turned into plain notation."""

import re
from collections.abc import Mapping
from contextlib import suppress

from proeza.dice.editions import EDITION, as_written_today
from proeza.dice.expression import parse, with_suggestions
from proeza.dice.formulas.computed import GroupReader, filled
from proeza.dice.formulas.names import DICE_WORD, NAME
from proeza.dice.labels import read_label
from proeza.dice.limits import bounds
from proeza.dice.modifiers import checked
from proeza.dice.parser import RollParser, opening
from proeza.dice.scanner import Scanner
from proeza.dice.spelling import spelt
from proeza.dice.tree import Node, dice_in, rolls_no_die
from proeza.text import Catalogue, ProezaError, any_of, fold, nearest, quoted

_ = Catalogue(__name__)

# Where a name may end: after a sign, or after the last letter of a word.
_END = re.compile(r"[^\w\s\u0300-\u036f]|[\w\u0300-\u036f](?![\w\u0300-\u036f])")
_NOT_A_NAME = re.compile(rf"(?:{DICE_WORD.pattern}|df)(?!\w)|d[%(]|(?:floor|ceil|abs|min|max) *\(")
_MOST_WORDS = 12


def with_values(
    text: str, values: Mapping[str, int], edition: int = EDITION
) -> tuple[str, tuple[str, ...]]:
    """`text` with a number in place of each name, and the names used, as `values` spells them.

    Names ignore case and accents. A text that is a valid roll as it stands comes back unchanged,
    so in `1d20 Força` the word is a label. Any other refusal is that of `parse`. A text that was
    stored under an earlier `edition` comes back as it is written today.
    """
    try:
        parse(plain := as_written_today(text, edition))
    except ProezaError as error:
        refusal = error
    else:
        return plain, ()
    scanner, repeats = opening(text)
    parser = _NamingParser(scanner, repeats, values)
    try:
        root = parser.expression()
        if edition == EDITION:
            read_label(scanner, root, repeats)
    except ProezaError as error:
        if not values or not (parser.used or error.code in ("unknown_name", "ambiguous_name")):
            raise refusal from None
        raise with_suggestions(error) from None
    if parser.used and rolls_no_die(root):
        message = _(
            "{roll} has no dice. Write them too, as in {example}.",
            roll=quoted(text),
            example=f"1d20+{next(iter(parser.used))}",
        )
        raise ProezaError("invalid_notation", message)
    plain = as_written_today(scanner.replacing_each(parser.replacements), edition)
    parse(plain)
    return plain, tuple(parser.used)


def with_names(text: str, names: Mapping[str, str]) -> str:
    """`text` with each name that it uses spelt as `names` has it. A label stays as it is."""
    scanner, repeats = opening(text)
    parser = _NamingParser(scanner, repeats, dict.fromkeys(names, 1))
    with suppress(ProezaError):  # a name that the game no longer has, or never had
        parser.expression()
    changes = [(at, end, names[name]) for at, end, name in parser.places if names[name] != name]
    return scanner.replacing_each(changes)


def _key(text: str) -> str:
    """As `fold`, but a hyphen is no space: `Ataque-2` must not be taken for `Ataque 2`."""
    return "-".join(map(fold, text.split("-")))


class _NamingParser(RollParser):
    """Reads a roll with names, and notes what to write in place of each."""

    def __init__(self, scanner: Scanner, repeats: int, values: Mapping[str, int]) -> None:
        super().__init__(scanner, repeats)
        self._values = values
        self._names: dict[str, list[str]] = {}
        for name in values:
            self._names.setdefault(_key(Scanner(name).text), []).append(name)
        self.used: dict[str, None] = {}
        #: Where each name starts and ends.
        self.places: list[tuple[int, int, str]] = []
        self.replacements: list[tuple[int, int, str]] = []

    def _leaf(self, at: int) -> Node | None:
        scanner = self._scanner
        if scanner.peek(NAME) and not scanner.peek(_NOT_A_NAME):
            return self._value(at)
        group = GroupReader(scanner, self)
        dice = group.read()
        if dice is None:
            return group.numbers.get("count")
        if any(any(dice_in(number)) for number in group.numbers.values()):
            raise scanner.invalid(at, _("The numbers of a group of dice cannot be rolled here."))
        if group.numbers:
            try:
                dice = filled(dice, group.numbers, [bounds(n)[0] for n in group.numbers.values()])
            except ProezaError as error:
                raise scanner.refusal(error.code, at, error.message) from None
            self.replacements = [each for each in self.replacements if each[0] < at]
            self.replacements.append((at, scanner.at, spelt(dice)))
        self._count(at, dice, self._repeats)
        return dice

    def _value(self, at: int) -> int | None:
        scanner = self._scanner
        ends = [end.end() for end in _END.finditer(scanner.text, at)][:_MOST_WORDS]
        keys = {_key(scanner.text[at:end]): end for end in reversed(ends)}
        key = next((key for key in keys if key in self._names), None)
        self._refuse_misspelling(at, keys, key)
        if key is None:
            return None
        name, *alike = self._names[key]
        if any(self._values[other] != self._values[name] for other in alike):
            why = _(
                "{name} could be {names}.",
                name=quoted(scanner.typed(at, keys[key])),
                names=any_of(map(quoted, self._names[key])),
            )
            raise scanner.refusal("ambiguous_name", at, why)
        scanner.at, value = keys[key], self._values[name]
        self.used[name] = None
        self.places.append((at, scanner.at, name))
        checked(scanner, at, value)
        self._write(at, value)
        return value

    def _refuse_misspelling(self, at: int, keys: Mapping[str, int], known: str | None) -> None:
        """With `Força` known, `Força Brutta` must not pass as that name and a label."""
        scanner = self._scanner
        words = [key for key in keys if not re.search(r"[+*/<>=#,]|-(?:\d|$)", key)]
        if known is None:
            rivals = list(self._names)
        else:
            rivals = [key for key in self._names if key.startswith(f"{known} ")]
            words = [key for key in words if key.startswith(f"{known} ")]
        for likeness in (0.85,) if known else (0.85, 0.6):
            for key in words:
                rest = len(known or "")
                by_rest = {rival[rest:]: rival for rival in rivals}
                if close := nearest(key[rest:], by_rest, likeness=likeness):
                    name = self._names[by_rest[close]][0]
                    why = _(
                        "{name} is not on the sheet.", name=quoted(scanner.typed(at, keys[key]))
                    )
                    hint = _("Did you mean {name}?", name=quoted(name))
                    raise scanner.refusal("unknown_name", at, why, hint)
        # An unknown first word is likelier to be a request, as in "roll 2d6".
        if known is None and words and scanner.text[:at].strip():
            why = _("{name} is not on the sheet.", name=quoted(scanner.typed(at, keys[words[-1]])))
            raise scanner.refusal("unknown_name", at, why)

    def _write(self, at: int, value: int) -> None:
        scanner = self._scanner
        before = scanner.text[:at].rstrip()
        if value >= 0:
            self.replacements.append((at, scanner.at, str(value)))
        elif before.endswith("+") and not scanner.next_is("*", "/", "x"):
            self.replacements.append((len(before) - 1, scanner.at, str(value)))
        else:
            self.replacements.append((at, scanner.at, f"({value})"))
