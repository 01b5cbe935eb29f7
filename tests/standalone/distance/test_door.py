"""What a guest's letters can do on the narrator's device, and what that device then publishes."""

from contextlib import ExitStack

import pytest
from litestar.testing import TestClient

from proeza import Referee
from proeza.service.distance import invitations
from proeza.standalone.distance import door
from proeza.web.campaign.routes import GUEST_ROUTES, ROUTES
from tests.campaign.log import second_verifier
from tests.campaign.tables import exported, refused, verified
from tests.standalone.distance.mail import Friend, Hosting, device
from tests.standalone.distance.playing import fight
from tests.web.playing import life
from tests.web.test_pages import app_of, join

pytestmark = pytest.mark.slow
ATTACK = {"saved": "Longsword", "shown": "", "roll": "opponent=Esqueleto+1"}
DICE = {"throw": "roll", "notation": "4d20", "shown": "", "roll": ""}


@pytest.fixture
def host(local):
    with device(local) as client:
        yield Hosting(client, fight(local))


@pytest.fixture
def bruna(host):
    return Friend(host, host.invite("player", "Bruna"))


@pytest.fixture
def restore(tmp_path):
    """Restores a backup on a new device."""
    with ExitStack() as stack:

        def restore(backup):
            referee = stack.enter_context(Referee(tmp_path / f"{len(list(tmp_path.iterdir()))}.db"))
            return Hosting(stack.enter_context(device(referee)), referee.restore(backup))

        yield restore


def wound(friend, by=-1):
    return friend.action("/do/adjust", character="Bruna", value="PV", by=by)


def ahead(friend, nonce="from-her-phone"):
    return {"commitment": friend.own()["commitments"][0], "nonce": nonce}


def test_a_guest_claims_a_character_and_gets_it_only_once_approved(host):
    guest = Friend(host, host.invite())
    assert "refusal" not in guest.do("/do/claim", character="Bruna", player="Bia")
    assert "refusal" in guest.do("/do/adjust", character="Bruna", value="PV", by=-1)
    host.campaign.do("approve", entry=host.campaign.length())
    assert guest.own()["name"] == "Bruna"
    assert Friend(host, guest.link).own()["name"] == ""
    guest.do("/do/adjust", character="Bruna", value="PV", by=-1)
    assert life(host.campaign, "Bruna") == 23


def test_actions_are_done_once_and_in_order_however_letters_come(host, bruna):
    first, second, third = (wound(bruna, by) for by in (-20, 5, -1))
    letters = [bruna.letter(first), bruna.letter(second, first), bruna.letter(first, second, third)]
    results = host.mail(*(letters[n] for n in (1, 0, 2, 1, 2)))["results"]
    assert life(host.campaign, "Bruna") == 24 - 20 + 5 - 1
    assert [bool(each.get("is_repeat")) for each in results] == [False, True, False, True, True]


def test_a_refusal_is_not_tried_again_once_it_would_work(host):
    guest = Friend(host, host.invite())
    guest.do("/do/claim", character="Bruna", player="Bia")
    host.mail(early := guest.letter(wound(guest)))
    host.campaign.do("approve", entry=host.campaign.length())
    host.mail(early)
    assert life(host.campaign, "Bruna") == 24


@pytest.mark.parametrize("throw", [ATTACK, DICE])
def test_a_throw_sent_ahead_is_proved_in_one_letter(host, bruna, throw):
    promised = ahead(bruna)
    (answer,) = bruna.do("", **throw, **promised)["answers"]
    secret = bytes.fromhex(answer["secret"])
    assert second_verifier.digest(secret) == promised["commitment"]
    stream = second_verifier.words(secret, "", 0, "from-her-phone")
    assert second_verifier.faces(stream, answer["dice"]["sides"]) == answer["dice"]["faces"]
    assert host.campaign.calls(1)[0].status == "ruled"
    for viewer in (host.campaign, host.campaign.as_player()):
        assert verified(viewer).entries == host.campaign.length()


def test_a_secret_is_opened_once_and_only_to_its_own_player(host, bruna):
    spent, others = ahead(bruna), ahead(Friend(host, host.invite("player", "Caio")))
    bruna.do("", **ATTACK, **spent)
    (call,) = host.campaign.throw(
        "teste", character="Caio", atributo="Força", dificuldade=9, call=True
    ).entries
    waiting = {"commitment": call.calls[0].seats[0].commitment, "nonce": "from-her-phone"}
    for promised in (spent, others, waiting):
        for throw in (ATTACK, DICE):
            assert "answers" not in bruna.do("", **throw, **promised)
            assert host.campaign.calls(1)[0].status == "waiting"


def test_a_nonce_for_a_secret_that_was_since_replaced_is_refused(host, bruna):
    (made,) = host.campaign.throw(
        "teste", character="Bruna", atributo="Força", dificuldade=9, call=True
    ).entries
    seen = {"call": made.number, "seat": 0, "commitment": made.calls[0].seats[0].commitment}
    late = bruna.action("/do/answer", **seen, nonce="from-her-phone")
    (rolled,) = host.campaign.do("answer", call=made.number).entries
    host.campaign.do("void", entry=rolled.number, reason="Wrong die")
    host.mail(bruna.letter(late))
    assert host.campaign.call(made.number).status == "waiting"
    shared = host.mail()["update"]["parts"][0][1]
    assert shared["phones"][bruna.key[:16]] == {"name": "Bruna", "done": 1, "unrolled": [1]}


def _addresses(routes, home):
    for route in routes:
        for path in route.paths:
            for method in route.http_methods:
                address = path.replace("/c/{uid:str}", home).replace("{verb:str}", "next-round")
                yield method, "/".join("1" if "{" in part else part for part in address.split("/"))


@pytest.mark.parametrize("role", [["invitation"], ["spectator"], ["player", "Bruna"]])
def test_no_address_lets_a_guest_act_as_the_narrator(host, local, monkeypatch, role):
    monkeypatch.setattr(door, "LEAST_SECONDS", 0)
    friend, length = Friend(host, host.invite(*role)), host.campaign.length()
    every = [handler for route in host.client.app.routes for handler in route.route_handlers]
    allowed = set(_addresses(GUEST_ROUTES, host.home))
    for method, address in set(_addresses(every, host.home)):
        if method in ("GET", "POST"):
            reply = friend.ask(address, "name=Mine&role=player" if method == "POST" else None)
            assert (method, address) in allowed or reply["status"] in (404, 405), address
    assert (host.campaign.length(), len(local.campaigns())) == (length, 1)
    assert [link.role for link in host.table.links if link.secret] == role[:1]


def test_a_guest_reaches_every_page_that_a_player_does_on_a_server(host, local, bruna):
    with TestClient(app_of(local)) as server:
        home = join(server, host.campaign, "player", "Bruna")
        pages = [a for method, a in _addresses(ROUTES, home) if method == "GET" and home in a]
        pages = [a for a in pages if not a.endswith(("/live", "/changes"))]
        on_a_server = {address for address in pages if server.get(address).is_success}
    assert len(on_a_server) > 12
    assert {address for address in pages if bruna.ask(address)["status"] == 200} == on_a_server


def test_a_link_opens_no_other_campaign_on_the_device(host, local, bruna):
    other = local.create("Another", "d20")
    assert bruna.ask(f"/c/{other.id}/export")["status"] == 401


@pytest.mark.parametrize(
    "text",
    ["", "[]", "{", "[" * 5000, '{"link": "x", "language": "en"}', '{"link": 1, "actions": [{}]}'],
)
def test_a_letter_that_is_nonsense_is_ignored(host, bruna, text):
    before = host.table
    assert host.mail((bruna.key, text))["results"] == [{}]
    assert host.table == before


def test_a_guests_share_of_time_defers_their_actions_and_nobody_elses(host, bruna, monkeypatch):
    now = [0.0]
    monkeypatch.setattr(door.time, "monotonic", lambda: now[0])
    monkeypatch.setattr(door, "LEAST_SECONDS", door.SECONDS_A_MINUTE / 2)
    letter = bruna.letter(*(wound(bruna) for _each in range(3)))
    assert host.mail(letter)["results"] == [{"is_deferred": True}]
    assert life(host.campaign, "Bruna") == 22
    caio = Friend(host, host.invite("player", "Caio"))
    assert "refusal" not in caio.do("/do/note", character="Caio", text="Mine")
    now[0] += 60
    host.mail(letter)
    assert life(host.campaign, "Bruna") == 21


def test_what_a_guest_can_store_is_bounded(host, bruna, monkeypatch):
    monkeypatch.setattr(door, "DAILY_BYTES", 10_000)
    start = len(exported(host.campaign).getvalue())
    outcomes = [bruna.do("/do/note", character="Bruna", text="x" * 300) for _each in range(20)]
    assert "in a day" in outcomes[-1]["refusal"]
    assert 10_000 < len(exported(host.campaign).getvalue()) - start < 12_000
    assert len(bruna.own()["outcomes"][bruna.key[:16]]) == 10


def test_guests_cannot_fill_the_table_against_the_narrator(host):
    link = host.invite()
    for _each in range(25):
        guest = Friend(host, link)
        host.mail(guest.letter(guest.action("/do/claim", character="Nobody", player="x")))
    assert len(host.table.links) == 20
    assert guest.own()["is_full"]
    host.invite("player", "Bruna")


def test_revoking_a_guest_shuts_them_out_and_changes_the_tables_key(host):
    stays, goes = (Friend(host, host.invite()) for _each in range(2))
    for guest, name in ((stays, "Caio"), (goes, "Bruna")):
        guest.do("/do/claim", character=name, player="x")
        host.campaign.do("approve", entry=host.campaign.length())
    unapproved = Friend(host, goes.link)
    unapproved.do("/do/claim", character="Nobody", player="x")
    old, _sent = goes.own(), host.bundles()
    assert host.post(f"/links/{old['link']}/revoke").is_success
    host.mail(goes.letter(wound(goes)))
    host.campaign.do("adjust", character="Caio", value="PV", by=-1)
    assert (goes.own(), life(host.campaign, "Bruna")) == (None, 24)
    assert goes.ask(host.home) is None
    published = (host.mail()["update"], *host.bundles())
    had = {old["key"], goes.link.secret, goes.key, unapproved.key}
    assert had.isdisjoint(
        key for each in published for to, _part in each["parts"] for key in to.values()
    )
    assert stays.own()["name"] == "Caio"


def test_erasing_a_character_takes_their_link_and_the_words_that_name_them(host, bruna):
    caio = Friend(host, host.invite("player", "Caio"))
    assert "Bruna" in caio.do("/do/note", character="Bruna", text="x")["refusal"]
    host.campaign.do("scene", end=True)
    host.campaign.do("erase", character="Bruna")
    assert bruna.own() is None
    assert "Bruna" not in "".join(host.for_guests(host.mail()["update"], *host.bundles()))


def test_a_blow_on_an_enemy_sends_no_bundle_again_and_one_on_a_hero_two(host, bruna):
    host.invite("player", "Caio")
    bruna.do("", **ATTACK, **ahead(bruna))
    host.bundles()
    bruna.do("", **ATTACK, **ahead(bruna))
    host.campaign.do("next-turn")
    assert host.bundles() == []
    host.campaign.do("adjust", character="Bruna", value="PV", by=-1)
    topics = bruna.own()["topics"]
    assert {each["topic"] for each in host.bundles()} == {topics["own"], topics["party"]}


def test_whoever_joins_the_scene_is_a_target_for_doing_the_same_again(host, bruna):
    host.campaign.do("scene", remove=["Esqueleto 2"])
    bruna.do("", **ATTACK, **ahead(bruna))
    host.bundles()
    host.campaign.do("scene", add=["Esqueleto 2"])
    topics = bruna.own()["topics"]
    assert {each["topic"] for each in host.bundles()} >= {topics["own"], topics["composer"]}


def test_only_the_narrators_export_has_the_invitations(host, bruna):
    assert bruna.link.secret in exported(host.campaign).getvalue().decode()
    assert "distance" not in bruna.ask(f"{host.home}/export")["text"]


def test_another_device_goes_on_with_the_links_and_the_first_stops(host, bruna, restore):
    caio = host.invite("player", "Caio")
    host.mail(done := bruna.letter(wound(bruna)))
    other = restore(exported(host.campaign))
    host.post(f"/links/{caio.id}/revoke")
    assert other.mail()["update"] is None  # until the narrator agrees
    other.post("/links/host")
    assert other.mail(notes=[(note := host.note())])["status"] == "hosting"
    assert [link.id for link in other.table.links] == [bruna.link.id]
    other.mail(done, bruna.letter(wound(bruna, -10)))
    assert life(other.campaign, "Bruna") == 13

    stopped = host.mail(bruna.letter(wound(bruna)), notes=[other.note()])
    assert (stopped["status"], stopped["update"], life(host.campaign, "Bruna")) == (
        "replaced",
        None,
        23,
    )
    assert "another device" in host.post("/do/next-round").text
    assert other.mail(notes=[note])["status"] == "hosting"


def test_a_revocation_holds_however_late_another_device_hears_of_it(host, bruna, restore):
    other = restore(exported(host.campaign))
    host.post(f"/links/{host.invite('spectator').id}/revoke")
    host.invite()
    host.post(f"/links/{bruna.link.id}/revoke")
    other.post("/links/host")
    assert other.mail()["status"] == "behind"  # the relays say nothing, so the narrator is asked
    other.post("/links/host", give_up="true")
    key = other.table.key
    other.mail(bruna.letter(wound(bruna)), notes=[host.note()])
    assert (life(other.campaign, "Bruna"), other.table.links) == (24, [])
    assert other.table.key != key


def test_revoking_one_of_a_phones_two_links_repeats_nothing(host, bruna):
    guest = Friend(host, host.invite())
    guest.do("/do/claim", character="Bruna", player="Bia")
    host.campaign.do("approve", entry=host.campaign.length())
    guest.link = bruna.link
    host.mail(letter := guest.letter(wound(guest)))
    host.post(f"/links/{bruna.link.id}/revoke")
    host.mail(letter)
    assert life(host.campaign, "Bruna") == 23


def test_spectators_cannot_fill_the_table(host, monkeypatch):
    monkeypatch.setattr(door, "SECONDS_A_MINUTE", 1000)
    link = host.invite("spectator")
    for _each in range(6):
        assert 'lang="es"' in Friend(host, link).ask(f"{host.home}?lang=es")["text"]
    assert [each.language for each in host.table.links] == ["en", "es", "es", "es"]


def test_an_old_backup_is_not_played_on_until_the_narrator_gives_up_the_rest(host, bruna, restore):
    other = restore(exported(host.campaign))
    length = host.campaign.length()
    host.mail(bruna.letter(wound(bruna)))
    lost = bruna.letter(wound(bruna))
    other.post("/links/host")
    assert other.mail(lost, notes=[host.note()])["status"] == "behind"
    assert not other.post("/do/next-round").is_success
    other.post("/links/host", give_up="true")
    assert other.mail(lost)["update"]["parts"][0][1]["rewound"] == [2, length]
    assert other.campaign.length() == length


@pytest.mark.parametrize(
    "typed",
    [
        "wss://a.test\nwss://b.test/x",
        " A.test/, WSS://b.test/x; a.test ",
        "a.test.\r\n\r\nb.test/x/",
    ],
)
def test_relays_are_read_as_people_type_them(typed):
    assert invitations.read_relays(typed) == ["wss://a.test", "wss://b.test/x"]


@pytest.mark.parametrize("typed", ["", "ws://a.test", "https://a.test", "relay", "wss://a.test?x"])
def test_what_is_no_relay_is_refused(typed):
    with refused("invalid_value", "relay"):
        invitations.read_relays(typed)


@pytest.mark.parametrize(
    "typed",
    ["a.test/p", "https://a.test/p/", "https://a.test/p/index.html#/roll", " a.test/p/play.html"],
)
def test_a_site_is_known_by_any_of_its_pages(typed):
    assert invitations.read_site(typed) == "https://a.test/p/"


@pytest.mark.parametrize(
    "typed", ["file:///home/ana/proeza.html", "javascript:alert(1)", "my site"]
)
def test_what_is_no_site_is_refused(typed):
    with refused("invalid_value", "address of a site"):
        invitations.read_site(typed)


def test_an_erasure_that_comes_in_a_backup_takes_the_link_too(local, host, bruna, restore):
    elsewhere = restore(exported(host.campaign)).campaign
    elsewhere.do("erase", character="Bruna")
    local.restore(exported(elsewhere))
    assert host.table.links == []


def test_a_call_in_another_mission_is_answered_in_place_and_the_table_follows(host, bruna):
    for name in ("Crypt", "Tower"):
        host.campaign.do("mission", name=name, characters=["Bruna"])
    crypt, tower = host.campaign.missions()
    asked = host.campaign.narrowed_to(crypt.id).throw(
        "roll", character="Bruna", notation="1d6", call=True
    )
    number = asked.entries[0].number
    bruna.ask(f"{host.home}-{tower.id}")
    assert "/do/answer" in bruna.own()["cards"][f"call-{number}"][1]
    outcome = bruna.do(f"-{tower.id}/do/answer", call=number, seat=0, nonce="n" * 8)
    assert (outcome.get("refusal"), host.campaign.call(number).status) == (None, "ruled")
    assert bruna.own()["home"] == f"{host.home}-{crypt.id}"


def test_a_campaign_is_deleted_only_once_its_friends_have_been_told(host, bruna, local):
    assert "Revoke" in host.post("/delete", name=host.campaign.name).text
    assert local.campaigns()
    host.post("/links/revoke")
    host.post("/delete", name=host.campaign.name)
    assert not local.campaigns()


def test_a_player_who_has_answered_a_call_still_follows_their_first_mission(host, bruna):
    asked = host.campaign.throw("roll", character="Bruna", notation="1d6", call=True)
    bruna.do("/do/answer", call=asked.entries[0].number, seat=0, nonce="n" * 8)
    host.campaign.do("mission", name="Crypt", characters=["Bruna"])
    assert bruna.own()["home"] == f"{host.home}-{host.campaign.missions()[0].id}"
