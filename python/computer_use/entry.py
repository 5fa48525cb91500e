"""The `computer-use` command: a thin client that hands its arguments to the daemon.

Importing click and pydantic takes many times longer than a command does, so this does neither
unless the command has to run here.
"""

import os
import sys

from computer_use.daemon import client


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
    try:
        status, output = _answer(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
    try:
        sys.stdout.buffer.write(output)
        sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    sys.exit(status)
