import pytest

from computer_use import Computer
from tests.conformance.widgets import button
from tests.fixtures.scripted import ScriptedApp


@pytest.fixture
def replaying():
    """A second fake desktop, whose pids, windows and refs are not the first's."""
    with Computer(fake=True) as computer:
        ScriptedApp(computer, {"title": "Shop", "widgets": [button("Primary")]}, name="Bystander")
        yield computer
