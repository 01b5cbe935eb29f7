"""`proeza serve` as it is really run, and the commands that go with it."""

import io
import re
import socket
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, nullcontext
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest
import segno

from proeza import Referee, verify
from proeza.catalog import games
from proeza.cli.server import addresses
from proeza.service.samples import add_samples
from tests.campaign.tables import acoes_table, refused, verified
from tests.commandline import proeza
from tests.waiting import until
from tests.web.api.conftest import Holder, app_of, bearing, done, drop, listeners

TOKEN = r"/join#([\w-]+)"


@pytest.mark.processes
def test_a_server_from_its_welcome_to_its_stop(serve, tmp_path):
    db, opened = str(tmp_path / "a.db"), tmp_path / "opened"
    browser = tmp_path / "browser"
    browser.write_text(
        f"#!{sys.executable}\nimport sys\nopen({str(opened)!r}, 'w').write(sys.argv[1])"
    )
    browser.chmod(0o700)
    served = serve(db, "--demo", "--open", BROWSER=str(browser)).wait()
    sockets = psutil.Process(served.process.pid).net_connections()
    assert {each.laddr.ip for each in sockets if each.status == "LISTEN"} == {"127.0.0.1"}
    *samples, owner = re.findall(TOKEN, served.welcome)
    assert len(done(served.http.get("/api/v1/campaigns", headers=bearing(owner)))) == len(games())
    roles = [done(served.http.get("/api/v1/me", headers=bearing(t)))["role"] for t in samples]
    assert roles == ["narrator", "player"] * len(games())

    # A proxy on this machine is believed.
    assert (
        "Secure"
        in served.http.get("/", headers={"x-forwarded-proto": "https"}).headers["set-cookie"]
    )
    served.http.get(f"/e/{owner}?secret={owner}")
    until(lambda: opened.exists() and opened.read_text())
    assert opened.read_text() == f"{served.address}/join#{owner}"

    with Referee(db) as referee, Holder(served.http, referee.campaigns()[0]).watching() as entry:
        assert served.stop() == (0, "")
        assert entry() is None


@pytest.mark.postgres
@pytest.mark.processes
def test_several_processes_serve_one_campaign(serve, postgres_server):
    db = postgres_server.new_database()
    servers = [served.wait() for served in [serve(db, "--no-links") for _ in range(2)]]
    assert not any(re.search(TOKEN, served.welcome) for served in servers)
    with Referee(db) as referee, ExitStack() as stack:
        table = acoes_table(referee)
        holders = [Holder(served.http, table) for served in servers]
        streams = [stack.enter_context(holder.watching()) for holder in holders]

        def tap(turn):
            """Each key goes to both servers at once."""
            key = {"idempotency-key": str(turn // 2)}
            sent = holders[turn % 2].send("POST", "/throws/roll", key, json={"notation": "9d100"})
            return done(sent)["entries"][0]

        def play(turns):
            with ThreadPoolExecutor(6) as pool:
                replies = list(pool.map(tap, turns))
            assert replies[::2] == replies[1::2]
            made = sorted(replies[::2], key=lambda entry: entry["entry"])
            for next_entry in streams:
                assert [next_entry() for _ in made] == made

        lost = listeners(db, 2)
        play(range(30))
        drop(db, lost)
        play(range(30, 60))
        listeners(db, 2, besides=lost)
        assert servers[0].stop()[0] == 0
        last = holders[1].post("/throws/roll", notation="d6")["entries"][0]
        assert (streams[0](), streams[1](), last["entry"]) == (None, last, 33)
        verify(io.BytesIO(holders[1].send("GET", "/export").content), [last["receipt"]])


@pytest.mark.processes
def test_every_address_given_out_holds_the_sub_path(serve, tmp_path):
    db = str(tmp_path / "a.db")
    served = serve(db, "--base-path", "rpg/mesa/").wait()
    assert f"{served.address}/rpg/mesa/join#" in served.welcome
    assert done(served.http.get("/rpg/mesa/openapi.json"))["servers"] == [{"url": "/rpg/mesa"}]
    with Referee(db) as referee:
        narrator = Holder(served.http, acoes_table(referee))
    narrator.path = "/rpg/mesa" + narrator.path
    page, link = narrator.get("/entries", limit=1), narrator.post("/links", role="spectator")
    assert page["next"].startswith(narrator.path)
    assert served.http.get(page["entries"][0]["page"]).is_success
    assert page["entries"][0]["page"].startswith("/rpg/mesa/e/")
    assert link["url"].startswith(f"{served.address}/rpg/mesa/join#")


def test_the_manuals_nginx_lets_in_the_largest_upload(lite):
    manual = (Path(__file__).parents[3] / "docs" / "server.md").read_text(encoding="utf-8")
    allowed = int(re.search(r"client_max_body_size (\d+)m;", manual)[1]) * 2**20
    handlers = (h for route in app_of(lite).routes for h in getattr(route, "route_handlers", ()))
    assert allowed >= max(handler.opt.get("most_bytes", 0) for handler in handlers) > 0


def test_a_taken_port_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        ran = proeza(f"serve --port {port}")
    assert (ran.status, ran.out) == (1, "")
    assert f"Port {port} is taken" in ran.err


@pytest.mark.parametrize(
    ("options", "saying"),
    [
        ("--lan --host 127.0.0.1", "Phones cannot reach"),
        ("--trusted-proxy *", "not an IP address"),
        *((f"--base-path {path}", "not a plain path") for path in ("/a//b", "/../a", "/a?b")),
        ("--base-path /a --public-url https://p.test/b", "must be the same"),
    ],
)
def test_options_that_cannot_work_are_refused(options, saying):
    ran = proeza(f"serve --port 0 {options}")
    assert (ran.status, saying in ran.err) == (2, True)


def with_adapters(monkeypatch, **ips):
    adapters = [
        SimpleNamespace(nice_name=name, ips=[SimpleNamespace(ip=ip)]) for name, ip in ips.items()
    ]
    monkeypatch.setattr(addresses.ifaddr, "get_adapters", lambda: adapters)


def test_the_wifi_address_comes_before_those_of_virtual_networks(monkeypatch):
    unusable = {"lo": "127.0.0.1", "eth1": "169.254.3.4", "six": ("fe80::1", 0, 2)}
    with_adapters(monkeypatch, **unusable, virbr0="192.168.122.1", e="10.0.0.7", w="192.168.0.9")
    assert addresses.lan_addresses() == ["192.168.0.9", "10.0.0.7", "192.168.122.1"]
    with_adapters(monkeypatch, **unusable)
    with refused("service_failure", "on no network"):
        addresses.lan_addresses()


def test_lan_gives_phones_the_machines_address(monkeypatch, tmp_path):
    from proeza.web import server

    seen = {}

    def run(app, _listener, ready, _proxies):
        seen["settings"] = app.state.settings
        ready()

    def bind(host, port):
        seen["host"] = host
        return nullcontext(SimpleNamespace(getsockname=lambda: (host, port)))

    with_adapters(monkeypatch, wlan0="192.168.0.9", eth0="10.0.0.7")
    monkeypatch.setattr(server, "bind", bind)  # so that nothing listens beyond loopback
    monkeypatch.setattr(server, "run", run)
    out = proeza("serve --lan").out
    assert (seen["host"], seen["settings"].lan_url) == ("0.0.0.0", "http://192.168.0.9:8000")
    link = re.search(r"http://192\.168\.0\.9:8000/join#\S+", out)[0]
    assert addresses.qr_code(link, colour=False) in out
    assert "--host 10.0.0.7" in out


def test_a_qr_code_has_every_module():
    lines = addresses.qr_code("http://mesa.test/", colour=False).split("\n")
    rows = [[int(char not in light) for char in line] for line in lines for light in ("█▀", "█▄")]
    expected = [list(row) for row in segno.make_qr("http://mesa.test/").matrix_iter(border=2)]
    assert rows[:-1] == expected


def test_each_game_has_a_sample_that_is_added_once(referee):
    added = add_samples(referee)
    assert [campaign.game for campaign in added] == list(games())
    for campaign in added:
        verified(campaign)
        assert campaign.overview().calls[-1].status == "waiting"
    assert add_samples(referee) == []


def test_links_from_the_command_line(tmp_path):
    with Referee(tmp_path / "proeza.db") as referee:
        acoes_table(referee, "M")
        printed = proeza("campaign link M --public-url https://p.test/").out
        assert printed.startswith("https://p.test/join#")
        assert referee.enter(re.search(TOKEN, printed)[1]).viewer.narrates
        ana = proeza("campaign link M --character ana --json").json
        assert referee.enter(ana["token"]).viewer.characters == (2,)
        assert proeza("campaign link M --spectator --json").json["role"] == "spectator"
        assert re.search(r"Player +Ana", proeza("campaign link M --list").out)
        assert proeza(f"campaign link M --revoke {ana['id']}").status == 0
        with refused("unauthorized"):
            referee.enter(ana["token"])
        assert len(proeza("campaign link M --list --json").json) == 2
        assert proeza("campaign link M --list --spectator --json").error["code"] == "usage"
        assert referee.is_owner(proeza("owner-link --json").json["token"])
