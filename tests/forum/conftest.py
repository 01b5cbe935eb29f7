import pytest

from proeza import Referee
from tests.campaign.tables import acoes_table, aedos_table


@pytest.fixture
def local():
    """The database that the command line uses."""
    with Referee() as opened:
        yield opened


@pytest.fixture
def mesa(local):
    return acoes_table(local, "Mesa")


@pytest.fixture
def saga(local):
    return aedos_table(local)
