"""`window`: focuses, moves, resizes, minimizes or closes one. None of it needs an accessibility tree."""

import time

from computer_use.protocol.elements import Window
from computer_use.protocol.errors import ComputerUseError, ErrorCode
from computer_use.protocol.requests import Arrange
from computer_use.protocol.results import Changes, InputBackend
from computer_use.runtime import addresses, targets
from computer_use.runtime.context import Context
from computer_use.runtime.observation import Observation
from computer_use.runtime.scene import Scene
from computer_use.runtime.step import COMMAND, Step
from computer_use.runtime.subjects import LOOK_AGAIN

CLOSE_WAIT = 5.0
#: An app that changes its window may be about to close it, or to open a dialog.
INSIDE_QUESTION_WAIT = 1.0
_LOOK_MS = 500


def arrange(context: Context, request: Arrange) -> Step:
    with Step(context, COMMAND, request) as step:
        resolved = targets.resolve(context, request)
        carry_out(context, step, Scene(context, step, request, resolved), request, resolved)
        return step


def carry_out(
    context: Context, step: Step, scene: Scene, request: Arrange, resolved: targets.Resolved
) -> None:
    step.target = scene.target
    earlier = {window.id for window in context.adapter.windows()}
    before = _glance(scene) if request.operation == "close" else None
    step.intend()
    with step.sending():
        method = scene.view.arrange(request)
    step.outcome["input_backend"] = InputBackend(
        backend="app-targeted-event", method=method, pointer_impact="none"
    )
    step.outcome["effect"] = "confirmed"
    step.text = lambda: f"window {request.operation}: confirmed"
    if request.operation == "close":
        wait = CLOSE_WAIT if request.timeout_ms is None else request.timeout_ms / 1000
        _await_close(scene, earlier, before, wait)
    elif now := next((w for w in context.adapter.windows() if w.id == resolved.window.id), None):
        step.details = lambda: {"window": targets.listed(context, now, resolved.app).as_json()}


def _glance(scene: Scene) -> Observation | None:
    """The tree, if the app gives one promptly. It serves only to report a question that the app asks."""
    context = scene.context
    view = context.adapter.view(
        scene.pid, scene.target.window_id, addresses.shields(context, scene.facts), _LOOK_MS
    )
    try:
        snapshot = view.observe()
    except ComputerUseError:
        return None
    return scene.observation(snapshot)


def _await_close(scene: Scene, earlier: set[int], before: Observation | None, wait: float) -> None:
    adapter, step, started = scene.context.adapter, scene.step, time.monotonic()
    opened: list[Window] = []
    while True:
        events = adapter.activity(scene.pid)
        own = [window for window in adapter.windows() if window.pid == scene.pid]
        if all(window.id != scene.target.window_id for window in own):
            return
        opened, waited = [window for window in own if window.id not in earlier], time.monotonic() - started
        after = _glance(scene) if opened or waited >= min(wait, INSIDE_QUESTION_WAIT) else None
        if after is not None and not after.windows:
            return
        is_asking = bool(before and after and after.snapshot.changes_since(before.snapshot).significant)
        # A dialog is on the screen a moment before its buttons are in the tree.
        is_whole = after is not None and all(gap.code != "NO_ACCESSIBILITY_TREE" for gap in after.gaps)
        if (is_asking and is_whole) or (opened and waited >= INSIDE_QUESTION_WAIT) or waited >= wait:
            break
        adapter.activity(scene.pid, events, min(wait - waited, LOOK_AGAIN))
    if not (opened or is_asking):
        del step.outcome["effect"]
        message = "The app was asked to close the window, and has neither done so nor asked anything. "
        raise ComputerUseError(ErrorCode.OUTCOME_UNKNOWN, message + "It may be hung, and may close it later.")
    _report_question(scene, opened, before, after)


def _report_question(
    scene: Scene, opened: list[Window], before: Observation | None, after: Observation | None
) -> None:
    step, changes = scene.step, Changes()
    dialogs = [targets.listed(scene.context, window, scene.app) for window in opened]
    lines = [f"window {window.id} {window.title!r} opened" for window in dialogs]
    if before is not None and after is not None:
        step.before, step.after = step.store(before), step.store(after)
        scene.show(after, whole=True)
        difference = after.snapshot.changes_since(before.snapshot)
        changes = Changes.model_validate_json(difference.json)
        lines.append(difference.outline)
    step.outcome |= {"effect": "changed", "changes": changes.model_copy(update={"opened_windows": dialogs})}
    step.text = lambda: "\n".join(["window close: it is still open, and the app changed", *lines]).rstrip()
