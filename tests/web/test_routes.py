import logging

import pytest
from litestar import Request, get, post
from litestar.params import FromPath
from litestar.testing import TestClient

from proeza.catalog import games
from proeza.web.app import create_app
from proeza.web.forms import controls
from proeza.web.settings import Limits, Settings

THROWS = [throw.info.name for game in games() for throw in game.throws]
ROLL = "/api/v1/throws/roll"


def limited(routes=(), **limits):
    return TestClient(create_app(Settings(games=games(), limits=Limits(**limits)), routes))


def send(client, path, **form):
    client.get("/")
    return client.post(path, data={"_csrf": client.cookies["proeza_csrf"], **form})


def test_every_throw_has_a_page_and_a_path(client):
    paths = client.get("/openapi.json").json()["paths"]
    own = {f"/api/v1/throws/{name}" for name in THROWS}
    of_any_game = {
        f"/api/v1/{path}" for path in ("games", "games/{game}", "throws/{throw}", "play")
    }
    assert set(paths) == {"/healthz", ROLL, *own, *of_any_game}
    for name in THROWS:
        assert client.get(f"/?throw={name}").status_code == 200


def test_the_api_rules_and_gives_odds(client):
    terms = {"nd": 10, "ca": 4, "dice": [7]}
    reply = client.post("/api/v1/throws/acoes.test", json=terms)
    assert (reply.json()["df"], reply.json()["outcome"]) == (6, "success")
    assert "set-cookie" not in reply.headers
    assert client.post(ROLL, json={"notation": "2d6", "odds": True}).json()["odds"]["7"] == "1/6"


@pytest.mark.parametrize(
    ("method", "path", "body", "status", "code"),
    [
        ("POST", ROLL, b"[1]", 400, "usage"),
        ("POST", ROLL, b'{"notation": "\xff"}', 400, "usage"),
        ("POST", ROLL, b"", 400, "missing_term"),
        ("POST", ROLL, b'{"notation": "d6", "rules": "a.toml"}', 400, "unknown_term"),
        ("POST", ROLL, b'{"notation": "900d900", "odds": true}', 400, "too_costly"),
        pytest.param("POST", ROLL, b" " * 200_000, 413, "too_large", id="large"),
        ("POST", "/api/v1/throws/none", b"{}", 404, "not_found"),
        ("GET", ROLL, b"", 405, "usage"),
    ],
)
def test_every_refusal_is_an_error_object(client, method, path, body, status, code):
    reply = client.request(method, path, content=body)
    assert (reply.status_code, reply.json()["error"]["code"]) == (status, code)
    assert "default-src 'none'" in reply.headers["content-security-policy"]


def test_the_language_is_the_browsers_until_it_is_switched(client):
    wishes = {"accept-language": "fr, en;q=0.3, pt-BR;q=0.8"}
    assert '<html lang="pt-BR"' in client.get("/missing", headers=wishes).text
    client.get("/?lang=es")
    assert '<html lang="es"' in client.get("/", headers=wishes).text
    assert "is needed" in client.post(ROLL).json()["error"]["message"]


def test_a_form_needs_its_token(client):
    assert send(client, "/dice", notation="d6").status_code == 200
    assert client.post("/dice", data={"notation": "d6"}).status_code == 403
    assert client.post("/dice", data={"notation": "d6", "_csrf": "0" * 32}).status_code == 403


def test_users_text_stays_text(client):
    text = send(client, "/dice", notation="d6", who="</textarea><b>x").text
    assert "<b>x" not in text
    assert "&lt;b&gt;x" in text


def test_a_member_without_a_class_is_refused(client):
    rows = {"member.name": ["Ana", "Rui"], "member.ca": ["B", ""], "member.reducer": ["", "2"]}
    assert send(client, "/?throw=acoes.joint", nd="12", **rows).status_code == 400


def test_limits_are_settings():
    with limited(requests_per_minute=0) as client:
        assert client.get("/").status_code == 429
        assert client.get("/healthz").status_code == 200
    with limited(body_bytes=10, upload_bytes=1024) as client:
        assert client.post(ROLL, content=iter([b" " * 8] * 2)).status_code == 413
        assert client.post("/", files={"file": b"x" * 100}).status_code == 403
        assert client.post("/", files={"file": b"x" * 2000}).status_code == 413


def test_a_full_queue_refuses_only_costly_odds():
    with limited(waiting_odds=0) as client:
        assert client.post(ROLL, json={"notation": "900d900", "odds": True}).status_code == 429
        assert client.post(ROLL, json={"notation": "3d6", "odds": True}).status_code == 200


def test_a_fault_shows_and_logs_no_secret(caplog):
    @get("/broken/{token:str}")
    async def broken(token: FromPath[str]) -> None:
        raise RuntimeError(token)

    with limited([broken]) as client, caplog.at_level(logging.ERROR):
        reply = client.get("/broken/s3cret?key=s3cret")
    assert reply.status_code == 500
    assert "RuntimeError" in caplog.text
    assert "s3cret" not in reply.text + caplog.text


@pytest.mark.parametrize("game", games(), ids=lambda game: game.key)
def test_house_rules_have_controls(game):
    drawn = controls(game.rules.fields(), {}, game.rules())
    assert {control.widget for control in drawn} >= {"flag", "choice", "number"}


@pytest.mark.parametrize(("word", "on"), [("sim", True), ("não", False)])
def test_a_switch_shows_what_the_address_means(client, word, on):
    page = client.get(f"/?combat={word}").text
    assert ("checked" in page.partition('id="f-combat"')[2].partition(">")[0]) == on


@pytest.mark.parametrize(
    "odd", ["\x00", "9" * 5000, "1,5", ":", "²"], ids=lambda odd: ascii(odd[:3])
)
@pytest.mark.slow
def test_no_value_in_any_field_is_a_fault(client, odd):
    for throw in (throw for game in games() for throw in game.throws):
        options = {field.key: odd for field in throw.fields()}
        assert send(client, f"/?throw={throw.info.name}", **options).status_code in (200, 400)
        reply = client.post(f"/api/v1/throws/{throw.info.name}", json=options)
        assert reply.status_code in (200, 400)


def test_an_upload_may_be_larger_than_a_plain_body():
    @post("/upload")
    async def upload(request: Request) -> int:
        return len(await (await request.form())["file"].read())

    with limited([upload], body_bytes=100) as client:
        client.get("/")
        token = {"_csrf": client.cookies["proeza_csrf"]}
        assert client.post("/upload", data=token, files={"file": b"x" * 5000}).json() == 5000
