"""The desktop as a whole."""

import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

from computer_use.adapters.plugin import Adapter
from computer_use.api.app import App
from computer_use.api.desktop import DesktopClipboard
from computer_use.api.pictures import Pictured
from computer_use.api.traces import Named, path_of
from computer_use.protocol.caller import Caller
from computer_use.protocol.elements import Window
from computer_use.protocol.errors import ComputerUseError, ErrorCode
from computer_use.protocol.requests import (
    ALIASES,
    REQUESTS,
    Open,
)
from computer_use.protocol.results import Approval, Decision, Diagnosis
from computer_use.runtime import doctor, knowledge, opening, rehearsal
from computer_use.runtime.context import Context, state_folder
from computer_use.runtime.knowledge import Capability
from computer_use.runtime.replay import Replay, replay
from computer_use.runtime.session import Desktop
from computer_use.trace import last_run_in, new_trace_id
from computer_use.usecases import Catalog, Report
from computer_use.usecases.runner import run_cases


class Computer(Pictured):
    """A desktop, with its own refs and one trace.

    `policy` names a file that can only tighten the rules. `approve` is called with each action that needs a
    person's approval, and returns `True` if they give it. `screenshots` records pictures in the trace.
    `adapter` is the host's own executor, whose app goes by its name.
    """

    def __init__(
        self,
        *,
        fake: bool = False,
        policy: str | os.PathLike[str] | None = None,
        approve: Callable[[Approval], bool] | None = None,
        screenshots: bool = False,
        adapter: Adapter | None = None,
    ) -> None:
        self._adapters = [] if adapter is None else [adapter]
        self._approver, self._screenshots = approve, screenshots
        self._caller = Caller.current()
        self._policy_file = None if policy is None else Path(policy).absolute()
        self._desktop: Desktop | None = self._open_desktop(fake)
        self._session = self._desktop.session(state_folder(self._caller), new_trace_id())
        _ = self._context().policy  # A bad file is reported now, not at the first action.

    def _open_desktop(self, fake: bool) -> Desktop:
        return Desktop.open(fake, self._caller.environ, self._adapters)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Lets go of the desktop. Apps that were opened stay open."""
        self._desktop = None

    def _context(self) -> Context:
        if self._desktop is None:
            raise ComputerUseError(ErrorCode.DESKTOP_UNAVAILABLE, "This Computer is closed. Make a new one.")
        return Context(
            self._desktop,
            self._session,
            replace(self._caller, cwd=Path.cwd()),
            self._policy_file,
            self._approver,
            self._screenshots,
        )

    @property
    def trace_path(self) -> Path:
        return self._session.trace.path

    @property
    def clipboard(self) -> DesktopClipboard:
        return DesktopClipboard(self._context)

    def app(
        self,
        name: str | None = None,
        *,
        pid: int | None = None,
        window_title: str | None = None,
        window: int | None = None,
    ) -> App:
        """A running app. It is looked up on each use."""
        return App(self._context, {"app": name, "pid": pid, "window_title": window_title, "window": window})

    def open(
        self,
        app: str | None = None,
        *,
        path: str | os.PathLike[str] | None = None,
        url: str | None = None,
        cdp: str | None = None,
        timeout_ms: int | None = None,
    ) -> App:
        """Starts an app unless it is running, or opens a file or a web page, and waits for the window."""
        request = Open.of(
            app=app, path=None if path is None else os.fspath(path), url=url, cdp=cdp, timeout_ms=timeout_ms
        )
        return App(self._context, opening.address_of(request, opening.open_app(self._context(), request)))

    def apps(self, *, running: bool = False) -> list[Capability]:
        return knowledge.apps(self._context(), running=running)

    def windows(self, app: str | None = None) -> list[Window]:
        """Front first."""
        return knowledge.windows(self._context(), app)

    def capabilities(self, app: str) -> Capability:
        return knowledge.capabilities(self._context(), app)

    def doctor(self) -> Diagnosis:
        return doctor.diagnose(self._context())

    def policy_check(self, action: str = "observe", **fields: Any) -> Decision:
        """What policy would say, as in `policy_check("key", app="Mousepad", key="alt+f2")`."""
        action = ALIASES.get(action, action)
        if action not in REQUESTS:
            raise ComputerUseError(
                ErrorCode.UNKNOWN_COMMAND, f"{action!r} is not one of {', '.join(REQUESTS)}."
            )
        return rehearsal.check(self._context(), REQUESTS[action].of(**fields))[1]

    def run_cases(self, *ids: str, cases: str | os.PathLike[str] | None = None) -> Report:
        """Runs use cases, or with no ids all of them. The report is true only if they passed."""
        return run_cases(self._context, Catalog.find(Path.cwd(), cases).chosen(ids))

    def last_trace(self) -> Sequence[dict[str, Any]]:
        """The trace events of this Computer's newest call."""
        return last_run_in(self.trace_path)

    def replay(
        self,
        trace: Named,
        *,
        first: int | None = None,
        last: int | None = None,
        timeout_ms: int | None = None,
        dry_run: bool = False,
    ) -> Replay:
        """Does the actions of a trace (an id or a file) again, and raises where the desktop differs."""
        return replay(
            self._context(), path_of(trace), first=first, last=last, timeout_ms=timeout_ms, dry_run=dry_run
        )
