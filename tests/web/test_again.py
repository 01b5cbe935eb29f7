"""Voiding a throw for its terms sets the composer up again, as it was filled in."""

import re

import pytest

from tests.campaign.games.arena import arena_table
from tests.campaign.tables import acoes_table, aedos_table, data
from tests.web import test_pages
from tests.web.test_importing import Fields
from tests.web.test_pages import join

host, web = test_pages.host, test_pages.web


def form_after_voiding(web, campaign, call):
    home = join(web, campaign, "narrator")
    page = web.post(f"{home}/again", data={"call": call, "wrong": "terms"})
    return Fields(page.text, "composer").values


def chosen(form):
    traits = re.compile("attribute|using|skill|pick_")
    return {f"{name}={value}" for name in form if traits.search(name) for value in form[name]}


@pytest.mark.parametrize(
    ("table", "throw", "options", "chips"),
    [
        (
            acoes_table,
            "test",
            {"character": "Ana", "attribute": "dexterity", "using": "explosivos", "nd": 9},
            {"attribute=Destreza", "using=Explosivos"},
        ),
        (
            aedos_table,
            "contest",
            {
                "character": "Iria",
                "skill": "espada",
                "opponent": "Guardián",
                "against_skill": "lanza",
            },
            {"skill=Espada", "against_skill=Lanza"},
        ),
        (
            arena_table,
            "teste",
            {"character": "Ana", "atributo": "forca", "pericia": "furtividade", "nivel": 10},
            {"pick_atributo=Força", "pick_pericia=Furtividade"},
        ),
    ],
)
def test_the_traits_are_chosen_again_however_they_were_typed(
    host, web, table, throw, options, chips
):
    campaign = table(host)
    call = data(campaign.throw(throw, **options))["entry"]
    assert chosen(form_after_voiding(web, campaign, call)) == chips


def test_the_new_call_takes_up_the_same_proposal(host, web):
    campaign = acoes_table(host)
    campaign.as_player("Ana").do("propose", action="Saltar")
    campaign.throw("test", proposal=3, attribute="destreza", nd=9)
    assert form_after_voiding(web, campaign, 4)["proposal"] == ["3"]


def test_a_call_from_before_choices_were_kept_holds_no_skill_in_its_bonus(host, web, monkeypatch):
    campaign = acoes_table(host)
    with monkeypatch.context() as earlier:
        earlier.setattr("proeza.campaign.calls.throw.Basis", lambda words, **_new: words)
        campaign.throw("test", character="Ana", attribute="destreza", using="explosivos", nd=9)
    form = form_after_voiding(web, campaign, 3)
    assert (chosen(form), "bonus" in form, form["nd"]) == ({"attribute=Destreza"}, False, ["9"])
