"""Pictures of windows that are covered, moved, scaled or blocked."""

import os
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
from PIL import ImageChops

from computer_use import Computer
from computer_use.runtime.screenshots import to_screen
from tests.checks import eventually, fails_with, named, names
from tests.conformance.widgets import button, label, widget
from tests.fixtures.driver import FixtureApp
from tests.pictures import WITHHELD, colors, decoded

#: No toolkit's theme has this colour, so it can only be the terminal's.
SECRET = (255, 0, 254)
SCENE = {"title": "Plain", "widgets": [label("Some words"), button("Go"), button("Stop")]}


def xdotool(*words):
    subprocess.run(["xdotool", *map(str, words)], check=True)


def window_of(computer, pid):
    return next(window for window in computer.windows() if window.pid == pid)


@pytest.fixture
def terminal(start, computer):
    def terminal(geometry):
        return window_of(computer, start("xterm", "-bg", "#ff00fe", "-geometry", geometry, "-e", "cat"))

    return terminal


@pytest.fixture
def plain(computer, tmp_path):
    started = []

    def plain(toolkit, scene=SCENE, **environ):
        started.append(fixture := FixtureApp.launch(toolkit, scene, tmp_path, os.environ | environ))
        app = computer.app(pid=fixture.pid)
        eventually(lambda: "Go" in names(app.observe().elements))
        return fixture, app

    yield plain
    for fixture in started:
        fixture.quit()


@pytest.mark.parametrize("toolkit", ["qt", "gtk3", "gtk4", "chromium"])
def test_a_covered_window_gives_its_own_pixels_and_stays_behind(computer, plain, terminal, toolkit):
    _, app = plain(toolkit)
    go, cover = named(app.observe().elements, "Go"), terminal("250x80+0+0")

    def shows_its_button():
        picture = app.screenshot()
        assert SECRET not in colors(picture)
        return not picture.blanked and len(colors(picture, go.bounds)) > 10

    eventually(shows_its_button)
    assert computer.windows()[0].id == cover.id


def test_what_a_hung_app_cannot_draw_is_left_out_in_every_process(computer, plain, terminal):
    fixture, app = plain("qt")
    fixture.freeze()
    terminal("250x80+0+0")
    with Computer() as other:
        for picture in (app.screenshot(), other.app(pid=fixture.pid).screenshot()):
            assert SECRET not in colors(picture)
            assert {part.rule_id for part in picture.blanked} == {None}
    fixture.thaw()
    eventually(lambda: not app.screenshot().blanked)
    assert SECRET not in colors(app.screenshot())


def test_a_terminal_is_blanked_with_its_frame_and_menu_wherever_it_moves(computer, plain, terminal):
    plain("qt")
    window = terminal("40x10+50+50")
    with fails_with("POLICY_BLOCKED"):
        computer.app(pid=window.pid).screenshot()
    title_bar = window.bounds.model_copy(update={"y": window.bounds.y - 12, "height": 12})
    assert colors(computer.screenshot(), title_bar) == {WITHHELD}

    steps = [("windowmove", window.id, n * 37 % 900, n * 53 % 600, "sleep", 0.003) for n in range(150)]
    with ThreadPoolExecutor() as pool:
        moving = pool.submit(xdotool, *(word for step in steps for word in step))
        pictures = [computer.screenshot() for _ in range(12)]
        moving.result()
    assert not any(SECRET in colors(picture) for picture in pictures)

    xdotool("mousemove", "--window", window.id, 20, 20, "keydown", "ctrl", "mousedown", 1)
    try:
        eventually(lambda: len(computer.screenshot().blanked) > 1)
        assert SECRET not in colors(computer.screenshot())
    finally:
        xdotool("mouseup", 1, "keyup", "ctrl")


def test_a_picture_follows_its_window_until_that_is_resized(computer, plain):
    fixture, app = plain("qt")
    window = window_of(computer, fixture.pid)
    first = app.screenshot()
    xdotool("windowmove", window.id, -60, 200)
    eventually(lambda: window_of(computer, fixture.pid).bounds.x < 0)
    moved = window_of(computer, fixture.pid).bounds
    assert (app.screenshot().area, app.screenshot().blanked) == (moved, [])
    point, _ = to_screen(computer._context(), first.id, 7, 9)
    assert (point.x, point.y) == (moved.x + 7, moved.y + 9)

    xdotool("windowsize", "--sync", window.id, moved.width + 40, moved.height)
    for unusable in (first.id, "s0"):
        with fails_with("STALE_REF"):
            to_screen(computer._context(), unusable, 7, 9)
    xdotool("windowminimize", "--sync", window.id)
    with fails_with("TARGET_NOT_FOUND") as caught:
        app.screenshot()
    assert "minimized" in caught.value.message


@pytest.mark.parametrize(("toolkit", "variable"), [("gtk3", "GDK_SCALE"), ("qt", "QT_SCALE_FACTOR")])
def test_a_pane_is_blanked_where_a_scaled_app_draws_it(plain, toolkit, variable):
    scene = {"title": "Big", "widgets": [button("Go"), widget("terminal", "Shell", text="one")]}
    fixture, app = plain(toolkit, scene, **{variable: "2"})
    go = named(app.observe().elements, "Go").bounds
    eventually(lambda: len(colors(app.screenshot(), go)) > 10)
    eventually(lambda: decoded(app.screenshot()) == decoded(app.screenshot()))
    before = app.screenshot()
    fixture.send("set", id="Shell", text="quite other words")
    fixture.send("set", id="Go", label="Gone")
    eventually(lambda: decoded(app.screenshot()) != decoded(before))
    changed = ImageChops.difference(decoded(app.screenshot()), decoded(before)).getbbox()
    assert go.holds(before.area.x + changed[0], before.area.y + changed[1])
    assert go.holds(before.area.x + changed[2] - 1, before.area.y + changed[3] - 1)


def test_an_open_menu_is_in_the_picture(plain):
    items = [{"id": str(number), "label": f"Item {number}"} for number in range(20)]
    _, app = plain("gtk3", {"title": "Menus", "widgets": [widget("menu", "File", items=items), button("Go")]})
    app.find("File").click()
    eventually(lambda: "Item 19" in names(app.screenshot(marks=True).marks))
    last = named(app.observe().elements, "Item 19").bounds
    eventually(lambda: len(colors(app.screenshot(), last)) > 10)


@pytest.mark.parametrize("toolkit", ["qt", "gtk3"])
def test_a_pane_that_appears_between_two_pictures_is_blanked(plain, toolkit):
    fixture, app = plain(toolkit)
    assert [app.screenshot().blanked for _ in range(3)] == [[]] * 3
    fixture.send("add", widget=widget("terminal", "Shell", text="secret output"))
    for _ in range(3):
        eventually(lambda: app.screenshot().blanked)
        fixture.send("set", id="Shell", visible=False)
        eventually(lambda: not app.screenshot().blanked)
        app.screenshot()
        fixture.send("set", id="Shell", visible=True)
