"""Unusual desktops and apps."""

import os
import subprocess
import threading
from pathlib import Path

import pytest

from tests.checks import eventually, fails_with, names
from tests.conformance.widgets import QUESTION, button, counter, textbox
from tests.fixtures.driver import FixtureApp


def ready(computer, fixture, name):
    app = computer.app(pid=fixture.pid)
    eventually(lambda: name in names(app.observe().elements))
    return app


@pytest.mark.parametrize(
    ("toolkit", "variable"), [("gtk3", "GDK_SCALE"), ("gtk4", "GDK_SCALE"), ("qt", "QT_SCALE_FACTOR")]
)
def test_a_real_click_lands_in_a_scaled_window(computer, tmp_path, toolkit, variable):
    scene = {"title": "Scaled", "widgets": [button("First"), button("Second"), button("Third")]}
    with FixtureApp.launch(toolkit, scene, tmp_path, {**os.environ, variable: "2"}) as fixture:
        ready(computer, fixture, "First").find("Third").click(input="global-hid", timeout_ms=0)
        assert fixture.wait_for("press") == [{"event": "press", "id": "Third"}]


def keymap():
    return subprocess.run(["xkbcomp", os.environ["DISPLAY"], "-"], capture_output=True, check=True).stdout


@pytest.mark.parametrize("layout", ["de", "ru"])
def test_keys_type_exactly_on_another_layout_with_caps_lock_on_and_leave_it_as_it_was(
    computer, tmp_path, layout
):
    text = "Zy @{}^` É " + "".join(chr(0x4E00 + n) for n in range(40))
    subprocess.run(["setxkbmap", layout], check=True)
    subprocess.run(["xdotool", "key", "Caps_Lock"], check=True)
    try:
        with FixtureApp.launch("gtk3", {"title": "Keys", "widgets": [textbox("Name")]}, tmp_path) as fixture:
            before = keymap()
            ready(computer, fixture, "Name").find("Name").type(text, input="global-hid")
            assert fixture.events("text")[-1]["text"] == text
            assert keymap().partition(b"xkb_symbols")[2].count(b"U4E") == before.count(b"U4E") == 0
    finally:
        subprocess.run(["xdotool", "key", "Caps_Lock"], check=True)
        subprocess.run(["setxkbmap", "us"], check=True)


BUSY = """
import gi, sys
gi.require_version("Gtk", "3.0")
from gi.repository import GLib, Gtk
window = Gtk.Window(child=Gtk.Button(label="Go"))
window.show_all()
def hang(*_):
    sys.stdin.readline()
    open(sys.argv[1], "w").close()
    sys.stdin.readline()
GLib.io_add_watch(sys.stdin, GLib.IO_IN, hang)
Gtk.main()
"""


def test_a_hung_app_is_an_error_and_holds_up_no_other(computer, start, tmp_path):
    reading, writing = os.pipe()
    hung = computer.app(pid=start("/usr/bin/python3", "-c", BUSY, tmp_path / "hanging", stdin=reading))
    eventually(lambda: "Go" in names(hung.observe().elements))
    os.write(writing, b"\n")
    eventually((tmp_path / "hanging").exists)
    with fails_with("APP_UNRESPONSIVE"):
        hung.find("Go").click()
    with FixtureApp.launch("gtk3", {"title": "Other", "widgets": counter()}, tmp_path) as fixture:
        # This look cannot end until the pipe is written to, so all below happens while it waits.
        waiting = threading.Thread(target=hung.observe, kwargs={"timeout_ms": 120_000})
        waiting.start()
        assert ready(computer, fixture, "Primary").find("Primary").click().effect == "changed"
        assert waiting.is_alive()
        os.write(writing, b"\n")
        waiting.join()
    os.close(reading)
    os.close(writing)


def test_an_app_with_no_tree_says_so(computer, start):
    seen = computer.app(pid=start("xev")).observe()
    assert (seen.elements, [gap.code for gap in seen.gaps]) == ([], ["NO_ACCESSIBILITY_TREE"])


def test_keys_are_not_sent_while_another_apps_menu_has_the_keyboard(computer, tmp_path):
    menu = {"kind": "menu", "id": "tools", "label": "Tools", "items": [{"id": "tidy", "label": "Tidy"}]}
    with (
        FixtureApp.launch("gtk3", {"title": "Target", "widgets": [textbox("Name")]}, tmp_path) as target,
        FixtureApp.launch("gtk3", {"title": "Other", "widgets": [button("Go"), menu]}, tmp_path) as other,
    ):
        app = ready(computer, target, "Name")
        ready(computer, other, "Go").find("Tools").click(input="global-hid")
        with fails_with("FOCUS_LOST"):
            app.find("Name").key("Enter")
        assert other.events("press", "key") == []


def test_doctor_reads_a_real_window_and_names_the_fix_when_there_is_no_desktop(cli, tmp_path):
    with FixtureApp.launch("gtk3", {"title": "Any", "widgets": [button("Go")]}, tmp_path):
        eventually(lambda: {check["status"] for check in cli.data("doctor")["checks"]} == {"passed"})
    diagnosis = cli.data("doctor", "--no-daemon", env={"DISPLAY": ""})
    assert diagnosis["status"] == "failed"
    assert "computer-use sandbox" in diagnosis["checks"][0]["detail"]
    assert cli.code("observe", "--app", "any", "--no-daemon", env={"DISPLAY": ""}) == "DESKTOP_UNAVAILABLE"


def test_a_gtk3_dialog_that_we_opened_still_takes_keys_after_we_have_gone(cli, computer, tmp_path):
    with FixtureApp.launch(
        "gtk3", {"title": "Asks", "widgets": [button("Ask", opens=QUESTION)]}, tmp_path
    ) as fixture:
        ready(computer, fixture, "Ask")  # GTK shows keys to the bus only while someone is listening.
        pressed = cli.data(
            "click", "--pid", fixture.pid, "--keyword", "Ask", "--no-daemon", "--timeout-ms", 10_000
        )
        assert pressed["result"]["inputBackend"]["backend"] == "ax-semantic"
        subprocess.run(["xdotool", "key", "Escape"], check=True)
        assert fixture.wait_for("close") == [{"event": "close", "title": "Question"}]


def test_presses_reuse_their_connection_because_gtk3_never_frees_one(computer, tmp_path):
    def sockets():
        return {os.readlink(path) for path in Path(f"/proc/{fixture.pid}/fd").iterdir()}  # noqa: PTH115

    with FixtureApp.launch("gtk3", {"title": "Counter", "widgets": counter()}, tmp_path) as fixture:
        app, seen = ready(computer, fixture, "Primary"), set()
        for _ in range(20):
            app.find("Primary").click()
            seen |= {name for name in sockets() if name.startswith("socket:")}
        # With a connection for each press, the one that the next look used would be new every time.
        assert len(seen) < 15
