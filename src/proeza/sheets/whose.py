"""The words by which a file says whether a character is a player's or the narrator's."""

import re
from typing import Literal

from proeza.text import fold

_NARRATORS = (
    "inimigos|inimigas|enemigos|enemigas|enemies|foes|monstros|monstruos|monsters|criaturas"
    "|creatures|viloes|villanos|villains|adversarios|adversaries|antagonistas|antagonists"
    "|oponentes|opponents|chefes|jefes|bosses|bestiario|bestiary|figurantes|coadjuvantes"
    "|pnjs?|npcs?|pdms?|(?:personagens|personajes) (?:do mestre|nao jogadores|no jugadores)"
    "|non player characters"
)
_PLAYERS = (
    "jogadores|jogadoras|jugadores|jugadoras|players|herois|heroes|protagonistas|aventureiros"
    "|aventureros|adventurers|pjs?|pcs?|(?:personagens|personajes) (?:dos |de los )?j[ou]gadores"
    "|player characters"
)
# `Inimigos da cripta` and `NPCs (1)` name a group too. `NPC 1` is somebody.
_GROUP = re.compile(
    rf"[\W_]*+(?:(?:os|as|los|las|the) )?(?:(?P<npc>{_NARRATORS})|(?P<pc>{_PLAYERS}))"
    r"(?:[\W_]*+|(?<=s)\W.*)"
)


_ONE = re.compile(
    "(?P<pc>pj|pc|jogadora?|jugadora?|player|personaje jugador|player character|heroi|heroe|hero)"
    "|pnj|npc|pdm|no jugador|nao jogador|non player(?: character)?|personaje no jugador"
    "|personagem do mestre|inimig[oa]|enemig[oa]|enemy|monstro|monstruo|monster|criatura|vilao"
    "|villano|villain|chefe|jefe|boss"
)
_NARRATOR = re.compile(
    r"(?:(?:o|a|el|la|the|game|dungeon) |.*\()?(?:mestr[ea]|master|narradora?|narrator|direc?tora?"
    r"|narracao|narracion|gm|dm|dj|mj|guardiao|guardian|keeper|storyteller|pnj|npc|pdm"
    r"|nenhum|ninguem|nadie|ninguno|none|nobody)(?:\)| \(.*| d[eo]l? j[ou]e?go)?"
    r"|(?:mestr[ea]|narradora?|direc?tora?|[gd]m)\W.*|\W+"
)


def kind_named(text: str) -> Literal["pc", "npc"] | None:
    """Whose one character is, if the text is a word for that, such as `PJ` or `Monstro`."""
    match = _ONE.fullmatch(fold(text[:200].replace(".", "")))
    return None if match is None else "pc" if match["pc"] else "npc"


def is_narrator(player: str) -> bool:
    """Whether a sheet's player is the narrator, as in `Mestre` or `Rui (GM)`, or nobody."""
    names_enemies = "npc" in (kind_named(player), group_named(player))
    return names_enemies or bool(_NARRATOR.fullmatch(fold(player[:200])))


def group_named(text: str) -> Literal["pc", "npc"] | None:
    """Whose characters the text announces, if it is a known word for a group of them."""
    match = _GROUP.fullmatch(fold(text[:200]))
    return None if match is None else "npc" if match["npc"] else "pc"


def mentions_enemies(title: str) -> bool:
    """Whether a file's name has a word for them, as `Cripta - Inimigos 2` does."""
    return any(group_named(part) == "npc" for part in (title, *re.findall(r"[^\W\d_]+", title)))
