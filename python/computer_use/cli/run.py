"""Runs one command line and turns whatever happens into an exit status and output."""

import traceback

import click

from computer_use.cli.commands import root
from computer_use.cli.completion import answer_shell
from computer_use.cli.flags import Shown
from computer_use.cli.invocation import Elsewhere, Invocation, NeedsInput
from computer_use.cli.output import failure, lines, success
from computer_use.protocol.errors import ComputerUseError, ErrorCode


def run(arguments: list[str], invocation: Invocation) -> tuple[int, bytes]:
    """Raises `Elsewhere`, having done nothing, if the command has to run in the other process."""
    try:
        if not arguments:
            answer_shell(root, invocation)
        with root.make_context(
            "computer-use", _spelled_out(arguments), obj=invocation, terminal_width=100
        ) as context:
            answer = root.invoke(context)
        return (answer, b"") if isinstance(answer, int) else success(invocation, answer)
    except Shown as shown:
        return 0, lines(str(shown))
    except ComputerUseError as error:
        return failure(invocation, error)
    except click.ClickException as error:
        code = (
            ErrorCode.UNKNOWN_COMMAND if invocation.command == "unknown" else ErrorCode.INVALID_ACTION_INPUT
        )
        return failure(
            invocation, ComputerUseError(code, f"{error.format_message()} See --help.", {"delivered": "no"})
        )
    except (Elsewhere, NeedsInput):
        raise
    except Exception as error:
        traceback.print_exc()
        message = f"This is a bug in computer-use: {type(error).__name__}: {error}"
        return failure(
            invocation, ComputerUseError(ErrorCode.UNEXPECTED_ERROR, message, {"delivered": "unknown"})
        )


def _spelled_out(arguments: list[str]) -> list[str]:
    return ["version", *arguments[1:]] if arguments[:1] == ["--version"] else list(arguments)
