"""What the narrator writes about a secret is as secret, and what is erased is gone."""

import pytest

from proeza import ProezaError, explain
from tests.campaign.tables import data, verified


def public_log(campaign):
    return "".join(campaign.as_player().export())


@pytest.mark.parametrize(
    "secret",
    [
        lambda saga: saga.throw("roll", notation="1d6", blind=True),
        lambda saga: saga.throw("check", character="Iria", skill="espada", hidden=True),
        lambda saga: saga.throw("check", character="Guardián", skill="lanza"),
        lambda saga: saga.do("adjust", character="Guardián", value="Fuerza", by=-1),
        lambda saga: saga.do("note", character="Iria", text="Maldita"),
        lambda saga: saga.do("save-roll", name="Trampa", notation="2d6", secret=True),
        lambda saga: saga.do("edit-place", place="Patio", of="llaves", notation="1d2"),
    ],
    ids=["blind", "hidden", "monster's throw", "monster's sheet", "note", "saved roll", "place"],
)
def test_the_reason_for_voiding_a_secret_is_secret(local_saga, secret):
    local_saga.do("void", entry=data(secret(local_saga))["entry"], reason="Era un vampiro")
    assert "vampiro" in "".join(local_saga.export())
    assert "vampiro" not in public_log(local_saga)
    assert verified(local_saga.as_player()).entries == 5


def test_the_reason_for_voiding_an_open_throw_is_public(local_saga):
    entry = data(local_saga.throw("roll", notation="1d6"))["entry"]
    local_saga.do("void", entry=entry, reason="Dado equivocado")
    assert "Dado equivocado" in public_log(local_saga)


def test_a_narrator_s_note_is_theirs_unless_they_share_it(local_saga):
    local_saga.do("note", character="Iria", text="Maldita")
    local_saga.do("note", character="Iria", text="Cojea", public=True)
    local_saga.as_player("Iria").do("note", character="Iria", text="Busca a su hermano")
    read = [word for word in ("Maldita", "Cojea", "hermano") if word in public_log(local_saga)]
    assert read == ["Cojea", "hermano"]


def test_a_secret_roll_does_not_replace_a_player_s(local_saga):
    iria = local_saga.as_player("Iria")
    iria.do("save-roll", character="Iria", name="Tajo", notation="1d1+4")
    with pytest.raises(ProezaError, match="already have a roll called"):
        local_saga.do("save-roll", character="Iria", name="tajo", notation="1d1", secret=True)
    assert iria.throw("roll", character="Iria", notation="Tajo").entries[0].calls[0].outcome == "5"


def test_erasing_an_entry_erases_the_name_of_what_it_gave(local_saga):
    gift = data(local_saga.do("give", character="Iria", thing="insulto", amount=2))["entry"]
    local_saga.do("give", character="Iria", thing="cuerda")
    with pytest.raises(ProezaError, match="2 versions of the sheet"):
        local_saga.do("erase", entry=gift)
    local_saga.do("erase", entry=gift, confirm=True)
    assert "Iria: 1" in explain(local_saga.entry(gift + 1))
    assert "insulto" not in "".join(local_saga.export())
    assert local_saga.character("Iria").sheet.belongings == {f"#{gift}": 2, "cuerda": 1}
    assert verified(local_saga).entries == gift + 2
