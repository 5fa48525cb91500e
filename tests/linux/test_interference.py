"""Windows that move or come in front, other clients, and apps that stop, in the middle of a call."""

import fcntl
import os
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import psutil
import pytest

from computer_use import Computer, ComputerUseError, places
from computer_use.adapters.view import View
from tests.checks import eventually, fails_with, named, names
from tests.conformance.widgets import button, textbox, widget
from tests.linux.keyboards import input_state, launched, pasted, run, text_of

BUTTONS = [button("First"), button("Second"), button("Third")]


@pytest.fixture
def pair(computer, tmp_path):
    """Two apps that look the same, one exactly over the other."""
    with (
        launched(computer, "gtk3", tmp_path, *BUTTONS, title="Other") as (other, behind),
        launched(computer, "gtk3", tmp_path, *BUTTONS, title="Meant") as (meant, app),
    ):
        for each in (behind, app):
            each.window.move(200, 200)
        app.window.focus()
        yield meant, other


def disturb(how, meant, other):
    with Computer() as onlooker:

        def window_of(fixture):
            return next(window for window in onlooker.windows() if window.pid == fixture.pid)

        if how == "covered":
            run("xdotool", "windowactivate", window_of(other).id)
            eventually(lambda: onlooker.windows()[0].pid == other.pid)
        else:
            # A nudge puts the next button where this one was.
            before, up = window_of(meant), {"nudged": 38, "moved": 170}[how]
            run("xdotool", "windowmove", before.id, before.bounds.x, before.bounds.y - 20 - up)
            eventually(lambda: window_of(meant).bounds != before.bounds)


def pressed(fixture):
    return [event["id"] for event in fixture.events("press")]


@contextmanager
def shift_held():
    run("xdotool", "keydown", "Shift_L")
    try:
        yield
    finally:
        run("xdotool", "keyup", "Shift_L")


@pytest.mark.parametrize("how", ["covered", "nudged", "moved"])
def test_a_click_that_is_about_to_be_sent_follows_its_button(computer, pair, how):
    meant, other = pair
    lock, first = Path(places.input_lock(os.environ)), computer.app(pid=meant.pid).find("First")
    with ThreadPoolExecutor() as pool:
        while True:
            with shift_held():  # The click waits for it, after every earlier check.
                click = pool.submit(first.click, input="global-hid")
                eventually(lambda: click.done() or (lock.exists() and lock.stat().st_size))  # noqa: B023
                if how:
                    how = disturb(how, meant, other)
            if getattr(click.exception(), "code", None) != "ACTION_FAILED":  # It does not wait for long.
                break
    assert click.result().ok
    meant.wait_for("press")
    assert (pressed(meant), other.events()) == (["First"], [])


def test_a_click_follows_a_button_that_moves_within_its_window(computer, tmp_path, monkeypatch):
    deliver = View.deliver

    def deliver_late(*arguments):
        fixture.send("set", id="First", visible=False)
        return deliver(*arguments)

    with launched(computer, "gtk3", tmp_path, *BUTTONS) as (fixture, app):
        monkeypatch.setattr(View, "deliver", deliver_late)
        app.find("Second").click(input="global-hid")
        assert [event["id"] for event in fixture.wait_for("press")] == ["Second"]


@pytest.mark.parametrize("how", ["covered", "moved"])
def test_a_drag_is_called_off_when_its_end_is_no_longer_there(computer, pair, how):
    meant, other = pair
    meant.send("stop_on", event="pointer")  # The drag then waits for it at every stage.
    with ThreadPoolExecutor() as pool:
        drag = pool.submit(computer.app(pid=meant.pid).find("First").drag, to_keyword="Third")
        eventually(lambda: psutil.Process(meant.pid).status() == psutil.STATUS_STOPPED)
        disturb(how, meant, other)
        meant.thaw()
        with fails_with("ELEMENT_OBSCURED", delivered="yes"):
            drag.result()
    assert not input_state()["buttons"]
    # A button is pressed only if the pointer is let go on it.
    assert [event["id"] for event in meant.wait_for("press")] == ["First"]
    assert other.events() == []


def test_a_key_goes_in_at_the_caret_when_its_field_must_be_clicked_for_the_focus(computer, tmp_path):
    with launched(computer, "gtk4", tmp_path, textbox("Line"), button("First")) as (fixture, app):
        app.find("Line", role="textbox").type("abc", input="global-hid")
        app.key("home")
        app.find("First").click(input="global-hid")
        eventually(lambda: "focused" in named(app.observe().elements, "First", "button").states)
        app.find("Line", role="textbox").key("x")
        eventually(lambda: len(text_of(fixture, "Line")) == 4)
        assert text_of(fixture, "Line") == "xabc"


@pytest.mark.parametrize("toolkit", ["gtk3", "qt"])
def test_a_look_at_a_window_that_moves_is_whole(computer, tmp_path, toolkit):
    with launched(computer, toolkit, tmp_path, *BUTTONS) as (fixture, app), ThreadPoolExecutor() as pool:
        window = next(window.id for window in computer.windows() if window.pid == fixture.pid)
        for y in [50, 600] * 10:
            moving = pool.submit(run, "xdotool", "windowmove", window, 100, y)
            while not moving.done():
                assert "Third" in names(app.observe(fresh=True, timeout_ms=20_000).elements)


def test_a_semantic_press_waits_its_turn(computer, tmp_path):
    """Qt gives a check box the focus as it is pressed, which would take it from another client's keys."""
    with launched(computer, "qt", tmp_path, widget("checkbox", "Box")) as (fixture, app):
        with Path(places.input_lock(os.environ)).open("a") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            with fails_with("TIMEOUT"):
                app.find("Box").check(timeout_ms=2000)
        assert fixture.events() == []
        assert app.find("Box").check().input_backend.backend == "ax-semantic"


def test_a_check_that_the_app_does_not_answer_is_not_called_undelivered(computer, tmp_path):
    with launched(computer, "gtk3", tmp_path, widget("checkbox", "Box")) as (fixture, app):
        fixture.send("stop_on", event="pointer")
        try:
            with fails_with("OUTCOME_UNKNOWN", delivered="yes"):
                app.find("Box").check(input="global-hid")
        finally:
            fixture.thaw()
        assert fixture.wait_for("toggle")[0]["checked"]


@pytest.mark.parametrize("toolkit", ["gtk3", "qt"])
def test_a_replace_that_fails_leaves_nothing_selected_for_the_next_text_to_wipe(computer, tmp_path, toolkit):
    with launched(computer, toolkit, tmp_path, widget("textarea", "Notes")) as (fixture, app):
        notes = app.find("Notes", role="textbox")
        notes.type("kept", input="global-hid")
        # A tab is pasted, which fails, after all has been selected, when the clipboard's owner hangs.
        with subprocess.Popen(["xclip", "-quiet", "-selection", "clipboard", __file__]) as owner:
            try:
                eventually(lambda: b"import fcntl" in (pasted() or b""))
                psutil.Process(owner.pid).suspend()
                with pytest.raises(ComputerUseError) as caught:
                    notes.type("a\tb", replace=True, input="global-hid", timeout_ms=1500)
            finally:
                owner.kill()
        assert caught.value.details["delivered"] == "no"
        assert {"event": "key", "key": "ctrl+a"} in fixture.events("key")
        notes.type("!")
        assert text_of(fixture, "Notes") == "kept!"


@pytest.mark.parametrize("toolkit", ["gtk3", "qt"])
def test_a_key_does_not_wipe_a_field_that_selects_all_as_it_takes_the_focus(computer, tmp_path, toolkit):
    with launched(computer, toolkit, tmp_path, textbox("Line"), textbox("Other")) as (fixture, app):
        app.find("Line", role="textbox").type("abc", input="global-hid")
        app.find("Other", role="textbox").type("z", input="global-hid")
        app.find("Line", role="textbox").key("x")
        eventually(lambda: "x" in text_of(fixture, "Line"))
        assert text_of(fixture, "Line") == "abcx"
