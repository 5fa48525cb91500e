"""Which window a launch has brought about."""

import re
import time
from pathlib import Path

from computer_use.adapters.launch import Launch
from computer_use.adapters.launch.base import work_done_by
from computer_use.protocol.elements import Window
from computer_use.runtime import identity
from computer_use.runtime.context import Context
from computer_use.runtime.identity import Identity

#: A window that is only likely to be the one is taken once its app has been idle this long.
IDLE_FOR = 1.5
#: Some apps are never idle. The app's own window is taken anyway once it has stood this long.
BUSY_FOR = 8.0
#: Seconds of processor time that an idle app may use in `IDLE_FOR`, for a blinking caret and the like.
_IDLE_WORK = 0.1


def is_the_app(owner: Identity, app: Identity) -> bool:
    # One that is installed out of the way is known, once it runs, only by its ids.
    return owner.app_id == app.app_id or (not owner.facts.is_known and owner.answers_to(app.app_id))


def names_file(title: str, path: Path) -> bool:
    """By its whole name, or without its extension: `a.txt` is not in `data.txt`."""
    name = f"(?:{re.escape(path.name)}|{re.escape(path.stem)})"
    return re.search(rf"(?<![\w.-]){name}(?![\w-]|\.\w)", title) is not None


class Arrival:
    def __init__(
        self,
        context: Context,
        app: Identity,
        path: Path | None,
        earlier: list[Window],
        *,
        is_page: bool = False,
    ) -> None:
        #: A page may have the same title as the one that its window showed before.
        self._is_page = is_page
        self._context, self._app, self._path = context, app, path
        self._titles = {window.id: window.title for window in earlier}
        self._pids = {window.pid for window in earlier}
        self._likely: tuple[int, str] | None = None
        #: Whether some window may yet turn out to be the one.
        self.is_under_way = False
        self._since = self._idle_since = self._work = 0.0

    def window(self, launch: Launch) -> Window | None:
        """The window, as soon as it is certain or nothing better is to be expected."""
        path, handed_over = self._path, launch.process.poll() == 0
        likely: list[tuple[Window, bool]] = []
        running = identity.running(self._context, self._context.adapter.windows())
        for window, owner in sorted(running, key=lambda pair: pair[0].owner is not None):
            is_new, is_own = window.id not in self._titles, is_the_app(owner, self._app)
            has_changed = self._titles.get(window.id) != window.title
            shows_file = path is not None and names_file(window.title, path)
            is_ours = is_own or (is_new and launch.has_started(window.pid))
            if is_ours and has_changed and (shows_file or (path is None and is_own and window.owner is None)):
                return window
            # A running instance may go by another name than the launcher that handed the file to it.
            is_heir = window.pid in self._pids and shows_file and (is_new or (handed_over and has_changed))
            if is_heir or (is_ours and (has_changed or (handed_over and (shows_file or self._is_page)))):
                likely.append((window, is_own))
        # Ours before another's that merely has the name; then a new window before one that was there.
        likely.sort(key=lambda pair: (not launch.has_started(pair[0].pid), pair[0].id in self._titles))
        self.is_under_way = bool(likely)
        return likely[0][0] if likely and self._has_settled(*likely[0]) else None

    def _has_settled(self, window: Window, is_own: bool) -> bool:
        """Until then it may be a splash, a start centre, or a frame whose document is still loading."""
        now, work = time.monotonic(), work_done_by(window.pid)
        if self._likely != (window.id, window.title):
            self._likely, self._since = (window.id, window.title), now
        if self._since == now or work - self._work > _IDLE_WORK:
            self._idle_since, self._work = now, work
        return now - self._idle_since >= IDLE_FOR or (is_own and now - self._since >= BUSY_FOR)
