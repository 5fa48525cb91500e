"""Two small processes that do what this one cannot once it has gone."""

import os
import subprocess
import sys
import threading
import weakref
from contextlib import suppress
from pathlib import Path

from computer_use.detached import start_detached


def python(code: str) -> list[str]:
    """It runs this copy of the package, whatever the working folder and the environment hold."""
    folder = str(Path(__file__).parents[2])
    return [sys.executable, "-I", "-S", "-c", f"import sys; sys.path.append({folder!a}); {code}"]


#: On X11 the clipboard's contents live only as long as the process that owns them.
CLIPBOARD_HOLDER = python("from computer_use._core import hold_clipboard; hold_clipboard()")

_RECOVER = "from computer_use._core import Desktop; Desktop(*sys.argv[1:], [], bool).recover_input()"
# The shell is in the background and costs nothing until its input ends. Python starts only if there is work.
_WATCH = 'exec 3<&0; lock=$1; shift; (read -r _ <&3; [ -s "$lock" ] && exec "$@") &'


class Watchdog:
    """Releases keys and buttons as soon as this process is killed in the middle of a gesture."""

    def __init__(self, backend: str, ref_counter: Path, lock: str | Path, stop_flag: str) -> None:
        if sys.platform == "win32":
            watch = python(f"sys.stdin.buffer.read(); {_RECOVER}")
        else:
            watch = ["/bin/sh", "-c", _WATCH, "sh", str(lock), *python(_RECOVER)]
        self._command = [*watch, backend, str(ref_counter), str(lock), stop_flag]
        self._unstarted = threading.Lock()

    def start(self) -> None:
        """Only the first call does anything. If it fails, the next command still releases them."""
        if not self._unstarted.acquire(blocking=False):
            return
        heard, held = os.pipe()
        weakref.finalize(self, os.close, held)
        quiet = subprocess.DEVNULL
        with suppress(OSError), open(heard, "rb") as stdin:  # noqa: PTH123 (it is a descriptor)
            watcher = start_detached(self._command, os.environ, streams=(stdin, quiet, quiet))
            threading.Thread(target=watcher.wait, daemon=True).start()
