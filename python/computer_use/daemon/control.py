"""Starts, finds and stops the daemon."""

import os
import select
import socket
import struct
import subprocess
import sys
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import psutil
from filelock import FileLock

from computer_use import places
from computer_use.protocol.errors import ComputerUseError, ErrorCode

STARTS_WITHIN = 20
STOPS_WITHIN = 5

# From <sys/un.h> and <sys/ucred.h> on macOS.
_SOL_LOCAL, _LOCAL_PEERCRED, _LOCAL_PEERPID, _XUCRED_SIZE = 0, 1, 2, 76


def peer_of(connection: socket.socket) -> tuple[int, int]:
    """The pid and uid at the other end, from the kernel."""
    if sys.platform == "linux":
        pid, uid, _ = struct.unpack("iII", connection.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 12))
    else:
        pid = connection.getsockopt(_SOL_LOCAL, _LOCAL_PEERPID)
        _, uid = struct.unpack_from("II", connection.getsockopt(_SOL_LOCAL, _LOCAL_PEERCRED, _XUCRED_SIZE))
    return pid, uid


def running_pid(environ: Mapping[str, str]) -> int | None:
    with suppress(OSError), socket.socket(socket.AF_UNIX) as connection:
        connection.settimeout(STOPS_WITHIN)
        connection.connect(places.daemon_stem(environ) + ".sock")
        return peer_of(connection)[0]
    return None


def stop(environ: Mapping[str, str]) -> int | None:
    """Lets commands in flight finish, for a while. Returns the pid of the daemon that there was."""
    pid = running_pid(environ)
    if pid is not None:
        with suppress(psutil.NoSuchProcess):
            daemon = psutil.Process(pid)
            daemon.terminate()
            try:
                # It holds this lock for as long as it lives.
                with FileLock(places.daemon_stem(environ) + ".lock").acquire(
                    STOPS_WITHIN, poll_interval=0.005
                ):
                    pass
            except TimeoutError:
                daemon.kill()
    return pid


def ensure_running() -> None:
    try:
        stem = places.daemon_stem(os.environ)
        # Commands that race to start it take turns, and all but the first find it running.
        with FileLock(stem + ".start").acquire(STARTS_WITHIN, poll_interval=0.01):
            if running_pid(os.environ) is None:
                _start(Path(stem + ".log"))
    except OSError as error:
        message = f"The daemon could not be started ({error}). --no-daemon runs a command without it."
        raise ComputerUseError(ErrorCode.DESKTOP_UNAVAILABLE, message, {"delivered": "no"}) from None


def _start(log: Path) -> None:
    environ = places.without_secrets(os.environ)
    with log.open("wb") as errors:
        # -P keeps the working folder off the import path.
        command = [sys.executable, "-P", "-m", "computer_use.cli.resident"]
        daemon = subprocess.Popen(
            command,
            cwd="/",
            env=environ,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=errors,
            start_new_session=True,
        )
    assert daemon.stdout is not None
    with daemon.stdout as pipe:
        # It closes the pipe once it is listening, or by exiting.
        if not select.select([pipe], [], [], STARTS_WITHIN)[0] or running_pid(os.environ) is None:
            daemon.kill()
            raise OSError(f"see {log}")
    daemon.returncode = 0  # It is meant to outlive us, so there is nothing to warn of.
