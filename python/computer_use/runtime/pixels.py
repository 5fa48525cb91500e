"""Points that were given as pixels of a screenshot."""

from typing import Any, TypeVar

from computer_use.protocol.errors import ComputerUseError, ErrorCode
from computer_use.protocol.requests import Acting, Action, Drag
from computer_use.protocol.steps import TARGET_FIELDS
from computer_use.runtime import screenshots
from computer_use.runtime.context import Context

ActingT = TypeVar("ActingT", bound=Acting)


def in_screen_units(context: Context, action: ActingT) -> ActingT:
    """With no target of its own, it gets the window that the picture was of, or that is under the point."""
    if not isinstance(action, Action) or (picture := action.screenshot) is None:
        return action
    if action.x is None or action.y is None:
        raise ComputerUseError(ErrorCode.INVALID_ACTION_INPUT, "--screenshot goes with a point: --x and --y.")
    point, window_id = screenshots.to_screen(context, picture, action.x, action.y)
    update: dict[str, Any] = {"x": point.x, "y": point.y, "screenshot": None}
    if isinstance(action, Drag) and action.to_ref is None and action.to_keyword is None:
        x = action.x + (action.delta_x or 0) if action.to_x is None else action.to_x
        y = action.y + (action.delta_y or 0) if action.to_y is None else action.to_y
        end, _ = screenshots.to_screen(context, picture, x, y)
        update |= {"to_x": end.x, "to_y": end.y, "delta_x": None, "delta_y": None}
    if all(getattr(action, field) is None for field in TARGET_FIELDS):
        if window_id is None and (window := context.adapter.window_at(point)):
            window_id = window.id
        if window_id is None:
            raise ComputerUseError(ErrorCode.TARGET_NOT_FOUND, "There is no window at that point.")
        update["window"] = window_id
    return action.model_copy(update=update)
