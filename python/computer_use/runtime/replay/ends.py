"""What a recorded action was aimed at, and where a drag ended. `fields` are the request's."""

from typing import Any

from computer_use.protocol.elements import Point, Window
from computer_use.protocol.errors import ComputerUseError, ErrorCode
from computer_use.protocol.requests import Find
from computer_use.runtime.replay.aim import Aim
from computer_use.runtime.replay.marks import Tree
from computer_use.trace.recording import Aimed, RecordedStep


def source_of(step: RecordedStep, fields: dict[str, Any], tree: Tree, windows: list[Window]) -> Aim | None:
    """`None` for an action that names no element and does not go to the focus."""
    intents = [intent for intent in step.intents if intent.kind != "activate"]
    aimed = intents[0] if intents else Aimed(element=step.element)
    if ref := fields.get("ref"):
        named = (intent for intent in intents if intent.element and intent.element.id == ref)
        aimed = next(named, Aimed(element=tree.by_id.get(ref) or step.element))
    point = _point(fields, step.virtual_pointer)
    if "option" in fields and not ref:
        # What was recorded is the option, but the request names what holds it.
        if point is None:
            return None
        under = [e for e in tree.elements if e.bounds and e.bounds.holds(point.x, point.y)]
        aimed = Aimed(element=under[-1] if under else None)
    to_focus = step.kind in ("type", "key") and not fields.keys() & {"ref", "keyword", "role", "x"}
    if point is None and aimed.element is None:
        if ref:
            raise ComputerUseError(ErrorCode.UNSUPPORTED, f"The trace does not say what {ref} was.")
        return None
    if not (point or to_focus or fields.keys() & {"ref", "keyword", "role"}):
        return None
    is_placed = aimed.place or not aimed.element or aimed.element.id in tree.by_id
    if not is_placed and fields.keys() & {"keyword", "role"}:
        return None  # The words that found it are all that is known.
    narrowed = fields.keys() & {"within", "nth"}
    query = {name: fields.get(name) for name in ("keyword", "role", "within", "nth")}
    find = Find.of(**query, contains=fields.get("contains", False)) if narrowed else None
    return Aim(aimed, tree, windows, point, find, to_focus)


def destination_of(
    step: RecordedStep, fields: dict[str, Any], tree: Tree, windows: list[Window]
) -> Aim | None:
    aimed = next((intent.destination for intent in step.intents if intent.destination), None)
    named = fields.keys() & {"to_ref", "to_keyword"}
    # A delta holds wherever the drag starts, unless it is in a picture's pixels.
    if step.kind != "drag" or not (named or fields.keys() & {"to_x", "screenshot"}):
        return None
    point = None if named or aimed is None else aimed.point
    if aimed is None or (aimed.element is None and point is None):
        raise ComputerUseError(ErrorCode.UNSUPPORTED, "The trace does not say where the drag ended.")
    return Aim(aimed, tree, windows, point)


def _point(fields: dict[str, Any], on_screen: Point | None) -> Point | None:
    if "x" not in fields:
        return None
    if "screenshot" not in fields:
        return Point(x=fields["x"], y=fields["y"])
    if on_screen is None:
        raise ComputerUseError(ErrorCode.UNSUPPORTED, "The trace has its point only in a picture's pixels.")
    return on_screen
