"""Text that is only drawn."""

from computer_use import extras
from computer_use.adapters import ocr
from computer_use.protocol.elements import Bounds, Window
from computer_use.protocol.pictures import DrawnText
from computer_use.runtime.blanking import Censor
from computer_use.runtime.context import Context


def read_drawn(context: Context, window_ids: list[int]) -> list[DrawnText]:
    """The text in these windows and their open menus, each window's in reading order."""
    extras.OCR.load()
    windows = {window.id: window for window in context.adapter.windows() if window.id in window_ids}
    front = next(iter(windows), None)
    wanted = (windows[window_id] for window_id in window_ids if window_id in windows)
    return [text for window in wanted for text in _read(context, window, popups=window.id == front)]


def _read(context: Context, window: Window, *, popups: bool) -> list[DrawnText]:
    censor = Censor(context, for_text=True)
    capture = censor.capture(window, dialogs=False, popups=popups)
    censor.require_shown(window)
    area, size, pages, key = capture.area, capture.size, context.desktop.pages, (window.pid, window.id)
    scale = max(1, round(size[0] / area.width))
    page = pages.put(key, ocr.read(capture.rgb(), size, pages.get(key)))
    return [
        DrawnText(
            window=window.id,
            text=text,
            bounds=Bounds(
                x=area.x + box.left // scale,
                y=area.y + box.top // scale,
                width=max(1, (box.right - box.left) // scale),
                height=max(1, (box.bottom - box.top) // scale),
            ),
        )
        for box, text in page.labels
    ]
