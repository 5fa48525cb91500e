"""Which of today's windows a recorded one is."""

from computer_use.protocol.elements import Target, Window
from computer_use.protocol.errors import ComputerUseError, ErrorCode
from computer_use.runtime import identity
from computer_use.runtime.context import Context


class Windows:
    def __init__(self, context: Context) -> None:
        self._context = context
        #: From a recorded pid and window id to today's.
        self._met: dict[tuple[int, int], tuple[int, int]] = {}

    def note(self, recorded: Target, pid: int, window_id: int) -> None:
        self._met[recorded.pid, recorded.window_id] = (pid, window_id)

    def find(self, recorded: Target, *, is_dialog: bool, title_part: str | None) -> Window:
        """`title_part` is what the recorded command asked the title to hold."""
        everything = self._context.adapter.windows()
        known = self._met.get((recorded.pid, recorded.window_id))
        if same := next((window for window in everything if (window.pid, window.id) == known), None):
            return same
        # Two windows of one process are not replayed in one.
        others = {live for (pid, _), live in self._met.items() if pid == recorded.pid}
        pids = {pid for pid, _ in others} & {window.pid for window in everything}
        windows = [
            window
            for window, app in identity.running(self._context, everything)
            if app.app_id == recorded.app_id
            and (window.pid, window.id) not in others
            and (not pids or window.pid in pids)
            and (title_part or "").casefold() in window.title.casefold()
        ]
        by_title = [window for window in windows if window.title == recorded.window_title]
        windows = by_title or [window for window in windows if not is_dialog and window.owner is None]
        if len(windows) == 1:
            return windows[0]
        if windows:
            message = f"{len(windows)} windows of {recorded.app} could be the recorded one. Close the others."
            raise ComputerUseError(ErrorCode.AMBIGUOUS_TARGET, message)
        message = f"{recorded.app} has no window like {recorded.window_title!r}. `open` starts an app."
        raise ComputerUseError(ErrorCode.TARGET_NOT_FOUND, message)
