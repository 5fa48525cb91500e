"""Resolve, guard, look, act, verify and trace."""

from typing import Any

from computer_use.adapters.native import element_of, search
from computer_use.protocol.elements import Element
from computer_use.protocol.errors import ComputerUseError, ErrorCode
from computer_use.protocol.gestures import gesture_of
from computer_use.protocol.requests import Acting, Action, Drag, Find, Menu, Observe, Select, Type
from computer_use.runtime import dragging, menus, secrets, targets
from computer_use.runtime.acting import Act
from computer_use.runtime.consent import LookAgain
from computer_use.runtime.context import Context
from computer_use.runtime.observation import Observation
from computer_use.runtime.pixels import in_screen_units
from computer_use.runtime.scene import Scene
from computer_use.runtime.seeking import scrolling_if_need_be
from computer_use.runtime.settle import Settled
from computer_use.runtime.step import COMMAND, Step
from computer_use.runtime.subjects import resolve_subject

#: More than this would not be seen at a glance, and would swamp a model.
DEFAULT_MAX_ELEMENTS = 2000
#: A bigger observation is not kept for `--since`, so that the daemon stays small.
MAX_REMEMBERED_ELEMENTS = 5000
#: An action is resolved and judged anew when its target changes on the way, up to this many times in all.
ATTEMPTS = 8


def observe(context: Context, request: Observe) -> tuple[Step, Observation]:
    with Step(context, COMMAND, request) as step:
        scene = Scene(context, step, request, targets.resolve(context, request))
        context.session.read_by_ocr.put(scene.target.window_id, False)  # until pixels have really been read
        seen = scene.loaded(lambda: scene.view.observe(offscreen=request.offscreen, fresh=request.fresh))
        scene.show(seen, whole=not request.offscreen)
        limit = request.max_elements or (None if request.offscreen else DEFAULT_MAX_ELEMENTS)
        if limit is not None and len(seen.snapshot) > limit:
            seen = Observation(seen.snapshot.limited_to(limit), seen.target, seen.source)
        step.after = step.store(seen)
        _compare_with_earlier(context, request, seen)
        step.details = lambda: {"observation": seen.as_json()}
        step.text = lambda: f"{seen.text()}\nobservation {seen.id}"
        return step, seen


def _compare_with_earlier(context: Context, request: Observe, seen: Observation) -> None:
    given, view = context.session.given, (seen.target.window_id, request.offscreen)
    if request.since and (earlier := given.get(request.since)) and earlier[:2] == view:
        seen.base = (request.since, earlier[2])
    if len(seen.snapshot) <= MAX_REMEMBERED_ELEMENTS:
        given.put(seen.id, (*view, seen.snapshot))


def find(context: Context, request: Find) -> tuple[Step, list[Element]]:
    with Step(context, COMMAND, request) as step:
        scene = Scene(context, step, request, targets.resolve(context, request))
        seen = scene.loaded(lambda: scene.view.search(request))
        elements, text = search(seen.snapshot, request)
        scene.show(seen, whole=False)
        notes: dict[str, Any] = {"gaps": [gap.as_json() for gap in seen.gaps]}
        if dialog := element_of(seen.snapshot.modal()):
            notes["dialog"] = dialog.as_json()
            text += f"\nA modal dialog is open: {dialog.id} {dialog.name!r}"
        step.details = lambda: {"elements": [element.as_json() for element in elements], **notes}
        step.text = lambda: text.strip() or "No matches."
        return step, elements


def perform(context: Context, action: Acting, part_of: str | None = None) -> Step:
    with Step(context, COMMAND, action, part_of) as step:
        for _ in range(ATTEMPTS):
            try:
                aimed_action = in_screen_units(context, action)
                act = Act(
                    Scene(context, step, aimed_action, targets.resolve(context, aimed_action)), aimed_action
                )
                act.finish(scrolling_if_need_be(act, _carry_out, perform))
                return step
            except LookAgain as again:
                # By its ref, because another client may have taken the keyboard away again by then.
                action = action.model_copy(update={"ref": again.focus}) if again.focus else action
        raise ComputerUseError(
            ErrorCode.STALE_REF, "The window kept changing before the action. Observe it again."
        )


def _carry_out(act: Act) -> Settled:
    match action := act.action:
        case Menu():
            return menus.follow(act, action)
        case Select():
            return menus.select(act, action)
        case Drag():
            return dragging.drag(act, action)
    assert isinstance(action, Action)
    text = secrets.text_of(act.scene.context, action) if isinstance(action, Type) else None
    aimed = resolve_subject(act.scene, action, live=True)
    return act.do(aimed, gesture_of(action, aimed.point, text))
