"""Resolve, guard, look, act, verify and trace."""

from typing import Any

from computer_use.adapters import Subject
from computer_use.adapters.native import element_of, search
from computer_use.protocol.elements import Element
from computer_use.protocol.errors import ComputerUseError, ErrorCode
from computer_use.protocol.requests import Action, Click, Find, Observe, Type
from computer_use.protocol.results import Changes
from computer_use.runtime import targets
from computer_use.runtime.context import Context
from computer_use.runtime.observation import Observation
from computer_use.runtime.scene import Scene
from computer_use.runtime.settle import EFFECT_WAIT, Settled, settle
from computer_use.runtime.step import Step
from computer_use.runtime.subjects import resolve_subject

COMMAND = "action.run"
#: More than this would not be seen at a glance, and would swamp a model.
DEFAULT_MAX_ELEMENTS = 2000
#: A bigger observation is not kept for `--since`, so that the daemon stays small.
MAX_REMEMBERED_ELEMENTS = 5000

_IN_WORDS = {"confirmed": "confirmed", "changed": "the app changed", "none": "sent, but no effect was seen"}
_SHOW_THEIR_INPUT = ("cell", "grid")


def observe(context: Context, request: Observe) -> tuple[Step, Observation]:
    with Step(context, COMMAND, request) as step:
        scene = Scene(context, step, request, targets.resolve(context, request))
        seen = scene.look(scene.view.observe(offscreen=request.offscreen, fresh=request.fresh))
        scene.show(seen, whole=not request.offscreen)
        limit = request.max_elements or (None if request.offscreen else DEFAULT_MAX_ELEMENTS)
        if limit is not None and len(seen.snapshot) > limit:
            seen = Observation(seen.snapshot.limited_to(limit), seen.target)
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
        seen = scene.look(scene.view.search(request))
        elements, text = search(seen.snapshot, request)
        scene.show(seen, whole=False)
        notes: dict[str, Any] = {"gaps": [gap.as_json() for gap in seen.gaps]}
        if dialog := element_of(seen.snapshot.modal()):
            notes["dialog"] = dialog.as_json()
            text += f"\nA modal dialog is open: {dialog.id} {dialog.name!r}"
        step.details = lambda: {"elements": [element.as_json() for element in elements], **notes}
        step.text = lambda: text.strip() or "No matches."
        return step, elements


def perform(context: Context, action: Action) -> Step:
    with Step(context, COMMAND, action) as step:
        scene = Scene(context, step, action, targets.resolve(context, action))
        before, subject = resolve_subject(scene, action, may_activate=True)
        step.before = step.store(before)
        step.require(scene.judge(action, subject, before.snapshot))
        step.element = element_of(subject)
        step.typed_in_the_open = _cannot_be_a_password(step.element)
        step.intend()
        settled = _deliver_and_settle(scene, action, subject, before)
        _report(scene, action, before, settled)
        if settled.contradiction:
            raise ComputerUseError(ErrorCode.VERIFICATION_FAILED, settled.contradiction)
        return step


def _deliver_and_settle(scene: Scene, action: Action, subject: Subject, before: Observation) -> Settled:
    step, quirks = scene.step, scene.app.quirks
    route = action.input or (quirks.input if isinstance(action, Click | Type) else None)
    step.delivered, step.delivering = "unknown", True
    delivery = scene.view.deliver(subject, action, route)
    step.delivered, step.delivering = "yes" if delivery.answered else "unknown", False
    step.point, step.outcome["input_backend"] = delivery.point, delivery.input_backend
    usual = (
        delivery.delay + delivery.lag + (EFFECT_WAIT if quirks.settle_ms is None else quirks.settle_ms / 1000)
    )
    return settle(scene, before, delivery, usual if action.timeout_ms is None else action.timeout_ms / 1000)


def _report(scene: Scene, action: Action, before: Observation, settled: Settled) -> None:
    step = scene.step
    step.typed_in_the_open |= settled.seen_in_the_clear
    step.after = step.store(settled.after)
    # What changed while the caller was not looking is news too.
    known = scene.context.session.shown.get(scene.target.window_id) or before.snapshot
    changes = settled.after.snapshot.changes_since(known)
    scene.show(settled.after, whole=True)
    step.outcome["changes"] = Changes.model_validate_json(changes.json)
    if not settled.contradiction:
        step.outcome["effect"] = settled.effect
    what = f"{action.kind} {step.element.id}" if step.element else action.kind
    step.text = lambda: f"{what}: {_IN_WORDS[settled.effect]}\n{changes.outline}".rstrip()


def _cannot_be_a_password(element: Element | None) -> bool:
    """An empty one-line field proves nothing: some toolkits do not mark hidden ones."""
    if element is None or "protected" in element.states:
        return False
    return "multiline" in element.states or element.role in _SHOW_THEIR_INPUT
