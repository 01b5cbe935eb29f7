"""What strangers, players and spectators ask for is bounded before the work is done."""

import re

import pytest

from proeza import ProezaError
from proeza.dice import parser
from proeza.web.games import packed
from tests.readers.books import xlsx
from tests.web import test_pages

host, web = test_pages.host, test_pages.web


def counting(dice, steps, counts):
    """A game that rolls a pool, and then counts it again and again."""
    formula = "+".join(f"count(p>{n % 9})" for n in range(counts))
    lines = ['format = 1\nkey = "g"\n[throws.t]\nresult = "s0"', f'steps.p = "{dice}d10"']
    return "\n".join([*lines, *(f'steps.s{n} = "{formula}"' for n in range(steps))])


def settle(web, game, rows):
    cells = "Personagem\tAção\n" + "Ana\tx\n" * rows
    return web.post(f"/round?game={packed(game)}", data={"cells": cells})


@pytest.mark.parametrize(
    "game", [counting(1, 49, 80), counting(10_000, 1, 1)], ids=["long", "dice"]
)
def test_a_round_is_settled_only_while_its_work_is_small(web, game):
    assert settle(web, game, 2).status_code == 200
    assert "too much for one round" in settle(web, game, 10).text


def test_a_thousand_ordinary_rows_are_still_one_round(web):
    cells = "Personagem\tND\tClasse\n" + "Ana\t10\tB\n" * 1000
    assert web.post("/round", data={"cells": cells}).status_code == 200


@pytest.mark.parametrize(
    ("file", "cause"),
    [
        (lambda: (b"1," * 99 + b"1\n") * 300, "more than 20,000 cells"),
        (lambda: xlsx(a=[[1] * 100] * 300), "too large once unpacked"),
    ],
    ids=["csv", "xlsx"],
)
def test_a_stranger_s_huge_table_is_not_read(web, file, cause):
    assert re.search(cause.replace(",", ",?"), web.post("/round", files={"file": file()}).text)


def test_a_misspelt_name_is_not_read_again_for_every_sheet(host, monkeypatch):
    campaign = host.create("Saga", "aedos")
    campaign.import_characters(b"Nombre,Fuerza\n" + b"".join(b"P%d,3\n" % n for n in range(300)))
    scanned, scanner = [], parser.Scanner
    monkeypatch.setattr(parser, "Scanner", lambda text: scanned.append(text) or scanner(text))
    with pytest.raises(ProezaError, match="Did you mean “Fuerza”"):
        campaign.throw("roll", notation="1d6+" * 50 + "Fuerzza")
    assert 0 < len(scanned) < 100


def test_a_page_of_huge_rolls_ends_early_and_the_log_is_still_whole(host, monkeypatch):
    monkeypatch.setattr("proeza.storage.store.PAGE_BYTES", 50_000)
    campaign = host.create("Saga", "aedos")
    for _roll in range(8):
        campaign.throw("roll", notation="1000d1000000")
    assert 0 < len(campaign.calls(8)) < 8
    assert [entry.number for entry in campaign.entries()] == list(range(1, 10))
    assert len(list(campaign.export())) == 9
