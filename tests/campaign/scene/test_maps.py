"""Several finds in a place, guards, editing, and handing over what was found."""

import pytest

from tests.campaign.tables import data, refused, verified

MAP = """Lugar,Hallazgo,Dados,Posibilidad
Dunas,piedras,1d6,-1
Cofre,monedas,2d6,
Cofre,gemas,1d4,
"""


@pytest.fixture
def desert(fight):
    fight.import_map("Desierto", MAP.encode())
    return fight


def listed(campaign):
    return [(p.name, p.holds.text(), [f.outcome for f in p.found]) for p in campaign.places()]


def test_each_find_is_rolled_and_goes_to_the_finder_once(desert):
    coins, gems = desert.do("search", place="cofre", character="Iria", dice=[3, 4, 2]).entries
    desert.do("take", call=coins.number)
    desert.do("take", call=gems.number, character="Nuño")
    with refused("wrong_state", "already taken"):
        desert.do("take", call=coins.number)
    assert [c.sheet.belongings for c in desert.characters()] == [{"monedas": 7}, {"gemas": 2}, {}]
    desert.do("void", entry=coins.number, reason="no")
    assert desert.character("Iria").sheet.belongings == {}
    assert verified(desert.as_player()).rulings == 2


def test_a_guard_must_be_passed_before_the_players_learn_of_the_find(desert):
    failed = desert.do("search", place="Dunas", character="Iria", dice=[3, 4])  # 4 − 1 is not > 3
    assert data(failed)["outcome"] == "failure"
    assert "piedras" not in "".join(desert.as_player().export())
    assert listed(desert.as_player()) == []
    desert.do("search", place="Dunas", character="Iria", dice=[3, 5, 6])
    assert listed(desert.as_player()) == [("Dunas", "1d6 piedras", ["6"])]


def test_a_guard_that_a_player_answers_leaves_the_find_to_be_counted(desert):
    call = data(desert.do("search", place="Dunas", character="Iria", call=True))["entry"]
    desert.do("answer", call=call, dice=[1, 6])
    assert desert.places()[0].passed_in == call
    counted = data(desert.do("search", place="Dunas", dice=[2]))
    assert (counted["total"], counted["seats"][0]["name"]) == (2, "Iria")
    assert desert.places()[0].passed_in is None


def test_a_corrected_upload_keeps_what_was_found_and_hides_the_correction(desert):
    desert.do("search", place="Cofre", of="gemas", dice=[2])
    desert.import_map("Desierto", b"Lugar,Hallazgo,Dados\nCofre,perlas,3d4\nCofre,monedas,2d6")
    assert listed(desert)[1:] == [("Cofre", "2d6 monedas", []), ("Cofre", "3d4 perlas", ["2"])]
    assert listed(desert.as_player()) == [("Cofre", "1d4 gemas", ["2"])]


def test_places_and_maps_are_edited_and_removed_and_a_void_brings_them_back(desert):
    desert.do("edit-place", place="Dunas", notation="2d4", tens=True, guard="no", rename="Erg")
    desert.do("edit-place", place="Pozo", of="agua", notation="1", guard="+1/-2")
    desert.do("edit-place", place="Cofre", was="gemas", of="perlas")
    desert.do("edit-place", place="Cofre", of="monedas", remove=True)
    desert.do("edit-map", map="desierto", rename="Sur")
    edited = [("Erg", "2d4 × 10 piedras", []), ("Cofre", "1d4 perlas", []), ("Pozo", "1 agua", [])]
    assert listed(desert) == edited
    assert [(p.map, p.guard) for p in desert.places()] == [
        ("Sur", ""),
        ("Sur", ""),
        ("Sur", "+1/-2"),
    ]
    gone = data(desert.do("edit-map", map="Sur", remove=True))["entry"]
    assert listed(desert) == []
    desert.do("void", entry=gone, reason="no")
    assert listed(desert) == edited
    assert verified(desert).entries == gone + 1


@pytest.mark.parametrize(
    ("options", "code"),
    [
        ({"place": "Cofre", "notation": "1d6"}, "ambiguous_name"),
        ({"place": "Cofre", "was": "gemas", "of": "monedas"}, "already_exists"),
        ({"place": "Dunas", "guard": "1"}, "invalid_value"),
        ({"place": "Dunas", "of": "huesos"}, "missing_term"),
    ],
)
def test_a_doubtful_edit_is_refused(desert, options, code):
    with refused(code):
        desert.do("edit-place", **options)


def test_trying_a_search_again_does_not_show_what_was_put_there_since(desert):
    (search,) = desert.do("search", place="Cofre", of="gemas", dice=[2]).entries
    desert.do("edit-place", place="Cofre", was="gemas", of="rubíes", notation="1d8")
    desert.do("retry", entry=search.number, override=True, dice=[3])
    assert listed(desert.as_player()) == [("Cofre", "1d4 gemas", ["2", "3"])]
