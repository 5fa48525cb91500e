"""Starts, finds and stops the daemon."""

import os
import subprocess
import sys
import threading
from collections.abc import Mapping
from contextlib import closing, suppress
from pathlib import Path

import psutil
from filelock import FileLock

from computer_use import places
from computer_use.daemon import transport, wire
from computer_use.detached import start_detached
from computer_use.protocol.errors import ComputerUseError, ErrorCode

STARTS_WITHIN = 20
STOPS_WITHIN = 5


def running_pid(environ: Mapping[str, str]) -> int | None:
    with (
        suppress(OSError),
        closing(transport.connect(places.daemon_stem(environ), STOPS_WITHIN)) as connection,
    ):
        return transport.peer_of(connection)
    return None


def stop(environ: Mapping[str, str]) -> int | None:
    """Lets commands in flight finish, for a while. Returns the pid of the daemon that there was."""
    pid = running_pid(environ)
    if pid is not None:
        with suppress(psutil.NoSuchProcess):
            daemon, stem = psutil.Process(pid), places.daemon_stem(environ)
            try:
                with closing(transport.connect(stem, STOPS_WITHIN)) as connection:
                    transport.send_request(connection, wire.LEAVE)
                    # It holds this lock for as long as it listens.
                    with FileLock(stem + ".lock").acquire(STOPS_WITHIN, poll_interval=0.005):
                        pass
            except TimeoutError:
                daemon.kill()
            except OSError:
                pass  # It was leaving already.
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
    # -P keeps the working folder off the import path.
    command = [sys.executable, "-P", "-m", "computer_use.cli.resident"]
    with log.open("wb") as errors:
        daemon = start_detached(command, os.environ, streams=(subprocess.DEVNULL, subprocess.PIPE, errors))
    assert daemon.stdout is not None
    # Windows cannot wait on such a pipe with a deadline.
    patience = threading.Timer(STARTS_WITHIN, daemon.kill)
    patience.start()
    try:
        with daemon.stdout as pipe:
            is_ready = wire.READY in pipe
    finally:
        patience.cancel()
    if not is_ready or running_pid(os.environ) is None:
        daemon.kill()
        raise OSError(f"see {log}")
    daemon.returncode = 0  # It is meant to outlive us, so there is nothing to warn of.
