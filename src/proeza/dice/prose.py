"""Whether words read as ordinary prose, with no code in them and no talk of the dice."""

import re
import unicodedata

_LETTERS = r"(?:[^\W\d_]|[\u0300-\u036f])++"
# `p/` or `c/` before a word, a number, a word, or anything else but spaces and punctuation.
_PIECE = re.compile(
    r"(?P<short>(?<!\S)[pc]/(?= +[^\W\d]))"
    r"|(?P<number>(?<![^\s(\[])[0-9]+[ºª°]?(?![^\s,.;:!?)\]]|[.,][0-9]))"
    rf"|(?P<word>{_LETTERS}(?:['’/-]{_LETTERS})*+(?!\w))"
    r"""|(?P<code>[^\s,.;:!?¡¿…()\[\]"“”'‘’«»&—-]+)"""
)
_SIGNS = re.compile(r"[\w+*/<>=%^±|\\{}~$@]")
# Portuguese, Spanish and English have no other words of one letter, and none without a vowel.
_ONE_LETTER = "aeiouy"
_ABBREVIATIONS = frozenset(
    ["pv", "pm", "pf", "pg", "hp", "mp", "xp", "px", "npc", "pnj", "pj", "str", "vs", "tr", "ts"]
)
_TALK_OF_DICE = re.compile(
    # the dice themselves
    r"dad(?:it|inh)?os?|dic?e|lados|caras|sided|pips"
    # keeping and dropping
    r"|m[ae]i?y?or(?:es)?|menor(?:es)?|me(?:lh|j)or(?:es)?|p[ei]or(?:es)?|best|worst|worse|better"
    r"|(?:high|low)e(?:st|r)|keep\w*|drop\w*|d[ei]scar[dt]\w*|mant(?:e[mrn]|enh|end|ien)\w*"
    r"|(?:des|dis)?(?:vant(?:age[mn]s?)?|ventajas?|adv(?:antage)?)|desv|dis|median\w*"
    r"|high|low|fica(?:r|ndo)?|qued(?:arse|ate|ando)|ignor\w+|uns|ones|(?:im)?pares|evens"
    r"|qued[oa]|fico|vantaj\w+|bentaj\w+|maximiz\w+|minimiz\w+"
    # rolling more, and counting
    r"|estour\w*|explod\w*|explot\w*|re-?r?ol\w*|relan[cz]\w*|repet\w*|repit\w*|repeat\w*|again|twice"
    r"|count\w{0,3}|contando|contar|sucessos|exitos|successes"
    # arithmetic
    r"|mais|mas|plus|menos|minus|s[ou]ma(?:r|ndo)?|subtra\w+|resta(?:r|ndo)|ve[zc]es|times"
    r"|multipl(?:ic|ie|y)\w*|divid\w+|dobr(?:o|ad[oa])|doubled|metade|mitad|half|halved"
)
# With a number after it, each of these sets a target or changes the total.
_TAKES_A_NUMBER = re.compile(
    r"ca|ac|dif\w*|bon[uo]s?|mod|modifi\w+|penal\w*|malus|reduc?tor|add|m[ai][nx](?:im[oau]m?)?"
    r"|sucesso|exito|success|crit\w*|margem|margen|margin|limi[at]\w+|threshold|pool|top|face"
    r"|tira(?:r|ndo)?|quita(?:r|ndo)?|remov\w+|elimin\w+|conta|cuenta|vale"
    r"|necesit\w+|precis[oa]|needs?|chances?|pericia|habilidad|skill|fome|ansia|hunger|ameaca"
)
# Phrases in which such a word is about the story.
_INNOCENT = re.compile(
    r"dados? de (?:vida|golpe|inspira|dan|dañ)|(?<=cura )m[ae]|(?<=heridas )m[ae]"
    r"|m[aá]i?s (?:frac|fort|fuert|d[eé]bil|pr[oó]xim|cercan|pert|pistas)"
    r"|mante(?:ne)?r (?:[ao] |[el]. )?(?:concentra|equil|calma)"
)
_LINKS = re.compile(r"..?|con|com|por|sem|sin|and|the|for|ate|hasta|contra|versus|against|with")


def not_prose(text: str) -> tuple[int, int] | None:
    """The first stretch of `text` that is code or talk of the dice, if any is."""
    pieces = list(_PIECE.finditer(text))
    words = ["", *(_bare(piece["word"] or "") for piece in pieces), ""]
    for piece, before, word, after in zip(pieces, words, words[1:], words[2:], strict=False):
        if piece["number"]:
            # It must number something or count something: `sala 3`, `por 3 turnos`.
            names = not _LINKS.fullmatch(before) or not _LINKS.fullmatch(after or "a")
            is_prose = bool(before) and names and not _TAKES_A_NUMBER.fullmatch(before)
        elif word:
            is_talk = _TALK_OF_DICE.fullmatch(word) and not _INNOCENT.match(text, piece.start())
            is_prose = _is_word(word, alone=len(pieces) == 1) and not is_talk
        else:
            is_prose = bool(piece["short"]) or not _SIGNS.search(piece[0])  # an emoji will do
        if not is_prose:
            return piece.span()
    return None


def _bare(word: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFD", word) if not unicodedata.combining(c))


def _is_word(word: str, *, alone: bool) -> bool:
    if len(word) == 1 and word.isascii():
        return word in _ONE_LETTER and not alone
    return not word.isascii() or word in _ABBREVIATIONS or bool(re.search("[aeiouy]|kkk", word))
