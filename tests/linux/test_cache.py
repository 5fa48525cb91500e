"""Whatever happens to a window, a cached observation equals a fresh one."""

import random
import subprocess
import time
from contextlib import suppress

import pytest

from computer_use import Computer, ComputerUseError
from tests.checks import eventually, names
from tests.conformance.widgets import button, counter, label, rows, textbox, widget
from tests.fixtures.driver import FixtureApp

WIDGETS = [
    *counter(),
    label("Idle", id="state"),
    textbox("Name"),
    widget("checkbox", "Remember"),
    rows(150),
    button("Spare"),
]
COVER = {"title": "Cover", "widgets": [widget("textarea", "Blank")]}


def xdotool(*words):
    subprocess.run(["xdotool", *map(str, words)], check=True)


def content(app, **how):
    """All of an observation but the refs, which differ between clients."""
    seen = app.observe(timeout_ms=20_000, **how)
    position = {element.id: index for index, element in enumerate(seen.elements)}
    elements = [(e.role, e.name, e.value, e.states, e.bounds, position.get(e.parent)) for e in seen.elements]
    return elements, seen.windows, [gap.code for gap in seen.gaps]


class Meddler:
    """Changes a window by every means but the client whose cache is under test."""

    def __init__(self, seed, fixture, other_client, window, cover):
        self.random, self.fixture, self.app = random.Random(seed), fixture, other_client
        self.window, self.cover, self.extra = window, cover, False

    def step(self):
        kinds = [name for name in dir(self) if name.startswith("do_")]
        kind = self.random.choice(kinds)
        with suppress(ComputerUseError):  # such as a list that a resize has pushed out of the window
            getattr(self, kind)(self.random.randrange(1, 140))
        return kind

    def do_type(self, n):
        self.app.find("Name", role="textbox").type(
            str(n), replace=n % 3 == 0, input="global-hid", timeout_ms=0
        )

    def do_click(self, n):
        self.app.find(["Primary", "Remember"][n % 2]).click(timeout_ms=0)

    def do_wheel(self, n):
        self.app.find("Items").scroll(["up", "down"][n % 2], n % 4 + 1, timeout_ms=0)

    def do_move(self, n):
        xdotool("windowmove", self.window, n, n)

    def do_resize(self, n):
        xdotool("windowsize", self.window, 450 + n, 380 + n)

    def do_cover(self, n):
        xdotool("windowmove", self.cover, 2 * n, n, "windowraise", self.cover)

    def do_uncover(self, _):
        xdotool("windowactivate", self.window)

    def do_scroll_itself(self, n):
        self.fixture.send("scroll_to", id="Items", row=n)

    def do_relabel_itself(self, n):
        self.fixture.send("set", id="state", label=f"State {n}")

    def do_rewrite_a_row(self, n):
        shown = [name for name in names(self.app.observe().elements) if name.startswith("Row ")]
        if shown:
            row = int(shown[n % len(shown)].split()[1])
            self.fixture.send("set_row", id="Items", row=row, text=f"Row {row} is {n}")

    def do_set_state(self, n):
        self.fixture.send(
            "set",
            **[
                {"id": "Spare", "enabled": n % 2 == 0},
                {"id": "Spare", "visible": n % 2 == 0},
                {"id": "Remember", "checked": n % 2 == 0},
                {"id": "Name", "text": str(n)},
                {"id": "Spare", "label": f"Spare {n}"},
            ][n % 5],
        )

    def do_add_or_remove(self, _):
        self.extra = not self.extra
        self.fixture.send(
            *(["add"] if self.extra else ["remove"]),
            **({"widget": button("Extra")} if self.extra else {"id": "Extra"}),
        )


def is_served_from_cache(computer, app, seconds):
    adapter, end = computer._desktop.adapter, time.monotonic() + seconds
    hits = adapter.cache_hits()
    while adapter.cache_hits() == hits and time.monotonic() < end:
        app.observe()
    return adapter.cache_hits() > hits


@pytest.mark.timeout(1800)
@pytest.mark.parametrize("steps", [25, pytest.param(500, marks=pytest.mark.long)])
@pytest.mark.parametrize("toolkit", ["gtk3", "gtk4", "qt", "chromium"])
def test_a_cached_observation_equals_a_fresh_one(computer, tmp_path, toolkit, steps):
    with (
        FixtureApp.launch("gtk3", COVER, tmp_path) as cover,
        FixtureApp.launch(toolkit, {"title": "Soak", "widgets": WIDGETS}, tmp_path) as fixture,
        Computer() as other,
    ):
        app, witness = computer.app(pid=fixture.pid), other.app(pid=fixture.pid)
        eventually(lambda: "Row 1" in names(app.observe().elements))
        ids = {window.pid: window.id for window in computer.windows()}
        meddler = Meddler(steps, fixture, witness, ids[fixture.pid], ids[cover.pid])
        meddler.do_resize(50)
        meddler.do_move(10)
        compared = primed = 0
        for number in range(steps):
            # A step proves most if the cache was in use just before it. A covered window's never is.
            is_in_front = computer.windows()[0].pid == fixture.pid
            primed += is_served_from_cache(
                computer, app, (2.5 if toolkit == "chromium" else 0.8) if is_in_front else 0.02
            )
            kind = meddler.step()
            for _ in range(3):  # straight after the step, and as its effects arrive
                before, cached, after = (
                    content(witness, fresh=True),
                    content(app),
                    content(witness, fresh=True),
                )
                # A window that is changing has no one right answer.
                if before == after:
                    assert cached == before, (number, kind)
                    compared += 1
        print(f"{toolkit}: {steps} steps, {primed} on a warm cache, {compared} comparisons")
        assert compared > steps
        assert primed > steps / 4
