"""The `computer-use` command: a thin client that hands its arguments to the daemon.

Importing click and pydantic takes many times longer than a command does, so this does neither
unless the command has to run here.
"""

import io
import os
import sys

from computer_use.daemon import client

_EINVAL = 22


def _answer(arguments: list[str]) -> tuple[int, bytes]:
    try:
        # A word that only looks like the flag costs time and nothing else: the full parser has the last word.
        if "--no-daemon" not in arguments and (answer := client.ask(arguments)):
            return answer
        from computer_use.cli.local import run_here

        return run_here(arguments)
    except client.DaemonDied:
        from computer_use.cli.local import daemon_died

        return daemon_died(arguments)


def main() -> None:
    if sys.platform == "win32":
        # Pipes there default to a legacy code page.
        for stream in (sys.stdin, sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(encoding="utf-8", errors=stream.errors)
    try:
        status, output = _answer(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
    try:
        sys.stdout.buffer.write(output)
        sys.stdout.flush()
    except OSError as error:
        # Windows calls a pipe that has been closed an invalid argument.
        if not isinstance(error, BrokenPipeError) and error.errno != _EINVAL:
            raise
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    sys.exit(status)
