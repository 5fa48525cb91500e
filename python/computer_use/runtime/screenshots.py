"""Screenshots as the pipeline uses them: kept with a trace, and pointed at."""

import secrets
from contextlib import suppress
from pathlib import Path
from typing import Any

from computer_use import places
from computer_use.adapters.pictures import Capture, layers
from computer_use.protocol.elements import Point, Window
from computer_use.protocol.errors import ComputerUseError, ErrorCode
from computer_use.protocol.requests.pictures import DEFAULT_MAX_SIZE
from computer_use.runtime.blanking import Censor
from computer_use.runtime.context import Context
from computer_use.runtime.session import Transform
from computer_use.trace.writer import unwritable_as_error
from computer_use.whole_files import write_whole


def remember(context: Context, capture: Capture, window: Window | None) -> str:
    """Gives a picture the id by which its pixels can be pointed at."""
    screenshot_id, shown = f"s{secrets.token_hex(4)}", [layer.window for layer in capture.layers]
    context.desktop.transforms.put(screenshot_id, Transform(capture.area, *capture.size, window, shown))
    return screenshot_id


def to_screen(context: Context, screenshot_id: str, x: int, y: int) -> tuple[Point, int | None]:
    """Where a pixel is on the screen now, and the window that the picture was of."""
    transform = context.desktop.transforms.get(screenshot_id)
    if transform is None:
        raise _stale(f"{screenshot_id!r} is not a screenshot that this process knows.")
    area, width, height, window, shown = transform
    if not (0 <= x < width and 0 <= y < height):
        message = f"The point {x},{y} is outside the screenshot, which is {width} by {height} pixels."
        raise ComputerUseError(ErrorCode.INVALID_ACTION_INPUT, message, {"delivered": "no"})
    x, y = area.x + int((x + 0.5) * area.width / width), area.y + int((y + 0.5) * area.height / height)
    # A dialog or menu moves and closes by itself, and what was under it was never in the picture.
    then = next((it for it in shown if it.bounds.holds(x, y)), window)
    if then is None:
        return Point(x=x, y=y), None
    drawn = (layer.window for layer in layers(context.adapter, window.pid if window else 0))
    now = next((it for it in drawn if (it.id, it.pid) == (then.id, then.pid)), None)
    if now is None:
        raise _stale(f"The window or menu at that point of {screenshot_id} has closed or is minimized.")
    if (now.bounds.width, now.bounds.height) != (then.bounds.width, then.bounds.height):
        raise _stale(f"The window in {screenshot_id} has been resized.")
    point = Point(x=x + now.bounds.x - then.bounds.x, y=y + now.bounds.y - then.bounds.y)
    return point, window.id if window else None


def record(context: Context, window_id: int) -> dict[str, Any] | None:
    """Keeps a picture of a window with the trace, if one can be had."""
    with suppress(ComputerUseError):
        if window := find_window(context, window_id):
            censor = Censor(context)
            capture = censor.capture(window)
            censor.require_shown(window)
            capture.fit(DEFAULT_MAX_SIZE)
            screenshot_id, (width, height) = f"s{secrets.token_hex(4)}", capture.size
            path = keep_with_trace(context, screenshot_id, capture.png())
            size = {"width": width, "height": height, "area": capture.area.as_json()}
            return {"id": screenshot_id, "path": f"{path.parent.name}/{path.name}", **size}
    return None


def find_window(context: Context, window_id: int) -> Window | None:
    return next((window for window in context.adapter.windows() if window.id == window_id), None)


def keep_with_trace(context: Context, screenshot_id: str, png: bytes) -> Path:
    trace = context.session.trace
    path = trace.path.parent / trace.id / f"{screenshot_id}.png"
    with unwritable_as_error(path):
        places.make_private_folder(path.parent)
        write_whole(path, png)
    return path


def _stale(why: str) -> ComputerUseError:
    return ComputerUseError(ErrorCode.STALE_REF, f"{why} Take another screenshot.", {"delivered": "no"})
