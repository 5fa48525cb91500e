"""Which trace a command belongs to."""

import hashlib
import os
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from filelock import FileLock

from computer_use import places
from computer_use.protocol.errors import ComputerUseError, ErrorCode
from computer_use.trace.folder import all_traces, find_trace
from computer_use.trace.reader import last_run_in
from computer_use.trace.writer import LOCK_TIMEOUT, new_trace_id, unwritable_as_error
from computer_use.whole_files import write_whole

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
        places.make_private_folder(pointer.parent)
        with FileLock(pointer.with_name("lock"), timeout=LOCK_TIMEOUT):
            if not (trace_id := current()):
                trace_id = new_trace_id()
                write_whole(pointer, trace_id.encode())
            return trace_id


def newest_trace(state_folder: Path, session: str | None = None) -> Path:
    """The named session's trace, or the most recently written of all."""
    if session is None:
        return find_trace(state_folder)
    with suppress(OSError, ValueError):
        trace_id = pointer_path(state_folder, session, state_folder).read_text()
        for path in all_traces(state_folder):
            if path.stem == trace_id:
                return path
    raise ComputerUseError(ErrorCode.TRACE_NOT_FOUND, f"The session {session!r} has no trace yet.")


def last_run(state_folder: Path, session: str | None = None) -> dict[str, Any]:
    """The events of the newest command, in the named session or in any."""
    path = newest_trace(state_folder, session)
    return {"traceId": path.stem, "tracePath": str(path), "events": last_run_in(path)}
