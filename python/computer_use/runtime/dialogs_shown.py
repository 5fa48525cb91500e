"""Which dialogs a session has been shown, kept where the next daemon finds it."""

import json
import threading
from contextlib import suppress
from pathlib import Path

from computer_use import places

APPS_REMEMBERED = 64
SESSIONS_REMEMBERED = 64
_EVERY_APP = -1


class DialogsShown:
    """By pid: the refs of the modal dialogs that the caller knows of. `None` if it has never looked."""

    def __init__(self, file: Path | None = None) -> None:
        self._file, self._lock = file, threading.Lock()
        self._known: dict[int, set[str]] = {}
        try:
            if file:
                self._known = {int(pid): set(refs) for pid, refs in json.loads(file.read_bytes())}
        except FileNotFoundError:
            pass
        except (OSError, ValueError, TypeError):
            self._known = {_EVERY_APP: set()}  # What was shown is lost, so every dialog counts as unseen.

    def get(self, pid: int) -> set[str] | None:
        return self._known.get(pid, self._known.get(_EVERY_APP))

    def put(self, pid: int, refs: set[str]) -> None:
        with self._lock:
            known = dict(self._known)
            has_changed = known.pop(pid, None) != refs
            self._known = dict([*known.items(), (pid, refs)][-APPS_REMEMBERED:])
            if self._file and has_changed:
                with suppress(OSError):
                    self._save(self._file)

    def _save(self, file: Path) -> None:
        if not file.exists():
            places.make_private_folder(file.parent)
            newest_first = sorted(file.parent.iterdir(), key=lambda it: -it.stat().st_mtime)
            for old in newest_first[SESSIONS_REMEMBERED:]:
                old.unlink(missing_ok=True)
        file.write_text(json.dumps([(pid, sorted(refs)) for pid, refs in self._known.items()]), "utf-8")
