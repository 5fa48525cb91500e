"""What a vision model is shown, and whether that still holds when it answers."""

import time
from dataclasses import dataclass

from computer_use.agents.run import FATAL, Run
from computer_use.protocol.elements import Window
from computer_use.protocol.errors import ComputerUseError, ErrorCode
from computer_use.protocol.pictures import Picture
from computer_use.protocol.requests import Screenshot
from computer_use.runtime import screenshot_command, screenshots
from computer_use.runtime.blanking import Censor
from computer_use.runtime.subjects import LOOK_AGAIN

LONGEST_WAIT = 5.0
_REFUSALS = (ErrorCode.POLICY_BLOCKED, ErrorCode.CONFIRMATION_REQUIRED)


@dataclass(frozen=True)
class Sight:
    run: Run
    request: Screenshot
    picture: Picture
    #: The window that it is of, or `None` for the screen.
    window: Window | None
    #: Front first, pop-ups included.
    shown: list[Window]
    focused: Window | None

    def require_same_window_at(self, x: int, y: int) -> None:
        """A window that came forward while the model was thinking must not get its click."""
        if self.window:
            return
        picture, area = self.picture, self.picture.area
        point, _ = screenshots.to_screen(self.run.context(), picture.id, x, y)
        spot = area.x + int((x + 0.5) / picture.scale), area.y + int((y + 0.5) / picture.scale)
        then = next((window for window in self.shown if window.bounds.holds(*spot)), None)
        now = self.run.adapter.window_at(point)
        if now and not (then and then.pid == now.pid and self._shows(now)):
            raise _outdated("Another window has come in front of that point")

    def require_same_focus(self, now: Window) -> None:
        if not self._shows(now) or (self.focused and self.focused.id != now.id):
            raise _outdated("Another window has taken the keyboard")

    def shows_dialog(self, title: str) -> bool:
        return any(window.title == title for window in self.shown) or not self.has_changed()

    def has_changed(self) -> bool:
        try:
            capture = Censor(self.run.context()).capture(self.window)
        except ComputerUseError:
            return True
        capture.fit(self.request.max_size)
        return capture.png() != self.picture.png

    def wait_for_change(self) -> None:
        adapter, end = self.run.adapter, time.monotonic() + LONGEST_WAIT
        while not self.has_changed() and time.monotonic() < end:
            self.run.require_time()
            adapter.activity(0, adapter.activity(0), 2 * LOOK_AGAIN)

    def _shows(self, window: Window) -> bool:
        return any(shown.id == window.id for shown in self.shown)


def focused_window(run: Run) -> Window | None:
    return next((window for window in run.adapter.windows() if window.active), None)


def look(run: Run, app: str | None, max_size: int, *, keep: bool = False) -> Sight:
    """At the app or, while it shows no window, at the screen, where policy blanks all other apps."""
    context, request = run.context(), Screenshot.of(app=app, max_size=max_size)
    try:
        _, picture = screenshot_command.take(context, request, keep=keep or context.screenshots)
    except ComputerUseError as error:
        if app is None or error.code in FATAL + _REFUSALS:
            raise
        return look(run, None, max_size, keep=keep)
    transform = context.desktop.transforms.get(picture.id)
    assert transform is not None
    return Sight(run, request, picture, transform.window, transform.shown, focused_window(run))


def _outdated(what: str) -> ComputerUseError:
    return ComputerUseError(ErrorCode.STALE_REF, f"{what} since the screenshot.", {"delivered": "no"})
