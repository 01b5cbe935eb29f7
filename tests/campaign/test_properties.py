"""What must hold of every log, tried on campaigns played at random from fixed seeds."""

import copy
import hashlib
import io
import json
import random
import re

import pytest
import rfc8785
from sqlalchemy import select

import proeza
from proeza import Referee
from proeza.campaign.views.summaries import overview_report
from proeza.storage import schema
from tests.campaign.log import second_verifier
from tests.campaign.model.moves import played
from tests.campaign.model.table import environment
from tests.campaign.tables import JOAO, acoes_table, aedos_table, data, exported, refused, verified

pytestmark = pytest.mark.slow


def rows(campaign, table):
    with campaign.backend.database.reading() as connection:
        query = select(table).where(table.c.campaign == campaign.number)
        return sorted(tuple(row[1:]) for row in connection.execute(query))


@pytest.mark.parametrize("seed", range(3))
def test_an_honest_log_verifies_and_a_replay_gives_the_same_state(db, tmp_path, seed):
    with (
        Referee(db, environment=environment(seed)) as referee,
        Referee(tmp_path / "copy.db") as elsewhere,
    ):
        campaign = played(referee, seed, moves=70)
        receipts = [entry.receipt for entry in campaign.as_player().entries()]
        for viewer in (campaign, campaign.as_player()):
            assert verified(viewer, *receipts).pinned == len(receipts) > 15

        # The secrets of dice that are yet to be rolled are in no export.
        for call in reversed(campaign.overview().calls):
            if call.status == "waiting":
                campaign.do("void", entry=call.number, reason="fim")
        restored = elsewhere.restore(exported(campaign))
        for table in (
            schema.records,
            schema.seals,
            schema.mentions,
            schema.entries,
            schema.secrets,
        ):
            assert rows(restored, table) == rows(campaign, table)
        assert [e.data() for e in restored.entries()] == [e.data() for e in campaign.entries()]
        for entry in campaign.entries():
            assert entry.receipt in proeza.explain(entry, "pt", "bbcode")


@pytest.fixture(scope="module", params=[10, 11])
def log(request, tmp_path_factory):
    """The lines of a narrator's export, and the receipt of its last entry."""
    with Referee(
        tmp_path_factory.mktemp("log") / "x.db", environment=environment(request.param)
    ) as referee:
        campaign = played(referee, request.param, moves=30)
        return [json.loads(line) for line in campaign.export()], campaign.overview().receipt


def check(lines, *receipts):
    return proeza.verify(io.BytesIO("\n".join(map(json.dumps, lines)).encode()), receipts)


def rechained(lines, *, renumber=False):
    """What a forger would do: compute every hash again."""
    lines, previous = copy.deepcopy(lines), "0" * 64
    for number, line in enumerate(lines, 1):
        line["entry"] |= {"previous": previous} | ({"number": number} if renumber else {})
        previous = line["hash"] = hashlib.sha256(rfc8785.dumps(line["entry"])).hexdigest()
    return lines


def leaves(value):
    """Each place in a JSON value that holds a number, a text or a truth."""
    for key in list(value) if isinstance(value, dict) else range(len(value)):
        if isinstance(value[key], dict | list):
            yield from leaves(value[key])
        else:
            yield value, key


def altered(value):
    if isinstance(value, str):
        return value[:-1] + ("1" if value.endswith("0") else "0")
    return not value if isinstance(value, bool) or value is None else value + 1


def test_recomputing_the_hashes_of_an_honest_log_changes_nothing(log):
    lines, receipt = log
    assert rechained(lines, renumber=True) == lines
    assert check(lines, receipt).pinned == len(lines)


def test_changing_anything_in_a_line_fails_at_that_entry(log):
    lines, receipt = log
    rng = random.Random(1)
    for index in range(len(lines)):
        forged = copy.deepcopy(lines[: index + 1])
        holder, key = rng.choice(list(leaves(forged[index])))
        holder[key] = altered(holder[key])
        with refused("verification_failed", f"Entry {index + 1} is wrong"):
            check(forged, receipt)


def test_changing_any_entry_fails_even_with_the_hashes_recomputed(log):
    lines, receipt = log
    rng = random.Random(2)
    for index in range(len(lines)):
        forged = copy.deepcopy(lines)
        places = [
            (h, k)
            for h, k in leaves(forged[index]["entry"])
            if k not in ("previous", "format", "edition", "dice_edition")
        ]
        holder, key = rng.choice(places)
        holder[key] = altered(holder[key])
        with refused("verification_failed"):
            check(rechained(forged), receipt)


@pytest.mark.parametrize("renumber", [False, True])
def test_dropping_or_reordering_any_entry_fails_even_with_the_hashes_recomputed(log, renumber):
    lines, receipt = log
    for index in range(len(lines)):
        dropped = lines[:index] + lines[index + 1 :]
        moved = [*dropped[: index - 1], lines[index], *dropped[index - 1 :]]
        for forged in (dropped, moved):
            with refused("verification_failed"):
                check(rechained(forged, renumber=renumber), receipt)


def forge(lines, number, event, **changes):
    forged = copy.deepcopy(lines)
    events = forged[number - 1]["entry"]["events"]
    next(each for each in events if each["event"] == event).update(changes)
    return rechained(forged)


def test_without_a_receipt_a_forger_must_still_follow_the_rules_and_the_secrets(tmp_path):
    with Referee(tmp_path / "x.db") as referee:
        mission = acoes_table(referee)
        mission.throw("test", character="Ana", attribute="força", nd=9, dice=[2], action="Saltar")
        mission.throw("test", character="Ana", attribute="força", nd=9, call=True, hidden=True)
        (face,) = data(mission.do("answer", call=4, nonce="a-good-nonce"))["faces"]
        mission.do("reveal", call=4)
        lines = [json.loads(line) for line in mission.export()]
    assert "not pinned" in proeza.explain(check(lines))

    def without_seals(number):
        return [line | {"seals": {}} if n == number else line for n, line in enumerate(lines, 1)]

    other_face = {"faces": [face % 10 + 1], "sides": [10]}
    twice = copy.deepcopy(lines[:5])
    twice[4]["entry"]["events"] *= 2
    for forged, saying in (
        (forge(lines[:3], 3, "ruled", outcome="success"), "Entry 3 is wrong: The rules give"),
        (forge(lines[:3], 3, "ruled", decisions={"nd": 1}), "may not change the terms"),
        (forge(lines[:3], 3, "answered", dice={"faces": [2], "sides": [2]}), "Its dice are not"),
        (forge(lines[:3], 3, "called", rules=2), "Entry 3 is wrong"),
        (forge(lines, 5, "answered", dice=other_face), "Entry 5 is wrong: Its faces"),
        (forge(lines, 5, "answered", secret="0" * 64), "Entry 5 is wrong: Its secret"),
        (rechained(twice), "Entry 5 is wrong: That was already answered"),
        (without_seals(3), "Entry 3 is wrong: A sealed value is missing"),
        (without_seals(4), "Entry 6 is wrong: It does not reveal"),
    ):
        with refused("verification_failed", saying):
            check(forged)
    for newer in (
        forge(lines[:3], 3, "ruled", edition=2),
        forge(lines[:3], 3, "called", edition=2),
        forge(lines[:3], 3, "called", dice_edition=99),
        rechained([lines[0] | {"entry": lines[0]["entry"] | {"format": 4}}]),
    ):
        with refused("newer_format"):
            check(newer)


def test_proved_dice_are_checked_while_the_terms_are_still_sealed(tmp_path):
    with Referee(tmp_path / "x.db", environment=environment(0)) as referee:
        mission = aedos_table(referee)
        terms = {"character": "Iria", "attribute": "destreza", "roll": "9d6rr<=3"}
        mission.throw("check", **terms, call=True, hidden=True)
        answered = data(mission.do("answer", call=4, nonce="a-good-nonce"))
        export = "".join(mission.as_player().export())
    lines, (seat,) = [json.loads(line) for line in export.splitlines()], answered["seats"]
    assert seat["proof"]["narrowed"]
    assert check(lines).sealed == second_verifier.verify(export)["proved"] == 1
    for changes in (
        {"dice": seat["dice"] | {"faces": [6] * len(answered["faces"])}},
        {"narrowed": []},
    ):
        with refused("verification_failed", "Entry 5 is wrong: Its faces"):
            check(forge(lines, 5, "answered", **changes))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
def test_an_export_verifies_however_it_was_saved(log, encoding):
    lines, receipt = log
    text = "\r\n\r\n".join(map(json.dumps, lines))
    assert proeza.verify(io.BytesIO(text.encode(encoding)), [receipt.upper()]).entries == len(lines)


def _hidden_acoes(mission, shared, secret):
    party = shared.sample(["Alfredo", "Ana", JOAO], 2)
    throw, count = shared.choice([("test", 1), ("joint", 2)])
    terms = {
        "nd": secret.choice(["regular", *range(5, 15)]),
        "bonus": secret.randint(0, 1),
        "using": secret.choice([[], ["+1"], ["-2"]]),
        "upgrade_ten": secret.random() < 0.5,
    }
    cast = {"character": party[:count], "attribute": "destreza"}
    return throw, cast | terms, [[shared.choice([1, 5, 9, 10])] for _ in range(count)]


def _hidden_aedos(saga, shared, secret):
    cast = {"character": "Iria", "skill": "espada", "modifier": secret.randint(-2, 2)}
    if shared.random() < 0.5:
        terms = {"difficulty": secret.choice(["fácil", 13, 16]), "eased": secret.randint(0, 2)}
        return "check", cast | terms, [[shared.randint(1, 6)]]
    opponent = {"opponent": "Guardián", "against_skill": "lanza"}
    return "contest", cast | opponent, [[shared.randint(1, 6)], [shared.randint(1, 6)]]


def _players_eyes(referee, seed, secret):
    """All that a player sees at each step of one hidden throw, and the outcome published."""
    shared = random.Random(seed)
    campaign = (aedos_table if seed % 2 else acoes_table)(referee)
    if seed % 2:
        campaign.do("edit", character="Guardián", set={"Lanza": secret.randint(12, 14)})
        campaign.import_map("Torre", f"Lugar,Dados\nPozo,{secret.randint(1, 9)}d6".encode())
    player = campaign.as_player("Iria" if seed % 2 else "Ana")
    seen = []

    def look():
        overview, entries = player.overview(), list(player.entries())
        reports = [overview_report(overview), *(entry.report() for entry in entries)]
        shown = [overview.data(), [e.data() for e in entries], player.places(), reports]
        # The seals of a line are in the order of their hashes.
        shown += (
            [line["entry"], sorted(repr(seal["value"]) for seal in line["seals"].values())]
            for line in map(json.loads, player.export())
        )
        seen.append(re.sub(r"[0-9a-f]{32,}|\d+-[a-z2-7]{16}", "#", repr(shown)))

    throw, options, faces = (_hidden_aedos if seed % 2 else _hidden_acoes)(campaign, shared, secret)
    number = data(campaign.throw(throw, call=True, hidden=True, **options))["entry"]
    look()
    for seat, dice in enumerate(faces):
        campaign.do("answer", call=number, seat=seat, dice=dice)
        look()
    rulings = [name for name in campaign.call(number).data()["rulings"] if name == "raise-ten"]
    outcome = data(campaign.do("publish", call=number, rule=rulings))["outcome"]
    look()
    referee.delete(campaign.name)
    return options, outcome, seen


def test_campaigns_that_differ_only_in_hidden_terms_look_the_same_to_a_player(tmp_path):
    compared = 0
    with Referee(tmp_path / "x.db", environment=environment(0)) as referee:
        for seed in range(16):
            pair = (_players_eyes(referee, seed, random.Random(f"{seed}{side}")) for side in "ab")
            (our_terms, our_outcome, ours), (their_terms, their_outcome, theirs) = pair
            assert ours[:-1] == theirs[:-1]
            if our_outcome == their_outcome:
                assert ours[-1] == theirs[-1]
                compared += our_terms != their_terms
    assert compared >= 5
