"""Free rolls that name a sheet's values, and rolls that are saved by name."""

import json
from fractions import Fraction
from unittest import mock

import pytest

from proeza import ProezaError
from proeza.campaign.rolls.values import PlainRoll, with_numbers
from proeza.service.access import issue_link
from proeza.service.forum import news
from proeza.service.throws import odds_query
from proeza.sheets.numbers import SheetNumber
from tests.campaign.log import second_verifier
from tests.campaign.tables import (
    JOAO,
    acoes_table,
    aedos_table,
    exported,
    refused,
    verified,
)
from tests.commandline import proeza

ARENA = """
format = 1
key = "arena"
name = "Arena"
tables.graus = { Bom = 2 }
sheet.atributos = { names = ["Força"], table = "graus" }
sheet.pericias = {}
throws.teste = { name = "Teste", steps.total = "1d20", outcomes = [{ key = "ok", name = "Ok" }] }
"""

# Ana has Força C = 3, Destreza B = 4, Explosivos +3, Kit de ferramentas +1 and Mão trêmula −2.


@pytest.fixture
def table(local):
    return acoes_table(local)


@pytest.fixture
def saga(local):
    return aedos_table(local)


def player(referee, campaign, *names):
    return referee.enter(issue_link(campaign, "player", list(names))[1])


def roll(campaign, notation, character="Ana", **options):
    (entry,) = campaign.throw("roll", notation=notation, character=character, **options).entries
    return entry.calls[0]


def save(campaign, name, notation, character="", **options):
    written = campaign.do("save-roll", name=name, notation=notation, character=character, **options)
    return written.entries[0].number


def saved(campaign, name=None):
    holder = campaign.character(name) if name else campaign.overview()
    return {each.name: each.notation for each in holder.saved_rolls}


def all_shown(viewer):
    """Everything that this viewer can get of the campaign, as one text."""
    reports = [ascii(entry.report()) + ascii(entry.data()) for entry in viewer.entries()]
    return "".join([*reports, *viewer.export(), json.dumps(viewer.overview().data())])


@pytest.mark.parametrize(
    ("typed", "plain", "total", "basis"),
    [
        ("1d20+Força", "1d20+3", "13", "1d20+Força · Força C = 3"),
        ("1d20 + forca", "1d20+3", "13", "1d20 + forca · Força C = 3"),
        ("1d20+Fuerza # portão", "1d20+3 # portão", "13", "1d20+Fuerza · Força C = 3"),
        (
            "1d20+kit de ferramentas",
            "1d20+1",
            "11",
            "1d20+kit de ferramentas · Kit de ferramentas +1",
        ),
        ("1d20+Mão trêmula", "1d20-2", "8", "1d20+Mão trêmula · Mão trêmula −2"),
        ("1d20+Destreza>=15", "1d20+4>=15", "0", "1d20+Destreza>=15 · Destreza B = 4"),
        ("1d20+PV/10", "1d20+30/10", "13", "1d20+PV/10 · PV 30"),
        ("1d20 Força", "1d20 # Força", "10", ""),
    ],
)
def test_a_name_stands_for_the_sheets_number(table, typed, plain, total, basis):
    call = roll(table, typed, dice=10)
    assert (call.throw.notation, call.outcome, call.basis) == (plain, total, basis)
    assert verified(table).off_sheet == 0


@pytest.mark.parametrize(
    ("typed", "code", "said"),
    [
        ("1d20+Forsa", "unknown_name", "Did you mean “Força”?"),
        ("1d20+Intimidação", "unknown_name", "not on the sheet"),
        ("1d20-Mão trêmula", "ambiguous_notation", "negative already"),
        ("Força", "invalid_notation", "1d20+Força"),
        ("Ataqe+2", "unknown_name", "Did you mean “Ataque”?"),
        ("Salto+2", "ambiguous_notation", "a comparison"),
    ],
)
def test_what_is_unclear_is_refused_and_nothing_is_rolled(table, typed, code, said):
    save(table, "Ataque", "1d20+Força", "Ana")
    last = save(table, "Salto", "1d20+Agilidade>=15", "Ana")
    with refused(code, said) as caught:
        roll(table, typed)
    assert (caught.value.field, table.overview().entries) == ("notation", last)


def test_a_class_follows_the_house_rules_and_may_have_no_number(table):
    table.do("set-rules", set={"classes": {"A": 9, "B": 8, "C": 7, "D": 6, "E": 5}})
    assert roll(table, "1d20+Força", dice=1).outcome == "8"
    with refused("invalid_value", "Posto is “Sargento” on the sheet"):
        with_numbers("1d20+posto", [SheetNumber("Posto", "Sargento", None)])


def test_a_name_that_is_on_the_sheet_twice_is_not_guessed(table):
    table.do("edit", character="Ana", set={"skills.Força": 1})
    with refused("ambiguous_name", "Força C = 3 or Força +1"):
        roll(table, "1d20+Força")


def test_a_level_and_a_count_of_dice_can_be_named(saga):
    saga.do("edit", character="Iria", set={"level": 2})
    assert roll(saga, "(Nivel)d6+Espada", "Iria", dice=[3, 5]).outcome == "20"


def test_a_game_from_a_file_gives_its_own_values_and_tables(local, tmp_path):
    (tmp_path / "arena.toml").write_text(ARENA, encoding="utf-8")
    assert proeza(["campaign", "new", "Arena", "--system", tmp_path / "arena.toml"]).status == 0
    arena = local.campaign("Arena")
    arena.do("add", name="Rui", set={"Força": "Bom", "pericias": "Luta livre 4"})
    save(arena, "Agarrar", "1d20+forca+luta livre", "Rui")
    call = roll(arena, "agarrar", "Rui", dice=10)
    assert (call.outcome, call.basis.split(" · ")[1]) == ("16", "Força Bom = 2, Luta livre 4")
    assert verified(arena).off_sheet == 0


def test_a_table_roll_gives_each_their_own_number_and_keeps_it_until_they_answer(table):
    save(table, "Empurrar", "1d20+Força")
    with refused("missing_term", "Say which character"):
        roll(table, "empurrar", None)
    with refused("unknown_name", "Did you mean “Força”?"):
        roll(table, "1d20+Forsa", None)
    calls = table.throw("roll", notation="empurrar", character="all", call=True).entries
    table.do("edit", character="Ana", set={"Força": "A"})
    for entry in calls:
        table.do("answer", call=entry.number, dice=10)
    outcomes = {call.seats[0].name: call.outcome for call in table.calls(3)}
    assert outcomes == {"Alfredo": "12", "Ana": "13", JOAO: "15"}
    assert roll(table, "Empurrar", dice=10).outcome == "15"
    assert verified(table).off_sheet == 0


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("ATAQUE", "1d20+3 # Ataque"),
        ("Ataque + 2 # no orc", "1d20+3+2 # Ataque: no orc"),
        ("Ataque+Explosivos>=15", "1d20+3+3>=15 # Ataque"),
        ("Ataque-2", "1d20+3-2 # Ataque"),
        ("ataque 2", "2d6 # Ataque 2: forte"),
        ("contra ataque", "1d8 # Contra-ataque"),
        ("Força", "3d6+3 # Força"),
        ("Força+1d20", "3+1d20"),
        ("Dano", "1d4 # Dano"),
        ("1d6 Ataque", "1d6 # Ataque"),
    ],
)
@pytest.mark.slow
def test_a_saved_roll_is_rolled_by_name(table, typed, plain):
    save(table, "Ataque", "1d100")
    save(table, "Dano", "1d4")
    own = {"Ataque": "1d20+Força", "Ataque 2": "2d6 forte", "Contra-ataque": "1d8"}
    for name, notation in (own | {"Força": "3d6+Força"}).items():
        save(table, name, notation, "Ana")
    assert roll(table, typed).throw.notation == plain
    assert verified(table).off_sheet == 0


@pytest.mark.parametrize(
    ("name", "notation", "field"),
    [
        *((name, "1d6", "name") for name in ("d20", "2 espadas", "Espada+1", "Golpe -1", "A#")),
        *(("Golpe", notation, "notation") for notation in ("1d20+Forsa", "1d", "Golpe")),
    ],
)
def test_a_roll_that_could_not_be_rolled_is_not_saved(table, name, notation, field):
    with pytest.raises(ProezaError) as caught:
        save(table, name, notation, "Ana")
    assert (caught.value.field, saved(table, "Ana")) == (field, {})


def test_a_player_keeps_and_rolls_only_their_own(local, table):
    ana = player(local, table, "Ana")
    save(table, "Sorte", "1d100")
    save(ana, "Bomba", "2d6+Explosivos")
    assert (saved(table), saved(table, "Ana")) == ({"Sorte": "1d100"}, {"Bomba": "2d6+Explosivos"})
    assert roll(ana, "bomba", None).throw.notation == "2d6+3 # Bomba"
    (odds,) = odds_query(ana, "roll", {"notation": "Bomba>=14"}).solve(10_000)
    assert odds[1] == Fraction(3, 36)
    with refused("forbidden"):
        save(ana, "Bomba", "1d4", "Alfredo")
    with refused("forbidden"):
        save(ana, "Bomba", "1d4", secret=True)
    with refused("unknown_name", "a saved roll of Ana"):
        ana.do("remove-roll", name="Sorte")
    ana.do("remove-roll", name="bomba")
    assert saved(table, "Ana") == {}


def test_a_non_players_values_and_secret_rolls_reach_no_player(local, saga):
    iria = player(local, saga, "Iria")
    saga.do("edit", character="Guardián", set={"skills.Zarpazo": 7391})
    save(saga, "Mordisco", "1d6+Zarpazo", "Guardián")
    save(saga, "Emboscada", "1d6+8264", secret=True)
    save(saga, "Maleficio", "1d6-5173", "Iria", secret=True)
    written = saga.throw("roll", notation="1d20+Zarpazo", character="Guardián")
    assert written.entries[0].calls[0].keeps_numbers
    bite = roll(saga, "Mordisco", "Guardián", dice=4)
    assert (bite.outcome, bite.basis) == ("7395", "1d6+Zarpazo · Zarpazo 7391 · Mordisco")
    assert roll(saga, "Emboscada", None).hidden
    assert roll(saga, "Maleficio", "Iria").hidden
    secrets = ("Zarpazo", "7391", "Mordisco", "Emboscada", "+8264", "Maleficio", "-5173")
    for typed in ("Emboscad", "Maleficia", "Mordisc", "1d6+Zarpaz", "Emboscada", "Maleficio"):
        for ask in (iria.throw, lambda name, **terms: odds_query(iria, name, terms)):
            with pytest.raises(ProezaError) as caught:
                ask("roll", notation=typed)
            assert [word for word in secrets if word in str(caught.value) and word != typed] == []
    shown = all_shown(iria)
    assert [word for word in secrets if word in shown and word != "7391"] == []
    assert "+7391" not in shown
    assert verified(saga).off_sheet == verified(iria).off_sheet == 0
    saga.do("reveal", call=bite.number)
    assert iria.call(bite.number).basis == bite.basis


def test_a_players_save_neither_tells_of_a_secret_roll_nor_replaces_it(local, table):
    save(table, "Veneno", "1d4", "Ana", secret=True)
    ana = player(local, table, "Ana")
    assert ana.entry(save(ana, "Veneno", "1d8")).events == ("roll_saved",)
    ana.do("remove-roll", name="Veneno")
    assert (saved(ana, "Ana"), saved(table, "Ana")) == ({}, {"Veneno": "1d4"})


@pytest.mark.parametrize("owner", ["", "Ana"])
def test_saving_replacing_and_removing_can_be_voided(table, owner):
    first, second = save(table, "Golpe", "1d6", owner), save(table, "GOLPE", "1d8", owner)
    (removal,) = table.do("remove-roll", name="golpe", character=owner).entries
    with refused("wrong_state", "replaced or removed since"):
        table.do("void", entry=first, reason="x")
    left = []
    for entry in (removal.number, second, first):
        table.do("void", entry=entry, reason="x")
        left.append(saved(table, owner))
    assert left == [{"GOLPE": "1d8"}, {"Golpe": "1d6"}, {}]
    assert second_verifier.verify("".join(table.export()))["entries"] == verified(table).entries


def test_thirty_can_be_saved_and_any_of_them_replaced(table):
    for letters in range(1, 31):
        save(table, "a" * letters, "1d6", "Ana")
    with refused("limit_exceeded", "At most 30"):
        save(table, "b", "1d6", "Ana")
    save(table, "a", "1d8", "Ana")
    assert len(saved(table, "Ana")) == 30


def test_erasing_a_character_erases_their_rolls(table):
    save(table, "Fogaréu", "1d6+Explosivos", "Ana")
    roll(table, "Fogaréu")
    save(table, "Fogaréu", "1d8+Explosivos", "Ana")
    table.do("erase", character="Ana")
    assert "Fogar" not in all_shown(table)
    assert "+Explosivos" not in all_shown(table)
    verified(table)


def test_copies_and_a_restored_campaign_have_the_rolls(local, saga):
    save(saga, "Lanzada", "1d6+Lanza", "Guardián")
    save(saga, "Suerte", "1d6")
    saga.do("copy", character="Guardián", count=2)
    log = exported(saga)
    local.delete(saga.name)
    back = local.restore(log)
    assert saved(back, "Guardián 2") == {"Lanzada": "1d6+Lanza"}
    assert saved(back) == {"Suerte": "1d6"}
    assert "Lanzada" not in all_shown(back.as_player())


def test_verify_points_out_a_number_that_the_sheet_did_not_give(table):
    forged = PlainRoll("1d20+9", "1d20+Força · Força C = 3")
    with mock.patch("proeza.campaign.rolls.reading.with_numbers", return_value=forged):
        call = roll(table, "1d20+Força")
    assert verified(table).off_sheet_entries == (call.number,)


@pytest.mark.parametrize("long", [False, True])
def test_saving_is_no_news_for_the_forum(table, long):
    before = table.overview().entries
    save(table, "Golpe", "1d6")
    assert news(table, str(before), long=long).reports == []


def test_on_the_command_line(table):
    assert proeza("campaign save-roll Missão Bomba 2d6+Explosivos --character Ana").status == 0
    rolled = proeza("roll Bomba+1 --campaign Missão --character Ana --dice 2,5").out
    assert "2d6+Explosivos+1 · Explosivos +3" in rolled
    assert table.calls(1)[0].outcome == "11"
    assert "Bomba: 2d6+Explosivos" in proeza("campaign characters Missão").out
