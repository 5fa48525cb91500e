"""One client at a time has the input, and nothing stays held when it stops."""

import json
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest

from computer_use import Computer, places
from computer_use.adapters import View
from tests.checks import eventually, fails_with
from tests.command import PROGRAM
from tests.conformance.widgets import button, widget
from tests.linux.keyboards import CAPS_LOCK, input_state, key_symbols, keyboard, launched, run, text_of

NOTES = widget("textarea", "Notes")
#: It takes far longer to type than any test waits, and needs borrowed keys all the way.
ENDLESS = "".join(f"{number} 鸭子 Ä\n" for number in range(5000))
TYPIST = """
import sys
from computer_use import Computer
Computer().app(pid=int(sys.argv[1])).find("Notes", role="textbox").type(sys.argv[2], input="global-hid")
"""


@pytest.fixture
def notes(computer, tmp_path):
    with launched(computer, "gtk3", tmp_path, NOTES) as pair:
        yield pair


def type_lines(pid, letter, route, named=True):
    with Computer() as computer:
        app = computer.app(pid=pid)
        field = app.find("Notes", role="textbox") if named else app
        for line in lines_of(letter):
            field.type(line, input=route)


def lines_of(letter):
    return [f"{letter * 140}é{number}\n" for number in range(5)]


def test_two_clients_typing_into_one_field_lose_and_mix_nothing(notes):
    fixture, _ = notes
    with ThreadPoolExecutor() as pool:
        list(pool.map(type_lines, [fixture.pid] * 3, "abc", ["global-hid", "ax-semantic", "global-hid"]))
    typed = text_of(fixture, "Notes").splitlines(keepends=True)
    assert sorted(typed) == lines_of("a") + lines_of("b") + lines_of("c")


@pytest.mark.parametrize("named", [True, False])
def test_two_clients_typing_into_two_windows_lose_and_mix_nothing(computer, notes, tmp_path, named):
    with launched(computer, "qt", tmp_path, NOTES, title="Other") as (other, _), ThreadPoolExecutor() as pool:
        for fixture in (notes[0], other):
            fixture.send("focus", id="Notes")
        list(pool.map(type_lines, [notes[0].pid, other.pid], "ab", ["global-hid"] * 2, [named] * 2))
        eventually(lambda: text_of(notes[0], "Notes") == "".join(lines_of("a")))
        eventually(lambda: text_of(other, "Notes") == "".join(lines_of("b")))


@pytest.mark.parametrize("key", ["space", "ctrl+v"])
def test_a_focus_that_shows_only_once_the_window_has_the_keyboard_is_judged(
    computer, tmp_path, monkeypatch, config_folder, key
):
    # A shortcut is judged by the element that it goes to; Space, by all that it could press as well.
    (config_folder / "policy.yaml").write_text(
        "rules: [{id: no.notes, effect: block, name: Notes, key: ctrl+v}]"
    )
    focus, code = (
        ("Notes", "POLICY_BLOCKED") if key == "ctrl+v" else ("Delete permanently", "CONFIRMATION_REQUIRED")
    )
    with (
        launched(computer, "gtk3", tmp_path, NOTES, button("Delete permanently")) as (fixture, app),
        launched(computer, "gtk3", tmp_path, NOTES, title="Other") as (_, other),
    ):
        fixture.send("focus", id=focus)
        other.window.focus()
        eventually(lambda: not app.observe().focused_element_id)
        # As when another client takes the keyboard back before the focus has been seen.
        monkeypatch.setattr(View, "activate", lambda *_: None)
        with fails_with(code):
            app.key(key)
        assert fixture.events("press", "key") == []


def interrupted(notes, code, interrupt):
    fixture, app = notes
    with ThreadPoolExecutor() as pool:
        typing = pool.submit(app.find("Notes", role="textbox").type, ENDLESS, input="global-hid")
        fixture.wait_for("text", count=20)
        interrupt()
        with fails_with(code, delivered="yes") as caught:
            typing.result()
    eventually(lambda: text_of(fixture, "Notes") == ENDLESS[: caught.value.details["sent"]])


def test_a_window_that_steals_the_focus_gets_no_key(computer, notes, tmp_path):
    with launched(computer, "gtk3", tmp_path, NOTES, title="Thief") as (thief, _):
        window = next(window.id for window in computer.windows() if window.pid == thief.pid)
        interrupted(notes, "FOCUS_LOST", lambda: run("xdotool", "windowfocus", window))
        assert thief.events("key", "text") == []


def test_stop_halts_typing_midway(notes):
    flag = Path(places.stop_flag(os.environ))
    try:
        interrupted(notes, "STOPPED", flag.touch)
    finally:
        flag.unlink()


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_client_that_is_ended_leaves_the_keyboard_as_it_was(notes, ending):
    fixture, _ = notes
    with keyboard(locks=CAPS_LOCK):
        before = input_state(), key_symbols()
        command = [sys.executable, "-c", TYPIST, str(fixture.pid), ENDLESS]
        with subprocess.Popen(command, stderr=subprocess.DEVNULL) as typist:
            fixture.wait_for("text", count=20)
            typist.send_signal(ending)
        assert typist.returncode == -ending
        eventually(lambda: (input_state(), key_symbols()) == before)
        assert len(text_of(fixture, "Notes")) < len(ENDLESS)


def test_ctrl_c_ends_the_typing_that_the_daemon_does_for_a_command(cli, notes):
    fixture, _ = notes
    flags = ["--pid", str(fixture.pid), "--role", "textbox", "--input", "global-hid"]
    cli.data("windows")
    with subprocess.Popen([PROGRAM, "type", *flags, ENDLESS]) as command:
        fixture.wait_for("text", count=20)
        command.send_signal(signal.SIGINT)
    cli.data("type", *flags, "the end")
    typed = text_of(fixture, "Notes").removesuffix("the end")
    assert ENDLESS.startswith(typed)
    assert typed != ENDLESS


def test_the_next_command_releases_a_button_when_the_watchdog_died_too(cli, computer, notes):
    fixture, _ = notes
    bounds = computer.windows()[0].bounds
    drag = ["drag", "--x", bounds.x + 30, "--y", bounds.y + 30, "--delta-x", 80, "--delta-y", 10]
    words = [PROGRAM, *map(str, drag), "--pid", str(fixture.pid), "--no-daemon"]
    lock = Path(places.input_lock(os.environ))
    with subprocess.Popen(words, env=os.environ | {"DOOMED": str(lock)}) as command:
        eventually(lambda: lock.exists() and lock.stat().st_size)
        fixture.freeze()  # The drag now waits for it at every stage.
        eventually(lambda: input_state()["buttons"])
        ours = [
            p
            for p in psutil.process_iter(["environ"])
            if (p.info["environ"] or {}).get("DOOMED") == str(lock)
        ]
        for process in sorted(ours, key=lambda process: process.pid == command.pid):
            process.kill()
    fixture.thaw()
    assert input_state()["buttons"]
    assert json.loads(cli.run("apps", "--running", "--no-daemon").stdout)["ok"]
    assert not input_state()["buttons"]


COVER = "wm geometry . 1200x700+0+0; wm attributes . -topmost 1"


def test_a_point_under_an_always_on_top_window_is_refused(computer, start, tmp_path):
    with launched(computer, "gtk3", tmp_path, button("Primary")) as (fixture, app):
        app.window.move(100, 100)
        (tmp_path / "cover.tcl").write_text(COVER)
        start("wish", "cover.tcl")
        with fails_with("ELEMENT_OBSCURED"):
            app.find("Primary").click(input="global-hid")
        assert fixture.events("press", "pointer") == []
