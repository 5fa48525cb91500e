"""The apps that a case starts. They are kept apart from the user's own, and end with the case."""

import secrets
from contextlib import suppress

import psutil

from computer_use import processes
from computer_use.protocol.elements import Window
from computer_use.protocol.errors import ComputerUseError, ErrorCode
from computer_use.protocol.requests import Arrange, Open, Request, Tabs, Wait
from computer_use.registry import Quirks
from computer_use.runtime import identity, opening
from computer_use.runtime.arrival import is_the_app
from computer_use.runtime.context import Context
from computer_use.runtime.dispatch import run_one
from computer_use.runtime.identity import Identity
from computer_use.runtime.step import Step
from computer_use.usecases.apart import private_settings, second_instance
from computer_use.usecases.cases import Case
from computer_use.usecases.workspace import Workspace

#: The description of the actions that close what a case opened.
TIDYING = "the case is over"
_MARK = "COMPUTER_USE_CASE"
_CLOSE_WAIT_MS = 3000

Address = dict[str, int | None]


class InUse(Exception):
    """The user has the app open, and it cannot be started a second time."""


class OwnApps:
    def __init__(self, context: Context, case: Case, workspace: Workspace) -> None:
        self._context, self._case, self._workspace = context, case, workspace
        self._is_linux = context.adapter.backend == "linux"
        self._has_private_settings = self._is_linux and not case.own_settings
        self._mark, self._has_launched = secrets.token_hex(8), False
        #: Newest first. In an instance that is not the case's own, an address names the one window.
        self._opened: list[tuple[Identity, Address]] = []
        self._started: set[psutil.Process] = set()
        self._tidying: list[Request] = []

    def address_of(self, name: str | None) -> Address:
        """Of what was last opened under that name or, with none, at all."""
        return next((address for app, address in self._opened if name is None or app.answers_to(name)), {})

    def follow(self, step: Step) -> None:
        """From now on its app means the window that this step went to."""
        for _, address in self._opened:
            if step.target and address["window"] and address["pid"] == step.target.pid:
                address["window"] = step.target.window_id

    def open(self, request: Open) -> Step:
        context = self._context
        app, facts = opening.plan(context, request)
        earlier = self.address_of(app.app_id)
        if context.adapter.backend == "fake" or context.policy.decide(facts).status == "blocked":
            return self._noted(app, request, run_one(context, request), is_own=True)
        windows = [w for w, owner in identity.running(context, self._windows()) if is_the_app(owner, app)]
        if not (request.path or request.url or request.cdp) and earlier.get("pid") in [
            w.pid for w in windows
        ]:
            return run_one(context, Wait.of(**earlier))
        if app.entry and app.entry.adapter_order[:1] not in ([], ["native"]):
            return self._open_hosted(app, request, is_running=bool(windows))
        others = set(psutil.pids()) - {process.pid for process in self._processes()}
        is_in_use = any(window.pid in others for window in windows)
        additions = None if is_in_use and self._case.attach else self._additions(app, is_in_use)
        step = opening.open_app(context, request, additions)
        assert step.target is not None
        if is_own := step.target.pid not in others:
            self._adopt(step.target.pid, step.target.window_id)
        elif not self._case.attach:
            message = f"An instance of {app.facts.name} that the case did not start answered. Close it first."
            raise ComputerUseError(ErrorCode.AMBIGUOUS_TARGET, message, {"delivered": step.delivered})
        return self._noted(app, request, step, is_own=is_own)

    def _windows(self) -> list[Window]:
        try:
            return self._context.adapter.windows()
        except ComputerUseError:
            return []  # A browser needs no display, and `open` reports it for any other app.

    def _open_hosted(self, app: Identity, request: Open, *, is_running: bool) -> Step:
        """There is one browser for the desktop. If it is running, the case has a tab in it."""
        if is_running and not (request.url or request.cdp or self._case.attach):
            raise _in_use(app)
        step = opening.open_app(self._context, request, self._additions(app, False))
        assert step.target is not None
        if request.url and (is_running or request.cdp):
            self._tidying.append(_closing(step.target.window_id))
        if not is_running:
            self._tidying.append(Tabs.of(pid=step.target.pid, operation="quit"))
        return self._noted(app, request, step, is_own=not (is_running or request.cdp))

    def _noted(self, app: Identity, request: Open, step: Step, *, is_own: bool) -> Step:
        self._opened.insert(
            0, (app, opening.address_of(request, step) | ({"window": None} if is_own else {}))
        )
        return step

    def _adopt(self, pid: int, window_id: int) -> None:
        with suppress(psutil.Error):
            self._started.add(psutil.Process(pid))
        # An app that is ended offers to recover its documents the next time that it has the same settings.
        self._tidying += [] if self._has_private_settings else [_closing(window_id)]

    def _additions(self, app: Identity, is_in_use: bool) -> Quirks:
        instance = second_instance(app.app_id) if self._is_linux else None
        if is_in_use and not (instance and (self._has_private_settings or not instance.by_settings)):
            raise _in_use(app)
        self._has_launched = True
        settings = private_settings(self._workspace.settings) if self._has_private_settings else {}
        return Quirks(
            arguments=instance.arguments if instance else [], environment=settings | {_MARK: self._mark}
        )

    def _processes(self) -> set[psutil.Process]:
        marked = processes.marked({_MARK: self._mark}, psutil.pids() if self._has_launched else [])
        return processes.family(self._started | marked)

    def close(self) -> None:
        for request in self._tidying:
            with suppress(ComputerUseError):
                run_one(self._context, request.model_copy(update={"description": TIDYING}))
        processes.end(self._processes)


def _closing(window_id: int) -> Arrange:
    return Arrange.of(window=window_id, operation="close", timeout_ms=_CLOSE_WAIT_MS)


def _in_use(app: Identity) -> InUse:
    advice = "Close it, or give the case `attach: true` to let it work in what is open."
    return InUse(f"{app.facts.name} is running, and the case must not touch your work in it. {advice}")
