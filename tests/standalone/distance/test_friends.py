"""Friends play on their phones, through real relays, with a narrator's browser as the only host."""

import base64
import gzip
import json
import re
from collections import Counter, defaultdict
from itertools import cycle

import pytest
from nostr_sdk import PublicKey, SecretKey, nip44_decrypt
from playwright.sync_api import expect

import proeza
from proeza.campaign.missions.commands import SetMission
from tests.campaign.log import second_verifier
from tests.standalone.distance.playing import (
    approve,
    attack,
    attacks,
    backup,
    claim,
    fight,
    go,
    invite,
    link_for,
    narrate,
)
from tests.standalone.distance.relays import six_a_minute
from tests.standalone.hosting import hosted, settle
from tests.web.conftest import assert_accessible
from tests.web.playing import (
    answer,
    chips,
    choose,
    confirm,
    details,
    lighthouse,
    mine,
    option,
    press,
    roll_dice,
    send,
    settled,
)

pytestmark = [pytest.mark.browser, pytest.mark.slow]
expect.set_options(timeout=60_000)


def status(page):
    return page.locator("#freshness .link-state")


def logged(file, event):
    lines = map(json.loads, file.read_text("utf-8").splitlines())
    return [each for line in lines for each in line["entry"]["events"] if each["event"] == event]


def seated(phone, narrator, *relays):
    """Bruna's player, with the composer's screens on their phone."""
    invite(narrator, *relays)
    return ready(phone(link_for(narrator, "Bruna")))


def ready(page):
    page.wait_for_function("Object.keys(localStorage).some((key) => key.endsWith('-composer'))")
    expect(page.locator("#composer")).to_be_visible()
    return page


def test_a_fight_outlasts_a_dead_relay_a_closed_tab_and_a_reload(phone, narrator, relay, tmp_path):
    first, second = relay(), relay()
    assert_accessible(go(narrator, "/links"))
    assert phone.sockets() == []
    link = invite(narrator, first, second)
    players = {name: phone(link) for name in ("Bruna", "Caio", "Dora")}
    bruna, caio, dora = players.values()
    for name, page in players.items():
        claim(page, name)
        approve(narrator, name)
        expect(page.locator("#composer")).to_be_visible()

    attack(bruna)
    for page in (narrator, *players.values()):
        expect(attacks(page, "Bruna")).to_have_count(1)
    expect(bruna.locator("[data-proved]")).to_have_count(1)
    assert_accessible(bruna)

    first.close()
    choose(narrator, "Esqueleto 1", "Shortsword", "Caio")
    for face in ("#face-20-18", "#face-6-4"):
        send(narrator, face)
    for page in players.values():
        expect(page.locator(".tile", has_text="Caio")).to_contain_text("12/18")
    expect(go(narrator, "/links").locator("[data-relay]")).to_have_text(
        ["Does not answer", "Works"]
    )
    choose(go(narrator), "Dora", "Strength")
    answer(narrator, "12")
    send(narrator, "#ask")
    expect(dora.locator(".yours")).to_be_visible()
    go(caio, "/sheets").locator("#sheets a", has_text="Caio").click()
    expect(caio.locator("#sheet")).to_contain_text("12/18")

    address = narrator.url
    narrator.close()
    attack(go(caio), "Esqueleto 2")
    press(dora, "Roll for Dora")
    expect(dora.locator(".own-waiting")).to_be_visible()
    for page in (caio, dora):
        page.reload()
        expect(page.locator(".own-waiting")).to_have_count(1)
        expect(status(page)).to_contain_text("No word from the narrator")
    expect(bruna.locator(".others-waiting")).to_have_count(2)
    expect(bruna.locator("#freshness")).to_contain_text(
        "Caio sent a roll that waits: Longsword → Esqueleto 2"
    )
    choose(bruna, "Something else…")
    bruna.fill(".question input", "I climb <b>the wall</b>")
    send(bruna, "#propose")
    caio.close()  # his roll needs nothing more of him

    narrator = phone(address, beside=narrator)
    expect(narrator.locator(".yours")).to_contain_text("I climb <b>the wall</b>")
    expect(attacks(bruna, "Caio")).to_have_count(1)
    expect(bruna.locator("#freshness .notice")).to_have_count(0)
    caio = phone(link, beside=caio)
    for page in (caio, dora):
        expect(page.locator("[data-proved]")).to_have_count(1)
        expect(page.locator("#freshness .notice")).to_have_count(0)

    file = backup(narrator, tmp_path / "backup.jsonl")
    receipts = [
        details(attacks(page, "Caio")).locator(".details p code").inner_text()
        for page in (bruna, dora)
    ]
    with file.open("rb") as export:
        assert proeza.verify(export, receipts).pinned
    assert second_verifier.verify(file.read_text("utf-8"))["proved"] == 3
    origins = Counter(each["origin"] for each in logged(file, "answered"))
    assert origins == {"proved": 3, "entered": 1}


def test_a_relay_learns_no_text_and_a_guest_no_secret(phone, site, relay, tmp_path):
    def with_a_secret(referee):
        campaign = fight(referee)
        campaign.do("note", character="Bruna", text="Werewolf")
        return campaign

    only = relay(latency=0)
    narrator = narrate(phone(), site, tmp_path / "narrator.db", with_a_secret)
    bruna = seated(phone, narrator, only)
    attack(bruna)
    expect(attacks(bruna, "Bruna")).to_have_count(1)
    events = [event for _size, event in only.sent]
    assert {event["kind"] for event in events} == {30078}
    assert all("expiration" in dict(tag[:2] for tag in event["tags"]) for event in events)
    assert not re.search("Bruna|Longsword|Esqueleto|Mesa ", json.dumps(events))

    def opened(secret):
        for part in (part for event in events for part in event["content"].split()):
            try:
                text = nip44_decrypt(SecretKey.parse(secret), PublicKey.parse(public), part)
            except Exception:  # noqa: BLE001 - it is for another key
                continue
            if not text.startswith("{"):
                yield json.loads(gzip.decompress(base64.b64decode(text)))

    public, secret = re.findall("[0-9a-f]{64}", bruna.url)
    own = list(opened(secret))
    (key,) = {part["key"] for part in own if "key" in part}
    readable = json.dumps([own, list(opened(key))])
    assert "Esqueleto 1" in readable
    assert not re.search(r'Werewolf|\d/13\b|"secret": "[0-9a-f]{64}", "public"', readable)


def test_relays_that_misbehave_lose_and_double_nothing(phone, narrator, relay, tmp_path):
    # Events are lost, repeated, overtaken and refused, or accepted and then forgotten.
    outward = defaultdict(lambda: cycle([[], [0, 0.3], "error: try later", [0.8], True, [0]]))
    inward = cycle([[0, 0.3], [0.8], [], [0], [0]])

    def fate(event, is_outward):
        return next(outward[event["pubkey"], event["tags"][0][1]] if is_outward else inward)

    wild = relay(fate=fate)
    silent, closed = relay(latency=0), relay(fate=lambda *_event: "blocked: members only")
    bruna = seated(phone, narrator, wild, silent, closed)
    states = go(narrator, "/links").locator("[data-relay]")
    expect(states.last).to_have_text("Does not keep the messages")
    silent.is_silent = True
    go(bruna, "/sheets").locator("#sheets a", has_text="Bruna").click()
    for label in ("HP -5", "HP +1", "HP -1", "HP -1"):
        press(bruna, label)
        settled(bruna)
    attack(go(bruna))
    expect(attacks(bruna, "Bruna")).to_have_count(1, timeout=180_000)
    expect(bruna.locator(".tile", has_text="Bruna")).to_contain_text("18/24")
    expect(bruna.locator("#freshness .notice")).to_have_count(0)
    assert len(logged(backup(narrator, tmp_path / "backup.jsonl"), "called")) == 1


def test_six_events_a_minute_slow_the_table_and_lose_nothing(phone, narrator, relay):
    strict = relay(latency=0)
    bruna = seated(phone, narrator, strict)
    strict.fate = six_a_minute()
    for _turn in range(7):
        send(narrator, "#next-turn button")
    expect(status(narrator)).to_contain_text("ask for a pause")
    for _attack in range(2):
        attack(bruna)
    expect(bruna.locator(".own-waiting")).not_to_have_count(0)
    expect(bruna.locator("[data-proved]")).to_have_count(2)
    expect(attacks(narrator, "Bruna")).to_have_count(2)


def test_no_link_is_shown_until_a_relay_keeps_a_message_and_new_relays_reach_the_players(
    phone, narrator, relay
):
    forgetful, first, second = relay(fate=lambda *_event: True), relay(), relay()

    def choose_relay(chosen):
        go(narrator, "/links").evaluate("document.getElementById('addressing').open = true")
        narrator.fill("#addresses [name=relays]", chosen.url)
        send(narrator, "#addresses button")

    go(narrator, "/links").click("#consent summary")
    narrator.fill("#consent [name=relays]", forgetful.url)
    send(narrator, "#consent .primary")
    expect(narrator.locator("[data-relay]")).to_have_text("Does not keep the messages")
    expect(narrator.locator(".issued")).to_have_count(0)
    choose_relay(first)
    expect(narrator.locator(".issued .qr svg")).to_be_visible()
    bruna = ready(phone(link_for(narrator, "Bruna")))
    with bruna.expect_websocket(lambda socket: socket.url.startswith(second.url)):
        choose_relay(second)
    first.close()
    bruna.reload()
    attack(bruna)
    expect(bruna.locator("[data-proved]")).to_have_count(1)


def test_a_player_does_what_they_would_on_a_server_in_spanish(phone, narrator, relay):
    group = invite(narrator, relay())
    ana = phone(group, locale="es")
    expect(ana.locator("#place-sheets")).to_have_text("Fichas")
    ana.click("#joining a[href$='/sheets/import']")
    ana.fill("#paste textarea", "Nome: Brisa\nFOR 16 (+3)\nCA 14\nPV 20")
    send(ana, "#paste .primary")
    narrator.locator(".yours .primary").click()
    go(ana)
    choose(ana, "Dados")
    answer(ana, "1d1+4")
    choose(ana, "Más…", "Guardar como botón…")
    ana.fill("#saved-name", "Cinco")
    send(ana, "#save")
    choose(ana, "Cinco")
    send(ana, "#roll")
    expect(ana.locator("[data-proved] .verdict")).to_have_text("5")
    go(ana, "/history").reload()
    expect(ana.locator("#history")).to_contain_text("Cinco")
    expect(go(ana, "/luck").locator(".luck")).to_be_visible()
    with ana.expect_download() as download:
        go(ana, "/records").click("main a[download]")
    with download.value.path().open("rb") as export:
        assert proeza.verify(export).entries > 10

    go(narrator, "/links").click("#other-link button")
    expect(narrator.locator(".issued h2")).to_have_text("Spectators")
    watcher = phone(narrator.input_value(".issued textarea"))
    expect(watcher.locator(".play .verdict")).to_have_text("5")
    expect(watcher.locator("#dock")).to_have_count(0)

    nudge = go(narrator).get_attribute("#freshness [data-share]", "data-share").split()[-1]
    assert group.startswith(nudge)
    assert len(nudge.partition("#")[2]) == 64  # the narrator's public key, and no secret
    expect(phone(nudge, beside=ana).locator("#composer")).to_be_visible()
    expect(phone(nudge).locator("#status")).to_contain_text("Open the invitation again")

    go(narrator, "/links").locator("#working li", has_text="Brisa").locator("button").click()
    confirm(narrator)
    expect(ana.locator("#status")).to_contain_text("ha revocado")
    expect(phone(group).locator("#status")).to_contain_text("has revoked")
    caio = ready(phone(link_for(narrator, "Caio")))
    expect(phone(group, beside=caio).locator("#composer")).to_be_visible()  # by the link that works
    send(go(narrator), "#next-turn button")
    expect(watcher.locator("#clock")).to_contain_text("Caio")


def test_stopping_reaches_the_players_though_the_network_was_down(phone, narrator, relay):
    flaky = relay(latency=0)
    bruna = seated(phone, narrator, flaky)
    flaky.is_silent = True
    go(narrator, "/links").click("#revoke-all button")
    confirm(narrator)
    expect(status(narrator)).to_contain_text("Keep this page open")
    expect(status(narrator)).to_contain_text("No relay answers")
    flaky.is_silent = False
    narrator.reload()
    expect(bruna.locator("#status")).to_contain_text("has revoked")
    expect(status(narrator)).to_have_count(0)
    sockets = len(phone.sockets())
    narrator.reload()
    expect(narrator.locator("#consent")).to_be_visible()
    assert len(phone.sockets()) == sockets


def test_a_form_refused_long_after_keeps_what_was_typed(phone, narrator, relay):
    bruna, address = seated(phone, narrator, relay()), narrator.url
    narrator.close()
    go(bruna, "/sheets").locator("#sheets a", has_text="Bruna").click()
    bruna.click("#adjusting summary")
    bruna.fill("#adjust [name=by]", "a lot")
    send(bruna, "#adjust .primary")
    expect(go(bruna, "/history").locator("main")).to_contain_text("needs the narrator's page")
    phone(address, beside=narrator)
    expect(bruna.locator("#history")).to_be_visible()
    press(bruna.locator("#freshness .notice-error"), "Edit")
    expect(bruna.locator("#adjust [name=by]")).to_have_value("a lot")


def test_destiny_goes_with_a_throw_that_is_sent_while_the_narrator_is_away(
    phone, site, relay, tmp_path
):
    narrator = narrate(phone(), site, tmp_path / "narrator.db", lighthouse)
    invite(narrator, relay())
    breixo, address = ready(phone(link_for(narrator, "Breixo"))), narrator.url
    narrator.close()
    choose(breixo, "Hacha", "Destiny of Breixo")
    expect(chips(breixo).last).to_have_text("Destiny of Breixo")
    send(breixo, "#roll")
    narrator = phone(address, beside=narrator)
    expect(breixo.locator("#freshness .notice")).to_have_count(0)
    expect(narrator.locator(".play")).to_contain_text("Destiny")


def test_a_player_moves_between_missions_and_rolls_in_each(phone, site, relay, tmp_path):
    def two_missions(referee):
        campaign = mine(referee)
        for name in ("Crypt", "Tower"):
            campaign.run(SetMission(name=name, characters=("Bruna", "Caio")))
        return campaign

    narrator = narrate(phone(), site, tmp_path / "narrator.db", two_missions)
    bruna = seated(phone, narrator, relay())
    for mission, notation, totals in (
        ("Crypt", "1d1+1", ["2"]),
        ("Tower", "1d1+2", ["3"]),
        ("Crypt", "1d1+3", ["4", "2"]),
    ):
        bruna.locator("#missions a", has_text=mission).click()
        expect(bruna.locator("#missions [aria-current]")).to_have_text(mission)
        roll_dice(bruna, notation)
        expect(bruna.locator(".play .verdict")).to_have_text(totals)
        expect(go(bruna, "/sheets").locator("#missions [aria-current]")).to_have_text(mission)
        go(bruna)


def test_another_device_takes_over_and_the_players_are_warned_of_a_step_back(
    phone, narrator, site, relay, tmp_path
):
    bruna = seated(phone, narrator, relay())
    file = backup(narrator, tmp_path / "backup.jsonl")
    attack(bruna)
    expect(attacks(bruna, "Bruna")).to_have_count(1)

    other = phone(f"{site}#/campaigns")
    sockets = len(phone.sockets())
    settle(other).set_input_files("#restore [type=file]", file)
    other.click("#distance a")
    expect(other.locator("#links")).to_contain_text("through public relays")
    assert len(phone.sockets()) == sockets
    send(other, "#host-here button")
    other.click("#give-up button")
    confirm(other)
    expect(bruna.locator("#freshness .notice-error")).to_contain_text(
        "no longer has the last entry"
    )
    expect(attacks(bruna, "Bruna")).to_have_count(0)
    expect(narrator.locator("#distance")).to_contain_text("moved to another device")
    send(narrator, "#next-turn button")
    expect(narrator.locator(".refusal")).to_contain_text("nothing is recorded here")

    other.reload()
    attack(bruna, "Esqueleto 2")
    expect(option(bruna, "↻ Longsword → Esqueleto 2")).to_be_visible()
    expect(attacks(go(other), "Bruna")).to_contain_text("Esqueleto 2")
    expect(bruna.locator("[data-proved]")).to_have_count(1)
    expect(attacks(narrator, "Bruna")).to_contain_text("Esqueleto 1")


#: Changes what Python gives the narrator's script, as a dishonest narrator could.
_TAMPER = """([pattern, forged]) => {
  const honest = request;
  request = async (url, options) => {
    const response = await honest(url, options);
    if (!/mail|bundle/.test(url.pathname)) return response;
    return new Response((await response.text()).replace(new RegExp(pattern, "g"), forged));
  };
}"""


def test_a_phone_finds_forged_dice_and_runs_nothing_that_the_narrator_sends(phone, narrator, relay):
    invite(narrator, relay())
    bruna = ready(phone(link_for(narrator, "Bruna"), bypass_csp=True))  # the sanitiser alone
    narrator.evaluate(_TAMPER, [r'"faces":\[', '"faces":[2'])
    attack(bruna)
    expect(bruna.locator("#freshness .notice-error")).to_contain_text("are not the dice")
    narrator.evaluate(_TAMPER, [r'"faces":\[2', '"faces":['])
    narrator.evaluate(_TAMPER, [r"(die-d20[^>]*>)", "$1-"])
    attack(bruna, "Esqueleto 2")
    expect(bruna.locator("#freshness .notice-error").last).to_contain_text("your phone worked out")
    expect(bruna.locator("[data-proved]")).to_have_count(0)
    hostile = (
        "<script>window.ran = 1</script><img src=x onerror='window.ran = 1'><style>*{}</style>"
        "<a href='javascript:window.ran = 1'>Tap</a><iframe srcdoc=x></iframe><i id=came></i>"
    )
    narrator.evaluate(_TAMPER, ["Esqueleto 2</span>", f"{hostile}</span>"])
    send(narrator, "#next-turn button")
    expect(bruna.locator("#came").first).to_be_attached()
    expect(
        bruna.locator("main :is(script, style, iframe, [onerror], [href^=javascript])")
    ).to_have_count(0)
    assert bruna.evaluate("window.ran") is None


def test_the_single_file_asks_where_the_site_is(phone, built, site, relay, tmp_path):
    narrator = narrate(phone(), (built / "proeza.html").as_uri(), tmp_path / "narrator.db")
    box = go(narrator, "/links").locator("#consent [name=site]")
    expect(box).to_have_value("")
    box.fill(f"{site}#/campaigns")
    narrator.click("#consent summary")
    narrator.fill("#consent [name=relays]", relay().url)
    narrator.click("#consent .primary")
    expect(phone(narrator.input_value(".issued textarea")).locator("#claim")).to_be_visible()


def test_the_screen_is_kept_awake_and_one_tab_answers(phone, narrator, relay):
    narrator.evaluate("""() => {
      navigator.wakeLock.request = async (kind) => {
        window.awake = kind;
        return { release: () => (window.awake = null) };
      };
    }""")
    bruna = seated(phone, narrator, relay())
    assert narrator.evaluate("window.awake") == "screen"
    second = phone(narrator.url, beside=narrator)
    expect(status(narrator)).to_contain_text("Another tab")
    assert narrator.evaluate("window.awake") is None
    attack(bruna)
    for page in (narrator, second, bruna):
        expect(attacks(page, "Bruna")).to_have_count(1)


def test_the_players_page_is_small(built):
    assert len(gzip.compress((built / "site" / "play.html").read_bytes())) <= 150_000


def test_the_guard_fails_a_test_whose_browser_opens_another_socket(browser, built, relay):
    page, own = browser.new_page(), f"ws://127.0.0.1:{relay().port}"

    def visit():
        with hosted(built) as port:
            page.goto(f"http://localhost:{port}/site/play.html")
            with page.expect_response("**/elsewhere"):
                page.evaluate("(url) => void new WebSocket(url)", own)

    with pytest.raises(AssertionError, match="a socket was opened elsewhere"):
        visit()


def test_a_friend_changes_their_mind_reads_a_guide_and_is_counted_for_the_backup(
    phone, narrator, relay
):
    bruna = seated(phone, narrator, relay())
    bruna.click("#composer [name=open][value=action]")
    bruna.click("#unsay")
    expect(bruna.locator("#propose")).to_have_count(0)
    with bruna.context.expect_page() as guide:
        bruna.click("#help")
    assert guide.value.url.endswith("#/help/distance")
    guide.value.close()
    reminder = narrator.locator("#backup-reminder")
    before = int(reminder.inner_text().split()[0])
    roll_dice(bruna, "1d6")
    expect(bruna.locator(".play .verdict")).to_have_count(1)
    expect(reminder).not_to_contain_text(f"{before} entries")
