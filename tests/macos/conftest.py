import pytest

from tests.fixtures.simulated_mac import simulated_mac


@pytest.fixture
def mac():
    with simulated_mac() as computer:
        yield computer
