"""docs/log-format.md is enough for a second verifier, and agrees with what Proeza writes."""

import io
import json
import re
from pathlib import Path

import msgspec
import pytest
import rfc8785

import proeza
from proeza.campaign.handler import HANDLERS
from proeza.campaign.log import events, hashing
from proeza.campaign.log.proved_dice import ProvedDice
from tests.campaign.log import second_verifier as second

ROOT = Path(__file__).resolve().parents[3]
PAGE = (ROOT / "docs" / "log-format.md").read_text(encoding="utf-8")
REFERENCE, VECTORS = PAGE.split("## Test vectors")
ROWS = [re.findall("`(.+?)`", row) for row in VECTORS.splitlines() if row.startswith("| `")]

# U+FF21 sorts before an astral character by code point, and after it in UTF-16.
SKILLS = "Espada 12, \uff21rco 3, 🎲 4, 𠮷田流 5"
IRIA, NUNO = 'Iría "𠮷" \\ 🎲', "Nuño"


def play_aedos(campaign):
    for name in (IRIA, NUNO):
        campaign.do("add", name=name, set={"Nivel": 1, "Habilidades": SKILLS})
    campaign.do("add", name="Guardián", npc=True, set={"Habilidades": "Lanza 11"})
    campaign.import_map("Sótano", (ROOT / "tests" / "samples" / "mapa.csv").read_bytes())
    campaign.do("search", place="Patio", character=NUNO)
    campaign.do("alias", character=NUNO, name="núñez")
    campaign.do("allow-faces", allowed=True)
    campaign.do("set-rules", set={"roll": "2d6"})
    proposal = number(campaign.do("propose", character=IRIA, action="Saltar ⚔ 🐉"))
    duel = {"skill": "espada", "opponent": "Guardián", "against_skill": "lanza", "destiny": True}
    call = number(campaign.throw("contest", **duel, proposal=proposal, call=True, hidden=True))
    answer = number(campaign.as_player(IRIA).do("answer", call=call, nonce="first-try"))
    campaign.do("void", entry=answer, reason="¡Otra vez!")
    campaign.do("answer", call=call, seat=0, nonce="second-try")
    campaign.do("answer", call=call, seat=1, nonce="the_guardian")
    campaign.do("publish", call=call, reveal=True)
    campaign.do("next-round")
    campaign.throw("roll", notation="1d20", blind=True)
    call = number(campaign.throw("roll", notation="4dF+3d6!+1d1+1d1000000", call=True))
    campaign.do("answer", call=call, nonce="many-dice")
    campaign.do("erase", character=NUNO)
    campaign.do("next-session")


def number(written):
    return written.entries[0].number


@pytest.fixture(scope="module")
def campaign(tmp_path_factory):
    with proeza.Referee(tmp_path_factory.mktemp("format") / "x.db") as referee:
        campaign = referee.create("Campaña 🐉", "aedos")
        play_aedos(campaign)
        yield campaign


def text_of(campaign):
    return "".join(campaign.export())


def test_the_second_verifier_shares_no_code():
    source = Path(second.__file__).read_text(encoding="utf-8")
    assert not re.search(r"^\s*(from|import) (proeza|tests)", source, re.MULTILINE)


def test_it_accepts_real_exports_with_every_receipt(campaign):
    receipts = [entry.receipt for entry in campaign.entries()]
    whole = second.verify(text_of(campaign), receipts)
    public = second.verify(text_of(campaign.as_player()), receipts)
    assert (whole["entries"], whole["proved"]) == (public["entries"], public["proved"]) == (22, 4)
    # The guardian's sheet, three places, the blind roll's identity, text, terms, basis and dice,
    # and the reason for voiding a die of the hidden contest.
    assert whole["seals"] - public["seals"] == 10
    assert "\\ud842\\udfb7\\u7530" in text_of(campaign.as_player())


def test_it_follows_a_group_through_a_drop_and_a_restore(tmp_path):
    with proeza.Referee(tmp_path / "a.db") as first, proeza.Referee(tmp_path / "b.db") as other:
        campaign = first.create("Ação", "acoes")
        call = number(campaign.throw("joint", nd=12, member=["Zé:D", "Ana:B", "João:C"], call=True))
        campaign.do("drop", call=call, character="Zé")
        campaign.do("answer", call=call, character="Ana", nonce="before-it")
        restored = other.restore(io.BytesIO(text_of(campaign).encode()))
        restored.do("answer", call=call, nonce="after-it")
        assert second.verify(text_of(restored))["proved"] == 1


def event_in(line, name):
    return next(event for event in line["entry"]["events"] if event["event"] == name)


def rechain(lines):
    for before, line in zip([{"hash": "0" * 64}, *lines], lines, strict=False):
        line["entry"]["previous"] = before["hash"]
        line["hash"] = second.digest(rfc8785.dumps(line["entry"]))


def change_time(lines):
    lines[-1]["entry"]["time"] = "2001-01-01T00:00:00Z"


def rewrite_time(lines):
    change_time(lines)
    rechain(lines)


def rewrite_face(lines):
    faces = event_in(lines[19], "answered")["dice"]["faces"]
    faces[0] = 0 if faces[0] else 1
    rechain(lines)


def rewrite_secret(lines):
    event_in(lines[19], "answered")["secret"] = "00" * 32
    rechain(lines)


def change_sealed_name(lines):
    next(iter(lines[1]["seals"].values()))["value"]["name"] = "Iria"


@pytest.mark.parametrize(
    ("doctor", "entry", "check"),
    [
        (change_time, 22, "hash"),
        (rewrite_time, 22, "receipt"),
        (rewrite_face, 20, "faces"),
        (rewrite_secret, 20, "secret"),
        (change_sealed_name, 2, "seal"),
        (lambda lines: lines[1]["seals"].clear(), 2, "missing"),
        (lambda lines: lines[2].update(token="0" * 32), 3, "page"),
        (lambda lines: lines.pop(4), 5, "chain"),
        (lambda lines: lines.pop(), 22, "receipt"),
    ],
)
def test_both_verifiers_name_the_same_wrong_entry(campaign, doctor, entry, check):
    lines = list(map(json.loads, campaign.export()))
    doctor(lines)
    export, receipts = "\n".join(map(json.dumps, lines)), [campaign.overview().receipt]
    with pytest.raises(second.WrongEntryError) as wrong:
        second.verify(export, receipts)
    assert wrong.value.args == (entry, check)
    with pytest.raises(proeza.ProezaError, match=f"Entry {entry} is wrong"):
        proeza.verify(io.BytesIO(export.encode()), receipts)


@pytest.mark.parametrize(("value", "canonical", "digest"), [row for row in ROWS if len(row) == 3])
def test_seal_vectors(value, canonical, digest):
    value, salt = json.loads(value), bytes(range(16))
    assert rfc8785.dumps(value) == hashing.canonical(value) == canonical.encode()
    assert second.seal(salt.hex(), value) == digest
    assert hashing.Seal(salt, canonical.encode(), open=True).digest == digest


@pytest.mark.parametrize(
    ("seat", "nonce", "word", "sides", "faces"), [row for row in ROWS if len(row) == 5]
)
def test_proved_dice_vectors(seat, nonce, word, sides, faces):
    given = (bytes(range(32)), "ab" * 32, int(seat), nonce)
    sides, faces = json.loads(sides), json.loads(faces)
    assert second.digest(given[0]) in VECTORS
    assert next(second.words(*given)) == int(word, 16)
    assert second.faces(second.words(*given), sides) == faces
    assert list(map(ProvedDice(*given).face, sides)) == faces


def test_the_whole_log_vector():
    export = re.search(r'title="vector.jsonl"\n(.*?)```', VECTORS, re.DOTALL)[1]
    receipts = re.findall(r"--receipt (\S+)", VECTORS)
    assert len(receipts) == 2
    assert second.verify(export, receipts) == {"entries": 4, "seals": 3, "proved": 1}


def default_of(field):
    return field.default_factory() if field.default is msgspec.NODEFAULT else field.default


def test_the_page_lists_every_event_with_its_fields_and_defaults():
    listed = {}
    section = REFERENCE[REFERENCE.index("## Events") : REFERENCE.index("## Proved dice")]
    row = r"^\| (?:`(\w+)` )?\| `(\w+)` \| (?:`?([\w\[\]{}]+)`? )?\|"
    for event, field, default in re.findall(row, section, re.MULTILINE):
        if event:
            fields = listed[event] = {}
        fields[field] = default
    assert listed == {
        kind.__struct_config__.tag: {
            field.name: "" if field.required else json.dumps(default_of(field))
            for field in msgspec.structs.fields(kind)
        }
        for kind in HANDLERS
        if kind.__module__ == events.__name__  # the manual has an example of its own
    }
    assert [key for key in events.Entry.__struct_fields__ if f"| `{key}` |" not in REFERENCE] == []
