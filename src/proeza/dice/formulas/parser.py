"""The grammar of a formula: a roll's arithmetic, under logic and over names.

expression = both {"or" both}
both       = negated {"and" negated}
negated    = {"not"} comparison
leaf       = dice | name | ("if" | "mod") "(" expression {"," expression} ")"
           | "count" "(" name relation sum ")" | ("highest" | "lowest") "(" name ")"
           | "times" "(" name "," expression ")" | "most" "(" name ")"
"""

import re
from collections.abc import Callable
from typing import cast

from msgspec import Struct

from proeza.dice.formulas.computed import GroupReader, filled
from proeza.dice.formulas.names import AGAINST, DICE_WORD, MOST, NAME, TIMES, WORDS, name_key
from proeza.dice.formulas.tree import (
    LOGIC,
    ComputedDice,
    Count,
    Extreme,
    Formula,
    FormulaLeaf,
    Most,
    Name,
    Part,
    Step,
    TermDice,
    is_dice,
    parts_of,
)
from proeza.dice.grammar import Grammar
from proeza.dice.limits import MOST_CHARACTERS, Bounds, bounds_from
from proeza.dice.scanner import Scanner
from proeza.dice.tree import Comparison, FunctionCall, Node, operands
from proeza.text import Catalogue, Message, ProezaError, nearest, quoted

_ = Catalogue(__name__)

_ARITHMETIC = ("floor", "ceil", "abs", "min", "max")
_EXAMPLES = {
    "if": "(total >= 10, 1d6, 0)",
    "mod": "(total, 10)",
    "count": "(pool >= 7)",
    "highest": "(pool)",
    "lowest": "(pool)",
}
_ARGUMENTS = {"if": 3, "mod": 2}
# Signs from programming languages, and ours for each.
_FOREIGN_SIGNS = {"==": "=", "!=": "<>", "=>": ">=", "=<": "<=", "&": "and", "|": "or"}
_FOREIGN_SIGNS |= {"%": "mod(A, B)", "?": "if(A, B, C)"}
_CALL = re.compile(r" *\(")


class Scope(Struct, frozen=True):
    """What a formula may use."""

    terms: tuple[str, ...] = ()
    steps: tuple[Step, ...] = ()
    dice: bool = True
    #: Whether it may read the other side of an opposed throw, as `against.NAME`.
    against: bool = False
    #: The steps that are not worked out yet, so that a refusal can say so.
    later: tuple[str, ...] = ()
    #: Those of `terms` that hold a roll.
    dice_terms: tuple[str, ...] = ()
    #: Those of `steps` that are worked out once for both sides.
    closing: tuple[str, ...] = ()
    #: What a name must be, for a refusal of one that is not.
    known_as: Message = _("a term or a step")


def parse_formula(text: str, scope: Scope) -> Formula:
    """Read `text`, or refuse it with the position and the nearest known name."""
    if len(text) > MOST_CHARACTERS:
        why = _("A formula can have at most {limit} characters.", limit=MOST_CHARACTERS)
        raise Scanner(" " * MOST_CHARACTERS).past_limit(MOST_CHARACTERS, why)
    try:
        root, sure_dice = _FormulaParser(Scanner(text), scope).whole()
    except ProezaError as error:
        # What the shared grammar suggests is a roll, and it has not been checked as a formula.
        raise ProezaError(error.code, error.message, position=error.position) from None
    parts = list(parts_of(root))
    names = [part for part in parts if isinstance(part, Name)]
    return Formula(
        text,
        root,
        names=frozenset(each.name for each in names if not each.against),
        against=frozenset(each.name for each in names if each.against),
        inspected=frozenset(part.step.name for part in parts if isinstance(part, Count | Extreme)),
        has_dice=any(map(is_dice, parts)),
        sure_dice=sure_dice,
        mentions=tuple(names),
    )


class _FormulaParser(Grammar[FormulaLeaf]):
    _LISTS = ("min", "max", "if", "mod", "times")
    _SEPARATORS = (",", ";")

    def __init__(self, scanner: Scanner, scope: Scope) -> None:
        super().__init__(scanner, sum(step.formula.sure_dice for step in scope.steps))
        self._scope = scope
        self._steps = {step.name: step.formula for step in scope.steps}
        self._names = {name_key(name): name for name in (*scope.terms, *self._steps)}
        self._known: dict[int, tuple[Part, Bounds | None]] = {}

    def whole(self) -> tuple[Part, int]:
        """The tree, and the dice that it is sure to draw."""
        scanner, before = self._scanner, self._drawn
        root = self.expression()
        if scanner.next_is(")"):
            raise scanner.invalid(scanner.skip_spaces(), _("This bracket was never opened."))
        if scanner.text[scanner.at :].strip():
            raise scanner.unexpected(*self._hints())
        return root, self._drawn - before

    def expression(self) -> Part:
        # One loop for all three words, since every call here is repeated for each open bracket.
        either: list[list[Part]] = [[]]
        while True:
            negations = 0
            while self._take_word("not"):
                negations += 1
            part = self._comparison()
            for _each in range(negations and 2 - negations % 2):
                part = FunctionCall("not", (part,))
            either[-1].append(part)
            if self._take_word("or"):
                either.append([])
            elif not self._take_word("and"):
                return _joined("or", [_joined("and", both) for both in either])

    def _take_word(self, word: str) -> bool:
        scanner, before = self._scanner, self._scanner.at
        scanner.skip_spaces()
        match = scanner.take(NAME)
        if match and WORDS.get(name_key(match[0])) == word:
            return True
        scanner.at = before
        return False

    def _leaf(self, at: int) -> Part | None:
        scanner = self._scanner
        word = scanner.peek(NAME)
        if word is None or DICE_WORD.fullmatch(word[0]) or scanner.peek("d[%(]"):
            return self._dice_or_bracket(at)
        key = name_key(word[0])
        if WORDS.get(key) in LOGIC:
            return None
        if not _CALL.match(scanner.text, word.end()):
            name = self._name(at)
            return self._term_dice(at, name) if name.name in self._scope.dice_terms else name
        scanner.at = word.end()
        scanner.take(_CALL)
        if key in _ARITHMETIC:
            return self._bracket(at, key)
        if key in (*TIMES, *MOST):
            return self._of_term(at, scanner.typed(*word.span()), is_most=key in MOST)
        return self._call(at, scanner.typed(*word.span()))

    def _term_dice(self, at: int, name: Name) -> Part:
        self._check_may_roll(at)
        return TermDice(name)

    def _of_term(self, at: int, typed: str, *, is_most: bool) -> Part:
        match self._arguments(at, "times"):
            case [TermDice(term, 1)] if is_most:
                return Most(term)
            case [TermDice(term, 1), times] if not is_most:
                if any(map(is_dice, parts_of(times))):
                    why = _(
                        "The number of times cannot be dice. "
                        "Roll them in an earlier step, and name that step."
                    )
                    raise self._scanner.invalid(at, why)
                return TermDice(term, times)
        held = next(iter(self._scope.dice_terms), "arma")
        why = _(
            "{name} takes a term that holds dice, as in {example}.",
            name=quoted(typed),
            example=f"{typed}({held})" if is_most else f"{typed}({held}, 2)",
        )
        raise self._scanner.invalid(at, why)

    def _check_may_roll(self, at: int) -> None:
        if not self._scope.dice:
            why = _("Dice cannot be rolled here. Roll them in a step, and name that step.")
            why = why if self._scope.steps else _("Dice cannot be rolled here.")
            raise self._scanner.invalid(at, why)

    def _dice_or_bracket(self, at: int) -> Part | None:
        group = GroupReader(self._scanner, self)
        dice = group.read()
        if dice is None:
            return group.numbers.get("count")
        self._check_may_roll(at)
        slots, numbers = tuple(group.numbers), tuple(group.numbers.values())
        written = [number for number in numbers if isinstance(number, int)]
        if len(written) < len(numbers):
            return ComputedDice(dice, slots, numbers)
        try:
            dice = filled(dice, slots, written) if written else dice
        except ProezaError as error:
            raise self._scanner.refusal(error.code, at, error.message) from None
        before = self._drawn
        self._count(at, dice)
        if "if" in self._open:
            self._drawn = before  # another branch may be taken
        return dice

    def _call(self, at: int, typed: str) -> Part:
        word = WORDS.get(name_key(typed))
        if word is None:
            known = [
                *_ARITHMETIC,
                *TIMES,
                *MOST,
                *(form for form in WORDS if WORDS[form] not in LOGIC),
            ]
            why = _("{name} is not a function.", name=quoted(typed))
            hints = _did_you_mean(typed, known)
            if name_key(typed) in self._names:
                hints = [_("To multiply, write *.")]
            raise self._scanner.refusal("unknown_name", at, why, *hints)
        match word, self._arguments(at, word):
            case "count", [Comparison(Name() as step, relation, number)]:
                return Count(self._with_dice(at, step), relation, number)
            case "highest" | "lowest", [Name() as step]:
                return Extreme(self._with_dice(at, step), word == "highest")
            case _, arguments if len(arguments) == _ARGUMENTS.get(word):
                if word == "mod":
                    self._check_divisor(at, self._bounds(arguments[1]))
                return FunctionCall(word, tuple(arguments))
        raise self._scanner.invalid(at, _usage(typed))

    def _with_dice(self, at: int, step: Name) -> Name:
        if step.name not in self._steps or not self._steps[step.name].has_dice:
            why = _("{name} rolls no dice. Name the step that rolls them.", name=quoted(step.name))
            raise self._scanner.invalid(at, why)
        return step

    def _name(self, at: int) -> Name:
        scanner = self._scanner
        against = bool(scanner.take(AGAINST))
        if against and not self._scope.against:
            why = _(
                "The other side can be read only once both sides of an opposed throw have rolled."
            )
            raise scanner.invalid(at, why)
        word = scanner.take(NAME)
        if word is None:
            raise scanner.unexpected(_("A name is needed after the dot."))
        if (name := self._names.get(name_key(word[0]))) is None:
            raise self._unknown(word.start(), scanner.typed(*word.span()))
        if against and name in self._scope.closing:
            why = _("{name} is worked out once, and is no side's own.", name=quoted(name))
            raise scanner.invalid(at, why)
        return Name(name, against)

    def _unknown(self, at: int, typed: str) -> ProezaError:
        key = name_key(typed)
        if key in WORDS and WORDS[key] in _EXAMPLES:
            return self._scanner.invalid(at, _usage(typed))
        if key in map(name_key, self._scope.later):
            why = _(
                "{name} is not worked out yet. A step can only read the steps above it.",
                name=quoted(typed),
            )
            return self._scanner.refusal("unknown_name", at, why)
        why = _("{name} is not {what}.", name=quoted(typed), what=self._scope.known_as)
        hints = _did_you_mean(typed, list(self._names.values()))
        count = re.fullmatch("(.+)(d[0-9]+)", key)
        if count and count[1] in self._names:
            hints = _did_you_mean(typed, [f"({self._names[count[1]]}){count[2]}"], likeness=0)
        elif key == "df":
            hints = [_("Fate dice need a count here, as in 1dF.")]
        return self._scanner.refusal("unknown_name", at, why, *hints)

    def _bounds(self, node: Part) -> Bounds | None:
        if isinstance(node, int):
            return node, node
        if _only_in_formulas(node):
            return None
        # Each bracket around a part asks again. The part is kept so that its id stays its own.
        if id(node) not in self._known:
            parts: tuple[Part, ...] = operands(node)
            of_plain = cast("Callable[[Node], Bounds]", self._bounds)
            is_plain = all(map(self._bounds, parts))
            found = bounds_from(cast("Node", node), of_plain) if is_plain else None
            self._known[id(node)] = node, found
        return self._known[id(node)][1]

    def _x_for_times(self) -> None:
        if times := self._scanner.peek(r" *(x)(?![^\W\d])"):
            raise self._scanner.invalid(times.start(1), _("To multiply, write *."))

    def _missing_operand(self, at: int) -> ProezaError:
        # The first half of a sign such as == has been read as a sign of ours.
        halves = self._hints(at - 1) if at else []
        needed = _("A number, a name or dice are needed, as in 1d20 + bonus.")
        return self._scanner.unexpected(*(halves or self._hints(at) or [needed]))

    def _unclosed(self) -> ProezaError:
        hints = self._hints()
        if self._open[-1] in ("highest", "lowest") and self._scanner.next_is(*self._SEPARATORS):
            hints = [_("To choose among values, write max(A, B) or min(A, B).")]
        return self._scanner.unexpected(*hints) if hints else super()._unclosed()

    def _hints(self, at: int | None = None) -> list[Message]:
        """How to write what stands at the cursor, where it does not fit."""
        rest = self._scanner.text[self._scanner.at if at is None else at :]
        for sign, ours in _FOREIGN_SIGNS.items():
            if rest.lstrip().startswith(sign):
                return [_("Here that is written {sign}.", sign=ours)]
        if rest.lstrip().startswith("#"):
            return [_("A formula has no label and no repeats.")]
        if re.match(r" *d[0-9%(]|[kd][hl]?[^\W\d]", rest):
            return [_("In dice, a name goes in brackets, with no spaces: (n)d6, 1d(n), 4d6kh(n).")]
        return []


def _joined(word: str, parts: list[Part]) -> Part:
    return FunctionCall(word, tuple(parts)) if len(parts) > 1 else parts[0]


def _only_in_formulas(part: Part) -> bool:
    if isinstance(part, FunctionCall):
        return part.name not in _ARITHMETIC
    return isinstance(part, Name | Count | Extreme | ComputedDice | TermDice | Most)


def _usage(typed: str) -> Message:
    example = typed + _EXAMPLES[WORDS[name_key(typed)]]
    return _("{name} is written as in {example}.", name=quoted(typed), example=example)


def _did_you_mean(typed: str, names: list[str], likeness: float = 0.6) -> list[Message]:
    close = nearest(typed, names, likeness=likeness)
    return [_("Did you mean {name}?", name=quoted(close))] if close else []
