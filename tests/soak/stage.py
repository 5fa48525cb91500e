"""The apps of a soak, and where their windows are.

All have the same scene, and each window fills one of four places that do not overlap. So a click that
goes astray presses something in another app, and a point that is out of date is outside its own window.
"""

import random
from dataclasses import dataclass, field

from tests.checks import eventually
from tests.conformance.widgets import button, label, textbox, widget
from tests.fixtures.driver import FixtureApp
from tests.linux.keyboards import run
from tests.soak.records import Journal

CLIENTS = "abcd"
TOOLKITS = ("gtk3", "qt", "gtk4")
#: By client: the app whose list it alone scrolls. A list for each would make every look much slower.
LISTS = {"a": "gtk3", "c": "qt", "d": "gtk4"}
PLACES = [(x, y) for x in (4, 644) for y in (24, 474)]
LARGEST = (632, 422)


def scene(title):
    def controls(client):
        buttons = [button(f"{name} {client}", counts="count") for name in ("Left", "Right")]
        return [*buttons, widget("checkbox", f"Box {client}"), textbox(f"Line {client}")]

    widgets = [widget("group", f"Controls {client}", widgets=controls(client)) for client in CLIENTS]
    widgets.append(widget("list", "List", rows=16))
    return {"title": title, "timed": True, "widgets": [label("Count: 0", id="count"), *widgets]}


@dataclass(eq=False)
class Actor:
    fixture: FixtureApp
    window: int = 0
    place: tuple = (0, 0)
    #: By name: the middle of each button, from the window's corner.
    buttons: dict = field(default_factory=dict)
    was_killed: bool = False

    @property
    def pid(self):
        return self.fixture.pid

    def move(self, place):
        self.place = place
        run("xdotool", "windowmove", self.window, *place)


class Stage:
    def __init__(self, onlooker, folder, seed):
        self._onlooker, self._folder, self._random = onlooker, folder, random.Random(seed)
        self._everyone = []
        #: By toolkit: the apps that clients may aim at.
        self.cast = {}

    def open(self):
        #: No step is aimed at it.
        self.bystander = self._launch("gtk3", "Bystander")
        for toolkit in TOOLKITS:
            self.start(toolkit)

    def start(self, toolkit):
        self.cast[toolkit] = self._launch(toolkit, f"Soak {toolkit}")

    def _launch(self, toolkit, title):
        actor = Actor(FixtureApp.launch(toolkit, scene(title), self._folder))
        self._everyone.append(actor)
        actor.window = eventually(lambda: self._window_of(actor)).id
        app = self._onlooker.app(pid=actor.pid)

        def buttons():
            elements = app.observe(fresh=True, timeout_ms=30_000).elements
            found = [it for it in elements if it.name.startswith(("Left", "Right")) and it.role == "button"]
            is_laid_out = all(it.bounds for it in found)
            return len(found) == 2 * len(CLIENTS) and is_laid_out and found

        # The window has not moved yet, so the app cannot be behind on where it is.
        found, window = eventually(buttons, 60), self._window_of(actor).bounds
        assert window.width <= LARGEST[0] and window.height <= LARGEST[1], window
        for it in found:
            x, y = it.bounds.x + it.bounds.width // 2, it.bounds.y + it.bounds.height // 2
            actor.buttons[it.name] = (x - window.x, y - window.y)
        actor.move(self._random.choice(PLACES))
        eventually(lambda: self._window_of(actor).bounds != window)
        moved = self._window_of(actor).bounds
        # The place is that of the window manager's frame.
        dx, dy = moved.x - actor.place[0], moved.y - actor.place[1]
        actor.buttons = {name: (x + dx, y + dy) for name, (x, y) in actor.buttons.items()}
        return actor

    def _window_of(self, actor):
        return next((window for window in self._onlooker.windows() if window.pid == actor.pid), None)

    def journals(self):
        """By pid."""
        return {
            it.pid: Journal(it.fixture.toolkit, it.fixture.events(), it.was_killed) for it in self._everyone
        }

    def close(self):
        for actor in self._everyone:
            actor.fixture.quit()
