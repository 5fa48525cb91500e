"""Replays in real apps, judged by their journals or by the file that they save."""

import subprocess
import sys
from contextlib import suppress

import psutil
import pytest

from computer_use import Computer
from tests.checks import eventually, fails_with, named, names
from tests.conformance.widgets import QUESTION, button, rows
from tests.fixtures.driver import FixtureApp
from tests.replay.shop import COUNT, centre, person

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it uses Linux apps")


def rearrange(computer, pid, size=None):
    def window():
        return next(window for window in computer.windows() if window.pid == pid)

    before = window().bounds
    resize = ["windowsize", str(window().id), *map(str, size)] if size else []
    subprocess.run(["xdotool", "windowmove", str(window().id), "33", "57", *resize], check=True)
    eventually(lambda: (now := window().bounds).x != before.x and (not size or now.width != before.width))


def end(computer, pid):
    with suppress(psutil.NoSuchProcess):
        psutil.Process(pid).kill()
    eventually(lambda: pid not in [window.pid for window in computer.windows()])


def test_an_editor_that_was_restarted_moved_and_resized_saves_the_same_file(
    computer, tmp_path, config_folder
):
    file = tmp_path / "note.txt"
    # It would offer to restore the session of the one that is killed.
    with (config_folder.parent / "glib-2.0/settings/keyfile").open("a") as settings:
        settings.write("[org/xfce/mousepad/preferences/file]\nsession-restore='never'\n")
    app = computer.open("Mousepad")
    try:
        page = eventually(lambda: app.find(role="textbox").all())[0]
        app.at(*centre(page)).click()
        app.type("héllo 鸭子")
        app.at(*centre(named(app.observe().elements, "File"))).click(timeout_ms=10_000)
        app.ref(app.find("Save As", role="menuitem").all()[0].id).click(timeout_ms=10_000)
        app.find("Name", role="textbox").type(str(file), replace=True)
        app.find("Save", role="button").click(timeout_ms=10_000)
        saved = eventually(lambda: file.exists() and file.read_bytes())
    finally:
        end(computer, app._fields["pid"])
    file.unlink()
    with Computer() as later:
        pid = later.open("Mousepad")._fields["pid"]
        try:
            rearrange(later, pid, (900, 380))
            later.replay(computer.trace_path, timeout_ms=20_000)
            eventually(lambda: file.exists() and file.read_bytes() == saved == "héllo 鸭子".encode())
        finally:
            end(later, pid)


def test_a_point_on_a_canvas_moves_with_its_window_and_is_refused_after_a_resize(computer, tmp_path, request):
    log = tmp_path / "log"
    with subprocess.Popen(["wish", request.path.parents[1] / "fixtures/canvas.tcl", log]) as drawn:
        try:
            window = eventually(lambda: [it for it in computer.windows() if it.title == "Drawn"])[0]
            computer.app(window=window.id).at(window.bounds.x + 100, window.bounds.y + 120).click()
            eventually(log.read_text)
            with Computer() as later:
                rearrange(later, window.pid)
                later.replay(computer.trace_path)
                eventually(lambda: log.read_text() == "Launch rocket\n" * 2)
                subprocess.run(["xdotool", "windowsize", str(window.id), "500", "300"], check=True)
                eventually(lambda: 500 in [it.bounds.width for it in later.windows()])
                with fails_with("ELEMENT_NOT_FOUND") as caught:
                    later.replay(computer.trace_path, timeout_ms=0)
            assert "resized" in caught.value.message
            assert log.read_text() == "Launch rocket\n" * 2
        finally:
            drawn.kill()


@pytest.mark.parametrize(
    "toolkit",
    ["qt", pytest.param("gtk3", marks=pytest.mark.long), pytest.param("chromium", marks=pytest.mark.long)],
)
def test_rows_and_dialogs_are_found_again_in_a_restarted_app(computer, tmp_path, toolkit):
    widgets = [button("Ask", opens=QUESTION), person("Ada"), person("Bo"), COUNT, rows(100)]
    with FixtureApp.launch(toolkit, {"title": "Shop", "widgets": widgets}, tmp_path) as recorded:
        app = computer.app(pid=recorded.pid)
        eventually(lambda: "Ask" in names(app.observe(timeout_ms=20_000).elements))
        app.ref(app.find("Remind", role="button").all()[1].id).click(timeout_ms=10_000)
        app.at(*centre(named(app.observe().elements, "Row 2"))).click(timeout_ms=10_000)
        for name in ("Row 70", "Ask", "Yes"):
            app.find(name).click(timeout_ms=10_000)
        journal = recorded.events("press", "select")
    with FixtureApp.launch(toolkit, {"title": "Shop 2", "widgets": widgets[::-1]}, tmp_path) as again:
        rearrange(computer, again.pid, (700, 560))
        computer.replay(computer.trace_path, timeout_ms=20_000)
        assert again.events("press", "select") == journal
