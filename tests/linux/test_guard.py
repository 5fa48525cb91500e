"""The built-in rules against real processes."""

import json
import shutil
import subprocess
import sys

import pytest

from tests.checks import eventually, fails_with, named, names
from tests.command import PROGRAM
from tests.conformance.widgets import button, textbox, widget
from tests.fixtures.driver import FixtureApp

TERMINAL = "blocked.self.terminal"


def recording_terminal(start, tmp_path, *command):
    """A terminal whose shell writes down all that it is sent."""
    received = tmp_path / "received"
    pid = start(*command, "-T", "my notes", "-e", "sh", "-c", 'stty raw; cat > "$0"', received)
    eventually(received.exists)
    return pid, received


def test_an_xterm_is_blocked_however_it_is_named_and_the_refusal_is_traced(cli, start, tmp_path):
    pid, received = recording_terminal(start, tmp_path, "xterm")
    (window,) = [window for window in cli.data("windows")["windows"] if window["pid"] == pid]
    assert (window["title"], window["blockedBy"]) == ("", TERMINAL)
    for target in (
        ["--app", "xterm"],
        ["--pid", pid],
        ["--window-title", "notes"],
        ["--window", window["id"]],
    ):
        point = [window["bounds"]["x"] + 9, window["bounds"]["y"] + 9]
        for command in (
            ["observe"],
            ["find", "x"],
            ["type", "ls"],
            ["key", "Enter"],
            ["click", *point],
            ["scroll", "up"],
        ):
            refusal = cli.failure(*command, *target)
            assert refusal["error"]["code"] == "POLICY_BLOCKED"
            assert refusal["error"]["details"] == {"ruleId": TERMINAL, "delivered": "no"}
            assert "my notes" not in json.dumps(refusal)
        (policy,) = [
            event["policy"] for event in cli.data("trace", "--last")["events"] if event["kind"] == "policy"
        ]
        assert (policy["status"], policy["ruleId"], policy["target"]["pid"]) == ("blocked", TERMINAL, pid)
    assert received.read_bytes() == b""


def test_a_terminal_in_disguise_is_known_by_what_it_runs(computer, start, tmp_path):
    disguised = shutil.copy(shutil.which("xterm"), tmp_path / "mousepad")
    pid, received = recording_terminal(start, tmp_path, disguised, "-class", "Mousepad", "-name", "mousepad")
    for attempt in (computer.app(pid=pid).observe, lambda: computer.app("Mousepad").type("ls\n")):
        with fails_with("POLICY_BLOCKED") as caught:
            attempt()
        assert caught.value.details["ruleId"] == TERMINAL
    assert received.read_bytes() == b""


def test_a_point_that_a_terminal_covers_is_not_clicked(computer, start, tmp_path):
    with FixtureApp.launch("gtk3", {"title": "Under", "widgets": [button("Go")]}, tmp_path) as fixture:
        app = computer.app(pid=fixture.pid)
        eventually(lambda: "Go" in names(app.observe().elements))
        pid, _ = recording_terminal(start, tmp_path, "xterm", "-geometry", "300x100+0+0")
        (window,) = [window for window in computer.windows() if window.pid == pid]
        keep_on_top(window.id)
        with fails_with("ELEMENT_OBSCURED"):
            app.find("Go").click(input="global-hid")
        assert fixture.events("press", "pointer") == []


def keep_on_top(window):
    subprocess.run(["xdotool", "windowunmap", "--sync", str(window)], check=True)
    subprocess.run(
        [
            "xprop",
            "-id",
            str(window),
            "-f",
            "_NET_WM_STATE",
            "32a",
            "-set",
            "_NET_WM_STATE",
            "_NET_WM_STATE_ABOVE",
        ],
        check=True,
    )
    subprocess.run(["xdotool", "windowmap", "--sync", str(window)], check=True)


def test_a_terminal_pane_is_withheld_and_the_rest_of_its_app_works(computer, tmp_path):
    scene = {
        "title": "Studio",
        "widgets": [textbox("Name"), widget("terminal", "Shell", text="secret output")],
    }
    with FixtureApp.launch("gtk3", scene, tmp_path) as fixture:
        app = computer.app(pid=fixture.pid)
        seen = eventually(
            lambda: (seen := app.observe(offscreen=True)) and "Shell" in names(seen.elements) and seen
        )
        assert "secret output" not in seen.text() + computer.trace_path.read_text()
        pane = named(seen.elements, "Shell")
        fixture.send("focus", id="Shell")
        for attempt in (
            lambda: app.type("ls"),
            lambda: app.key("Enter"),
            app.ref(pane.id).click,
            app.at(pane.bounds.x + 5, pane.bounds.y + 5).click,
        ):
            with fails_with("POLICY_BLOCKED"):
                attempt()
        app.find("Name").type("ok", input="global-hid")
        assert {event["id"] for event in fixture.events("text")} == {"Name"}


HOST = """
import subprocess, sys
from PySide6.QtWidgets import QApplication, QLabel
application = QApplication([])
(window := QLabel("An agent host")).show()
while not window.windowHandle().isExposed():
    application.processEvents()
with open(sys.argv[2], "wb") as output:
    subprocess.run(["sh", "-c", '"$0" observe --pid $PPID; true', sys.argv[1]], stdout=output)
application.exec()
"""


def test_the_daemon_judges_each_caller_by_its_own_ancestry(cli, start, tmp_path):
    cli.data("windows")  # The daemon is ours, and descends from no app.
    output = tmp_path / "output.json"
    pid = start(sys.executable, "-c", HOST, PROGRAM, output)
    eventually(lambda: output.exists() and output.read_text().endswith("\n"))
    assert json.loads(output.read_text())["error"]["details"]["ruleId"] == "blocked.agent.host"
    assert cli.data("policy-check", "--pid", pid)["policy"]["status"] == "allowed"


@pytest.mark.parametrize(
    ("app", "file", "rule"),
    [
        ("xterm", None, TERMINAL),
        ("bash", None, "blocked.launcher"),
        ("touch", "made", "blocked.launcher"),
        (None, "run.sh", "blocked.launcher"),
        (None, "no-suffix", "blocked.launcher"),
        ("pcmanfm", "run.sh", "blocked.launcher"),
        ("mousepad", "home/config/computer-use/policy.yaml", "blocked.self.config"),
        ("mousepad", "link.txt", "blocked.self.config"),
    ],
)
def test_open_starts_no_terminal_script_or_bare_command(computer, config_folder, tmp_path, app, file, rule):
    (config_folder / "policy.yaml").write_text("rules: []")
    (tmp_path / "link.txt").symlink_to(config_folder / "policy.yaml")
    for script in ("run.sh", "no-suffix"):
        (tmp_path / script).write_text("#!/bin/sh\ntouch made\n")
        (tmp_path / script).chmod(0o755)
    with fails_with("POLICY_BLOCKED") as caught:
        computer.open(app, path=file)
    assert caught.value.details["ruleId"] == rule
    assert not (tmp_path / "made").exists()


HIDDEN_ENTRY = """
import gi
gi.require_version("Gtk", "4.0")
from gi.repository import GLib, Gtk
box = Gtk.Box()
box.append(Gtk.Entry(visibility=False, text="canary-old"))
box.append(Gtk.Entry(visibility=False))
Gtk.Window(child=box).present()
GLib.MainLoop().run()
"""


def test_a_gtk4_entry_that_only_hides_its_text_is_treated_as_a_password(computer, start):
    app = computer.app(pid=start("/usr/bin/python3", "-c", HIDDEN_ENTRY))
    eventually(lambda: len(app.find(role="textbox").all()) == 2)
    assert app.find(role="textbox", nth=2).type("canary-new").effect == "confirmed"
    seen = app.observe(offscreen=True)
    assert ["protected" in element.states for element in seen.elements if element.role == "textbox"] == [
        True,
        True,
    ]
    assert "canary-" not in seen.text() + computer.trace_path.read_text()


def test_a_file_manager_neither_runs_a_script_nor_deletes_for_good(computer, open_app, tmp_path):
    (folder := tmp_path / "files").mkdir()
    (folder / "run.sh").write_text(f"#!/bin/sh\ntouch {tmp_path}/ran\n")
    (folder / "run.sh").chmod(0o755)
    (folder / "note.txt").touch()
    app = open_app("pcmanfm", path=folder)
    app.wait("run.sh")
    app.find("run.sh").select()
    for act in (lambda: app.find("run.sh").click(count=2), lambda: app.key("Enter"), lambda: app.key("F4")):
        with fails_with("POLICY_BLOCKED"):
            act()
    with fails_with("CONFIRMATION_REQUIRED"):
        app.key("shift+Delete")
    assert computer.policy_check("click", **app._fields, keyword="note.txt", count=2).status == "allowed"
    assert sorted(path.name for path in [*folder.iterdir(), *tmp_path.glob("ran")]) == ["note.txt", "run.sh"]
