"""A form that is sent again after the server has restarted is not done twice."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from litestar.testing import TestClient

from proeza import Referee
from proeza.service.access import issue_link
from tests.campaign.tables import acoes_table
from tests.web.test_pages import ROLL, app_of, prepared

FORMS = {
    "do/add": {"name": "Bia", "set.Força": "A", "set.Destreza": "B", "set.PV": "9"},
    "do/edit": {"character": "Ana", "set.Força": "A", "set.Destreza": "C", "set.PV": "31"},
    "do/adjust": {"character": ["Ana", "Alfredo"], "value": "PV", "by": "-1", "reason": "queda"},
    "do/scene": {"characters": ["Ana", "Alfredo", "João D'Ávila"], "roll": "1d20"},
    "": ROLL | {"character": ["Ana", "Alfredo"], "action": "Saltar", "roll": ""},
}


def send_all(db, token):
    """Prints how many entries the campaign then has."""
    with Referee(db) as referee, TestClient(app_of(referee)) as client:
        home = prepared(client).post("/join", data={"link": token}).url.path
        for path, form in FORMS.items():
            assert client.post(f"{home}/{path}", data=form | {"_key": "k" * 32}).status_code == 200
        sys.stdout.write(str(referee.campaign("Missão").overview().entries))


@pytest.mark.slow
@pytest.mark.processes
def test_every_process_knows_the_same_form(tmp_path):
    with Referee(db := str(tmp_path / "x.db")) as referee:
        token = issue_link(acoes_table(referee), "narrator")[1]
    code = f"from {__name__} import send_all; send_all({db!r}, {token!r})"
    lengths = [
        subprocess.check_output(
            [sys.executable, "-c", code],
            env=os.environ | {"PYTHONHASHSEED": seed},
            cwd=Path(__file__).parents[2],
        )
        for seed in "123"
    ]
    assert int(lengths[0]) >= 2 + len(FORMS)
    assert len(set(lengths)) == 1
