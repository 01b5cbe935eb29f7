"""Sheets of log format 2, which recorded neither counters nor what was imported.

That release made the export, which must never be remade. Ana, Rui and Bia were imported with
Estresse 0. Ana gained 1 and 2. Rui gained 2, and his Luta was edited from 1 to 3. Bia was given a
maximum of 4, and gained 4.
"""

from pathlib import Path

import pytest

from proeza import ProezaError
from tests.campaign.tables import notices, verified

KEPT = Path(__file__).parent.parent / "fixtures" / "format-2" / "sheets" / "export.jsonl"


@pytest.fixture
def table(local):
    with KEPT.open("rb") as export:
        return local.restore(export)


@pytest.mark.parametrize(("name", "stress"), [("Ana", 5), ("Rui", 4)])
def test_a_counter_is_not_held_to_the_maximum_that_its_first_gain_made(table, name, stress):
    for _gain in range(2):
        table.do("adjust", character=name, value="Estresse", by=1)
    assert [(each.value, each.maximum) for each in table.character(name).tracked] == [
        (stress, None)
    ]
    assert verified(table).entries == 10


def test_a_maximum_that_the_narrator_gave_holds(table):
    with pytest.raises(ProezaError, match="Already at the maximum"):
        table.do("adjust", character="Bia", value="Estresse", by=1)


def test_the_same_file_again_undoes_nothing(table):
    written = table.import_characters("Nome,Estresse,Ações\nRui,0,Luta 1".encode())
    assert written.entries == ()
    assert "Rui, Luta 3 (the file has 1)" in notices(written)
