"""Which element an action is aimed at."""

import time

from pydantic_core import from_json

from computer_use.adapters import Subject
from computer_use.adapters.native import element_of, require_operable, window_of
from computer_use.protocol.errors import ComputerUseError, ErrorCode
from computer_use.protocol.requests import Action, Key, Scroll, Type
from computer_use.runtime.observation import Observation
from computer_use.runtime.scene import Scene, require_whole

ELEMENT_WAIT = 1.0
#: How long an app gets, once it has the keyboard, to say which element has focus.
FOCUS_WAIT = 0.25
#: Not every change sends an event, so a wait also looks again this often.
LOOK_AGAIN = 0.1

_WORTH_WAITING_OUT = (ErrorCode.ELEMENT_NOT_FOUND, ErrorCode.ELEMENT_DISABLED)


def resolve_subject(scene: Scene, action: Action, *, may_activate: bool) -> tuple[Observation, Subject]:
    """Waits a little for the element to appear or be enabled. Returns it with the look that found it."""
    adapter = scene.context.adapter
    end = time.monotonic() + (ELEMENT_WAIT if action.timeout_ms is None else action.timeout_ms / 1000)
    while True:
        events = adapter.activity(scene.pid)
        seen = scene.step.before = require_whole(scene.look())
        if may_activate:
            _require_dialog_was_shown(scene, action, seen)
        try:
            subject = _subject_in(scene, action, seen)
            if may_activate:
                require_operable(subject)
            break
        except ComputerUseError as error:
            left = end - time.monotonic()
            if error.code not in _WORTH_WAITING_OUT or left <= 0:
                raise
            adapter.activity(scene.pid, events, min(left, LOOK_AGAIN))
    if (
        may_activate
        and isinstance(action, Key | Type)
        and not action.names_element
        and not window_of(subject).active
    ):
        return _focused_once_active(scene, action, subject)
    return seen, subject


def _subject_in(scene: Scene, action: Action, seen: Observation) -> Subject:
    snapshot = seen.snapshot
    if action.ref is not None:
        return scene.view.resolve(snapshot, action.ref)
    if action.has_query:
        return scene.view.choose(snapshot, action)
    if action.x is None or action.y is None:
        return snapshot.main_scroller() if isinstance(action, Scroll) else snapshot.focused()
    subject = snapshot.at(action.x, action.y)
    if element_of(subject) is None and not window_of(subject).bounds.holds(action.x, action.y):
        message = f"The point {action.x},{action.y} is outside the window. Use the units of `bounds`."
        raise ComputerUseError(
            ErrorCode.INVALID_ACTION_INPUT, message, {"bounds": window_of(subject).bounds.as_json()}
        )
    if element_of(subject) is None and isinstance(action, Key | Type):
        message = "There is no element at that point. Click it first, then leave the point out."
        raise ComputerUseError(ErrorCode.ELEMENT_NOT_FOUND, message)
    return subject


def _focused_once_active(scene: Scene, action: Action, subject: Subject) -> tuple[Observation, Subject]:
    """Most toolkits say which element has the focus only while their window has the keyboard."""
    adapter = scene.context.adapter
    scene.step.intend({"kind": "activate"})
    scene.view.activate(subject, None if action.input == "ax-semantic" else action.input)
    end = time.monotonic() + FOCUS_WAIT
    while True:
        events = adapter.activity(scene.pid)
        seen = require_whole(scene.look())
        left = end - time.monotonic()
        if seen.focused_element_id or left <= 0 or len(seen.snapshot) == 0:
            return seen, seen.snapshot.focused()
        adapter.activity(scene.pid, events, min(left, LOOK_AGAIN))


def _require_dialog_was_shown(scene: Scene, action: Action, seen: Observation) -> None:
    """Enter, meant for the window, must not answer a question that the caller has never seen."""
    modal = seen.snapshot.modal()
    dialog, known = element_of(modal), scene.context.session.dialogs.get(scene.pid)
    if dialog is None or known is None or dialog.id in known:
        return
    named_it = (action.window is not None or action.window_title is not None) and seen.elements[
        0
    ].id == dialog.id
    if named_it:
        return
    details = {"dialog": dialog.as_json()}
    if earlier := scene.context.session.shown.get(scene.target.window_id):
        details["changes"] = from_json(seen.snapshot.changes_since(earlier).json)
    scene.step.store(seen)
    scene.show(seen, whole=True)
    message = (
        f"A dialog has opened that you have not seen: {dialog.id} {dialog.name!r}. Observe it, then act."
    )
    raise ComputerUseError(ErrorCode.ELEMENT_OBSCURED, message, details)
