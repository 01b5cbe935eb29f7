"""Mechanics said in words or in another tool's spelling, and the notation that each stands for.

Portuguese, Spanish and English are all looked for, whatever the user's language. Nothing here
changes what is rolled: a phrase is refused, and its notation is offered in its place.
"""

import re
import unicodedata
from collections.abc import Callable, Iterator
from itertools import chain
from typing import Final, NamedTuple, TypeAlias

from proeza.dice.spelling import spelt
from proeza.dice.tree import FATE, Chain, Comparison, Dice, Node, dice_in

_NUMBERS = {
    word: number
    for number, words in {
        1: "um uma un uno una one",
        2: "dois duas dos two",
        3: "tres three",
        4: "quatro cuatro four",
        5: "cinco five",
        6: "seis six",
        7: "sete siete seven",
        8: "oito ocho eight",
        9: "nove nueve nine",
        10: "dez diez ten",
        12: "doze doce twelve",
        15: "quinze quince fifteen",
        20: "vinte veinte twenty",
        100: "cem cien hundred",
    }.items()
    for word in words.split()
}
_WORD = f"(?:{'|'.join(_NUMBERS)})"
_START = r"^[ ,;:(\[]*"
_END = r"(?=[ ,;.!)\]]*$)"
_WHOLE = r"(?!\w|[.,/]\d| *[*/x] *\d)"
_NUMBER = rf"(?P<n>[0-9]+|{_WORD}){_WHOLE}"
_DICE = r"[0-9]*d(?:[0-9]+|%|f)"
_DIE_WORD = r"(?:dados?|dice|die)"
# A number in words counts only at the end or before dice: "mais um ataque" is a label.
_VALUE = rf"(?P<n>{_DICE}|[0-9]+|{_WORD}(?:{_END}|(?= {_DIE_WORD} | d\d))){_WHOLE}"
_WITH = r"\b(?:(?:e|y|and) )?(?:(?:com|con|with) )?"
_OF = r" *(?:(?:de|of|a) |[:=] *)?"
_THE = r"(?:(?:os?|as?|el|los|las?|the) )?"
_SIDES = r"(?:[ -]+(?:lados|caras|faces|sides|sided))"
_HIGH = r"maior(?:es)?|mayor(?:es)?|melhor(?:es)?|mejor(?:es)?|ma[i]?s altos?|high(?:est|er)?|best"
_LOW = r"menor(?:es)?|pior(?:es)?|peor(?:es)?|mais baixos?|mas bajos?|low(?:est|er)?|worst"
_KEEP = r"keep(?:ing)?|take|mant(?:e[mrn]|enha|endo|iene|ener)|ficar? com|peg(?:ar?|ue)|guardar?"
_KEEP += r"|conservar?|qued(?:ar?|ate|arse) con"
_DROP = r"drop(?:ping)?|discard|remov\w+|descart\w+|tir(?:ar?|ando)|quit(?:ar?|ando)|elimin\w+"
_DROP += r"|ignor\w+|sem|sin|menos|without"
_WHICH = rf"{_THE}(?:(?P<n>[0-9]+|{_WORD}) )?(?:dados? )?(?:(?P<high>{_HIGH})|(?P<low>{_LOW}))"
_WHICH += r"(?: *(?P<after>[0-9]+))?\b"
_OR_MORE = r"(?: *\+(?! *\d)| (?:ou|o|or) (?:mais|mas|more))"
_GROUP = re.compile(r"\d+d(?:\d+|F)")

#: A rewrite's answer when the words are mechanics, but no spelling can be offered.
_UNKNOWN: Final = ""


class Phrase(NamedTuple):
    """Mechanics found in a label. `dice` is the whole roll with them, or empty if unknown."""

    start: int
    end: int
    dice: str


class _Before:
    """The roll that stands before the label, and ways to spell it with something more."""

    def __init__(self, root: Node, typed: str) -> None:
        self.typed = typed
        self.text = spelt(root)
        self.compares = isinstance(root, Comparison)
        self._left = root.left if isinstance(root, Comparison) else root
        self._right = root.relation + spelt(root.right) if isinstance(root, Comparison) else ""
        self.groups = list(dice_in(root))
        self.ends_in_number = bool(re.search(r"(?:^|(?<![<>])[-+*/(<>=#]) *\d+$", typed))

    def applying(self, sign: str, value: str) -> str:
        left = spelt(self._left)
        if sign in "*/" and isinstance(self._left, Chain) and self._left.is_sum:
            left = f"({left})"
        return f"{left}{sign}{value}{self._right}"

    def last(self, fits: Callable[[Dice], object]) -> Dice | None:
        return next(filter(fits, reversed(self.groups)), None)

    def modifying(self, dice: Dice, modifier: str, count: int | None = None) -> str:
        heads = zip(self.groups, _GROUP.finditer(self.text), strict=True)
        head = next(head for group, head in heads if group is dice)
        new = f"{count or dice.count}d{dice.sides or 'F'}{modifier}"
        return self.text[: head.start()] + new + self.text[head.end() :]


# Gives the roll that was meant, or None if the words only describe the roll as it is.
_Rewrite: TypeAlias = Callable[[_Before, re.Match[str]], str | None]


def _digits(number: str) -> str:
    return str(_NUMBERS.get(number, number))


def _arithmetic(sign: str) -> _Rewrite:
    return lambda before, match: before.applying(sign, _digits(match["n"]))


def _by_two(sign: str) -> _Rewrite:
    return lambda before, _match: before.applying(sign, "2")


def _sides(before: _Before, match: re.Match[str]) -> str | None:
    if not before.ends_in_number:
        return None
    return f"{before.text}d{_digits(match['n'])}" if match["n"] else _UNKNOWN


def _modifiers_number(before: _Before, match: re.Match[str]) -> str | None:
    if before.typed.endswith("!") and int(match["n"]) == before.groups[-1].sides:
        return before.text
    if not re.search(r"(?:k|[kd][hl])$", before.typed):
        return None
    return before.text.removesuffix("1") + match["n"]


def _repeated_dice(before: _Before, match: re.Match[str]) -> str | None:
    if not before.typed.isdecimal():
        return None
    # In `4 d6kh3` the number is how many dice, and in `6 4d6` how many rolls.
    return before.text + "#" * (match["dice"][0] != "d") + match["dice"]


def _repeated(before: _Before, match: re.Match[str]) -> str | None:
    return f"{_digits(match['n'])}#{before.text}"


def _compared(relation: str) -> _Rewrite:
    def rewrite(before: _Before, match: re.Match[str]) -> str | None:
        if before.compares or before.last(lambda dice: dice.target):
            return None
        number = int(_digits(match["n"]))
        # In a pool, a number that one die can reach is a target for each die.
        pool = before.last(lambda dice: dice.count > 2 or (dice.count, dice.sides) == (2, 10))
        if pool and relation in (">=", "<=") and number <= pool.sides:
            return before.modifying(pool, f"{relation[0] * 2}{number}")
        return f"{before.text}{relation}{number}"

    return rewrite


def _signed_comparison(before: _Before, match: re.Match[str]) -> str | None:
    if match["sign"] in (">>", "<<") and before.groups:
        return before.modifying(before.groups[-1], match["sign"] + match["n"])
    return f"{before.text}{match['sign']}{_digits(match['n'])}"


def _advantage(before: _Before, match: re.Match[str]) -> str | None:
    if before.last(lambda dice: dice.selection) or re.search("max|min", before.text):
        return None
    dice = before.last(lambda dice: dice.sides == 20) or before.last(lambda dice: dice.sides)
    if dice is None:
        return None  # with Fate dice, creating an advantage is an action
    kept = 1 if (dice.count, dice.sides) == (2, 20) else dice.count
    return before.modifying(dice, f"{'kl' if match['worse'] else 'kh'}{kept}", kept + 1)


def _selecting(before: _Before, kind: str, number: str | None) -> str | None:
    named = int(_digits(number or "1"))
    pool = before.last(lambda dice: dice.count > named > 0 and not dice.selection)
    return before.modifying(pool, f"{kind}{named}") if pool else None


def _selection(letter: str) -> _Rewrite:
    def rewrite(before: _Before, match: re.Match[str]) -> str | None:
        kind = letter + ("h" if match["high"] else "l")
        return _selecting(before, kind, match["n"] or match["after"])

    return rewrite


def _selection_as(kind: str) -> _Rewrite:
    return lambda before, match: _selecting(before, kind, match["n"])


def _middle(before: _Before, _match: re.Match[str]) -> str | None:
    pool = before.last(lambda dice: dice.count > 2 and not dice.selection)
    if pool is None:
        return None
    each = pool.count // 2
    return before.modifying(pool, f"dl{each}dh{each}") if pool.count % 2 else _UNKNOWN


def _detached(before: _Before, match: re.Match[str]) -> str | None:
    modifier = match["modifier"].replace(" ", "")
    return before.modifying(before.groups[-1], modifier) if before.groups else None


def _exploding(before: _Before, match: re.Match[str]) -> str | None:
    dice = before.last(lambda dice: dice.sides != FATE)
    if dice is None or dice.explosion:
        return None
    return before.modifying(dice, "!") if int(match["n"] or dice.sides) == dice.sides else _UNKNOWN


def _rerolling(before: _Before, match: re.Match[str]) -> str | None:
    if not before.groups or before.last(lambda dice: dice.reroll):
        return None
    face = match["n"] or "1"
    return before.modifying(before.groups[-1], f"ro<={face}" if match["also"] else f"ro{face}")


_Patterns: TypeAlias = tuple[tuple[str, _Rewrite], ...]

# 2 dados de 10
_SPOKEN_DICE: _Patterns = (
    (
        rf"^(?:{_DIE_WORD} *(?:de |of |d *)?|d *)(?P<n>[0-9]+|{_WORD}|%|f){_SIDES}?(?!\w)",
        _sides,
    ),
    (rf"^(?P<n>[0-9]+|{_WORD}){_SIDES}(?: {_DIE_WORD})?\b", _sides),
    (rf"^{_DIE_WORD}{_END}(?P<n>)", _sides),
    (rf"^de {_NUMBER}{_SIDES}?{_END}", _sides),
)
# 4d6kh 3, 4d6 kh3, 4d6 hk3
_MODIFIERS: _Patterns = (
    (r"^(?P<n>[0-9]+)(?!\w)", _modifiers_number),
    (r"\b(?P<modifier>(?:(?:[kd][hl]|r[or](?: *[<>]=)?) *[0-9]+)+)(?!\w)", _detached),
    (rf"^(?P<modifier>k *[0-9]+|(?:k|[kd][hl]){_END}|!!?(?![!<>=]))(?!\w)", _detached),
    (rf"{_START}(?:hk|h|b|kb) ?(?P<n>[0-9])(?!\w)", _selection_as("kh")),
    (rf"{_START}(?:lk|l|w|kw) ?(?P<n>[0-9])(?!\w)", _selection_as("kl")),
    (rf"{_START}(?:ld ?|d(?=[1-3]))(?P<n>[0-9])(?!\w)", _selection_as("dl")),
    (rf"{_START}hd ?(?P<n>[0-9])(?!\w)", _selection_as("dh")),
)
# 4d6 descarta o menor
_SELECTIONS: _Patterns = (
    (rf"{_WITH}(?:{_KEEP}) *{_WHICH}", _selection("k")),
    (rf"{_WITH}(?:{_DROP}) *{_WHICH}", _selection("d")),
    (rf"{_START}{_WHICH}{_END}", _selection("k")),
    (rf"{_WITH}(?:{_KEEP}) *{_NUMBER}{_END}", _selection_as("kh")),
    (rf"{_WITH}(?:drop|descart\w+) *{_NUMBER}{_END}", _selection_as("dl")),
    (rf"{_START}{_THE}(?:mediana?|middle|do meio|del medio){_END}", _middle),
)
# 1d20 vantagem
_ADVANTAGE: _Patterns = (
    (
        rf"{_WITH}(?<!sem )(?<!sin )(?<!no )(?<!without )(?P<worse>des|dis)?"
        rf"(?:vantage[mn]s?|ventajas?|advantage|adv|vant|(?<=des)v|(?<=dis){_END})\b",
        _advantage,
    ),
)
# 3d6 e, 2d6 rerolar 1
_EXTRA_DICE: _Patterns = (
    (rf"{_START}(?:i?e|x|(?:dados )?explosivos?)(?P<n>[0-9]*){_END}", _exploding),
    (
        rf"{_WITH}(?:explod(?:e[ms]?|ing|indo|ir)|explot(?:an?|ando|ar))"
        rf"(?: (?:(?:no|em|en|con|on) )?(?P<n>[0-9]+)s?\b|(?: dice)?{_END})",
        _exploding,
    ),
    (
        rf"{_WITH}(?:re-?r?oll?(?:ar?|ing|ando)?|relan[cz]\w+|repet(?:ir|e|indo)|repit\w+|r(?=\d))"
        rf" *{_THE}(?:(?P<also>1s? (?:e|y|and) )?(?P<n>[0-9]+)s?\b(?! ve[zc]es)"
        r"|(?:uns|unos|ones)\b)",
        _rerolling,
    ),
)
# 4d6 6 vezes
_REPEATS: _Patterns = (
    (rf"^(?:(?:vezes|veces|times) )?(?P<dice>{_DICE}\S*)", _repeated_dice),
    (rf"{_START}(?:repet\w+ |repeat )?{_NUMBER} (?:vezes|veces|times)\b", _repeated),
    (rf"{_START}(?P<n>[0-9]+)x{_END}", _repeated),
)
# 1d20+3 CD 15
_TARGETS: _Patterns = (
    (
        r"\b(?:(?:vs\.?|contra|against) )?(?:cd|dc|ca|ac|nd|df|dt|tn|diff?|dificuldade|dificultad"
        rf"|difficulty|(?:sucessos?|exitos?|success(?:es)?) (?:em|com|en|con|on|at))\.?{_OF}"
        rf"{_NUMBER}{_OR_MORE}?",
        _compared(">="),
    ),
    (rf"\b(?:vs\.?|versus|contra|against) *(?P<n>[0-9]+){_END}", _compared(">=")),
    # A low number after these words is likelier to say which enemy.
    (rf"\b(?:alvo|objetivo|target|meta){_OF}(?P<n>[5-9]|[0-9]{{2,}}){_END}", _compared(">=")),
    (rf"\b(?:pelo menos|ao menos|al menos|at least) {_NUMBER}", _compared(">=")),
    (rf"\b(?:maior ou|mayor o) igual{_OF}(?:que )?{_NUMBER}", _compared(">=")),
    (rf"\b(?:menor ou|menor o) igual{_OF}(?:que )?{_NUMBER}", _compared("<=")),
    (rf"\b(?:no maximo|como maximo|at most) {_NUMBER}{_END}", _compared("<=")),
    (rf"\b(?P<n>[0-9]+){_OR_MORE}{_END}", _compared(">=")),
    (rf"\b{_NUMBER} (?:ou|o|or) (?:menos|less){_END}", _compared("<=")),
    (
        r"\b(?:(?:maior|mayor|mais|mas|acima|encima) (?:do que|que|de|a)|(?:more|greater) than"
        rf"|over|above) {_NUMBER}{_END}",
        _compared(">"),
    ),
    (
        r"\b(?:(?:menor|menos|abaixo|debajo) (?:do que|que|de|a)|less than|under|below)"
        rf" {_NUMBER}{_END}",
        _compared("<"),
    ),
    (rf"(?P<sign>>>|<<|<>|[<>]=?|=) *(?P<n>[0-9]+){_WHOLE}", _signed_comparison),
)
# 1d20 mais 5
_OPERATIONS: _Patterns = (
    (rf"{_WITH}(?:mais|mas|plus|soma[r]?|suma[r]?|add) *{_VALUE}", _arithmetic("+")),
    (rf"{_WITH}(?:menos|minus|subtrai[r]?|resta[r]?) *{_VALUE}", _arithmetic("-")),
    (rf"{_WITH}(?:mais |mas |plus )?(?:bonus|bono|mod\w*r|mod){_OF}\+?{_VALUE}", _arithmetic("+")),
    (
        rf"{_WITH}(?:penal(?:idade|izador|izacion|ty)|malus|reduc?tor){_OF}-?{_VALUE}",
        _arithmetic("-"),
    ),
    (rf"\b(?:vezes|times|multiplicado por|multiplied by) *{_VALUE}", _arithmetic("*")),
    (rf"\b(?:dividido(?: por| entre)?|divided by) *{_VALUE}", _arithmetic("/")),
    (rf"^por {_VALUE}{_END}", _arithmetic("*")),
    (rf"^entre {_VALUE}{_END}", _arithmetic("/")),
    (rf"{_START}(?:em |o |el )?(?:dobro|dobrado|doble|doubled?){_END}", _by_two("*")),
    (rf"{_START}(?:(?:pela |a |a la |la )?(?:metade|mitad)|half|halved|½){_END}", _by_two("/")),
    (
        r"^(?:mais|mas|menos|plus|minus)(?: (?:bonus|bono|mod\w*|prof\w*|forca|fuerza|strength|str"
        rf"|destreza|dex\w*|agilidade?))?{_END}",
        lambda _before, _match: _UNKNOWN,
    ),
)
# 1d20 força +3, 1d20 5
_SIGNS: _Patterns = (
    (rf"(?<!\d)\+ *{_VALUE}", _arithmetic("+")),
    (rf"(?:^|(?<=\D )|(?<=\())[-—―] *{_VALUE}", _arithmetic("-")),
    (rf"(?:^|(?<=\D ))[x*] *{_VALUE}", _arithmetic("*")),
    (rf"(?<=\D )/ *{_VALUE}", _arithmetic("/")),
    (rf"^(?:(?:e|y|and) )?(?P<n>{_DICE}|[1-9][0-9]*{_END}){_WHOLE}", _arithmetic("+")),
)

# Compiling every pattern would double a roll's start-up, so each kind waits for a clue in the
# label. The leftmost phrase is taken, and of those at one place the first listed.
_BY_CLUE = {
    r"^(?:dado|di[ce]|d[e %f\d])|lados|caras|faces|side": _SPOKEN_DICE,
    r"^[\d!k]|\b(?:[kdhlbw]{1,2}|r[or]) *(?:[<>\d]|\W*$)": _MODIFIERS,
    rf"{_HIGH}|{_LOW}|{_KEEP}|drop|descart|medi|middle|meio": _SELECTIONS,
    r"v[ae]nt|adv|desv|dis\b": _ADVANTAGE,
    r"expl|\b(?:i?e|x)\d*\W*$|\bre-?[rlp]|r\d": _EXTRA_DICE,
    r"ve[zc]es|times|\dx|^\d*d[\d%f]": _REPEATS,
    r"[<>=+]|\b(?:cd|dc|ca|ac|nd|df|dt|tn|vs)(?![a-z])|dif|suc|exito|versus|contra|against|alvo"
    r"|objetivo|target|meta|\bm[ae][iynsx]|least|most|cima|baixo|bajo|more|less|greater|over"
    r"|above|under|below": _TARGETS,
    r"\b(?:mais|mas|m[ei]n[ou]s|plus|s[ou]ma|add|subtr|resta|bon[uo]|mod|penal|malus|redu|vezes"
    r"|times|multipl|divid|dou?b|metade|mitad|hal[fv])|^por |^entre |½": _OPERATIONS,
    r"[-+—―*/]|\bx *\w|^\d|^(?:(?:e|y|and) )?\d*(?:d[\d%f]|\d)": _SIGNS,
}


def _unaccented(text: str) -> tuple[str, list[int]]:
    """`text` in lower case with no accents, and where each character and the end were."""
    places = [place for place, letter in enumerate(text) if not unicodedata.combining(letter)]
    bare = "".join(unicodedata.normalize("NFD", text[place].lower())[0] for place in places)
    return bare, [*places, len(text)]


def find_phrase(label: str, root: Node, typed: str) -> Phrase | None:
    """The first mechanics in `label`, which follows the dice `root`, written as `typed`."""
    bare, places = _unaccented(label)

    def found() -> Iterator[Phrase]:
        kinds = (patterns for clue, patterns in _BY_CLUE.items() if re.search(clue, bare))
        for pattern, rewrite in chain.from_iterable(kinds):
            match = re.search(pattern, bare)
            if match and (dice := rewrite(_Before(root, typed), match)) is not None:
                yield Phrase(places[match.start()], places[match.end()], dice)

    return min(found(), key=lambda phrase: phrase.start, default=None)


def with_dice_first(typed: str) -> str | None:
    """A text that opens with words, such as `dois dados de 10` or `ataque 1d20`, put in order."""
    typed = typed.strip()
    bare, places = _unaccented(typed)
    if match := re.match(r"(?:[/!.]\w+|rol(?:ar?|e|l)|tirar?|lanzar?|jogar?) +(?=\S)", bare):
        return typed[places[match.end()] :]
    if match := re.match(rf"(?:({_WORD}|a) +)?(?={_DIE_WORD} |d\d|\S+ sided|\w+-sided)", bare):
        return f"{_NUMBERS.get(match[1], 1)} {typed[places[match.end()] :]}"
    if match := re.match(rf"[^\W\d][^\d#+*/<>=-]* (?={_DICE}(?![a-z]{{3}}))", bare):
        at = places[match.end()]
        dice, mark, label = typed[at:].partition("#")
        return f"{dice} {typed[:at].strip(' :')} {mark}{label}"
    return None
