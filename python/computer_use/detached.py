"""Starts processes that are to outlive this one and whatever started it."""

import os
import subprocess
import sys
from collections.abc import Mapping, Sequence
from typing import IO

from computer_use import places

Stream = IO[bytes] | int


def start_detached(
    command: Sequence[str | os.PathLike[str]],
    environ: Mapping[str, str],
    cwd: str | os.PathLike[str] = "/",
    streams: tuple[Stream, Stream, Stream] = (subprocess.DEVNULL,) * 3,
) -> subprocess.Popen[bytes]:
    """It inherits no handle but `streams`, and is told none of our secrets."""
    environ = places.without_secrets(environ)
    stdin, stdout, stderr = streams

    def start(flags: int) -> subprocess.Popen[bytes]:
        return subprocess.Popen(
            command,
            cwd=cwd,
            env=environ,
            stdin=stdin,
            stdout=stdout,
            stderr=stderr,
            start_new_session=True,
            creationflags=flags,
        )

    if sys.platform == "win32":
        # With no console at all, the Python that a virtual environment's stub starts would open one.
        flags = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
        try:
            return start(flags | subprocess.CREATE_BREAKAWAY_FROM_JOB)
        except PermissionError:
            return start(flags)  # Our job lets nothing leave it.
    return start(0)
