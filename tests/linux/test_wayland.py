"""Under a real Wayland compositor: reads and semantic actions work, and the rest says that it cannot."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

from computer_use import Computer
from tests.checks import eventually, fails_with, named, names
from tests.conformance.widgets import counter, rows, textbox
from tests.fixtures.driver import FixtureApp

NOBODY = 65534


@pytest.fixture
def wayland(monkeypatch):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        # sway refuses to run as root.
        user = {"user": NOBODY, "group": NOBODY} if os.getuid() == 0 else {}
        if user:
            shutil.chown(folder, NOBODY, NOBODY)
        environ = {
            "PATH": os.environ["PATH"],
            "XDG_RUNTIME_DIR": name,
            "WLR_BACKENDS": "headless",
            "WLR_RENDERER": "pixman",
        }
        (folder / "config").write_text("xwayland disable\n")
        with subprocess.Popen(
            ["sway", "-c", folder / "config"], env=environ, cwd=folder, stderr=subprocess.DEVNULL, **user
        ) as sway:
            try:
                monkeypatch.setenv(
                    "WAYLAND_DISPLAY", str(eventually(lambda: next(folder.glob("wayland-?"), None)))
                )
                monkeypatch.setenv("GDK_BACKEND", "wayland")
                yield
            finally:
                sway.kill()


def test_reads_and_semantic_actions_work_and_real_input_is_unsupported(wayland, tmp_path):
    scene = {"title": "On Wayland", "widgets": [*counter(), textbox("Name"), rows(100)]}
    with FixtureApp.launch("gtk3", scene, tmp_path) as fixture, Computer() as computer:
        eventually(lambda: "On Wayland" in [window.title for window in computer.windows()])
        app = computer.app("Conformance")
        seen = eventually(lambda: (seen := app.observe()) and "Row 2" in names(seen.elements) and seen)
        assert "Count: 1" in names(app.find("Primary").click().changes.changed)
        assert app.find("Name").type("héllo 鸭子 🦆").effect == "confirmed"
        app.find("Row 2").click()
        done = [
            {"event": "press", "id": "Primary"},
            {"event": "text", "id": "Name", "text": "héllo 鸭子 🦆"},
            {"event": "select", "id": "Items", "row": 2},
        ]
        assert fixture.events() == done

        button = named(seen.elements, "Primary").bounds
        for attempt in (
            lambda: app.key("Enter"),
            lambda: app.scroll("down"),
            app.at(button.x + 2, button.y + 2).click,
            lambda: app.find("Primary").click(count=2),
            lambda: app.find("Name").type("x", submit=True),
        ):
            with fails_with("UNSUPPORTED"):
                attempt()
        assert fixture.events() == done
        statuses = {check.name: check.status for check in computer.doctor().checks}
        assert (statuses["input"], statuses["capture"], statuses["observe"]) == (
            "warning",
            "warning",
            "passed",
        )
