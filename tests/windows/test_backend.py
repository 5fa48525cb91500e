"""The whole pipeline on the simulated Windows."""

import os

import pytest

from computer_use import ComputerUseError
from computer_use.adapters import NativeAdapter
from tests.checks import fails_with
from tests.conformance.widgets import button
from tests.fixtures.scripted import ScriptedApp
from tests.fixtures.simulated_windows import simulated_windows

SCENE = {"title": "Desk", "widgets": [button("Go")]}


@pytest.fixture
def pc():
    with simulated_windows() as computer:
        yield computer


@pytest.mark.parametrize(
    ("change", "code"), [("elevate", "PERMISSION_REQUIRED"), ("lock", "DESKTOP_UNAVAILABLE")]
)
def test_input_that_windows_would_drop_is_refused(pc, change, code):
    fixture = ScriptedApp(pc, SCENE)
    app = pc.app(pid=fixture.pid)
    fixture.send(change)
    for act in (app.find("Go").click, lambda: app.key("F2")):
        with fails_with(code, delivered="no"):
            act()
    assert fixture.events() == []
    assert fixture.pid in [window.pid for window in pc.windows()]


def test_a_hosted_app_is_judged_as_itself_and_not_as_its_frame(pc):
    allowed, settings = ScriptedApp(pc, SCENE), ScriptedApp(pc, SCENE, "SystemSettings")
    allowed.send("host")
    pc.app(pid=allowed.pid).find("Go").click(timeout_ms=0)
    with fails_with("POLICY_BLOCKED"):
        pc.app(pid=settings.pid).find("Go").click()
    assert (len(allowed.events("press")), settings.events()) == (1, [])


def test_the_installed_extension_has_no_simulation():
    with pytest.raises(ComputerUseError, match="no backend"):
        NativeAdapter("windows-sim", os.environ)
