"""The Rust core, in the protocol's terms."""

import itertools
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from pydantic_core import from_json

from computer_use import _core, places
from computer_use._core import Snapshot, Subject
from computer_use.adapters.boundary import as_json, parse_list, query_of, translated
from computer_use.adapters.companions import CLIPBOARD_HOLDER, Watchdog
from computer_use.adapters.guests import NATIVE, Guests
from computer_use.adapters.hosting import Guest
from computer_use.adapters.launch import Launcher, launcher_for
from computer_use.adapters.plugin import Adapter
from computer_use.adapters.view import View
from computer_use.protocol.caller import has_left
from computer_use.protocol.elements import Element, Point, Portrait, Process, Window
from computer_use.protocol.errors import ComputerUseError, ErrorCode
from computer_use.protocol.fence import withholding_rule
from computer_use.protocol.requests import Request, Selecting
from computer_use.protocol.results import Check

#: Other adapters send no events, so a wait on one of their apps looks again this often.
_GUEST_PAUSE = 0.05


def element_of(subject: Subject) -> Element | None:
    text = subject.element()
    return None if text is None else Element.model_validate_json(text)


@translated
def window_of(subject: Subject) -> Window:
    return Window.model_validate_json(subject.window())


@translated
def aim_at(subject: Subject) -> Point:
    x, y = subject.aim()
    return Point(x=x, y=y)


@translated
def require_operable(subject: Subject) -> None:
    subject.require_operable()


@translated
def search(snapshot: Snapshot, request: Selecting) -> tuple[list[Element], str]:
    """The matches, and the same as text."""
    elements, text = snapshot.find(as_json(query_of(request)))
    return parse_list(Element, elements), text


@translated
def check_names(adapter: "NativeAdapter", request: Request) -> None:
    """Fails now on a role or key that does not exist, as running the request would later."""
    if isinstance(request, Selecting):
        query_of(request)
    if chord := getattr(request, "key", None) or getattr(request, "modifiers", None):
        adapter.spell_chord(chord)


class NativeAdapter:
    """One desktop, real or fake, and the refs handed out for it. Any thread may use it.

    A call about an app of the browser's or a plug-in's goes to that adapter's own core.
    """

    @translated
    def __init__(self, backend: str, environ: Mapping[str, str], own: Sequence[Adapter] = ()) -> None:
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
        files = (self.runtime_folder / "refs", lock, places.stop_flag(environ))
        self._desktop = _core.Desktop(backend, *files, CLIPBOARD_HOLDER, has_left, withholding_rule)
        secrets: dict[tuple[str, bool], None] = {}
        self._secrets, self._ticks = secrets, itertools.count(1)

        def core_for(guest: Guest) -> _core.Desktop:
            own_lock = f"{lock}.{guest.id_of('')}.lock"
            core = _core.Desktop(
                "", files[0], own_lock, files[2], [], has_left, withholding_rule, guest.answer
            )
            for secret in list(secrets):
                core.keep_secret(*secret)
            return core

        self.guests = Guests(own, environ if backend == places.SYSTEM else None, core_for)
        self._watchdog = Watchdog(backend, *files) if backend == places.SYSTEM else None
        self.launcher: Launcher = launcher_for(backend)

    @translated
    def store_refs_in(self, file: str) -> None:
        """Takes over the refs that earlier processes left there, and leaves its own."""
        self._desktop.store_refs_in(file)

    @translated
    def recover_input(self) -> None:
        """Releases what a client that was killed left held down."""
        self._desktop.recover_input()

    @translated
    def read_clipboard(self, timeout_ms: int | None) -> str | None:
        return self._desktop.read_clipboard(timeout_ms)

    @translated
    def write_clipboard(self, text: str, timeout_ms: int | None) -> None:
        self._desktop.write_clipboard(text, timeout_ms)

    def checks(self) -> list[Check]:
        return parse_list(Check, self._desktop.checks())

    def _core_of(self, pid: int) -> _core.Desktop:
        guest = self.guests.of(pid)
        return guest.core if guest else self._desktop

    def name_of(self, pid: int) -> str:
        """The adapter that operates this app."""
        guest = self.guests.of(pid)
        return guest.name if guest else NATIVE

    @translated
    def windows_of(self, guest: Guest) -> list[Window]:
        return parse_list(Window, guest.core.windows())

    @translated
    def windows(self) -> list[Window]:
        """Front first, and then the other adapters'. One that fails does not hide the rest."""
        hosted: list[Window] = []
        for guest in self.guests:
            with suppress(ComputerUseError):
                hosted += self.windows_of(guest)
        try:
            native = parse_list(Window, self._desktop.windows())
        except _core.CoreError:
            if hosted:  # A browser needs no display.
                return hosted
            raise
        return [window for window in native if not self.guests.of(window.pid)] + hosted

    @translated
    def process(self, pid: int) -> Process:
        return Process.model_validate_json(self._core_of(pid).app(pid))

    @translated
    def spell_chord(self, text: str) -> str:
        return self._desktop.spell_chord(text)

    @translated
    def target_of(self, ref: str) -> tuple[int, int, bool]:
        """The pid and window in which a ref was last seen, and whether it is of text that is only drawn."""
        for guest in self.guests.loaded.values():
            with suppress(_core.CoreError):
                return guest.core.target_of(ref)
        return self._desktop.target_of(ref)

    @translated
    def window_at(self, point: Point) -> Window | None:
        """The window that is on top there. A menu stands for its app's front window."""
        if (surface := self._desktop.surface_at(point.x, point.y)) is None:
            return None
        pid, window = surface
        if self.guests.of(pid):
            message = f"That point is in a window of the {self.name_of(pid)} adapter, which has its own "
            raise ComputerUseError(ErrorCode.TARGET_NOT_FOUND, message + "coordinates. Name it with --app.")
        return next((w for w in self.windows() if w.pid == pid and window in (None, w.id)), None)

    @translated
    def portray(self, subject: Subject) -> Portrait:
        return Portrait.model_validate_json(self._desktop.portray(subject))

    @translated
    def with_drawn(self, snapshot: Snapshot, texts: Sequence[object]) -> Snapshot:
        return self._core_of(from_json(snapshot.windows())[0]["pid"]).with_drawn(snapshot, as_json(texts))

    def keep_secret(self, text: str, *, in_names: bool) -> None:
        """From now on it is masked in all that is read."""
        self._secrets[text, in_names] = None
        for core in (self._desktop, *(guest.core for guest in self.guests.loaded.values())):
            core.keep_secret(text, in_names)

    def masked(self, text: str) -> str:
        return self._desktop.masked(text.encode(errors="replace").decode())

    @translated
    def require_not_stopped(self) -> None:
        self._desktop.require_not_stopped()

    def activity(self, pid: int, seen: int = 0, timeout: float = 0) -> int:
        """A count of the app's events, as soon as it differs from `seen` or `timeout` seconds have passed."""
        if self.guests.of(pid):
            time.sleep(max(min(timeout, _GUEST_PAUSE), 0))
            return next(self._ticks)
        return self._desktop.activity(pid, seen, timeout)

    def cache_hits(self) -> int:
        return self._desktop.cache_hits()

    def view(self, pid: int, window: int, shields: list[dict[str, Any]], timeout_ms: int | None) -> "View":
        look = {"target": {"pid": pid, "window": window}, "shields": shields, "timeoutMs": timeout_ms}
        return View(self._core_of(pid), as_json(look), None if self.guests.of(pid) else self._watchdog)

    @translated
    def script(self, pid: int, **command: Any) -> Any:
        """Makes an app on the fake desktop change by itself, for tests."""
        return from_json(self._desktop.script(pid, as_json(command)))
