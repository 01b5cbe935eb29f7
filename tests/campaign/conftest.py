import pytest

from tests.campaign.tables import acoes_table, aedos_table


@pytest.fixture
def mission(referee):
    return acoes_table(referee)


@pytest.fixture
def saga(referee):
    return aedos_table(referee)
