import sqlite3
from pathlib import Path

from sqlalchemy import event
from sqlalchemy.exc import OperationalError

from proeza import Referee
from tests.campaign.tables import JOAO, SAMPLES, acoes_table, data, notices, refused, verified

SHEETS = (SAMPLES / "personagens.csv").read_bytes()


def test_importing_again_updates_and_does_not_duplicate(mission):
    assert "Nothing changed" in notices(mission.import_characters(SHEETS))
    mission.import_characters(b"nome;pv\r\nANA;12\r\nRui;9\r\n")
    assert [c.name for c in mission.characters()] == ["Alfredo", "Ana", JOAO, "Rui"]
    ana = mission.character("Ana").data()
    assert (ana["secondary"], ana["attributes"]["Destreza"]) == ({"PV": 12}, "B")


def test_an_import_is_all_or_nothing(mission):
    with refused("invalid_value", "Row 3"):
        mission.import_characters(b"Nome,Destreza\nRui,B\nAna,Z\n")
    assert len(mission.characters()) == 3


def test_a_saved_forum_sheet_imports_too(mission):
    mission.import_characters((SAMPLES / "ficha.txt").read_text("utf-8").encode("cp1252"))
    assert mission.character("marina").data()["skills"] == {"Acrobacia": 2, "Furtividade": 1}


def test_a_title_that_looks_like_a_sheet_does_not_hide_the_table(mission):
    mission.import_characters(b"Nome: Mesa de sexta\nNome,PV\nRui,9\n")
    assert mission.character("Rui").data()["secondary"] == {"PV": 9}


def test_a_sheet_is_added_edited_adjusted_and_retired(mission):
    mission.do("add", name="Rui", set=["Força=A", "PV=20", "Perícias=Escalada +2"])
    mission.do("adjust", character="rui", value="pv", by=-3)
    mission.do("edit", character="rui", set={"Nome": "Ruy", "Força": ""})
    ruy = mission.character("Ruy").data()
    assert (ruy["secondary"], ruy["attributes"], ruy["skills"]) == ({"PV": 17}, {}, {"Escalada": 2})
    mission.do("retire", character="Ruy")
    with refused("rule_forbids", "retired"):
        mission.throw("roll", notation="d6", character="Ruy")
    mission.do("retire", character="Ruy", back=True)
    assert mission.throw("roll", notation="d6", character="Ruy").entries


def test_two_characters_never_share_a_name(mission):
    with refused("already_exists"):
        mission.do("add", name="ÁNA")
    with refused("already_exists"):
        mission.do("edit", character="Alfredo", set={"Nome": "ana"})


def test_erasing_removes_a_persons_text_and_breaks_no_receipt(mission):
    words = ("Intimida", "jogador3", "Arrombar", "forum.test", "Gritar", "jdavila", "iniciativa")
    mission.do("alias", character=JOAO, name="jdavila")
    mission.as_player(JOAO).do("propose", action="Gritar")
    mission.throw("roll", notation="1d20 iniciativa", character=JOAO)
    door = {"attribute": "força", "nd": 14, "using": "intimidação", "action": "Arrombar"}
    mission.throw("joint", character=[JOAO, "Ana"], hidden=True, **door)
    thrown = data(mission.throw("test", character=JOAO, dice=[8], address="forum.test/1", **door))
    mission.throw("test", character="Ana", attribute="força", nd=9, action="Empurrar")
    assert all(word in "".join(mission.export()) for word in words)

    mission.do("erase", character=JOAO)
    mission.do("reveal", all=True)
    export = "".join(mission.export())
    assert [word for word in (*words, "vila") if word in export] == []
    assert "Empurrar" in export
    assert mission.entry(thrown["entry"]).data()["outcome"] == "success"
    for viewer in (mission, mission.as_player()):
        assert verified(viewer, thrown["receipt"]).pinned == thrown["entry"]
    assert mission.do("add", name=JOAO).entries


def test_one_entrys_text_can_be_erased(mission):
    number = data(mission.throw("test", nd=9, ca=3, who="Fulano", action="segredo"))["entry"]
    mission.do("erase", entry=number)
    assert not any(word in "".join(mission.export()) for word in ("Fulano", "segredo"))
    with refused("wrong_state"):
        mission.do("erase", entry=1)


def on_disk(folder):
    return b"".join(map(Path.read_bytes, folder.glob("x.db*")))


def leave_a_stray_copy(referee, text):
    """As SQLite does, in a page's unused part, when it moves a row."""
    with referee.backend.database.writing() as connection:
        connection.exec_driver_sql("PRAGMA secure_delete=OFF")
        connection.exec_driver_sql("INSERT INTO ties VALUES (1, 'copy', ?, 0)", (text,))
        connection.exec_driver_sql("DELETE FROM ties")
        connection.exec_driver_sql("PRAGMA secure_delete=ON")


def test_erased_and_deleted_text_leaves_the_database_files(tmp_path):
    with Referee(tmp_path / "x.db") as referee:
        mission = acoes_table(referee)
        leave_a_stray_copy(referee, "jogador2")
        mission.do("erase", character="Ana")
        assert b"jogador2" not in on_disk(tmp_path)
        assert b"jogador1" in on_disk(tmp_path)
        referee.delete("missao")
        assert b"jogador1" not in on_disk(tmp_path)


def test_with_no_room_to_rewrite_the_file_it_is_rewritten_when_next_opened(tmp_path):
    def full_disk(_connection, _cursor, statement, *_rest):
        if statement == "VACUUM":
            raise OperationalError(statement, (), sqlite3.OperationalError("disk is full"))

    with Referee(tmp_path / "x.db") as referee:
        mission = acoes_table(referee)
        leave_a_stray_copy(referee, "jogador2")
        event.listen(referee.backend.database.engine, "before_cursor_execute", full_disk)
        mission.do("erase", character="Ana")
        assert b'"jogador2"' not in on_disk(tmp_path)  # as the sheet had it
        assert b"jogador2" in on_disk(tmp_path)
    Referee(tmp_path / "x.db").close()
    assert b"jogador2" not in on_disk(tmp_path)
