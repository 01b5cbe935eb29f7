import re

from litestar.testing import TestClient

from proeza import Referee
from tests.web.test_pages import app_of, prepared


def test_the_narrator_is_reminded_of_every_entry_that_no_backup_is_known_to_have(tmp_path):
    with (
        Referee(tmp_path / "device.db") as referee,
        TestClient(app_of(referee, standalone=True)) as client,
    ):
        home = prepared(client).post("/campaigns", data={"name": "Mesa", "system": "acoes"}).url

        def reminded_after(rolls):
            for _roll in range(rolls):
                referee.campaign("Mesa").throw("roll", notation="d6")
            found = re.search(r"(\d+) entr\w+ \w+ only on this device", client.get(home).text)
            return found and int(found[1])

        assert reminded_after(0) == 1
        client.get(f"{home}/export")  # which the browser may have dropped
        assert reminded_after(2) == 3
        client.post(f"{home}/backups", data={"entries": 3})
        assert reminded_after(0) is None
        assert reminded_after(1) == 1
