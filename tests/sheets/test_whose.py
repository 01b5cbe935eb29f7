"""When a file leaves doubt about whose a character is, the sheet is secret."""

import pytest

from tests.sheets.tables import acoes, sample


def public(imported):
    return [sheet.name for sheet in imported.sheets if not sheet.npc]


@pytest.mark.parametrize(
    "file",
    [
        sample("inimigos.csv"),
        "Nome,Jogador,PV\nAna,Bia,30\nLich,Narrador,200",
        "Nome,Jogador,PV\nAna,Bia,30\nLich,Rui (GM),200",
        "Nome,Jogador,PV\nAna,Bia,30\nLich,Mestre João,200",
        "Nome,Jogador,PV\nAna,Bia,30\nLich,?,200\nOrc,DM Rui,9\nGhoul,Inimigos,5",
        "Nome,Jogador,PV\nAna,Bia,30\nLich,-,200",
        "Nome,Tipo,PV\nAna,PJ,30\nLich,,200",
        "Nome,Papel,PV\nAna,PJ,30\nLich,NPC,200",
        "Nome,Lado,PV\nAna,Jogador,30\nLich,Inimigo,200",
        "Nome,PV\nAna,30\nCripta,\nLich,200\nGhoul,12",
    ],
)
def test_only_the_player_s_character_is_public(file):
    assert public(acoes(file)) == ["Ana"]


@pytest.mark.parametrize("title", ["Inimigos da cripta", "Cripta - Inimigos", "inimigos2"])
def test_a_file_named_for_enemies_holds_enemies(title):
    assert public(acoes("Nome,PV\nLich,200", title=title)) == []


@pytest.mark.parametrize(
    "again",
    ["Nome,Tipo,PV\nAna,,30\nLich,,9", "Nome,PV\nAna,30\nLich,9", "Nome,Tipo\nAna,PJ\nLich,"],
)
def test_a_blank_or_missing_type_changes_nobody(again):
    before = acoes("Nome,Tipo,PV\nAna,PJ,30\nLich,PNJ,200").sheets
    assert public(acoes(again, before)) == ["Ana"]


def test_a_name_is_kept_as_written():
    assert public(acoes(sample("nomes.csv"))) == ["A IRMÃ—das Sombras"]


def test_a_file_of_strangers_is_secret_once_there_is_a_party():
    party = acoes("Nome,PV\nAna,30").sheets
    assert public(acoes("Nome,PV\nLich,200", party)) == []
    assert public(acoes("Nome,PV\nAna,30\nRui,20", party)) == ["Ana", "Rui"]
