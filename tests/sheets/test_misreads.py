"""Cells and rows that look like a character or a value, and are not."""

import pytest

from proeza.games.acoes.sheet import LAYOUT
from proeza.sheets.lists import read_list, write_list
from proeza.sheets.paste import paste_sheet
from proeza.text import ProezaError
from tests.readers.books import ods, xlsx
from tests.sheets.tables import RULES, acoes, said

SKILLS = next(section for section in LAYOUT.sections if section.key == "skills")


def secrecy(imported):
    return {sheet.name: sheet.npc for sheet in imported.sheets}


def merged(banner, header=("Nome", "PV"), orc=("Orc", 9)):
    rows = [header, ["Ana", 30], [banner], orc]
    return xlsx(lambda book: book["a"].merge_cells("A3:B3"), a=rows)


@pytest.mark.parametrize(
    "item", ["Luta 2d20+5", "Luta: 2d20 + 5", "Luta d6-1", "Luta 4d6kh3 +1", "Luta 3+2"]
)
def test_dice_and_sums_are_no_part_of_a_name(item):
    with pytest.raises(ProezaError, match=r"Row 2.*holds dice or a sum"):
        acoes(f"Nome,Perícias\nAna,{item}")


@pytest.mark.parametrize(
    ("item", "name"),
    [
        ("Espada 1d8: 2", "Espada 1d8"),
        ("Espada (1d8) +2", "Espada (1d8)"),
        ("R2D2 +2", "R2D2"),
        ("Círculo 3 +2", "Círculo 3"),
    ],
)
def test_a_name_may_hold_dice_or_a_number(item, name):
    assert read_list(item, SKILLS, RULES) == {name: 2}
    assert read_list(write_list({name: 2}, SKILLS), SKILLS, RULES) == {name: 2}


@pytest.mark.parametrize(
    "error", ["Err:502", "Erro:522", "#ERROR!", "#NULO!", "#¡DESBORDAMIENTO!", "####", "#REF! "]
)
def test_an_error_is_nobody(error):
    with pytest.raises(ProezaError, match=r"Row 3.*no result"):
        acoes(f"Nome,PV\nAna,3\n{error},4")
    with pytest.raises(ProezaError, match="no result"):
        paste_sheet(f"Nome: {error}\nPV: 3", (), LAYOUT, RULES)


@pytest.mark.parametrize(
    "file",
    [
        merged("Inimigos"),
        "Nome,PV\nAna,30\nInimigos,\nOrc,9",
        "Nome,PV,Tipo\nAna,30,\n== ENEMIGOS de la cripta ==,,\nOrc,9,",
        "Jogadores\nNome,PV\nAna,30\n\nMonstros\nNome,PV\nOrc,9",
        "PNJs\nNome,PV\nOrc,9\nJogadores\nAna,30",
    ],
    ids=["merged", "plain", "decorated", "two tables", "title"],
)
def test_those_under_a_banner_of_enemies_are_hidden(file):
    imported = acoes(file)
    assert secrecy(imported) == {"Ana": False, "Orc": True}
    assert "they are players' characters: Orc." in said(imported)


@pytest.mark.parametrize(
    "file",
    [merged("Cripta"), "Nome,PV\nAna,30\nCripta:,\nOrc,9", "Nome,PV\nAna,30\n\nCripta\nOrc,9"],
)
def test_those_under_an_unknown_banner_are_secret(file):
    assert secrecy(acoes(file)) == {"Ana": False, "Orc": True}


def test_a_banner_merged_in_an_ods_file():
    banner = {"valuetype": "string", "stringvalue": "Cripta", "numbercolumnsspanned": 2}
    imported = acoes(ods(a=[["Nome", "PV"], ["Ana", 30], [banner], ["Orc", 9]]))
    assert secrecy(imported) == {"Ana": False, "Orc": True}


def test_a_worksheet_of_enemies_is_hidden():
    assert secrecy(acoes(xlsx(Inimigos=[["Nome", "PV"], ["Orc", 9]]))) == {"Orc": True}


def test_a_row_s_own_type_comes_before_its_banner():
    imported = acoes(merged("Inimigos", ("Nome", "PV", "Tipo"), ("Orc", 9, "PJ")))
    assert secrecy(imported) == {"Ana": True, "Orc": False}  # hers is blank, beside a filled one
    assert "Row 3 (“Inimigos”) is a heading" in said(imported)


def test_a_character_may_have_only_a_name():
    assert list(secrecy(acoes("Nome,PV\nAna,30\nRui,\nNPC 1,\nBia,9"))) == [
        *("Ana", "Rui", "NPC 1", "Bia")
    ]


def test_a_word_read_as_blank_gets_a_notice():
    imported = acoes("Nome,PV,PM,Força\nAna,n/a,-,B")
    assert imported.sheets[0].sections["secondary"] == {}
    assert said(imported) == "Read as blank. Row 2, column “PV”: “n/a”."
    pasted = paste_sheet("Nome: Ana\nPV: N/A\nPM | 3", (), LAYOUT, RULES)
    assert said(pasted) == "Read as blank. Line 2: “N/A”."
