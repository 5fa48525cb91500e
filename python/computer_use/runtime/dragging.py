"""A drag, whose two ends are each resolved and guarded."""

from dataclasses import dataclass

from computer_use.adapters.native import aim_at, require_operable
from computer_use.policy import Facts
from computer_use.protocol.elements import Point
from computer_use.protocol.errors import ComputerUseError, ErrorCode
from computer_use.protocol.gestures import Gesture
from computer_use.protocol.requests import Drag
from computer_use.runtime import targets
from computer_use.runtime.acting import Act
from computer_use.runtime.consent import LookAgain
from computer_use.runtime.judging import effects_of
from computer_use.runtime.scene import Scene
from computer_use.runtime.settle import Settled
from computer_use.runtime.subjects import Aimed, resolve_subject


@dataclass(frozen=True)
class End:
    scene: Scene
    aimed: Aimed
    gesture: Gesture

    def effects(self) -> list[Facts]:
        return effects_of(self.scene, self.aimed, self.gesture)


def drag(act: Act, action: Drag) -> Settled:
    start = resolve_subject(act.scene, action, live=True)
    if _is_out_of_view(start):
        act.do(start, {"kind": "reveal"}, lambda _: True)
        raise LookAgain
    end = resolve_end(act.scene, action, start, live=True)
    act.guard(start, end.gesture, *end.effects())
    there = end.aimed.portrait
    destination = {
        "target": end.scene.target.as_json(),
        "element": there.element and there.element.as_json(),
        "place": there.place.as_json(),
        "point": end.gesture["to"].as_json(),
    }
    return act.make(start, end.gesture, destination_of=end.aimed.subject, destination=destination)


def resolve_end(scene: Scene, action: Drag, start: Aimed, *, live: bool) -> End:
    context, step = scene.context, scene.step
    origin = start.point or aim_at(start.subject)
    point = None
    if action.to_ref is None and action.to_keyword is None:
        point = Point(
            x=origin.x + (action.delta_x or 0) if action.to_x is None else action.to_x,
            y=origin.y + (action.delta_y or 0) if action.to_y is None else action.to_y,
        )
    wanted = Drag.model_construct(
        ref=action.to_ref,
        keyword=action.to_keyword,
        x=point.x if point else None,
        y=point.y if point else None,
        timeout_ms=action.timeout_ms,
    )
    resolved = (
        targets.resolve(context, wanted)
        if action.to_ref
        else point and _other_window(scene, start, origin, point)
    )
    own_target, there = step.target, scene
    if resolved and context.adapter.name_of(resolved.window.pid) != context.adapter.name_of(scene.pid):
        raise ComputerUseError(ErrorCode.UNSUPPORTED, "A drag cannot end in an app of another adapter.")
    if resolved:
        there = Scene(context, step, wanted, resolved)
    aimed = resolve_subject(there, wanted, live=False)
    step.target = own_target
    if _is_out_of_view(aimed):
        message = "Both ends of a drag must be in view at once. Scroll or resize the window until they are."
        raise ComputerUseError(ErrorCode.ELEMENT_OBSCURED, message)
    if live:
        require_operable(aimed.subject)
    return End(there, aimed, {"kind": "drag", "at": origin, "to": aimed.point or aim_at(aimed.subject)})


def _is_out_of_view(aimed: Aimed) -> bool:
    return aimed.portrait.element is not None and "offscreen" in aimed.portrait.element.states


def _other_window(scene: Scene, start: Aimed, origin: Point, point: Point) -> targets.Resolved | None:
    adapter, own = scene.context.adapter, {window.id: window for window in start.seen.windows}
    if adapter.guests.of(scene.pid):  # Its points are not the screen's.
        return None
    on_top, over_origin = adapter.window_at(point), adapter.window_at(origin)
    # A target that is covered where the drag starts is raised first, over whatever is at its end too.
    is_raised = over_origin is None or over_origin.id not in own
    if (on_top and on_top.id in own) or (
        is_raised and any(w.bounds.holds(point.x, point.y) for w in own.values())
    ):
        return None
    if on_top is None:
        raise ComputerUseError(
            ErrorCode.INVALID_ACTION_INPUT, f"There is no window at {point.x},{point.y} to drop on."
        )
    return targets.meet(scene.context, on_top)
