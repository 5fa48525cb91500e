"""Which element an action is aimed at."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from pydantic_core import from_json

from computer_use.adapters import Subject
from computer_use.adapters.boundary import query_of
from computer_use.adapters.native import element_of, require_operable, window_of
from computer_use.protocol.elements import Point, Portrait
from computer_use.protocol.errors import ComputerUseError, ErrorCode
from computer_use.protocol.requests import Acting, Action, Key, Scroll, Type
from computer_use.runtime.observation import Observation
from computer_use.runtime.scene import LOAD_WAIT, Scene, require_whole

ELEMENT_WAIT = 1.0
#: How long an app gets, once it has the keyboard, to say which element has focus.
FOCUS_WAIT = 0.25
#: Not every change sends an event, so a wait also looks again this often.
LOOK_AGAIN = 0.1

_WORTH_WAITING_OUT = (ErrorCode.ELEMENT_NOT_FOUND, ErrorCode.ELEMENT_DISABLED)


@dataclass(frozen=True)
class Aimed:
    """What an action is aimed at, and the look that found it."""

    seen: Observation
    subject: Subject
    #: For drawn text this is of the text, while `subject` is whatever the app has beneath it.
    portrait: Portrait
    #: Set if it is aimed at a point, not at the element as a whole.
    point: Point | None = None
    drawn: bool = False


def aimed_at(scene: Scene, seen: Observation, subject: Subject, point: Point | None = None) -> Aimed:
    portrait = scene.context.adapter.portray(subject)
    if beneath := subject.beneath():
        return Aimed(seen, beneath[0], portrait, point or Point(x=beneath[1], y=beneath[2]), drawn=True)
    return Aimed(seen, subject, portrait, point)


def resolve_subject(scene: Scene, action: Action, *, live: bool, purpose: str | None = None) -> Aimed:
    """`live` is false when nothing is going to be done."""
    if action.has_query:
        return resolve_query(scene, action, query_of(action), purpose or action.kind, live=live)
    seen, subject = _wait_for(scene, action, lambda seen: _subject_in(scene, action, seen), live=live)
    if isinstance(action, Key | Type):
        if live and not action.names_element and not window_of(subject).active:
            seen, subject = _focused_once_active(scene, action, subject)
        return _with_keys(aimed_at(scene, seen, subject))
    point = None if action.x is None or action.y is None else Point(x=action.x, y=action.y)
    return aimed_at(scene, seen, subject, point)


def resolve_query(scene: Scene, action: Acting, query: dict[str, Any], purpose: str, *, live: bool) -> Aimed:
    try:
        seen, subject = _wait_for(
            scene, action, lambda seen: scene.view.choose(seen.snapshot, query, purpose), live=live
        )
    except ComputerUseError as error:
        if error.code == ErrorCode.ELEMENT_NOT_FOUND and _is_minimized(scene):
            message = "No such element shows while the window is minimized. `window focus` restores it."
            raise ComputerUseError(error.code, message) from None
        if error.code == ErrorCode.ELEMENT_NOT_FOUND and scene.is_admitted and not scene.reads_pixels:
            scene.view.explain_absence(query, purpose)
        raise
    aimed = aimed_at(scene, seen, subject)
    return _with_keys(aimed) if isinstance(action, Key | Type) else aimed


def _is_minimized(scene: Scene) -> bool:
    return any(w.minimized for w in scene.context.adapter.windows() if w.id == scene.target.window_id)


def _with_keys(aimed: Aimed) -> Aimed:
    if aimed.drawn:
        message = "That text is only drawn, so it cannot be given the focus. Click it, then name no element."
        raise ComputerUseError(ErrorCode.INVALID_ACTION_INPUT, message)
    return aimed


def _wait_for(
    scene: Scene, action: Acting, pick: Callable[[Observation], Subject], *, live: bool
) -> tuple[Observation, Subject]:
    """Waits a little for the element to appear or be enabled."""
    adapter = scene.context.adapter
    end = time.monotonic() + (ELEMENT_WAIT if action.timeout_ms is None else action.timeout_ms / 1000)
    while True:
        events = adapter.activity(scene.pid)
        seen = awake(scene, action) if live else require_whole(scene.look())
        try:
            if live:
                _require_dialog_was_shown(scene, action, seen)
            subject = pick(seen)
            if live:
                require_operable(subject)
            return seen, subject
        except ComputerUseError as error:
            left = end - time.monotonic()
            if seen.is_pending and action.timeout_ms is None:
                left += LOAD_WAIT
            # A search that could not be finished has not found it either.
            if (error.code in _WORTH_WAITING_OUT or "gaps" in error.details) and left > 0:
                adapter.activity(scene.pid, events, min(left, LOOK_AGAIN))
            elif scene.is_admitted:
                raise
            else:
                message = "The element cannot be acted on. To say more takes approval to observe."
                raise ComputerUseError(error.code, message) from None


def awake(scene: Scene, action: Acting) -> Observation:
    """A look before acting. A window that says nothing while others cover it is brought forward."""
    seen = require_whole(scene.look())
    if not (scene.is_admitted and len(seen.snapshot) <= len(seen.windows) and seen.is_pending):
        return seen
    if not any(window.active or window.minimized for window in seen.windows):
        _activate(scene, action, seen.snapshot.whole())
    return require_whole(scene.loaded())


def _subject_in(scene: Scene, action: Action, seen: Observation) -> Subject:
    snapshot = seen.snapshot
    if action.ref is not None:
        return scene.view.resolve(snapshot, action.ref)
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


def _activate(scene: Scene, action: Acting, subject: Subject) -> None:
    scene.step.intend({"kind": "activate"})
    try:
        scene.view.activate(subject, None if action.input == "ax-semantic" else action.input)
    except ComputerUseError as error:
        if not error.details.get("outdated"):  # Nothing has been judged yet, and it is looked at next.
            raise


def _focused_once_active(scene: Scene, action: Action, subject: Subject) -> tuple[Observation, Subject]:
    """Most toolkits say which element has the focus only while their window has the keyboard."""
    adapter = scene.context.adapter
    _activate(scene, action, subject)
    end = time.monotonic() + FOCUS_WAIT
    while True:
        events = adapter.activity(scene.pid)
        seen = require_whole(scene.look())
        left = end - time.monotonic()
        if seen.focused_element_id or left <= 0 or len(seen.snapshot) == 0:
            return seen, seen.snapshot.focused()
        adapter.activity(scene.pid, events, min(left, LOOK_AGAIN))


def _require_dialog_was_shown(scene: Scene, action: Acting, seen: Observation) -> None:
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
