"""The process that holds a sandbox: parent of its servers, its command and their orphans.

It is separate from the owner so that it can still clean up after the owner is killed.
The owner sends `(environ, size)`, then perhaps `(command, process group, fds)` and signal numbers
for that command. `None`, or the end of the link, ends the sandbox.
"""

import sys

assert sys.platform == "linux"

import os
import select
import signal
import subprocess
import tempfile
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path

from computer_use.protocol.errors import ComputerUseError, ErrorCode
from computer_use.sandbox.environment import inner_environ
from computer_use.sandbox.prctl import adopt_orphans
from computer_use.sandbox.servers import Servers
from computer_use.sandbox.sweep import sweep


def main(link: Connection) -> int:
    owner = os.getppid()
    signals = _signal_pipe()
    adopt_orphans()
    outer, size = link.recv()
    # Not TMPDIR: sockets go in here, and their paths are limited to 107 bytes.
    folder = Path(tempfile.mkdtemp(prefix="cu-", dir="/tmp"))
    servers = Servers(folder, inner_environ(outer, folder))
    try:
        servers.start(size)
        link.send(servers.environ)
        return _serve(link, signals, servers.environ)
    except ComputerUseError as error:
        link.send(error)
        return 1
    finally:
        sweep(folder, owner=owner, keeper=os.getpid(), last=servers.pids)
        _reap()


def _serve(link: Connection, signals: int, environ: dict[str, str]) -> int:
    command = None
    while True:
        ready, _, _ = select.select([link.fileno(), signals], [], [])
        if signals in ready:
            received = os.read(signals, 1)[0]
            if received != signal.SIGCHLD:
                return 128 + received
            ended = _reap()
            if command and command.pid in ended:
                status = ended[command.pid]
                return status if status >= 0 else 128 - status
            continue
        match link.recv():
            case (arguments, group, fds):
                command = _start(arguments, group, fds, environ)
                link.send({})
            case int(number) if command:
                os.kill(command.pid, number)
            case _:
                return 0


def _start(
    arguments: list[str], group: int, fds: list[int], environ: dict[str, str]
) -> subprocess.Popen[bytes]:
    try:
        # In the owner's process group, the command can use the terminal.
        return subprocess.Popen(arguments, env=environ, process_group=group, pass_fds=fds)
    except OSError as error:
        raise ComputerUseError(
            ErrorCode.INVALID_ACTION_INPUT,
            f'Command "{arguments[0]}" could not be run: {error.strerror}.',
            {"command": arguments[0]},
        ) from None


def _signal_pipe() -> int:
    """A descriptor that yields one byte, the number, for each signal of interest."""
    reader, writer = os.pipe2(os.O_NONBLOCK | os.O_CLOEXEC)
    signal.set_wakeup_fd(writer, warn_on_full_buffer=False)
    for number in (signal.SIGCHLD, signal.SIGTERM, signal.SIGHUP, signal.SIGINT):
        # What `nohup` ignores must stay ignored for the command.
        if number == signal.SIGCHLD or signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, lambda *_: None)
    return reader


def _reap() -> dict[int, int]:
    ended = {}
    with suppress(ChildProcessError):
        while (child := os.waitpid(-1, os.WNOHANG))[0]:
            ended[child[0]] = os.waitstatus_to_exitcode(child[1])
    return ended


if __name__ == "__main__":
    with suppress(EOFError, ConnectionError):  # the owner has gone
        sys.exit(main(Connection(int(sys.argv[1]))))
