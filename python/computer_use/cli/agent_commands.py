"""`agent start` and `agent route`. They run in the caller's process, and have exit codes of their own."""

import signal
import traceback
from collections.abc import Callable

import click

from computer_use.cli import agent_runs
from computer_use.cli.invocation import Invocation
from computer_use.cli.suggestions import FILE
from computer_use.cli.tree import Command, Group
from computer_use.protocol.errors import ComputerUseError, ErrorCode

Report = Callable[[Invocation, ComputerUseError], int]


class _Loop(Command):
    """Whatever goes wrong, usage included, is told through `report`."""

    def __init__(self, name: str, run: Callable[..., int], report: Report, *params: click.Parameter) -> None:
        shared = [
            click.Option(["--config"], type=FILE, help="The model server. [default: ~/.ui-tars-cli.json]"),
            click.Option(["--timeout-ms"], type=click.IntRange(1), help="For each request to the model."),
        ]
        super().__init__(
            name, f"agent.{name}", [*params, *shared], callback=click.pass_obj(run), help=run.__doc__
        )
        self._report = report

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.obj.require_own_process()
        ctx.obj.options["no_daemon"] = True
        try:
            return super().parse_args(ctx, args)
        except click.UsageError as error:
            ctx.meta["misuse"] = f"{error.format_message()} See --help."
            return []

    def invoke(self, ctx: click.Context) -> int:
        signal.signal(signal.SIGTERM, signal.default_int_handler)  # It is how a host stops a command.
        try:
            if "misuse" in ctx.meta:
                raise ComputerUseError(ErrorCode.INVALID_ACTION_INPUT, ctx.meta["misuse"])
            return int(super().invoke(ctx))
        except ComputerUseError as error:
            return self._report(ctx.obj, error)
        except KeyboardInterrupt:
            return self._report(ctx.obj, ComputerUseError(ErrorCode.STOPPED, "The user interrupted the run."))
        except Exception as error:
            traceback.print_tb(error.__traceback__)  # Its message could hold the key.
            message = f"This is a bug in computer-use: {type(error).__name__}."
            return self._report(ctx.obj, ComputerUseError(ErrorCode.UNEXPECTED_ERROR, message))


def _choice(*words: str) -> click.Choice[str]:
    return click.Choice(words, case_sensitive=False)


def _set_format(context: click.Context, _: click.Parameter, value: str | None) -> None:
    context.obj.options |= {"format": value} if value else {}


def define_in(root: Group) -> None:
    agent = Group("agent", "agent", [], help="Let a model do a task. It needs the agent extra.")
    root.add_command(agent)
    start = [
        click.Option(["-q", "--query"], required=True, help="The task, in words."),
        click.Option(
            ["-o", "--output"],
            type=_choice("text", "json"),
            callback=_set_format,
            is_eager=True,
            expose_value=False,
            help="json is a line for each event.",
        ),
        click.Option(
            ["-t", "--target"],
            type=_choice("nut-js", "adb"),
            default="nut-js",
            help="nut-js is the local desktop. adb is not supported.",
        ),
        click.Option(
            ["--max-loops"],
            type=click.IntRange(1),
            default=100,
            show_default=True,
            help="The most screenshots.",
        ),
        click.Option(
            ["--coordinates"],
            type=_choice("relative", "resized"),
            help="The model's unit, if its name does not tell.",
        ),
        click.Option(["--app"], help="Show the model only this app, and let it use no other."),
    ]
    route = [
        click.Option(["--task"], type=FILE, required=True, help="The target, goal and success checks."),
        click.Option(
            ["--decider"], type=_choice("jev", "openai"), help="openai is any compatible chat model."
        ),
        click.Option(["--stage"], metavar="GOAL", help="What to do next, after a handoff."),
        click.Option(["--checkpoint"], type=FILE, help="The output of the run that was handed off."),
    ]
    agent.add_command(_Loop("start", agent_runs.start, agent_runs.start_failed, *start))
    agent.add_command(_Loop("route", agent_runs.route, agent_runs.route_failed, *route))
