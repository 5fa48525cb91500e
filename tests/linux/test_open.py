"""`open` gives the window that was asked for, however the launcher goes about it."""

import os
import threading
from pathlib import Path

import pytest

from tests.checks import fails_with

WINDOWS = """
import sys, gi
gi.require_version("Gtk", "3.0")
from gi.repository import GLib, Gtk
def show(title):
    window = Gtk.Window(title=title, child=Gtk.Label(label=f"This is {title}"))
    window.show_all()
    return window
first = show(sys.argv[1])
if sys.argv[2:]:
    GLib.timeout_add(300, lambda: [show(sys.argv[2]), first.destroy()] and False)
Gtk.main()
"""


def install(tmp_path, script):
    (tmp_path / "windows.py").write_text(WINDOWS)
    (launcher := tmp_path / "launch-notes").write_text(f"#!/bin/sh\n{script}\n")
    launcher.chmod(0o755)
    entry = Path(os.environ["XDG_DATA_HOME"], "applications/notes.desktop")
    entry.parent.mkdir(parents=True, exist_ok=True)
    entry.write_text(f"[Desktop Entry]\nType=Application\nName=Notes\nExec={launcher} %f\n")


@pytest.mark.parametrize("title", ["plan.txt - Notes", "Some notes"])
def test_a_launcher_that_forks_away_and_shows_a_splash_first(open_app, tmp_path, title):
    install(tmp_path, f"setsid -f /usr/bin/python3 windows.py Loading '{title}'")
    assert f"This is {title}" in open_app("Notes", path=tmp_path / "plan.txt").text()


def test_a_window_that_another_program_opens_meanwhile_is_not_taken(computer, start, tmp_path):
    install(tmp_path, "exit 0")
    other = threading.Timer(0.1, start, ["/usr/bin/python3", "windows.py", "plan.txt"])
    other.start()
    with fails_with("TIMEOUT", delivered="yes"):
        computer.open("Notes", path=tmp_path / "plan.txt", timeout_ms=3000)
    other.join()


def test_a_running_editor_shows_the_second_file_in_a_tab(open_app, tmp_path):
    for name in ("data.txt", "a.txt"):
        (tmp_path / name).write_text(f"This is {name}")
        assert f"This is {name}" in open_app("FeatherPad", path=tmp_path / name).text()


def test_wait_waits_for_an_app_that_has_yet_to_start(computer, start, tmp_path):
    (tmp_path / "windows.py").write_text(WINDOWS)
    later = threading.Timer(0.1, start, ["/usr/bin/python3", "windows.py", "Latecomer"])
    later.start()
    assert computer.app(window_title="Latecomer").wait("This is", timeout_ms=40_000)
    later.join()
    with fails_with("TARGET_NOT_FOUND"):
        computer.app("No such app").wait("This is", gone=True)
