"""Nothing counts in a throw that the composer did not show."""

import random

import pytest
from playwright.sync_api import expect

from tests.campaign.games.arena import COIN, arena_table
from tests.campaign.tables import JOAO, acoes_table
from tests.web import playing
from tests.web.playing import (
    NAMES,
    answer,
    card,
    chips,
    choose,
    connected,
    details,
    faces,
    go,
    latest,
    life,
    lighthouse,
    mine,
    next_turn,
    press,
    send,
    settled,
)

pytestmark = pytest.mark.browser

host, site, enter = playing.host, playing.site, playing.enter


def test_a_modifier_and_a_weapon_end_with_their_throw(host, enter):
    campaign = mine(host, "Esqueleto 1", "Esqueleto 2", "Bruna")
    page = enter(campaign)
    choose(page, "Greatsword", "Bruna", "Attack bonus…", "+2", "Advantage")
    send(page, "#roll")
    expect(chips(page)).to_have_text(["Esqueleto 1"])
    choose(page, "↻ Greatsword → Bruna")
    expect(chips(page)).to_have_text(["Esqueleto 1", "Greatsword", "against Bruna"])
    next_turn(page, "Esqueleto 2")
    expect(chips(page)).to_have_text(["Esqueleto 2"])
    choose(page, "Attack", "Bruna", "Dexterity")
    faces(page, 2)
    terms = campaign.calls(1)[0].data()["terms"]
    assert terms.keys().isdisjoint({"bonus", "vantagem", "arma"})


def test_damage_for_several_is_for_that_throw_alone(host, enter):
    campaign = lighthouse(host)
    page = enter(campaign)
    first, second = (campaign.throw("roll", notation="d6").entries[0].number for _each in "12")
    for number, names in ((first, ("Aldara", "Breixo", "Orco")), (second, ("Orco",))):
        own = details(card(page, number), "Damage or healing")
        expect(own.locator("[name=character]:checked")).to_have_count(0)
        for name in names:
            own.get_by_label(name).check()
        own.get_by_label("By how much").fill("-2")
        press(own, "Apply")
        expect(own.locator(".change")).to_have_count(len(names))
        expect(own.locator("[name=character]:checked")).to_have_count(0)
    assert [life(campaign, name) for name in ("Aldara", "Breixo", "Orco")] == [10, 12, 3]


@pytest.mark.parametrize("secrecy", [(), ("Hidden",)])
def test_advice_changes_nothing_in_the_composer(host, enter, secrecy):
    campaign = acoes_table(host, next(NAMES))
    campaign.throw("test", character="Ana", attribute="Força", nd=9, hidden=not secrecy, dice=[3])
    page = enter(campaign)
    choose(page, "Ana", "Destreza", "Regular", *secrecy)
    go(page, "More", "Advice")
    choose(page, "Alfredo", "Força")
    go(page, "Table")
    expect(chips(page)).to_have_text(["Ana", "Test", "Destreza", "ND", *secrecy])
    send(page, "#ask")
    assert campaign.calls(1)[0].hidden == bool(secrecy)


def test_a_throw_that_the_game_no_longer_has_leaves_the_composer(host, enter):
    campaign = arena_table(host, next(NAMES))
    page = enter(campaign)
    choose(page, "Ana", "Ataque")
    campaign.do("set-game", definition=COIN)
    expect(chips(page)).to_have_text(["Ana"])
    assert page.reload().ok
    assert page.goto(page.url + "?start=throw%3Darena.ataque").ok
    expect(page.locator("#composer .option").first).to_be_visible()


def test_a_waiting_destiny_is_a_chip_before_it_counts(host, enter):
    campaign = lighthouse(host)
    campaign.throw("destiny", character="Aldara", dice=[5])
    page = enter(campaign)
    choose(page, "Aldara", "Espada")
    expect(page.locator(".choice.fixed")).to_have_text("Destiny of Aldara 5")


def test_a_tap_on_a_screen_that_has_gone_stale_records_nothing(host, enter):
    campaign = lighthouse(host)
    page = enter(campaign)
    page.route("**/live?*", lambda route: route.abort())
    page.reload()
    choose(page, "Aldara", "Espada", "Fácil", "Destiny of Aldara")
    check = {"character": "Aldara", "skill": "Espada", "destiny": True}
    (spent,) = campaign.throw("check", **check, dice=[3, 3]).entries
    send(page, "#roll")
    expect(page.locator("#warning")).to_contain_text("nothing was recorded")
    expect(page.locator("#chosen")).not_to_contain_text("Destiny")
    assert campaign.overview().entries == spent.number


def test_a_number_that_is_typed_counts_as_it_stands_in_its_box(host, enter):
    campaign = acoes_table(host, next(NAMES))
    page = enter(campaign)
    choose(page, "Ana", "Destreza")
    answer(page, "12")
    choose(page, "Bonus…")
    page.fill("#box-bonus", "5")
    page.click("#roll")
    expect(latest(page).locator(".verdict")).to_be_visible()
    assert campaign.calls(1)[0].result.df == 12 - (4 + 5)


# Random taps. What is expected comes from the words on the screen and from the sheets alone.

_SHOWN = """() => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const words = (chip, part) => chip.querySelector(part)?.textContent ?? "";
  const boxes = all("#composer [type=text]").filter((box) => box.value);
  return {
    chips: all("#chosen .choice").map((c) => [words(c, "span:not(.avatar)"), words(c, "b")]),
    faces: all("#entered .die").map((die) => Number(die.textContent)),
    boxes: boxes.map((box) => [box.ariaLabel, box.value]),
  };
}"""
_CLASSES = {"Ana": "CB", "Alfredo": "DD", JOAO: "AC"}
_HELPS = {"Explosivos": {"Ana": 3, "Alfredo": 1}, "Mão trêmula": {"Ana": -2}}
_VALUES = {
    "Aldara": {"Fuerza": 4, "Espada": 11},
    "Breixo": {"Fuerza": 7, "Hacha": 12},
    "Orco": {"Fuerza": 6, "Maza": 9},
}
_WEAPONS = {"Dagger": "1d4", "Longsword": "1d8", "Greatsword": "2d6"}


def number(shown, label):
    return int(dict(shown).get(label, "0").replace("−", "-"))


def terms_of_acoes(shown, name):
    labels = dict(shown)
    helps = [own.get(name, 0) for label, own in _HELPS.items() if label in labels]
    return {
        "nd": labels["ND"],
        "ca": _CLASSES[name]["Destreza" in labels],
        "bonus": number(shown, "Bonus") + sum(n for n in helps if n > 0),
        "reducer": number(shown, "Reducer") - sum(n for n in helps if n < 0),
        "combat": "Combat" in labels,
    }


def terms_of_aedos(shown, name):
    labels = [label for label, _value in shown]
    traits = [label for label in labels if label in ("Fuerza", "Espada", "Hacha", "Maza")]
    terms = {
        "subtotal": _VALUES[name][traits[0]],
        "modifier": number(shown, "Modifier"),
        "destiny": f"Destiny of {name}" in labels,
    }
    if "Contest" in labels:
        terms["against"] = _VALUES[target_in(shown)][traits[1]]
    return terms


def terms_of_d20(shown, _name):
    labels = dict(shown)
    (weapon,) = labels.keys() & _WEAPONS
    return {
        "term_arma": _WEAPONS[weapon],
        "term_bonus": number(shown, "Attack bonus"),
        "term_vantagem": "Advantage" in labels,
        "term_desvantagem": "Disadvantage" in labels,
    }


def target_in(shown):
    return next((label[8:] for label, _value in shown if label.startswith("against ")), None)


def acoes_scene(host):
    campaign = acoes_table(host, next(NAMES))
    campaign.do("scene", characters=list(_CLASSES))
    return campaign


TABLES = {
    "acoes": (
        acoes_scene,
        terms_of_acoes,
        (*_HELPS, "Força", "Destreza", "Fácil", "Regular", "Bonus…", "Reducer…", "Combat"),
    ),
    "aedos": (
        lambda host: lighthouse(host, *_VALUES),
        terms_of_aedos,
        ("Contest", "Fuerza", "Espada", "Hacha", "Maza", "Fácil", "Modifier…", "Destiny of"),
    ),
    "d20": (
        lambda host: mine(host, "Esqueleto 1", "Bruna", "Caio"),
        terms_of_d20,
        (*_WEAPONS, "Attack bonus…", "Advantage", "Disadvantage"),
    ),
}
_BUTTONS = """(all) => all.map((button) => [
  button.id, button.name, button.querySelector("span:not(.avatar)")?.textContent ?? "",
])"""
_LIKELIHOOD = {"add": 6, "open": 5, "start": 2, "remove": 1, "roll": 4, "ask": 1, "face": 4}


@pytest.mark.slow
@pytest.mark.parametrize("game", TABLES)
def test_whatever_is_tapped_what_is_recorded_is_what_was_shown(host, enter, game):
    make, terms_of, labels = TABLES[game]
    campaign, chance = make(host), random.Random(1)
    names = [each.name for each in campaign.characters()]
    party = [each.name for each in campaign.characters() if not each.sheet.npc]
    known = (*labels, *names, "Everyone", "Hidden", "↻")
    page, checked = enter(campaign), 0
    for _tap in range(400):
        if checked >= 12:
            break
        buttons = tappable(page, known)
        if chance.random() < 0.08 or not buttons:
            interrupt(page, campaign, chance)
            continue
        (kind,) = chance.choices(*zip(*_kinds_among(buttons), strict=True))
        target = page.locator(f"#{chance.choice([id for id, name in buttons if name == kind])}")
        before, screen = campaign.overview(most_calls=0).entries, page.evaluate(_SHOWN)
        tapped = [int(target.inner_text())] if kind == "face" else []
        target.click()
        settled(page)
        calls = [call for call in reversed(campaign.calls(5)) if call.number > before]
        if not calls:
            continue
        assert kind in ("roll", "ask", "face")
        shown = [*map(tuple, screen["chips"]), *map(tuple, screen["boxes"])]
        actors = [label for label, _value in shown if label in names]
        assert [call.seats[0].name for call in calls] == (actors or party)
        for call in calls:
            expected = terms_of(shown, call.seats[0].name)
            assert {key: _plain(getattr(call.throw, key)) for key in expected} == expected, shown
            other = call.seats[1] if call.seats[1:] else call.target
            assert (other and other.name) == target_in(shown)
            assert call.hidden == (("Hidden", "") in shown)
        if tapped:
            rolled = [face for call in calls for seat in call.seats for face in seat.dice.faces]
            assert rolled == screen["faces"] + tapped
        checked += 1
    assert checked == 12


def tappable(page, known):
    """The id and the name of each button, but for options that this test cannot work out."""
    every = page.locator("#composer button[id]:not(#ok):visible").evaluate_all(_BUTTONS)
    return [
        (id, name)
        for id, name, label in every
        if name not in ("add", "open", "start")
        or label.lstrip("+−").isdigit()
        or label.startswith(known)
    ]


def _plain(value):
    return value if isinstance(value, int | str) else str(value)


def _kinds_among(buttons):
    return [
        (kind, weight) for kind, weight in _LIKELIHOOD.items() if kind in dict(buttons).values()
    ]


def interrupt(page, campaign, chance):
    """The turn passes, the page is loaded again, or another page is visited."""
    what = chance.choice(["turn", "reload", "sheets"])
    if what == "turn":
        send(page, "#next-turn button")
    elif what == "reload":
        page.reload()
    else:
        campaign.throw("roll", notation="d6")
        go(page, "Sheets", "Table")
    connected(page)
    page.wait_for_function("!catchingUp")
    settled(page)
