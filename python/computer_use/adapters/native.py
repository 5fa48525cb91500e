"""The Rust core, in the protocol's terms."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache, wraps
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

from pydantic import TypeAdapter
from pydantic_core import from_json, to_json

from computer_use import _core, places
from computer_use._core import Snapshot, Subject
from computer_use.adapters.launch import Launcher, launcher_for
from computer_use.protocol.elements import Element, Point, Process, Window
from computer_use.protocol.errors import ComputerUseError, ErrorCode
from computer_use.protocol.requests import Action, Click, Key, Request, Route, Scroll, Selecting, Type
from computer_use.protocol.results import Check, InputBackend

P = ParamSpec("P")
T = TypeVar("T")

_NOTCH = {"up": (0, -1), "down": (0, 1), "left": (-1, 0), "right": (1, 0)}


def _translated(function: Callable[P, T]) -> Callable[P, T]:
    @wraps(function)
    def call(*args: P.args, **kwargs: P.kwargs) -> T:
        try:
            return function(*args, **kwargs)
        except _core.CoreError as error:
            code, message, details = error.args
            raise ComputerUseError(code, message, from_json(details)) from None

    return call


def _json(value: object) -> str:
    return to_json(value).decode()


@cache
def _list_of(model: type[T]) -> TypeAdapter[list[T]]:
    return TypeAdapter(list[model])  # type: ignore[valid-type]


def parse_list(model: type[T], text: str) -> list[T]:
    return _list_of(model).validate_json(text)  # type: ignore[arg-type]


def element_of(subject: Subject) -> Element | None:
    text = subject.element()
    return None if text is None else Element.model_validate_json(text)


@_translated
def window_of(subject: Subject) -> Window:
    return Window.model_validate_json(subject.window())


@_translated
def require_operable(subject: Subject) -> None:
    subject.require_operable()


@_translated
def search(snapshot: Snapshot, request: Selecting) -> tuple[list[Element], str]:
    """The matches, and the same as text."""
    elements, text = snapshot.find(_json(_query(request)))
    return parse_list(Element, elements), text


@_translated
def check_names(adapter: "NativeAdapter", request: Request) -> None:
    """Fails now on a role or key that does not exist, as running the request would later."""
    if isinstance(request, Selecting):
        _query(request)
    if chord := getattr(request, "key", None) or getattr(request, "modifiers", None):
        adapter.spell_chord(chord)


def _query(request: Selecting) -> dict[str, Any]:
    role = request.role and _core.role_name(request.role)
    return request.model_dump(include={"keyword", "within", "nth", "contains"}) | {"role": role}


class NativeAdapter:
    """One desktop, real or fake, and the refs handed out for it. Any thread may use it."""

    name = "native"

    @_translated
    def __init__(self, backend: str, environ: Mapping[str, str]) -> None:
        try:
            self.runtime_folder, input_lock = Path(places.runtime_folder(environ)), places.input_lock(environ)
        except OSError as error:
            raise ComputerUseError(
                ErrorCode.DESKTOP_UNAVAILABLE, f"No private folder for locks: {error}"
            ) from None
        self.backend = backend
        #: Whose app names and shortcuts apply.
        self.system = places.SYSTEM
        lock = input_lock if backend == places.SYSTEM else self.runtime_folder / f"input-{backend}.lock"
        self._desktop = _core.Desktop(backend, self.runtime_folder / "refs", lock, places.stop_flag(environ))
        self.launcher: Launcher = launcher_for(backend)

    def checks(self) -> list[Check]:
        return parse_list(Check, self._desktop.checks())

    @_translated
    def windows(self) -> list[Window]:
        """Front first."""
        return parse_list(Window, self._desktop.windows())

    @_translated
    def process(self, pid: int) -> Process:
        return Process.model_validate_json(self._desktop.app(pid))

    @_translated
    def spell_chord(self, text: str) -> str:
        return self._desktop.spell_chord(text)

    @_translated
    def target_of(self, ref: str) -> tuple[int, int]:
        """The pid and window in which a ref was last seen."""
        return self._desktop.target_of(ref)

    def activity(self, pid: int, seen: int = 0, timeout: float = 0) -> int:
        """A count of the app's events, as soon as it differs from `seen` or `timeout` seconds have passed."""
        return self._desktop.activity(pid, seen, timeout)

    def cache_hits(self) -> int:
        return self._desktop.cache_hits()

    def view(self, pid: int, window: int, shields: list[dict[str, Any]], timeout_ms: int | None) -> "View":
        look = {"target": {"pid": pid, "window": window}, "shields": shields, "timeoutMs": timeout_ms}
        return View(self._desktop, _json(look))

    @_translated
    def script(self, pid: int, **command: Any) -> Any:
        """Makes an app on the fake desktop change by itself, for tests."""
        return from_json(self._desktop.script(pid, _json(command)))


@dataclass(frozen=True)
class Delivery:
    input_backend: InputBackend
    point: Point | None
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

    @_translated
    def observe(self, *, offscreen: bool = False, fresh: bool = False) -> Snapshot:
        return self._desktop.observe(self._look, offscreen, fresh)

    @_translated
    def search(self, request: Selecting) -> Snapshot:
        """All that could match, and as little else as possible."""
        return self._desktop.search(self._look, _json(_query(request)))

    @_translated
    def resolve(self, visible: Snapshot, ref: str) -> Subject:
        return self._desktop.resolve(self._look, visible, ref)

    @_translated
    def choose(self, visible: Snapshot, action: Action) -> Subject:
        return self._desktop.choose(self._look, visible, _json([_query(action), action.kind]))

    @_translated
    def activate(self, subject: Subject, route: Route | None) -> None:
        self._desktop.activate(self._look, subject, _json(route))

    @_translated
    def deliver(self, subject: Subject, action: Action, route: Route | None) -> Delivery:
        native = self._desktop.deliver(self._look, subject, _json([_gesture(action), route]))
        sent = from_json(native.json())
        impact: Any = "moved" if sent["moved_pointer"] else "none"
        backend = InputBackend(backend=sent["route"], method=sent["method"], pointer_impact=impact)
        return Delivery(
            backend,
            sent["point"] and Point(**sent["point"]),
            sent["answered"],
            sent["delay_ms"] / 1000,
            sent["lag_ms"] / 1000,
            native.revealed(),
            native,
        )

    @_translated
    def read_back(self, before: Snapshot, delivery: Delivery) -> tuple[str, bool, str]:
        """The verdict; whether typed text was seen in the clear; and what contradicts the action."""
        return self._desktop.read_back(self._look, before, delivery.native)


def _gesture(action: Action) -> dict[str, Any]:
    at = None if action.x is None else {"x": action.x, "y": action.y}
    match action:
        case Click():
            fields: dict[str, Any] = {"at": at, "count": action.count, "modifiers": action.modifiers}
        case Type():
            fields = {"text": action.text, "replace": action.replace, "submit": action.submit}
        case Key():
            fields = {"chord": action.key}
        case Scroll():
            dx, dy = _NOTCH[action.direction]
            fields = {"at": at, "dx": dx * action.amount, "dy": dy * action.amount}
    return {"kind": action.kind, **fields}
