"""The store that `verify` replays a log into."""

import subprocess
import sys
import tracemalloc
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from proeza import catalog
from proeza.campaign.log.hashing import Seal
from proeza.campaign.state.store import StoredEntry
from proeza.campaign.verify.verifier import Verifier
from proeza.service.replay import replay
from proeza.storage.scratch import ScratchStore

KEPT = Path(__file__).parent.parent / "fixtures" / "format-1"


@pytest.mark.processes
@pytest.mark.parametrize(
    "verify",
    [
        "import proeza; proeza.verify(open(sys.argv[1], 'rb'))",
        "from proeza.cli import main; assert main(['verify', sys.argv[1]]) == 0",
    ],
)
def test_verify_imports_no_sqlalchemy(verify):
    program = f"import sys; {verify}; assert 'sqlalchemy' not in sys.modules"
    subprocess.run([sys.executable, "-c", program, KEPT / "aedos.jsonl"], check=True)


@pytest.mark.parametrize("game", ["aedos", "acoes"])
def test_a_log_verifies_with_everything_in_the_file(game):
    with closing(ScratchStore(spill_at=0)) as store, (KEPT / f"{game}.jsonl").open("rb") as export:
        verified = replay(export, Verifier(catalog.games(), lambda *_: store, whole=True))
    assert verified.entries == len((KEPT / f"{game}.jsonl").read_bytes().splitlines())


ACTIONS = st.sampled_from(["append", "put", "remove", "open", "erase"])


@given(st.lists(st.tuples(ACTIONS, st.integers(1, 4))), st.sampled_from([0, 20, 10**6]))
def test_it_gives_what_plain_dicts_would_wherever_it_spills(steps, spill_at):
    log, seals, records = [], {}, {}
    with closing(ScratchStore(spill_at)) as store:
        for index, (action, key) in enumerate(steps):
            if action == "append":
                stored = StoredEntry(len(log) + 1, b"ten bytes.", "hash", "token")
                made = {str(stored.number): Seal(b"salt", b"%d" % index, open=False)}
                store.append(stored, made, [key])
                log.append((key, stored))
                seals |= made
            elif action in ("put", "remove"):
                records[key] = b"%d" % index if action == "put" else None
                store.put("call", key, records[key])
            elif action == "erase":
                store.erase([str(key)])
                seals.pop(str(key), None)
            else:
                store.open([str(key)])
                if seal := seals.get(str(key)):
                    seals[str(key)] = Seal(seal.salt, seal.value, open=True)
        kept = [(key, data) for key, data in sorted(records.items()) if data]
        assert list(store.scan("call").items()) == kept
        assert store.latest("call", 2) == [data for _key, data in kept[::-1][:2]]
        assert store.seals([str(number) for number in range(len(log) + 2)]) == seals
        assert store.entry(len(log) + 1) is None
        for key in range(1, 5):
            assert (store.get("call", key), store.get("place", key)) == (records.get(key), None)
            assert list(store.entries_of(key)) == [stored for whose, stored in log if whose == key]


def test_its_memory_stays_level():
    def peak(count):
        tracemalloc.start()
        with closing(ScratchStore(spill_at=100_000)) as store:
            for number in range(1, count):
                store.put("call", number, bytes(500))
                seal = Seal(bytes(16), bytes(100), open=True)
                store.append(StoredEntry(number, bytes(800), "", ""), {str(number): seal}, [1])
        _now, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return most

    assert peak(5000) < 1.5 * peak(500)
