"""What players do for themselves, and what waits for the narrator."""

import pytest

import proeza
from proeza.campaign.calls.throw import MakeThrow
from tests.campaign.games.league import LEAGUE, league_table, life, value
from tests.campaign.tables import data, refused, told, verified


@pytest.fixture
def bruna(league):
    league.do("scene", characters=["Bruna", "Orc"])
    return league.as_player("Bruna")


def waiting(campaign):
    (proposal,) = campaign.overview().proposals
    return proposal


def names(campaign):
    return [each.name for each in campaign.characters() if each.id in campaign.viewer.characters]


def test_a_guest_claims_a_character_and_the_narrator_approves(league):
    league.as_guest("ana").do("claim", character="bruna", player="Ana")
    assert waiting(league).words.text() == "Ana asks to play Bruna."
    with refused("forbidden"):
        league.as_guest("ana").do("adjust", character="Bruna", value="Vida", by=-1)
    approved = data(league.do("approve", entry=waiting(league).entry))["entry"]
    assert (names(league.as_guest("ana")), names(league.as_guest("rui"))) == (["Bruna"], [])
    league.do("void", entry=approved)
    assert names(league.as_guest("ana")) == []


def test_a_guest_cannot_claim_or_find_a_monster(league):
    with refused("unknown_name") as caught:
        league.as_guest("ana").do("claim", character="Orc", player="Ana")
    assert "Accepted: Bruna or Caio" in str(caught.value)
    league.as_guest("ana").do("add", name="Orc", set={"Físico": 1})
    with refused("already_exists"):
        league.do("approve", entry=waiting(league).entry)


@pytest.mark.parametrize(
    ("command", "options"),
    [
        ("add", {"name": "Duda", "set": {"FIS": 3, "Experiência": 0, "Classe": "Maga"}}),
        ("paste", {"text": "Nome: Duda\nClasse: Maga\nFIS 3\nExperiência: 0"}),
    ],
)
def test_a_guest_makes_a_character_by_a_form_or_a_paste(league, command, options):
    league.as_guest("ana").do(command, **options)
    assert len(league.characters()) == 3
    league.do("approve", entry=waiting(league).entry)
    assert names(league.as_guest("ana")) == ["Duda"]
    assert (value(league, "Duda", "Classe"), life(league, "Duda")) == ("Maga", (14, 14))


def test_a_change_to_a_sheet_is_a_proposal_and_keeps_what_happened_meanwhile(league, bruna):
    bruna.do("edit", character="Bruna", set={"Físico": 5})
    league.do("adjust", character="Bruna", value="Vida", by=-4)
    assert life(league, "Bruna") == (14, 18)
    league.do("approve", entry=waiting(league).entry)
    assert (life(league, "Bruna"), league.overview().proposals) == ((18, 22), ())


def test_a_player_changes_their_tracked_values_and_belongings(league, bruna):
    bruna.do("adjust", character="Bruna", value="Vida", by=-3)
    bruna.do("give", character="Bruna", thing="Corda", amount=2)
    bruna.do("adjust", character="Bruna", value="Experiência", by=900)
    assert (life(league, "Bruna"), value(league, "Bruna", "Experiência")) == ((15, 18), 0)
    assert league.character("Bruna").sheet.belongings == {"Corda": 2}
    league.do("approve", entry=waiting(league).entry, set={"by": 100})
    assert value(league, "Bruna", "Experiência") == 100
    with refused("forbidden"):
        bruna.do("adjust", character="Caio", value="Vida", by=-3)
    with refused("forbidden"):
        bruna.do("adjust", character="Bruna", value="Vida", by=9, override=True)


def test_a_player_removes_only_their_own_notes(league, bruna):
    own = data(bruna.do("note", character="Bruna", text="Deve 5 moedas"))["entry"]
    given = data(league.do("note", character="Bruna", text="Procurada", public=True))["entry"]
    with refused("forbidden"):
        bruna.do("void", entry=given)
    with refused("forbidden"):
        league.as_player("Caio").do("void", entry=own)
    bruna.do("void", entry=own)
    assert [note.text for note in league.character("Bruna").notes] == ["Procurada"]


def test_a_player_attacks_a_target_with_proved_dice(league, bruna):
    call = bruna.throw("roll", notation="Machado", opponent="Orc").entries[0].number
    ruled = league.call(call).data()
    natural, *damage = ruled["faces"]
    assert ruled["seats"][0]["origin"] == "proved"
    assert ruled["outcome"] == ("acerto" if natural >= 7 else "erro")
    assert life(league, "Orc")[0] == 22 - (sum(damage) + 2) * (natural >= 7)


def test_the_host_rolls_for_the_monster_in_a_players_duel(league, bruna):
    terms = {"atributo": "Físico", "against_atributo": "Reflexos"}
    league.do("save-roll", name="Duelar", throw="duelo", set=terms)
    call = bruna.throw("roll", notation="Duelar", opponent="Orc").entries[0].number
    own, theirs = league.call(call).data()["faces"]
    assert life(league, "Orc")[0] == 22 - max(0, own + 4 - theirs - 3)


def test_a_throw_waits_for_just_the_number_that_the_narrator_must_give(league, bruna):
    bruna.throw("teste", atributo="Reflexos", action="Saltar")
    proposal = waiting(league)
    assert [field.title.text() for field in proposal.needs] == ["alvo"]
    call = data(league.do("approve", entry=proposal.entry, number="12"))["entry"]
    ruled = data(bruna.do("answer", call=call, nonce="from-a-phone"))
    assert ruled["outcome"] == ("passa" if ruled["faces"][0] + 2 >= 12 else "falha")


@pytest.mark.parametrize(
    "terms",
    [
        {"atributo": "Físico", "opponent": "Orc", "guarda": 1},
        {"atributo": 30, "opponent": "Orc"},
        {"atributo": "Físico", "opponent": "Dragão"},
    ],
)
def test_a_number_that_is_not_the_players_to_give_makes_a_proposal(league, bruna, terms):
    assert data(bruna.throw("golpe", **terms))["events"] == ["proposed"]


def test_in_a_built_in_game_too(local_mission):
    ana = local_mission.as_player("Ana")
    local_mission.do("save-roll", name="Porta", throw="test", set={"nd": 9})
    assert (
        "called"
        in ana.throw("roll", notation="Porta", set={"attribute": "força"}).entries[0].events
    )
    for terms in ({"ca": "S"}, {"attribute": "força", "nd": 1}):
        assert data(ana.throw("roll", notation="Porta", set=terms))["events"] == ["proposed"]
    assert verified(ana).entries == 7


def test_a_campaign_can_require_the_narrators_word_first(league, bruna):
    league.do("ask-first", required=True)
    bruna.do("adjust", character="Bruna", value="Vida", by=-3)
    bruna.do("give", character="Bruna", thing="Corda")
    bruna.throw("roll", notation="Machado", opponent="Orc")
    assert (life(league, "Bruna"), life(league, "Orc")) == ((18, 18), (22, 22))
    for proposal in league.overview().proposals:
        league.do("approve", entry=proposal.entry)
    assert (life(league, "Bruna"), len(league.overview().calls)) == ((15, 18), 1)


def test_a_player_cannot_throw_what_they_cannot_pay_for(bruna):
    with refused("rule_forbids", "Bruna has 3"):
        bruna.throw("golpe", atributo="Físico", opponent="Orc", custo=4)


def reply(attempt):
    try:
        return proeza.explain(attempt())
    except proeza.ProezaError as error:
        return str(error)


def test_neither_the_odds_nor_a_refusal_tells_of_a_monsters_numbers(local):
    blow = {"character": "Bruna", "atributo": "Físico", "opponent": "Orc"}
    replies = []
    for guard in (2, 19):
        league = league_table(local, f"Liga {guard}")
        league.do("edit", character="Orc", set={"Guarda": guard})
        league.do("scene", characters=["Bruna", "Orc"])
        league.do("allow-faces", allowed=True)
        bruna = league.as_player("Bruna")
        replies.append(
            [
                reply(lambda p=bruna: p.preview(MakeThrow("golpe", blow))[0].throw.odds()),
                reply(lambda p=bruna: p.throw("golpe", **blow, dice=[10])),
                reply(lambda p=bruna: p.throw("golpe", **blow, dice=[10, 2])),
                told(bruna.throw("golpe", **blow, call=True).entries[0]),
            ]
        )
    assert replies[0] == replies[1]


def test_a_monster_that_the_players_have_not_met_is_just_a_name(league):
    bruna = league.as_player("Bruna")
    said = [
        told(bruna.throw("roll", notation="Machado", opponent=name).entries[0])
        for name in ("Orc", "Elf")
    ]
    assert said[0] == said[1].replace("Elf", "Orc")


def test_damage_taken_while_a_new_level_waits_stays(local):
    table = local.create("Mesa", "d20")
    table.do("add", name="Ana", set={"PV": "15/20"})
    table.as_player("Ana").do("paste", text="Nome: Ana\nPV 25")
    table.do("adjust", character="Ana", value="PV", by=-10)
    table.do("approve", entry=waiting(table).entry)
    assert (table.character("Ana").tracked[0].value, table.character("Ana").tracked[0].maximum) == (
        10,
        25,
    )


def test_changing_what_the_narrator_saved_makes_a_proposal(league, bruna):
    league.do("save-roll", name="Raio", throw="golpe", set={"atributo": "Físico", "custo": 3})
    free = bruna.throw("roll", notation="Raio", opponent="Orc", set={"custo": 0})
    assert data(free)["events"] == ["proposed"]
    league.do("edit", character="Orc", set={"Nome": "Ogro"})
    call = league.do("approve", entry=waiting(league).entry).entries[0].calls[0]
    assert call.target.name == "Ogro"


def test_terms_of_a_saved_throw_go_by_their_labels_too(local_mission):
    local_mission.do("save-roll", name="Porta", throw="teste", set={"atributo": "Força", "nd": 9})
    rolled = local_mission.throw("roll", notation="Porta", character="Ana", set={"redutor": 1})
    assert data(rolled)["df"] == 9 - (3 - 1)
    with refused("unknown_name", "Did you mean “Porta”?"):
        local_mission.throw("roll", notation="Prota", character="Ana", set={"redutor": 1})


def test_the_narrator_is_told_that_a_character_has_a_player(league):
    league.as_guest("ana").do("claim", character="Bruna", player="Ana")
    league.do("approve", entry=waiting(league).entry)
    league.as_guest("rui").do("claim", character="Bruna", player="Rui")
    assert "Somebody plays them already." in waiting(league).words.text()


def test_only_a_guest_makes_a_character(bruna):
    with refused("forbidden", "invitation"):
        bruna.do("add", name="Lobo")


def test_healing_while_a_proposal_waits_stops_at_the_maximum(league, bruna):
    league.do("adjust", character="Bruna", value="Vida", by=-4)
    bruna.do("edit", character="Bruna", set={"Vida": 18})
    league.do("adjust", character="Bruna", value="Vida", by=4)
    league.do("approve", entry=waiting(league).entry)
    assert life(league, "Bruna") == (18, 18)


def test_an_attack_on_somebody_whom_the_players_have_not_met_waits_and_uses_their_sheet(league):
    with_default = LEAGUE.replace('of = "opponent" }', 'of = "opponent", default = 1 }')
    league.do("set-game", definition=with_default)
    league.as_player("Bruna").throw("golpe", opponent="Orc", atributo="Físico")
    call = data(league.do("approve", entry=waiting(league).entry))["entry"]
    league.do("answer", call=call, dice=[6])  # 6 + 4 misses the Orc's guard of 11
    assert league.call(call).outcome == "erro"


def rename_values(league):
    renamed = LEAGUE.replace("Vida", "Saude").replace("Reflexos", "Pressa")
    league.do("set-game", definition=renamed, rename={"Vida": "Saude", "Reflexos": "Pressa"})


def test_waiting_proposals_follow_a_renamed_value(league, bruna):
    bruna.throw("teste", atributo="reflexos", alvo=12)
    bruna.do("edit", character="Bruna", set={"Reflexos": 5})
    league.do("adjust", character="Bruna", value="Vida", by=-4)
    bruna.do("adjust", character="Bruna", value="Vida", by=-2)
    rename_values(league)
    throw, *others = league.overview().proposals
    assert "Pressa: 5" in others[0].words.text()
    call = data(league.do("approve", entry=throw.entry))["entry"]
    for proposal in others:
        league.do("approve", entry=proposal.entry)
    assert league.call(call).trait == "Pressa"
    assert (value(league, "Bruna", "Pressa"), value(league, "Bruna", "Saude")) == (5, 12)


def test_an_earlier_change_reads_as_it_did_after_its_value_is_renamed(league):
    entry = data(league.do("adjust", character="Bruna", value="Vida", by=-4))["entry"]
    rename_values(league)
    assert "Vida 18 → 14/18" in told(league.entry(entry))


def test_no_card_tells_the_players_of_a_secret_note(league, bruna):
    entry = data(league.do("note", character="Bruna", text="É a traidora"))["entry"]
    assert [each.number for each in league.cards_of([entry]).others] == [entry]
    assert bruna.cards_of([entry]).others == ()
    league.do("void", entry=entry)
    assert bruna.cards_of([entry]).others == ()


def test_a_proposed_drawback_shows_its_sign(local):
    table = local.create("Mesa", "acoes")
    table.as_guest("ana").do("paste", text="Nome: Duda\nDesvantagens: Medo -2")
    assert "Medo: −2" in waiting(table).words.text()


def test_an_opposed_throw_waits_for_the_opponents_trait_though_it_has_a_default(league):
    needed = '{ sheet = "atributos", default = 0, needed = true }\nsteps.total'
    league.do("set-game", definition=LEAGUE.replace('{ sheet = "atributos" }\nsteps.total', needed))
    league.as_player("Bruna").throw("duelo", opponent="Caio", atributo="Físico")
    (field,) = waiting(league).needs
    assert field.term.alias == "against.atributo"
    league.do("approve", entry=waiting(league).entry, number="Reflexos")
    assert league.calls(1)[0].status == "waiting"
