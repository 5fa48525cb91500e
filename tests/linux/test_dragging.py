"""Drags that real toolkits take, from the command line."""

import sys
from pathlib import Path

import pytest

from tests.checks import eventually, named, names
from tests.fixtures.driver import SYSTEM_PYTHON
from tests.real_apps import CHROMIUM_FLAGS

PAGE = """<!doctype html><title>Drag</title><style>div { height: 80px }</style>
<div draggable=true role=img aria-label=Source
     ondragstart="event.dataTransfer.setData('text/plain', 'chromium')">.</div>
<div role=img aria-label=Target ondragover="event.preventDefault()"
     ondrop="event.preventDefault(); document.title = event.dataTransfer.getData('text/plain')">.</div>
<input type=range style="width: 90%" onchange="document.title = this.value">
"""
LONG = pytest.mark.long


@pytest.fixture
def place(computer, start, tmp_path):
    """Starts an app at `x`. Gives its pid, the app, and what last happened to it."""

    def place(toolkit, x):
        journal = tmp_path / f"{toolkit}-{x}"
        journal.write_text("nothing")
        if toolkit == "chromium":
            (page := tmp_path / "page.html").write_text(PAGE)
            pid = start("chromium", *CHROMIUM_FLAGS, f"--user-data-dir={journal}.d", f"--app={page.as_uri()}")
        else:
            program = Path(__file__).parents[1] / "fixtures" / "drag_app.py"
            pid = start(sys.executable if toolkit == "qt" else SYSTEM_PYTHON, program, toolkit, journal)
        app = computer.app(pid=pid)
        eventually(lambda: "Target" in names(app.observe(timeout_ms=20_000).elements), 40)
        app.window.resize(520, 420)
        app.window.move(x, 60)
        # The app lays itself out a moment after its window has changed.
        eventually(lambda: any(e.name == "Target" and e.bounds.width > 400 for e in app.observe().elements))

        def last():
            if toolkit == "chromium":
                return next(window.title for window in computer.windows() if window.pid == pid)
            return journal.read_text().removeprefix("nothing").strip().rpartition("\n")[2]

        return pid, app, last

    return place


@pytest.mark.parametrize(
    "toolkit", ["gtk3", *(pytest.param(t, marks=LONG) for t in ["gtk4", "qt", "chromium"])]
)
def test_a_drop_and_a_slider_within_a_window(cli, place, toolkit):
    pid, _, last = place(toolkit, 20)
    cli.data("drag", "--pid", pid, "--keyword", "Source", "--to-keyword", "Target")
    eventually(lambda: last() == toolkit)
    cli.data("drag", "--pid", pid, "--role", "slider", "--delta-x", 125, "--delta-y", 0)
    eventually(lambda: last().isdigit() and 72 <= int(last()) <= 82)


@pytest.mark.parametrize(
    ("source", "target"),
    [
        ("gtk4", "qt"),
        *(
            pytest.param(*pair, marks=LONG)
            for pair in [("qt", "chromium"), ("chromium", "gtk3"), ("gtk3", "gtk4")]
        ),
    ],
)
def test_a_drop_from_one_app_into_another(cli, place, source, target):
    (pid, _, _), (_, other, last) = place(source, 20), place(target, 600)
    to = named(other.observe().elements, "Target").bounds
    cli.data(
        "drag", "--pid", pid, "--keyword", "Source", "--to-x", to.x + 20, "--to-y", to.y + to.height // 2
    )
    eventually(lambda: last() == source)


@LONG
def test_a_file_is_moved_into_a_folder(cli, computer, open_app, tmp_path):
    (folder := tmp_path / "files" / "archive").mkdir(parents=True)
    (folder.parent / "report.txt").write_text("figures")
    settings = tmp_path / "home" / "config" / "pcmanfm" / "default" / "pcmanfm.conf"
    settings.parent.mkdir(parents=True)
    settings.write_text("[ui]\nview_mode=list\n")
    pid = open_app("pcmanfm", path=folder.parent)._fields["pid"]
    eventually(lambda: "report.txt" in names(computer.app(pid=pid).observe(timeout_ms=20_000).elements))
    cli.data("drag", "--pid", pid, "--keyword", "report.txt", "--to-keyword", "archive")
    eventually((folder / "report.txt").exists)
