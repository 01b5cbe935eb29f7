import pytest

from proeza.gamefiles import ready_game
from proeza.readers.tables import read_rows
from proeza.sheets.paste import paste_sheet
from proeza.sheets.rows import import_sheets
from proeza.text import ProezaError
from tests.sheets.tables import ACOES, AEDOS, RULES, said, sample

FICHA = sample("ficha.txt")
MARINA = {
    "attributes": {
        "Força": "D",
        "Destreza": "B",
        "Agilidade": "A",
        "Saúde": "C",
        "Constituição": "C",
        "Percepção": "B",
        "Inteligência": "C",
        "Persuasão": "D",
    },
    "secondary": {"PV": 28, "CF": 12, "Defesa": 3},
    "skills": {"Acrobacia": 2, "Furtividade": 1},
    "equipment": {},
    "drawbacks": {"Medo de altura": 2},
    "profile": {},
}


def paste(text, **options):
    return paste_sheet(text, [], ACOES, RULES, **options)


@pytest.mark.parametrize(
    "text",
    [
        FICHA,
        FICHA.replace(" | ", "\t"),
        FICHA.replace(" | ", "\n"),
        FICHA.replace(" | ", "\r\n\r\n"),
        FICHA.replace(" | ", "[/td][td]").replace("Nome:", "[b]Nome:[/b]"),
        FICHA.replace(": ", "\n").replace(", ", "\n"),
        FICHA.replace(": ", " | ").replace(", ", " | ").replace(" +", " | +"),
        FICHA.replace(" | D", ": D", 1).replace(" | 28", " 28"),
    ],
)
def test_the_sample_however_it_pastes(text):
    [sheet], notices = paste(text)
    assert (sheet.name, sheet.sections, notices) == ("Marina", MARINA, [])


def test_what_is_not_part_of_a_sheet_is_reported():
    result = paste(FICHA.replace("Magia |\n", "Magia | Sorte | 3 |\n") + "Idade: 25\nCarizma: B")
    assert result.sheets[0].sections == MARINA | {"profile": {"Idade": "25"}}
    assert "“Sorte: 3”, “Carizma: B”. Did you mean “Carisma”?" in said(result)


def test_a_skill_may_share_its_name_with_an_attribute():
    [sheet], _ = paste("Perícias:\nEsquiva +2\nEsquiva: 5", name="Ana")
    assert (sheet.sections["skills"], sheet.sections["secondary"]) == (
        {"Esquiva": 2},
        {"Esquiva": 5},
    )


@pytest.mark.parametrize(
    "attributes", ["Fuerza: 4\nDestreza | 6", "Atributos\nFuerza 4\nDestreza\t6"]
)
def test_freely_named_attributes(attributes):
    text = f"Nombre: Iria\nNivel: 2\n{attributes}\nHabilidades: Espada 12"
    [sheet], _ = paste_sheet(text, [], AEDOS, None)
    assert (sheet.level, sheet.sections["attributes"]) == (2, {"Fuerza": 4, "Destreza": 6})


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Nome: Ana\nForça | Destreza\nD | B", "Line 3, “B”: This value has no label"),
        ("Nome: Ana\nForça | 100", "Line 2, “Força”: 100 is above"),
        ("Nome: Ana\nForça: Z", "Line 2, “Força”: “Z” is neither"),
        (FICHA + FICHA, "one sheet at a time"),
        ("Força: D", "no name"),
        ("Era uma vez", "No part of a sheet"),
    ],
)
def test_an_unclear_paste_is_refused(text, cause):
    with pytest.raises(ProezaError, match=cause):
        paste(text)


@pytest.mark.parametrize("between", [" ", "\n", "\n\n"])
def test_items_under_one_heading_for_all_lists_are_sorted_by_sign(between):
    listed = "Acrobacia +2, Medo de altura -2, Corda 1, Mochila, Kit (+1)"
    text = f"Nome: Rui\nForça: C\nDesvantagens, Perícias e Equipamentos:{between}{listed}\nPV: 9"
    had = paste("Nome: Rui\nEquipamentos: Kit +3").sheets
    (sheet,), (question,) = paste_sheet(text, had, ACOES, RULES)
    assert [sheet.sections[key] for key in ("skills", "equipment", "drawbacks", "secondary")] == [
        {"Acrobacia": 2},
        {"Kit": 1},
        {"Medo de altura": 2},
        {"PV": 9},
    ]
    assert "help or hinder, and by how much? “Corda 1”, “Mochila”." in question.text()


def test_a_name_that_is_a_skill_already_stays_one():
    (old,) = paste_sheet("Nombre: Guardián\nHabilidades: Lanza 11", [], AEDOS, None).sheets
    (other,) = paste_sheet("Nombre: Iria\nLanza 4", [old], AEDOS, None).sheets
    (new,) = paste_sheet("Nombre: Guardián\nLanza 13", [old, other], AEDOS, None).sheets
    assert (new.sections["skills"], new.sections["attributes"]) == ({"Lanza": 13}, {})
    assert (other.sections["skills"], other.sections["attributes"]) == ({}, {"Lanza": 4})


def test_a_column_that_is_a_skill_of_one_and_new_to_another_is_told():
    iria = paste_sheet("Nombre: Iria\nHabilidades: Espada 6", [], AEDOS, None).sheets
    read = import_sheets(read_rows(b"Nombre;Espada\nIria;7\nNuno;5"), iria, AEDOS, None)
    assert [each.sections["attributes"] for each in read.sheets] == [{}, {"Espada": 5}]
    assert [each.text() for each in read.notices] == ["Read as Attributes: “Espada”."]


def test_a_monsters_block_gives_its_life_and_its_skills():
    game, block = ready_game("d20"), "Pontos de Vida 7 (2d6 + 1)\nPerícias Furtividade +6"
    (goblin,) = paste_sheet(block, [], game.layout, game.rules(), name="Goblin").sheets
    values = {name: n for own in goblin.sections.values() for name, n in own.items()}
    assert values == {"PV": 7, "Furtividade": 6}


@pytest.mark.parametrize(("line", "is_npc"), [("PNJ", True), ("PNJ: no", False), ("PNJ:", False)])
def test_the_word_for_a_non_player_character_by_itself_makes_one(line, is_npc):
    (sheet,) = paste_sheet(f"Nombre: Ogro\n{line}\nFuerza: 8", [], AEDOS, None).sheets
    assert (sheet.npc, sheet.sections["attributes"]) == (is_npc, {"Fuerza": 8})
