"""A click and the knowledge of what it did. Each contender aims with a handle from its last look."""

import json
from argparse import Namespace
from collections.abc import Iterator
from functools import partial

from benches import product
from benches.desktop import Desktop, Running
from benches.findings import Line, Verdict, speedup
from benches.peers.cua_driver import CuaDriver
from benches.peers.process import PeerFailed
from benches.timing import Contender, Reading, race
from tests.conformance.widgets import counter, widget
from tests.fixtures.driver import FixtureApp, FixtureError

TOOLKITS = ("gtk3", "qt", "gtk4", "chromium")
#: The target is set for this toolkit. The others are there to be seen, with fewer samples.
JUDGED = "gtk3"
#: Each control's name, and what the journal calls a click on it.
CONTROLS = {"checkbox": ("Agree", "toggle"), "counter": ("Primary", "press")}


def measure(toolkit: str, desktop: Desktop, options: Namespace) -> Iterator[Line]:
    samples, target = (options.samples, 10) if toolkit == JUDGED else (min(options.samples, 3), None)
    with (
        desktop.fixture(toolkit, widget("checkbox", "Agree"), *counter()) as (fixture, running),
        CuaDriver(running.pid, running.window.id) as cua,
    ):
        for kind, (name, event) in CONTROLS.items():
            clicks = _Clicks(fixture, running, cua, name, event)
            ours, by_command, peer = race(clicks.contenders(), samples)
            verdict = Verdict(
                "speed against cua-driver's click and look", speedup(ours, peer), at_least=target
            )
            yield Line("click", f"{toolkit} {kind}", [ours, by_command], [peer], [verdict])


class _Clicks:
    def __init__(self, fixture: FixtureApp, running: Running, cua: CuaDriver, name: str, event: str) -> None:
        self._fixture, self._running, self._cua = fixture, running, cua
        self._name, self._event = name, event
        self._handle, self._journalled = "", 0

    def contenders(self) -> list[Contender]:
        ours_landed = partial(self._expect_one_click, RuntimeError)
        return [
            Contender("ours", self._click, self._look, ours_landed),
            Contender("ours, CLI", self._click_by_command, self._look_by_command, ours_landed),
            Contender(
                "cua-driver", self._cua_click, self._cua_look, partial(self._expect_one_click, PeerFailed)
            ),
        ]

    def _aim(self, handle: str) -> None:
        self._handle, self._journalled = handle, len(self._fixture.events(self._event))

    def _expect_one_click(self, failure: type[Exception]) -> None:
        try:
            clicks = len(self._fixture.wait_for(self._event, count=self._journalled + 1)) - self._journalled
        except FixtureError:
            clicks = 0
        if clicks != 1:
            raise failure(f"fails: the app saw {clicks} clicks for one")

    def _look(self) -> None:
        self._aim(
            next(found.id for found in self._running.app.observe().elements if found.name == self._name)
        )

    def _click(self) -> None:
        changes = self._running.app.ref(self._handle).click().changes
        if not (changes and (changes.changed or changes.added)):
            raise RuntimeError("The click's result shows no change.")

    def _look_by_command(self) -> None:
        seen = json.loads(product.command("observe", "--pid", self._running.pid))["data"]["observation"]
        self._aim(next(found["id"] for found in seen["elements"] if found.get("name") == self._name))

    def _click_by_command(self) -> None:
        product.command("click", "--ref", self._handle, "--format", "text")

    def _cua_look(self) -> None:
        self._cua.observe()
        self._aim(self._cua.token(self._name))

    def _cua_click(self) -> Reading:
        self._cua.click(self._handle)
        return self._cua.observe()
