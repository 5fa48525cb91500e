"""Turns a recorded request into one for the desktop as it is now."""

import time
from typing import Any

from computer_use.protocol.elements import Element, Target, Window
from computer_use.protocol.errors import ComputerUseError, ErrorCode
from computer_use.protocol.requests import Acting, Observe, Request, Targeted
from computer_use.protocol.steps import TARGET_FIELDS
from computer_use.runtime import pipeline
from computer_use.runtime.context import Context
from computer_use.runtime.observation import Observation
from computer_use.runtime.replay.aim import Aim
from computer_use.runtime.replay.ends import destination_of, source_of
from computer_use.runtime.replay.marks import Tree
from computer_use.runtime.replay.windows import Windows
from computer_use.runtime.scene import require_whole
from computer_use.runtime.subjects import LOOK_AGAIN
from computer_use.trace.observations import Observations
from computer_use.trace.recording import RecordedStep

_ELEMENT = ("ref", "keyword", "role", "within", "nth", "contains", "x", "y", "screenshot")
_WORTH_WAITING_OUT = (
    ErrorCode.TARGET_NOT_FOUND,
    ErrorCode.ELEMENT_NOT_FOUND,
    ErrorCode.ELEMENT_OBSCURED,
    ErrorCode.APP_UNRESPONSIVE,
    ErrorCode.TIMEOUT,
)
_ANYWHERE_IN_IT = ("scroll", "type", "key", "select", "check", "uncheck")
_EVERYTHING = 2**32 - 1


class Retargeting:
    def __init__(
        self, context: Context, windows: Windows, step: RecordedStep, request: Request, stored: Observations
    ) -> None:
        self._context, self._windows, self._step, self._request = context, windows, step, request
        self._tree, self._family = Tree(stored.elements(step.before)), stored.windows(step.before)
        self._stored = stored
        self._fields = request.model_dump(by_alias=False, exclude_defaults=True)

    def fields(self, wait: float) -> dict[str, Any] | None:
        """Waits for the app to get to where it was. `None` is for a wait whose window has gone already."""
        if not isinstance(self._request, Targeted):
            return self._fields
        end, pause = time.monotonic() + wait, LOOK_AGAIN / 4
        while True:
            events = self._context.adapter.activity(0)
            try:
                return self._attempt()
            except ComputerUseError as error:
                left = end - time.monotonic()
                if error.code not in _WORTH_WAITING_OUT or left <= 0:
                    raise
            self._context.adapter.activity(0, events, min(left, pause))
            pause *= 2  # Each look is traced.

    def _attempt(self) -> dict[str, Any] | None:
        target, fields = self._step.target, _without(self._fields, *TARGET_FIELDS)
        is_wait, by_number = self._step.kind == "wait", self._fields.keys() & {"pid", "window", "ref"}
        if (is_wait or target is None) and not by_number:
            return self._fields
        try:
            window = self._window(target, self._fields.get("window_title"))
        except ComputerUseError as error:
            if fields.get("gone") and error.code == ErrorCode.TARGET_NOT_FOUND:
                return None
            raise
        if is_wait and (ref := fields.pop("ref", None)):
            if (element := self._stored.by_ref.get(ref)) is None:
                raise ComputerUseError(ErrorCode.UNSUPPORTED, f"The trace does not say what {ref} was.")
            fields |= {"role": element.role, "keyword": element.name or None, "contains": False}
        elif isinstance(self._request, Acting):
            seen = self._look(window, offscreen=False)
            self._require_same_dialogs(seen)
            fields = self._aimed_again(fields, window, seen)
        assert target is not None
        self._windows.note(target, window.pid, window.id)
        return fields | {"pid": window.pid, "window": window.id}

    def _window(self, target: Target | None, title_part: str | None) -> Window:
        if target is None:
            raise ComputerUseError(ErrorCode.TARGET_NOT_FOUND, "The trace does not say which app it was in.")
        then = self._stored.by_window.get(target.window_id)
        # One that was never looked at may have been a dialog, and the main window must not be closed for it.
        is_dialog = then.owner is not None if then else self._fields.get("operation") == "close"
        return self._windows.find(target, is_dialog=is_dialog, title_part=title_part)

    def _look(self, window: Window, *, offscreen: bool) -> Observation:
        ends = [end for intent in self._step.intents for end in (intent, intent.destination) if end]
        drawn = any(end.element and "drawn" in end.element.states for end in ends)
        reach = {"offscreen": offscreen, "ocr": drawn or self._fields.get("ocr"), "max_elements": _EVERYTHING}
        request = Observe.of(pid=window.pid, window=window.id, **reach)
        return require_whole(pipeline.observe(self._context, request)[1])

    def _require_same_dialogs(self, seen: Observation) -> None:
        """Enter, meant for one question, must not answer another."""
        then, now = self._tree.dialogs(), Tree(seen.elements).dialogs()
        if self._step.before is None or then == now:
            return
        if missing := [name for name in then if name not in now]:
            raise ComputerUseError(ErrorCode.ELEMENT_NOT_FOUND, f"The dialog {missing[0]!r} is not open.")
        extra = next((name for name in now if name not in then), now[-1] if now else "")
        raise ComputerUseError(ErrorCode.ELEMENT_OBSCURED, f"A dialog is open that was not then: {extra!r}.")

    def _aimed_again(self, fields: dict[str, Any], window: Window, seen: Observation) -> dict[str, Any]:
        kind, recorded = self._step.kind, (self._step, self._fields, self._tree, self._family)
        if aim := source_of(*recorded):
            try:
                found = self._find(aim, window, seen)
            except ComputerUseError as error:
                if error.code != ErrorCode.ELEMENT_NOT_FOUND or not (sought := self._sought(aim, window)):
                    raise
                return _without(fields, *_ELEMENT) | sought
            self._require_same_state(aim.aimed.element, found)
            if not (aim.to_focus and found and found.id == seen.focused_element_id):
                exact = kind not in _ANYWHERE_IN_IT or (found is not None and found.role == "canvas")
                fields = _without(fields, *_ELEMENT) | aim.fields(seen, found, exact=exact)
        if aim := destination_of(*recorded):
            far = aim.aimed.target
            if far and self._step.target and far.window_id != self._step.target.window_id:
                window = self._window(far, None)
                seen, aim = self._look(window, offscreen=False), Aim(aim.aimed, Tree([]), [], aim.point)
            to = aim.fields(seen, self._find(aim, window, seen), exact=True)
            fields = {name: value for name, value in fields.items() if not name.startswith(("to_", "delta_"))}
            fields |= {f"to_{name}": value for name, value in to.items()}
        return fields

    def _find(self, aim: Aim, window: Window, seen: Observation) -> Element | None:
        if aim.aimed.element is None:
            return None
        try:
            return aim.find(seen)
        except ComputerUseError as error:
            if error.code != ErrorCode.ELEMENT_NOT_FOUND or all(gap.code != "OFFSCREEN" for gap in seen.gaps):
                raise
        return aim.find(self._look(window, offscreen=True))

    def _sought(self, aim: Aim, window: Window) -> dict[str, Any] | None:
        """For an item of a list that exists only near its view: a query, for which the action will scroll."""
        element, place = aim.aimed.element, aim.aimed.place
        if element is None or place is None or not place.row or aim.point or self._step.kind == "drag":
            return None
        if "nth" in self._fields or all(
            gap.code != "TOO_MANY_ROWS" for gap in self._look(window, offscreen=True).gaps
        ):
            return None
        if self._fields.keys() & {"keyword", "within"}:
            return {name: self._fields[name] for name in _ELEMENT if name in self._fields} | {
                "role": element.role
            }
        return {"keyword": element.name, "role": element.role} if set(place.row) == {element.name} else None

    def _require_same_state(self, then: Element | None, now: Element | None) -> None:
        """A click turns a box over, so from the other state it does the opposite."""
        toggles = self._step.kind == "click" and now is not None and "radio" not in now.role
        if toggles and then and now and ("checked" in then.states) != ("checked" in now.states):
            state = "checked" if "checked" in now.states else "unchecked"
            message = f"The {now.role} {now.name!r} is {state} already, so the click would do the opposite."
            raise ComputerUseError(ErrorCode.VERIFICATION_FAILED, message)


def _without(fields: dict[str, Any], *names: str) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if name not in names}
