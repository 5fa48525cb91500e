"""Which trace a command belongs to."""

import hashlib
import os
import time
from contextlib import suppress
from pathlib import Path

from filelock import FileLock

from computer_use.trace.writer import LOCK_TIMEOUT, new_trace_id, unwritable_as_error

IDLE_SECONDS = 30 * 60


def pointer_path(state_folder: Path, name: str | None, cwd: Path) -> Path:
    key = f"name:{name}" if name else f"folder:{cwd}"
    return state_folder / "sessions" / hashlib.sha256(os.fsencode(key)).hexdigest()[:24]


def session_trace_id(state_folder: Path, name: str | None, cwd: Path) -> str:
    """A named session keeps its trace. A working folder gets a new one after 30 idle minutes."""
    pointer = pointer_path(state_folder, name, cwd)

    def current() -> str | None:
        with suppress(FileNotFoundError):
            if name or time.time() - pointer.stat().st_mtime < IDLE_SECONDS:
                pointer.touch()
                return pointer.read_text()
        return None

    with unwritable_as_error(state_folder):
        if trace_id := current():
            return trace_id
        pointer.parent.mkdir(0o700, parents=True, exist_ok=True)
        with FileLock(pointer.with_name("lock"), timeout=LOCK_TIMEOUT):
            if not (trace_id := current()):
                trace_id, draft = new_trace_id(), pointer.with_suffix(".new")
                draft.write_text(trace_id)
                draft.replace(pointer)
            return trace_id
