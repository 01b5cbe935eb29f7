"""The composer's requests: what it sets up again, and what it must not lose or give away."""

import html
import re
from itertools import product

import pytest

from tests.campaign.games.league import BLOW, LEAGUE, league_table
from tests.campaign.tables import acoes_table, aedos_table, told
from tests.web import test_pages
from tests.web.playing import lighthouse, mine
from tests.web.test_importing import Fields
from tests.web.test_pages import SCRIPT, SECRET, join

host, web = test_pages.host, test_pages.web


class Seat:
    """One member at the table, who sends back what their composer holds, as a browser does."""

    def __init__(self, web, campaign, *characters):
        self.web = web
        self.home = join(web, campaign, "player" if characters else "narrator", *characters)
        self.page = web.get(self.home).text

    def send(self, **button):
        form = Fields(self.page, "composer").values | button
        reply = self.web.post(self.home, data=form, headers=SCRIPT)
        assert reply.status_code == 200, reply.text
        return reply.text

    def tap(self, *labels):
        for label in labels:
            button = rf'name="(\w+)" value="([^"]*)">(?:(?!</button>).)*<span>{label}'
            name, value = re.search(button, self.page.partition('id="dock"')[2]).groups()
            self.page = self.send(**{name: html.unescape(value)})
        return self

    def redo(self, call):
        self.page = self.web.post(f"{self.home}/again", data={"call": call, "wrong": "terms"}).text
        return self


def public(web, campaign):
    return web.get(join(web, campaign, "spectator") + "/export").text


def test_a_faculty_is_asked_its_difficulty(host, web):
    campaign = aedos_table(host)
    Seat(web, campaign).tap("Iria", "Visión nocturna", "Fácil").send(face="1")
    assert campaign.calls(1)[0].outcome == "success"  # 8 + 1 is over 7

    Seat(web, campaign, "Iria").tap("Visión nocturna").send(roll="")
    (proposal,) = campaign.overview().proposals
    assert 'value="difficulty=Fácil"' in Seat(web, campaign).page
    campaign.do("approve", entry=proposal.entry, set={"difficulty": "Fácil"})
    assert campaign.calls(1)[0].status == "waiting"


def test_a_half_typed_difficulty_is_explained_in_the_composer(host, web):
    assert 'id="refusal"' in Seat(web, acoes_table(host)).tap("Ana", "Força").send(nd="Dificl")


@pytest.mark.parametrize(
    ("way", "secrecy"),
    [
        ("redo", {"notation": "Bite"}),
        *product(("repeat", "redo"), ({"hidden": True}, {"blind": True})),
    ],
)
def test_what_was_secret_is_secret_when_it_is_set_up_again(host, web, way, secrecy):
    campaign, dice = mine(host), f"1d6+{SECRET}"
    campaign.do("save-roll", name="Bite", notation=dice, character="Esqueleto")
    (entry,) = campaign.throw("roll", character="Esqueleto", **{"notation": dice} | secrecy).entries
    seat = Seat(web, campaign)
    (seat.redo(entry.number) if way == "redo" else seat.tap("Esqueleto<", "↻")).send(roll="")
    assert campaign.calls(1)[0].number > entry.number
    assert dice not in public(web, campaign)


def test_a_blind_throw_leaves_a_players_last_throw_alone(host, web):
    campaign = mine(host)
    campaign.throw("roll", notation="1d8", character="Bruna")
    campaign.throw("roll", notation="1d4", character="Bruna", blind=True)
    assert "↻ 1d8" in Seat(web, campaign, "Bruna").page


def test_a_joint_action_is_set_up_again_with_what_each_member_had(host, web):
    campaign = acoes_table(host)
    joint = {"character": ["Ana", "Alfredo"], "attribute": "Destreza", "nd": 12}
    campaign.throw("joint", **joint, using=["Ana:+1", "Ana:Explosivos"], dice=[3, 4])
    Seat(web, campaign).redo(3).send(roll="")
    assert [member.bonus for member in campaign.calls(1)[0].throw.members] == [4, 0]


def test_a_retry_is_set_up_again_as_a_retry_and_a_search_on_its_map(host, web):
    campaign = aedos_table(host)
    campaign.throw("check", character="Iria", skill="Espada", dice=[1])
    campaign.do("retry", entry=4, dice=[2])
    Seat(web, campaign).redo(5).send(roll="")
    assert (campaign.calls(1)[0].number, campaign.calls(1)[0].retry_of) == (7, 4)
    campaign.do("search", place="Armería", dice=[4])
    again = web.post(f"/c/{campaign.id}/again", data={"call": 8, "wrong": "die"})
    assert again.url.path.endswith("/maps")


@pytest.mark.parametrize("is_refreshed", [True, False])
@pytest.mark.parametrize("button", ["roll", "open"])
def test_a_tap_whose_reply_was_lost_is_not_recorded_again(host, web, is_refreshed, button):
    campaign = lighthouse(host)
    seat = Seat(web, campaign).tap("Aldara", "Espada", "Fácil", "Destiny of")
    seat.send(roll="", _key="once")
    if is_refreshed:
        seat.page = seat.send(do="preview")
    assert "recorded already" in seat.send(_key="once", **{button: ""})
    assert len(campaign.calls(5)) == 1


@pytest.mark.parametrize(("change", "recorded"), [({"CA": 25}, 0), ({"PV": 9}, 1)])
def test_a_number_that_changed_unseen_stops_the_tap_but_a_wound_does_not(
    host, web, change, recorded
):
    campaign = mine(host)
    seat = Seat(web, campaign).tap("Bruna", "Longsword", "Caio")
    campaign.do("edit", character="Caio", set=change)
    seat.send(roll="")
    assert len(campaign.calls(5)) == recorded


def test_a_player_gets_a_box_for_real_dice_against_a_monster_only_if_it_takes_them(host, web):
    campaign = mine(host, "Bruna", "Esqueleto 1")
    campaign.do("allow-faces", allowed=True)
    reply = Seat(web, campaign, "Bruna").tap("Longsword", "Esqueleto 1").send(roll="")
    assert ("Faces of Bruna" in reply, "data-answers" in reply) == (False, True)

    campaign = lighthouse(host, "Aldara", "Orco")
    campaign.do("allow-faces", allowed=True)
    sides = {"character": "Aldara", "skill": "Espada", "opponent": "Orco", "against_skill": "Maza"}
    campaign.throw("contest", **sides, call=True)
    assert "Faces of Aldara" in Seat(web, campaign, "Aldara").page


def test_a_monsters_contest_says_whose_outcome_it_is(host, web):
    campaign = lighthouse(host)
    sides = {"character": "Orco", "skill": "Maza", "opponent": "Aldara", "against_skill": "Espada"}
    campaign.throw("contest", **sides, dice=[6, 6])
    assert re.search("Orco: Loss.*Aldara.*total 17", Seat(web, campaign, "Aldara").page, re.DOTALL)


def test_the_damage_in_all_leaves_out_what_was_undone_and_stops_at_a_correction(host, web):
    campaign = mine(host)
    blow = {"character": "Bruna", "opponent": "Esqueleto", "atributo": "Força"}
    changes = [campaign.throw("ataque", **blow, dice=[15, 1]).entries[1].number for _each in "123"]

    def told():
        return re.findall(r"Damage (\d+) in all", Seat(web, campaign, "Caio").page)

    campaign.do("void", entry=changes[1])
    assert told() == ["8", "4", "4"]
    campaign.do("amend", entry=changes[2], to=-1)
    assert told() == ["4", "4"]


def test_the_damage_in_all_counts_no_hidden_or_voided_blow(host, web):
    campaign = mine(host)
    blow = {"character": "Bruna", "opponent": "Esqueleto", "atributo": "Força"}
    for damage, secrecy in ((1, {}), (2, {"hidden": True}), (3, {}), (4, {})):
        campaign.throw("ataque", **blow, **secrecy, dice=[15, damage])
    campaign.do("void", entry=campaign.calls(2)[1].number, reason="Engano")
    told = re.findall(r"Damage (\d+) in all", Seat(web, campaign, "Caio").page)
    assert told == [str(1 + 3 + 4 + 3), str(1 + 3)]


@pytest.mark.parametrize("button", ["open", "roll"])
def test_a_typed_face_counts_whether_enter_or_roll_is_pressed(host, web, button):
    campaign = host.create("Mesa", "d100")
    campaign.do("add", name="Lia", set={"Perícias": "Encontrar 60"})
    Seat(web, campaign).tap("Lia", "Encontrar").send(**{"typed-face": "45", button: ""})
    assert campaign.calls(1)[0].seats[0].dice.faces == (45,)


def test_the_pad_and_the_card_tell_the_pools_of_one_kind_of_die_apart(host, web):
    campaign = host.create("Mesa", "d10-fome")
    seat = Seat(web, campaign)
    seat.page = seat.send(
        start="throw=d10-fome.teste&term_atributo=2&term_fome=1&term_dificuldade=1"
    )
    assert "Hunger" not in seat.page.partition('id="pad-label"')[2].partition("</p>")[0]
    seat.page = seat.send(face="10")
    assert "Hunger" in seat.page.partition('id="pad-label"')[2].partition("</p>")[0]
    assert re.search('class="whose">Hunger', seat.send(face="3"))


def test_a_players_card_has_their_bonus_and_their_total_but_not_the_armour(host, web):
    campaign = mine(host)
    blow = {"character": "Bruna", "opponent": "Esqueleto", "atributo": "Força", "bonus": 2}
    campaign.throw("ataque", **blow, dice=[4])
    page = Seat(web, campaign, "Bruna").page.partition('<li id="call-')[2].partition("</li>")[0]
    assert re.findall('class="(?:help|reason)">([^<·]+)<', page) == ["Attack bonus 2", "Total 11"]


def test_a_player_wounds_no_friend_with_one_tap_and_may_roll_against_nobody(host, web):
    campaign = mine(host, "Bruna", "Esqueleto 1", "Caio")
    page = Seat(web, campaign, "Bruna").tap("Longsword").page
    assert re.findall('name="roll" value="opponent=([^"]+)', page) == ["Esqueleto+1"]

    campaign = host.create("Selva", "dado-selvagem")
    campaign.import_characters(b"Nome,Tipo,Agilidade\nLia,PJ,8\nOgro,PNJ,4")
    campaign.do("scene", characters=["Lia", "Ogro"])
    assert 'id="roll"' in Seat(web, campaign, "Lia").tap("Agility").page


def test_a_player_whose_sheet_lacks_a_weapons_skill_is_told_and_may_give_a_number(host, web):
    campaign = host.create("Mesa", "d20-ameaca")
    campaign.do("add", name="Lia")
    page = Seat(web, campaign, "Lia").tap("Dagger").page
    assert 'id="refusal"' in page
    assert 'id="box-term_pericia"' in page


def test_a_miss_on_a_players_character_adds_up_no_damage(host, web):
    campaign = mine(host)
    blow = {"character": "Esqueleto", "opponent": "Bruna", "atributo": "Força"}
    for dice in ([18, 4], [2]):
        campaign.throw("ataque", **blow, dice=dice)
    page = Seat(web, campaign, "Bruna").page
    assert ("24 → 20/24" in page, " in all" in page) == (True, False)


def test_a_throw_is_set_up_again_after_its_game_has_changed(host, web):
    campaign = league_table(host)
    campaign.throw("teste", character="Bruna", atributo="Físico", alvo=12, dice=[9])
    campaign.do("set-game", definition=LEAGUE.replace('name = "Liga"', 'name = "Liga Nova"'))
    Seat(web, campaign).redo(3).send(roll="")
    again = campaign.calls(1)[0]
    assert (again.number, again.result.total, again.outcome) == (6, 9 + 4, "passa")


def test_a_throw_of_an_ended_mission_is_not_voided_for_a_correction_that_would_be_refused(
    host, web
):
    campaign = acoes_table(host)
    campaign.do("mission", name="Torre", characters=["Ana"])
    campaign.throw("test", character="Ana", attribute="Destreza", nd=9, dice=[3])
    campaign.do("mission", name="Torre", end=True)
    assert "take it up again" in Seat(web, campaign).redo(4).page
    assert campaign.call(4).status == "ruled"


def test_a_percentiles_00_is_a_hundred(host, web):
    campaign = acoes_table(host)
    seat = Seat(web, campaign)
    seat.page = seat.send(start="throw=roll&notation=1d100")
    seat.send(**{"face": "", "typed-face": "00"})
    assert campaign.calls(1)[0].result.faces == (100,)


def test_a_player_is_shown_no_odds_against_somebody_whom_they_have_not_met(host, web):
    with_default = LEAGUE.replace('of = "opponent" }', 'of = "opponent", default = 1 }')
    seat = Seat(web, league_table(host, definition=with_default), "Bruna")
    shown = [seat.send(start=f"saved=Axe&opponent={name}") for name in ("Caio", "Orc")]
    assert [bool(re.search(r"\d%", page)) for page in shown] == [True, False]


def test_a_weapon_is_repeated_with_the_trait_that_was_chosen_for_it(host, web):
    campaign = league_table(
        host, definition=LEAGUE.replace('{ atributo = "Físico", arma', "{ arma")
    )
    blow = {"character": "Bruna", "opponent": "Caio", "set": {"atributo": "Reflexos"}}
    campaign.throw("roll", notation="Axe", dice=[2], **blow)
    Seat(web, campaign).tap("Bruna<", "↻").send(face="3")
    assert [call.trait for call in campaign.calls(2)] == ["Reflexos", "Reflexos"]


def test_a_correction_names_a_term_that_the_game_has_lost(host, web):
    campaign = league_table(host)
    campaign.throw("teste", character="Bruna", atributo="Físico", alvo=12, dice=[9])
    renamed = LEAGUE.replace("total >= alvo", "total >= meta").replace("alvo = {}", "meta = {}")
    campaign.do("set-game", definition=renamed)
    assert "The game has changed. Choose again: alvo." in Seat(web, campaign).redo(3).page


def corrected(campaign, entry, **terms):
    campaign.do("void", entry=entry.number, reason="Engano")
    return campaign.throw("golpe", **BLOW, **terms, same_dice=entry.number).entries[0]


@pytest.mark.parametrize("is_held", [False, True])
def test_a_miss_corrected_to_a_hit_says_that_proeza_rolled_its_damage(host, web, is_held):
    campaign = league_table(host)
    (miss,) = campaign.throw("golpe", **BLOW, hidden=is_held, call=True).entries
    campaign.do("answer", call=miss.number, dice=[5])  # 5 + 4 is under the guard of 11
    hit = campaign.call(corrected(campaign, miss, ficha=True, hidden=is_held).number)
    assert (hit.status, hit.result.faces[0]) == ("unpublished" if is_held else "ruled", 5)
    assert (
        "Proeza rolled 1 more die" in web.get(f"{Seat(web, campaign).home}/cards/{hit.number}").text
    )


def test_a_hit_corrected_to_a_miss_and_back_says_that_its_damage_is_new(host):
    campaign = league_table(host)
    hit = campaign.throw("golpe", **BLOW, arma="1d8", ficha=True, dice=[5, 7]).entries[0]
    again = corrected(campaign, corrected(campaign, hit, arma="1d8"), arma="1d4", ficha=True)
    assert campaign.call(again.number).result.faces[0] == 5
    assert "Proeza rolled 1 more die" in told(again)


def test_a_player_is_not_told_that_secret_dice_are_the_same(host, web):
    campaign = league_table(host)
    blow = {"character": "Orc", "opponent": "Bruna", "atributo": "Físico"}
    (miss,) = campaign.throw("golpe", **blow, dice=[2]).entries  # 2 + 5 is under the guard of 10
    campaign.do("void", entry=miss.number, reason="Engano")
    campaign.throw("golpe", **blow | {"atributo": 9}, same_dice=miss.number)
    page = Seat(web, campaign, "Bruna").page
    assert ("corrected by the narrator" in page, "the same dice" in page) == (True, False)
    assert "Proeza rolled 1 more die" in Seat(web, campaign).page
