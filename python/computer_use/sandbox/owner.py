"""The caller's side of a sandbox. The desktop itself belongs to a keeper process."""

import os
import shutil
import signal
import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from multiprocessing import Pipe
from pathlib import Path
from typing import Self

from computer_use.protocol.errors import ComputerUseError, ErrorCode
from computer_use.sandbox.sweep import sweep

_SI_KERNEL = 0x80


class Sandbox:
    """A private X display, session bus, accessibility bus and window manager.

    Programs started with `environ` appear on it, and are ended when the `with` block is left.
    """

    def __init__(self, environ: Mapping[str, str] | None = None, size: tuple[int, int] = (1280, 900)) -> None:
        self._outer = dict(os.environ if environ is None else environ)
        self._size = size
        self._shared_fds: list[int] = []
        #: The whole environment for programs inside. Empty until the sandbox is entered.
        self.environ: dict[str, str] = {}

    def __enter__(self) -> Self:
        _require_linux()
        self._link, theirs = Pipe()
        with theirs:
            self._keeper = subprocess.Popen(
                [sys.executable, "-P", "-m", "computer_use.sandbox.keeper", str(theirs.fileno())],
                env={**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)},
                pass_fds=[theirs.fileno(), *self._shared_fds],
                # A signal to our whole group must leave the keeper to clean up.
                process_group=0,
            )
        try:
            self.environ = self._ask((self._outer, self._size))
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        # Closing would not be enough: a fork of this process may hold the link open.
        self._tell(None)
        self._link.close()
        if self._keeper.wait() < 0 and self.environ:
            sweep(Path(self.environ["XDG_RUNTIME_DIR"]), owner=os.getpid())

    def _run(self, command: Sequence[str]) -> int:
        if sys.platform == "linux":
            awaited = {signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGCHLD}
            mask = signal.pthread_sigmask(signal.SIG_BLOCK, awaited)
            try:
                self._ask((list(command), os.getpgrp(), self._shared_fds))
                while (status := self._keeper.poll()) is None:
                    # The timeout matters only if another thread takes the SIGCHLD.
                    received = signal.sigtimedwait(awaited, 1)
                    if received is None or received.si_signo == signal.SIGCHLD:
                        continue
                    # The terminal has already sent its Ctrl+C to the command.
                    if (received.si_signo, received.si_code) != (signal.SIGINT, _SI_KERNEL):
                        self._tell(received.si_signo)
            finally:
                signal.pthread_sigmask(signal.SIG_SETMASK, mask)
            return status if status >= 0 else 128 - status
        raise _needs_linux()

    def _tell(self, message: object) -> None:
        with suppress(OSError):
            self._link.send(message)

    def _ask(self, request: object) -> dict[str, str]:
        self._tell(request)
        try:
            reply: dict[str, str] | ComputerUseError = self._link.recv()
        except (EOFError, OSError):
            reply = ComputerUseError(
                ErrorCode.DESKTOP_UNAVAILABLE, "The sandbox ended while it was starting."
            )
        if isinstance(reply, ComputerUseError):
            raise reply
        return reply


def run(command: Sequence[str]) -> int:
    """Run `command` in a new sandbox and return its exit status, or 128+N if signal N ended it."""
    _require_linux()
    if not command:
        raise ComputerUseError(ErrorCode.INVALID_ACTION_INPUT, "Name a command: sandbox -- COMMAND.")
    if shutil.which(command[0]) is None:
        raise ComputerUseError(
            ErrorCode.INVALID_ACTION_INPUT,
            f'Command "{command[0]}" was not found or is not executable.',
            {"command": command[0]},
        )
    sandbox = Sandbox()
    sandbox._shared_fds = _inherited_fds()
    with sandbox:
        return sandbox._run(command)


def _require_linux() -> None:
    if sys.platform != "linux":
        raise _needs_linux()


def _needs_linux() -> ComputerUseError:
    message = "The sandbox needs Linux. Use a virtual machine or a container here."
    return ComputerUseError(ErrorCode.UNSUPPORTED, message)


def _inherited_fds() -> list[int]:
    """What the shell opened for the command besides stdio, as in `3>log` or `<(...)`."""
    fds = []
    for fd in [int(entry.name) for entry in Path("/proc/self/fd").iterdir()]:
        with suppress(OSError):
            if fd > 2 and os.get_inheritable(fd):
                fds.append(fd)
    return fds
