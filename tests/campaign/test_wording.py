"""What the log says, in the words that players use."""

from proeza import explain
from proeza.service.forum import news


def test_hidden_terms_are_named_as_the_game_names_them(mission, saga):
    mission.throw("test", character="Ana", attribute="destreza", nd=9, hidden=True, call=True)
    saga.throw("check", character="Iria", subtotal=6, difficulty=9, hidden=True, call=True)
    assert "ND oculto" in explain(mission.as_player().log()[-1], "pt")
    assert "Dificultad oculta" in explain(saga.as_player().log()[-1], "es")


def test_a_declined_proposal_is_not_called_void(saga):
    (proposal,) = saga.as_player("Iria").do("propose", action="Trepar").entries
    (declined,) = saga.do("void", entry=proposal.number, reason="No hay muro").entries
    assert f"Propuesta {proposal.number} rechazada: No hay muro" in explain(declined, "es")
    assert "Propuesta rechazada" in explain(saga.entry(proposal.number), "es")
    assert "nulada" not in explain(declined, "es") + explain(saga.entry(proposal.number), "es")


def test_players_read_nothing_of_a_secret_character_leaving(saga):
    (added,) = saga.do("add", name="Espía", npc=True).entries
    (left,) = saga.do("retire", character="Espía").entries
    assert "Espía deja el juego" in explain(left, "es")
    seen = explain(saga.as_player().entry(left.number), "es")
    assert "#" not in seen
    assert "deja el juego" not in seen
    assert not news(saga, str(added.number)).reports
