"""The traces folder, and which of its files a caller means."""

import os
import re
import stat
from contextlib import suppress
from pathlib import Path

from computer_use.protocol.errors import ComputerUseError, ErrorCode

SUFFIX = ".jsonl"

_ID = re.compile(r"\w[\w.-]{0,199}", re.ASCII)


def is_id(text: str) -> bool:
    """An id is one plain file name, so it cannot lead out of the folder."""
    return _ID.fullmatch(text) is not None


def trace_path(state_folder: Path, trace_id: str) -> Path:
    return state_folder / "traces" / f"{trace_id}{SUFFIX}"


def all_traces(state_folder: Path) -> list[Path]:
    """Those that hold anything, the most recently written first."""
    found = []
    for path in (state_folder / "traces").glob(f"*{SUFFIX}"):
        with suppress(OSError):
            status = path.stat()
            if is_id(path.stem) and stat.S_ISREG(status.st_mode) and status.st_size:
                found.append((status.st_mtime_ns, path))
    return [path for _, path in sorted(found, reverse=True)]


def find_trace(state_folder: Path, trace_id: str | None = None) -> Path:
    """The trace with this id, or with none the most recently written."""
    if trace_id is None:
        if paths := all_traces(state_folder):
            return paths[0]
        raise ComputerUseError(ErrorCode.TRACE_NOT_FOUND, f"There is no trace in {state_folder} yet.")
    if is_id(trace_id) and (path := trace_path(state_folder, trace_id)).exists():
        return path
    message = f"There is no trace {trace_id[:200]!r} in {state_folder}. `trace list` shows those there are."
    raise ComputerUseError(ErrorCode.TRACE_NOT_FOUND, message)


def locate(state_folder: Path, cwd: Path, trace: str | os.PathLike[str]) -> Path:
    """A trace by its id, or any trace file by its path."""
    text = os.fspath(trace)
    if not (is_id(text) and trace_path(state_folder, text).exists()):
        with suppress(OSError, ValueError):
            if text and (cwd / text).exists():
                return cwd / text
    return find_trace(state_folder, text.removesuffix(SUFFIX))
