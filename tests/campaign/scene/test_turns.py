"""A scene's order and turns, and numbered copies."""

from tests.campaign.tables import data, notices, refused, verified


def standing(campaign):
    """The round, whose turn it is, and who has yet to act."""
    overview = campaign.overview()
    scene = overview.scene
    return overview.clock.round, scene.turn.name, [each.name for each in scene.yet_to_act]


def test_turns_go_round_and_start_the_next_round(fight):
    fight.do("scene", characters=["Nuño", "Orco", "Iria"])
    seen = []
    for _turn in range(4):
        seen.append(standing(fight.as_player("Iria")))
        fight.do("next-turn")
    assert seen == [
        (1, "Nuño", ["Orco", "Iria"]),
        (1, "Orco", ["Iria"]),
        (1, "Iria", []),
        (2, "Nuño", ["Orco", "Iria"]),
    ]
    fight.do("next-round")
    assert standing(fight) == (3, "Nuño", ["Orco", "Iria"])
    fight.do("scene", end=True)
    assert fight.overview().scene is None
    with refused("wrong_state", "No scene"):
        fight.do("next-turn")


def test_a_roll_sets_the_order_and_a_tie_goes_to_the_higher_bonus(fight):
    # 4 + 3, 6 + 1 and 3 + 6.
    fight.do("scene", characters="Nuño; Iria; Orco", roll="1d6", trait="destreza", dice=[3, 1, 6])
    assert standing(fight) == (1, "Orco", ["Iria", "Nuño"])
    assert verified(fight).entries == 3


def test_a_lost_action_is_served_when_its_turn_comes_and_a_void_takes_that_back(fight):
    fight.do("scene", characters=["Iria", "Orco"])
    fight.throw("check", character="Iria", skill="Espada", destiny=True, dice=[2])
    first = data(fight.do("next-turn"))["entry"]
    assert fight.character("Iria").lost_actions == 1
    second = data(fight.do("next-turn"))["entry"]
    assert (standing(fight), fight.character("Iria").lost_actions) == ((2, "Orco", []), 0)
    with refused("wrong_state", f"Entry {second} has changed that since"):
        fight.do("void", entry=first, reason="no")
    fight.do("void", entry=second, reason="no")
    assert (standing(fight), fight.character("Iria").lost_actions) == ((1, "Orco", []), 1)
    assert verified(fight.as_player()).entries == second + 1


def test_characters_join_leave_and_go_out_of_order(fight):
    fight.do("scene", characters=["Iria", "Nuño"])
    fight.do("scene", add="Orco")
    fight.do("next-turn", character="Orco", wait=True)
    assert standing(fight) == (1, "Orco", ["Iria", "Nuño"])
    fight.do("scene", remove="Orco")
    assert standing(fight) == (1, "Iria", ["Nuño"])
    fight.do("retire", character="Nuño")
    fight.do("next-turn")
    assert standing(fight) == (2, "Iria", [])


def test_copies_are_numbered_on_and_unhurt(fight):
    fight.do("adjust", character="Orco", value="Vida", by=-17)
    fight.do("copy", character="Orco", count=2)
    fight.do("copy", character="Orco 1")
    orcs = [(c.name, c.tracked[0].value) for c in fight.characters() if c.sheet.npc]
    assert orcs == [("Orco", 900), ("Orco 1", 917), ("Orco 2", 917), ("Orco 3", 917)]


def test_a_lowered_easing_limit_does_not_block_another_try(fight):
    terms = {"character": "Iria", "attribute": "Destreza", "difficulty": 12, "eased": 2}
    call = data(fight.throw("check", **terms, dice=[1]))["entry"]
    fight.do("set-rules", set={"max_easing": 1})
    again = fight.do("retry", entry=call, dice=[1])
    assert data(again)["difficulty"] == 11
    assert "less easing" in notices(again)
    assert verified(fight).rulings == 2


def test_a_newcomer_rolls_alone_and_takes_their_place(fight):
    fight.do("scene", characters="Iria; Nuño", roll="1d20", dice=[15, 5])
    fight.do("scene", add="Orco", roll="1d20", dice=[10])
    assert standing(fight) == (1, "Iria", ["Orco", "Nuño"])
    assert verified(fight).entries == 4
