"""What the command does when no daemon has taken its arguments."""

import os
from pathlib import Path

from computer_use.cli.invocation import Elsewhere, Invocation
from computer_use.cli.output import failure
from computer_use.cli.run import run
from computer_use.daemon import client, control
from computer_use.protocol.caller import Caller
from computer_use.protocol.errors import ComputerUseError, ErrorCode

#: A daemon may be leaving, for being idle or outdated, just as it is reached.
ATTEMPTS = 3


def run_here(arguments: list[str]) -> tuple[int, bytes]:
    try:
        invocation = Invocation(Caller.current())
    except FileNotFoundError:
        error = ComputerUseError(
            ErrorCode.INVALID_CONFIG, "The working folder has been deleted. Change to another."
        )
        return failure(Invocation(Caller(frozenset(), Path(), os.environ)), error)
    try:
        return run(arguments, invocation)
    except Elsewhere:
        pass
    try:
        for _ in range(ATTEMPTS):
            control.ensure_running()
            if answer := client.ask(arguments):
                return answer
        message = "The daemon does not answer. Run `computer-use daemon stop`, or add --no-daemon."
        raise ComputerUseError(ErrorCode.DESKTOP_UNAVAILABLE, message, {"delivered": "no"})
    except ComputerUseError as error:
        return failure(invocation, error)


def daemon_died(arguments: list[str]) -> tuple[int, bytes]:
    invocation = Invocation(Caller.current(), command="action.run")
    invocation.options["pretty"] = "--pretty" in arguments
    message = (
        "The daemon ended in the middle of the command. Observe the app; do not repeat an action blindly."
    )
    return failure(invocation, ComputerUseError(ErrorCode.OUTCOME_UNKNOWN, message, {"delivered": "unknown"}))
