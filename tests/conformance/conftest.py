"""One suite for every backend. Tests believe the fixture app's journal, not the product's own reading."""

import sys

import pytest

from computer_use import Computer
from tests.browser.conftest import quit_browser
from tests.browser.site import keep_offline
from tests.checks import eventually, names
from tests.fixtures.driver import FixtureApp
from tests.fixtures.scripted import ScriptedApp
from tests.fixtures.simulated_mac import simulated_mac
from tests.fixtures.simulated_windows import simulated_windows
from tests.fixtures.web_tab import TabApp

TOOLKITS = ["qt", "gtk3", "gtk4", "chromium"] if sys.platform == "linux" else ["qt"]
#: The adapter does not run on Windows.
BROWSER = [] if sys.platform == "win32" else [pytest.param("browser", marks=pytest.mark.long)]
#: Desktops that live in memory, and how to get a `Computer` on each.
SCRIPTED = {"fake": lambda: Computer(fake=True), "macos-sim": simulated_mac, "windows-sim": simulated_windows}


@pytest.fixture(params=[*SCRIPTED, *TOOLKITS, *BROWSER])
def backend(request):
    return request.param


@pytest.fixture
def real_input(backend):
    """The route by which input arrives as a person's does."""
    return "app-targeted-event" if backend == "browser" else "global-hid"


@pytest.fixture
def computer(backend):
    with SCRIPTED.get(backend, Computer)() as computer:
        yield computer


@pytest.fixture(scope="module", autouse=True)
def one_browser_for_a_module(desktop):
    yield
    quit_browser()


@pytest.fixture
def launch(backend, computer, tmp_path, config_folder):
    """Starts an app with these widgets. Returns the fixture's side of it and the product's."""
    started = []

    def launch(*widgets, title="Conformance"):
        scene = {"title": title, "widgets": list(widgets)}
        if backend in SCRIPTED:
            started.append(ScriptedApp(computer, scene))
        elif backend == "browser":
            keep_offline(config_folder)
            started.append(TabApp(computer, scene, tmp_path))
        else:
            started.append(FixtureApp.launch(backend, scene, tmp_path))
        app = started[-1].app if backend == "browser" else computer.app(pid=started[-1].pid)
        # A window is on the screen a moment before it is in the accessibility tree.
        first = widgets[0].get("label")
        eventually(lambda: first in names(app.observe(timeout_ms=20_000).elements))
        return started[-1], app

    yield launch
    for fixture in started:
        fixture.quit()
