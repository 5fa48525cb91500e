"""The Python interface."""

import builtins
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from computer_use.adapters import VERSION
from computer_use.protocol.caller import Caller
from computer_use.protocol.elements import Element, Window
from computer_use.protocol.errors import ComputerUseError, ErrorCode
from computer_use.protocol.requests import (
    REQUESTS,
    Action,
    Click,
    Direction,
    Find,
    Key,
    Observe,
    Open,
    Route,
    Scroll,
    Type,
)
from computer_use.protocol.results import ActionResult, Decision, Diagnosis
from computer_use.runtime import doctor, knowledge, opening, pipeline, rehearsal
from computer_use.runtime.batch import run_batch
from computer_use.runtime.context import Context, state_folder
from computer_use.runtime.knowledge import Capability
from computer_use.runtime.observation import Observation
from computer_use.runtime.session import Desktop
from computer_use.trace import last_run_in, new_trace_id

__all__ = [
    "ActionResult",
    "App",
    "Computer",
    "ComputerUseError",
    "Element",
    "ErrorCode",
    "Locator",
    "Observation",
]
__version__ = VERSION


class Computer:
    """A desktop, with its own refs and one trace. `policy` names a file that can only tighten the rules."""

    def __init__(self, *, fake: bool = False, policy: str | os.PathLike[str] | None = None) -> None:
        self._caller = Caller.current()
        self._policy_file = None if policy is None else Path(policy).absolute()
        self._desktop: Desktop | None = self._open_desktop(fake)
        self._session = self._desktop.session(state_folder(self._caller), new_trace_id())
        _ = self._context().policy  # A bad file is reported now, not at the first action.

    def _open_desktop(self, fake: bool) -> Desktop:
        return Desktop.open(fake, self._caller.environ)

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
        return Context(self._desktop, self._session, replace(self._caller, cwd=Path.cwd()), self._policy_file)

    @property
    def trace_path(self) -> Path:
        return self._session.trace.path

    def app(
        self,
        name: str | None = None,
        *,
        pid: int | None = None,
        window_title: str | None = None,
        window: int | None = None,
    ) -> "App":
        """A running app. It is looked up on each use."""
        return App(self, {"app": name, "pid": pid, "window_title": window_title, "window": window})

    def open(
        self,
        app: str | None = None,
        *,
        path: str | os.PathLike[str] | None = None,
        timeout_ms: int | None = None,
    ) -> "App":
        """Starts an app unless it is running, or opens a file, and waits for the window."""
        request = Open.of(app=app, path=None if path is None else os.fspath(path), timeout_ms=timeout_ms)
        return App(self, opening.address_of(request, opening.open_app(self._context(), request)))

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
        if action not in REQUESTS:
            raise ComputerUseError(
                ErrorCode.UNKNOWN_COMMAND, f"{action!r} is not one of {', '.join(REQUESTS)}."
            )
        return rehearsal.check(self._context(), REQUESTS[action].of(**fields))[1]

    def last_trace(self) -> Sequence[dict[str, Any]]:
        """The trace events of this Computer's newest call."""
        return last_run_in(self.trace_path)


@dataclass(frozen=True)
class _Aim:
    """The actions, on whatever `_fields` names. Further keywords are the command's other flags."""

    _computer: Computer
    _fields: dict[str, Any]

    def _perform(self, model: builtins.type[Action], **fields: Any) -> ActionResult:
        return pipeline.perform(self._computer._context(), model.of(**self._fields | fields)).result()

    def click(
        self,
        *,
        count: int = 1,
        modifiers: str | None = None,
        input: Route | None = None,
        timeout_ms: int | None = None,
        **more: Any,
    ) -> ActionResult:
        return self._perform(
            Click, count=count, modifiers=modifiers, input=input, timeout_ms=timeout_ms, **more
        )

    def type(
        self,
        text: str,
        *,
        replace: bool = False,
        submit: bool = False,
        input: Route | None = None,
        timeout_ms: int | None = None,
        **more: Any,
    ) -> ActionResult:
        """Inserts text at the caret and reads it back."""
        return self._perform(
            Type, text=text, replace=replace, submit=submit, input=input, timeout_ms=timeout_ms, **more
        )

    def key(self, key: str, *, timeout_ms: int | None = None, **more: Any) -> ActionResult:
        return self._perform(Key, key=key, timeout_ms=timeout_ms, **more)

    def scroll(
        self, direction: Direction, amount: int = 1, *, timeout_ms: int | None = None, **more: Any
    ) -> ActionResult:
        """`amount` is in wheel notches."""
        return self._perform(Scroll, direction=direction, amount=amount, timeout_ms=timeout_ms, **more)


class Locator(_Aim):
    """An element that is looked for when it is used. An action waits until it can be acted on."""

    def all(self) -> list[Element]:
        """Every match, off screen too, in tree order."""
        return pipeline.find(self._computer._context(), Find.of(**self._fields))[1]


class App(_Aim):
    """An app's active window with its dialogs and menus. Keys and text go to the focused element."""

    def observe(
        self,
        *,
        fresh: bool = False,
        offscreen: bool = False,
        since: str | None = None,
        max_elements: int | None = None,
        timeout_ms: int | None = None,
    ) -> Observation:
        request = Observe.of(
            **self._fields,
            fresh=fresh,
            offscreen=offscreen,
            since=since,
            max_elements=max_elements,
            timeout_ms=timeout_ms,
        )
        return pipeline.observe(self._computer._context(), request)[1]

    def find(
        self,
        keyword: str | None = None,
        *,
        role: str | None = None,
        within: str | None = None,
        nth: int | None = None,
        contains: bool = False,
    ) -> Locator:
        """`keyword` is a whole name, unless `contains` is set."""
        query = {"keyword": keyword, "role": role, "within": within, "nth": nth, "contains": contains}
        Find.of(**query)  # With nothing to look for, an action would go to the focused element instead.
        return Locator(self._computer, self._fields | query)

    def batch(self, steps: Sequence[str | Mapping[str, Any]]) -> list[ActionResult]:
        """Runs steps such as `{"click": {"keyword": "Save"}}` or `"press key mod+s"` until one fails."""
        return [
            step.result() for step in run_batch(self._computer._context(), steps, Observe.of(**self._fields))
        ]

    def ref(self, ref: str) -> Locator:
        return Locator(self._computer, self._fields | {"ref": str(ref)})

    def at(self, x: int, y: int) -> Locator:
        """A point, in the units of `bounds`."""
        return Locator(self._computer, self._fields | {"x": x, "y": y})
