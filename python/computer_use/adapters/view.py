"""Reading and acting on one target."""

from dataclasses import dataclass
from typing import Any

from pydantic_core import from_json

from computer_use import _core
from computer_use._core import Snapshot, Subject
from computer_use.adapters.boundary import as_json, query_of, translated
from computer_use.adapters.companions import Watchdog
from computer_use.protocol.elements import Point
from computer_use.protocol.gestures import Gesture
from computer_use.protocol.requests import Arrange, Route, Selecting
from computer_use.protocol.results import InputBackend


@dataclass(frozen=True)
class Delivery:
    input_backend: InputBackend
    point: Point | None
    #: False if all was as wanted already.
    sent: bool
    #: False if the app never acknowledged the request.
    answered: bool
    #: For how many seconds the toolkit shows a button pressed before it acts.
    delay: float
    #: How many seconds later than usual its effect may show.
    lag: float
    #: The target after the element was scrolled into view, if it had to be.
    revealed: Snapshot | None
    native: _core.Delivery


@dataclass(frozen=True)
class View:
    """One target, with the limits under which it is read."""

    _desktop: _core.Desktop
    _look: str
    _watchdog: Watchdog | None

    @translated
    def arrange(self, request: Arrange) -> str:
        """Returns the method used."""
        wanted = request.model_dump(include={"operation", "x", "y", "width", "height"})
        return self._desktop.arrange(self._look, as_json(wanted))

    @translated
    def observe(self, *, offscreen: bool = False, fresh: bool = False) -> Snapshot:
        return self._desktop.observe(self._look, offscreen, fresh)

    @translated
    def search(self, request: Selecting) -> Snapshot:
        """All that could match, and as little else as possible."""
        return self._desktop.search(self._look, as_json(query_of(request)))

    @translated
    def resolve(self, visible: Snapshot, ref: str) -> Subject:
        return self._desktop.resolve(self._look, visible, ref)

    @translated
    def choose(self, visible: Snapshot, query: dict[str, Any], purpose: str) -> Subject:
        return self._desktop.choose(self._look, visible, as_json([query, purpose]))

    @translated
    def explain_absence(self, query: dict[str, Any], purpose: str) -> None:
        """Raises what `choose` did, with the closed menu or tab that holds a match if one does."""
        self._desktop.explain_absence(self._look, as_json([query, purpose]))

    @translated
    def reach(self, subject: Subject, gesture: Gesture) -> list[tuple[Subject, Any]]:
        """The controls that it would press, each as `certain`, `likely` or `possible`."""
        reached = self._desktop.reach(self._look, subject, as_json(gesture))
        return [(control, from_json(likelihood)) for control, likelihood in reached]

    @translated
    def activate(self, subject: Subject, route: Route | None) -> None:
        self._desktop.activate(self._look, subject, as_json(route))

    @translated
    def deliver(
        self, subject: Subject, gesture: Gesture, route: Route | None, destination: Subject | None = None
    ) -> Delivery:
        if self._watchdog:
            self._watchdog.start()
        native = self._desktop.deliver(self._look, subject, destination, as_json([gesture, route]))
        sent = from_json(native.json())
        impact: Any = "moved" if sent["moved_pointer"] else "none"
        backend = InputBackend(backend=sent["route"], method=sent["method"], pointer_impact=impact)
        return Delivery(
            backend,
            sent["point"] and Point(**sent["point"]),
            sent["sent"],
            sent["answered"],
            sent["delay_ms"] / 1000,
            sent["lag_ms"] / 1000,
            native.revealed(),
            native,
        )

    @translated
    def read_back(self, before: Snapshot, delivery: Delivery) -> tuple[str, bool, str]:
        """The verdict; whether typed text was seen in the clear; and what contradicts the action."""
        return self._desktop.read_back(self._look, before, delivery.native)
