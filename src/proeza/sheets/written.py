"""Values as people write them on a sheet: percentages, dots, scores, and words."""

import re
from collections.abc import Mapping
from typing import Any

from proeza.sheets.sheet import Section
from proeza.tabular.cells import cleaned, without_decimals
from proeza.tabular.columns import bare_heading
from proeza.text import Catalogue, Message, ProezaError, fold

_ = Catalogue(__name__)

LONGEST_PASSAGE = 5000
_FILLED, _EMPTY = "●•⚫◉■◆★♦⬤", "○◦⚪□◇☆◯☐"
DOTS = f"[{_FILLED}{_EMPTY}][{_FILLED}{_EMPTY}\ufe0f ]*"
# A percentile sheet follows a skill with its half and its fifth.
_PERCENT = re.compile(r"(\d{1,3}) ?%?(?:[ /(]+(\d{1,2}) ?/ ?(\d{1,2})\)?)?")
_SIGNED = r"[-+−–] ?\d{1,2}|0"
_SCORE_FIRST = re.compile(rf"(?P<score>\d{{1,2}})(?: ?[(/] ?| )(?P<modifier>{_SIGNED})\)?")
_SCORE_LAST = re.compile(rf"(?P<modifier>{_SIGNED}) ?\((?P<score>\d{{1,2}})\)")
#: No hero has a higher modifier, and hardly any a lower score.
_HIGHEST_USUAL_MODIFIER = 5
#: A low score is taken for one only among so many, of which half are at least the usual.
_MOST_OF_A_SHEET, _USUAL_SCORE = 4, 9
# Only these headings are taken as text unasked. Any other may hold what players must not read.
_TEXT_HEADINGS = frozenset(
    """
    classe clase class raca raza race especie species origem origen origin antecedente trasfondo
    background ocupacao ocupacion occupation profissao profesion profession oficio conceito concepto
    concept arquetipo archetype cla clan faccao faccion faction equipe team grupo afiliacao
    afiliacion affiliation codinome codename alcunha poder poderes power powers superpoderes
    superpowers dons dones magias hechizos conjuros spells talentos vantagens ventajas fraqueza
    fraquezas debilidad debilidades weakness weaknesses historia history biografia biography
    aparencia apariencia appearance aspecto aspectos descricao descripcion description personalidade
    personalidad personality idade edad age altura height peso weight genero gender sexo idiomas
    languages alinhamento alineamiento alignment tendencia divindade deidad deity
    facanhas proezas stunts desvantagens desventajas equipamento equipo equipment inventario
    inventory nivel level nex natureza naturaleza comportamento conducta
    geracao generacion generation
    """.split()  # noqa: SIM905
) | {"classe e nivel", "clase y nivel", "class and level"}
#: Those that are no trait even where they hold a number.
_FACTS = re.compile(
    "idade|edad|age|altura|height|peso|weight|geracao|generacion|generation|nivel|level|nex"
)
#: How the headings start of texts that list things, and of those that run to paragraphs.
_LISTS = re.compile(
    "(super)?po[dw]er|don|magia|hechizo|conjuro|spell|talento|(des)?v[ae]nta[gj]|fraquez|debilidad|"
    "weakness|aspecto|facanha|proeza|stunt|equip(amento|o|ment)|inventor?|inventario"
)
_STORIES = re.compile("hist|biogra|background|trasfondo|ap+(ar|ear)|descri|personal")
_NARRATOR = r"\b(mestre|narrador|director|master|gm)\b"
_SECRET_HEADING = re.compile(
    rf"\b(se[gc]re[dt]\w*|privad[oa]s?|private|hide)\b|^(\w+ d(o|el) )?{_NARRATOR}$"
)
_FOR_THE_NARRATOR = re.compile(rf"\b(so|solo|somente|apenas|only)\b.{{0,12}}{_NARRATOR}")
_WORDS_OF_A_HEADING = 4
# As in `18 (cota de malha)`, `7 (2d6)` or `9 m`.
_REMARK = re.compile(
    r"(?i)([-+−–]?\d{1,9}) ?"
    r"(?:\((?:[^\d()]{1,60}|\d{1,2}d\d{1,2}(?: ?[-+−–] ?\d{1,3})?)\)|m|metros|ft\.?|p[ée]s|pies)"
)


def plain_value(raw: object) -> object:
    """`45` for `45%` or `45 (22/9)`, `3` for `●●●○○`, and anything else as it is."""
    if not isinstance(raw := without_decimals(raw), str):
        return raw
    if boxes := boxes_in(raw):
        return str(boxes[0])
    if found := _REMARK.fullmatch(raw):
        return found[1]
    if found := _PERCENT.fullmatch(raw):
        whole = int(found[1])
        if not found[2] or (int(found[2]), int(found[3])) == (whole // 2, whole // 5):
            return found[1]
    return raw


def read_passage(raw: object, rules: object) -> str:
    """The words of a text section, with their lines."""
    if len(text := cleaned(str(raw))) > LONGEST_PASSAGE:
        message = _("A text on a sheet has at most {n} characters.", n=LONGEST_PASSAGE)
        raise ProezaError("limit_exceeded", message)
    return text


#: The text of a sheet in a game that is written in Python.
PROFILE: Section[Any] = Section(
    key="profile",
    label=_("Profile"),
    read=read_passage,
    spellings=("Perfil", "Perfil", "Profile"),
    text=True,
)


def is_text_heading(heading: str) -> bool:
    return bare_heading(heading) in _TEXT_HEADINGS


def is_fact(heading: str) -> bool:
    return bool(_FACTS.fullmatch(bare_heading(heading)))


def heads_a_list(heading: str) -> bool:
    return bool(_LISTS.match(bare_heading(heading)))


def heads_a_story(heading: str) -> bool:
    return bool(_STORIES.match(bare_heading(heading)))


def heads_a_secret(heading: str) -> bool:
    words = fold(heading)
    is_short = len(words.split()) <= _WORDS_OF_A_HEADING
    return bool((is_short and _SECRET_HEADING.search(words)) or _FOR_THE_NARRATOR.search(words))


def heads_belongings(heading: str) -> bool:
    return bare_heading(heading).startswith(("equip", "invent"))


def boxes_in(text: str) -> tuple[int, int] | None:
    """How many of `●●●○○` are filled, and how many there are."""
    marks = re.sub("[\ufe0f ]", "", text) if re.fullmatch(DOTS, text) else ""
    return (sum(map(marks.count, _FILLED)), len(marks)) if marks else None


def modifier_of(score: int) -> int:
    return (score - 10) // 2


def modifier_in(raw: object) -> object:
    """`+3` for `16 (+3)` or `+3 (16)`, and anything else as `plain_value` has it."""
    found = isinstance(raw, str) and (_SCORE_FIRST.fullmatch(raw) or _SCORE_LAST.fullmatch(raw))
    return found["modifier"] if found else plain_value(raw)


def with_scores_read(texts: Mapping[str, str], section: Section[Any]) -> dict[str, str]:
    """One sheet's texts for a section of modifiers, with any that are plainly scores converted."""
    bare = {key: number for key, text in texts.items() if (number := _unsigned(text))}
    if not bare:
        return dict(texts)
    all_high = len(bare) > 1 and min(bare.values()) > _HIGHEST_USUAL_MODIFIER
    usual = sum(score >= _USUAL_SCORE for score in bare.values())
    is_whole = len(bare) >= _MOST_OF_A_SHEET and (
        max(bare.values()) > section.high or 2 * usual >= len(bare)
    )
    is_alone = len(bare) == 1 and max(bare.values()) > section.high
    if not (all_high or is_whole or is_alone):
        return dict(texts)
    return {**texts} | {key: f"{modifier_of(score):+}" for key, score in bare.items()}


def score_doubt(text: str) -> Message | None:
    """Why a number with no sign may be a score, where its sheet does not settle that."""
    if (number := _unsigned(text)) <= _HIGHEST_USUAL_MODIFIER:
        return None
    return _(
        "{n} may be a score or a modifier. For the score write {score}, and otherwise +{n}.",
        n=number,
        score=f"{number} ({modifier_of(number):+})",
    )


def _unsigned(text: str) -> int:
    digits = re.fullmatch("[0-9]{1,2}", str(without_decimals(text.strip())))
    return int(digits[0]) if digits else 0
