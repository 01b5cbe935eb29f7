"""Whole campaigns played at random, repeatably, for the property tests."""

import random

from proeza import ProezaError
from proeza.campaign.context import Environment
from proeza.dice import SeededDice
from tests.campaign.tables import JOAO, acoes_table, aedos_table


def environment(seed):
    return Environment(
        lambda: "2026-01-01T00:00:00Z", random.Random(seed).randbytes, SeededDice(str(seed))
    )


def _acoes_throw(rng):
    party = rng.sample(["Alfredo", "Ana", JOAO], rng.randint(1, 3))
    terms = {
        "character": party,
        "attribute": rng.choice(["força", "destreza"]),
        "nd": rng.randint(2, 16),
    }
    return rng.choice(["test", "joint"]), terms


def _aedos_throw(rng):
    who = {"character": rng.choice(["Iria", "Nuño", "Guardián"])}
    acting = who | {"attribute": "destreza", "destiny": rng.random() < 0.3}
    return rng.choice(
        [
            ("check", acting | {"difficulty": rng.randint(6, 16)}),
            ("check", acting | {"roll": "2d6rr1! ganzúa"}),
            ("contest", acting | {"opponent": "Guardián", "against_attribute": "destreza"}),
            (
                "contest",
                acting | {"opponent": "Lobo", "against": 6, "roll": "1d2", "against_roll": "1d2"},
            ),
            ("luck", who),
            ("possibility", who | {"second": -1}),
            ("destiny", who),
        ]
    )


def _throw(rng, campaign):
    name, terms = (_acoes_throw if campaign.game.key == "acoes" else _aedos_throw)(rng)
    if rng.random() < 0.1:
        name, terms = "roll", {"notation": "2#4dF+d20 sorte 🎲"}
    elif rng.random() < 0.1:
        name, notation = "roll", rng.choice(["1d6+Destreza", "Golpe+1"])
        terms = {"notation": notation, "character": terms["character"]}
    how = rng.choice(
        [
            {},
            {"hidden": True},
            {"blind": True},
            {"blind": True, "call": True},
            *[{"call": True, "hidden": h} for h in (True, False)] * 2,
        ]
    )
    campaign.throw(
        name,
        action=rng.choice(["", "Saltar"]),
        override=rng.random() < 0.1,
        **terms,
        **how,
    )


def _answer(rng, campaign):
    for call in campaign.overview().calls[-2:]:
        how = rng.choice(
            [
                {},
                {"nonce": "nonce-from-a-phone"},
                {"dice": [rng.randint(1, 6)], "address": "f.test/2"},
            ]
        )
        declare = ["destiny"] * (rng.random() < 0.2)
        campaign.do(
            "answer", call=call.number, seat=rng.choice(call.seats).seat, declare=declare, **how
        )


def _narrate(rng, campaign):
    last = campaign.overview().entries
    number = rng.randint(max(1, last - 4), last)
    name = rng.choice(campaign.characters()).name
    rulings = campaign.entry(number).data().get("rulings", [])
    verb, options = rng.choice(
        [
            *[("publish", {"call": number, "close": True, "rule": rulings[:1]})] * 3,
            ("publish", {"call": number, "reveal": True}),
            ("reveal", {"call": number}),
            ("reveal", {"all": True}),
            ("drop", {"call": number, "character": name}),
            *[("void", {"entry": number, "reason": "engano"})] * 2,
            ("retry", {"entry": number, "ease": rng.randint(0, 1), "call": rng.random() < 0.5}),
            ("erase", {"entry": number}),
        ]
    )
    campaign.do(verb, **options)


def _keep_house(rng, campaign):
    name = rng.choice(campaign.characters()).name
    verb, options = rng.choice(
        [
            ("next-round", {"last": rng.random() < 0.3}),
            ("next-session", {}),
            ("served", {"character": name}),
            ("search", {"place": "Patio", "character": name, "call": rng.random() < 0.5}),
            ("propose", {"character": name, "action": "Correr"}),
            ("adjust", {"character": name, "value": rng.choice(["PV", "Destreza"]), "by": -1}),
            ("alias", {"character": name, "name": "fulano"}),
            ("alias", {"character": name, "name": "fulano", "remove": True}),
            ("allow-faces", {"allowed": rng.random() < 0.5}),
            ("set-rules", {"set": {"merge_partials": rng.random() < 0.5}}),
            *[("set-rules", {"set": {"opposed_tie": rng.choice(["reroll", "reroll", "tie"])}})] * 2,
        ]
    )
    campaign.do(verb, **options)


def _keep_books(rng, campaign):
    names = [character.name for character in campaign.characters()]
    some, life = rng.sample(names, 2), "PV" if campaign.game.key == "acoes" else "Destreza"
    last = campaign.overview().entries
    call = next((call.number for call in campaign.calls(1)), last)
    change = {"character": some, "value": life}
    golpe = {"name": "Golpe", "character": rng.choice(["", some[0]])}
    verb, options = rng.choice(
        [
            ("scene", {"characters": some}),
            ("scene", {"characters": names, "roll": "1d6!"}),
            ("scene", {"remove": some[:1]}),
            *[("next-turn", {})] * 3,
            ("adjust", change | {"by": "-1d4", "reason": "queda"}),
            *[("adjust", change | {"by": "-margin", "call": call, "confirm": True})] * 2,
            ("track", change | {"max": rng.randint(5, 40)}),
            ("give", {"character": some, "thing": "corda", "amount": rng.choice([2, -1, "1d3"])}),
            ("take", {"call": call}),
            ("note", {"character": some[0], "text": "Manca", "secret": rng.random() < 0.5}),
            *[("save-roll", golpe | {"notation": "2d4+Destreza", "secret": last % 3 == 0})] * 2,
            ("remove-roll", golpe),
            ("describe", {"call": call, "text": "Tropeça"}),
            ("edit-place", {"place": "Patio", "of": "llaves", "notation": "1d2", "guard": "+1"}),
            ("edit-place", {"place": "Patio", "of": "llaves", "remove": True}),
            *[("void", {"entry": rng.randint(max(1, last - 2), last), "reason": "engano"})] * 3,
        ]
    )
    campaign.do(verb, **options)


def played(referee, seed, moves=50):
    """A campaign after so many moves. Those that the rules refuse are simply skipped."""
    rng = random.Random(seed)
    campaign = (aedos_table if seed % 2 else acoes_table)(referee, f"Mesa {seed}")
    for move in rng.choices(
        [_throw, _answer, _narrate, _keep_house, _keep_books], [3, 4, 4, 2, 4], k=moves
    ):
        while len(campaign.characters()) < 2:  # their import was voided
            campaign.do("add", name=f"Zé {campaign.overview().entries}")
        try:
            move(rng, campaign)
        except ProezaError as error:
            if error.is_fault:
                raise
    if rng.random() < 0.3:
        campaign.do("erase", character=campaign.characters()[0].name)
    return campaign
