"""`agent start` and `agent route`. They run in the caller's process, and have exit codes of their own."""

import os
import signal
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import click
from pydantic_core import to_json

from computer_use.cli.invocation import Invocation
from computer_use.cli.output import Reply, failure, lines, success, wants_text
from computer_use.cli.tree import Command, Group
from computer_use.protocol.errors import ComputerUseError, ErrorCode

_VISION_EXITS = {"end": 0, "error": 1, "call_user": 2, "user_stopped": 3}
_ROUTER_EXITS = {"done": 0, "handoff": 2, "budget": 1, "error": 1}

Report = Callable[[Invocation, ComputerUseError], int]


class _Loop(Command):
    """Whatever goes wrong, usage included, is told through `report`."""

    def __init__(self, name: str, run: Callable[..., int], report: Report, *params: click.Parameter) -> None:
        shared = [
            click.Option(
                ["--config"], metavar="FILE", help="The model server. [default: ~/.ui-tars-cli.json]"
            ),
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


def _write(output: bytes) -> None:
    try:
        sys.stdout.buffer.write(output)
        sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise KeyboardInterrupt from None  # Nobody is watching any more.


def _tell(invocation: Invocation, event: dict[str, Any]) -> None:
    if not wants_text(invocation):
        _write(to_json(event) + b"\n")
    elif event["event"] == "prediction":
        inputs = ", ".join(f"{name}={value!r}" for name, value in event["action_inputs"].items())
        _write(lines(f"{event['loop']}. {event['action_type']}({inputs}) {event['thought']!r}"))
    elif event["event"] == "done":
        places = (
            f"{name} {event[key]}"
            for name, key in (("screenshot", "screenshotPath"), ("trace", "traceId"))
            if event[key]
        )
        _write(lines("\n".join([f"{event['status']}: {event['summary']!r}", *places])))


def _start(
    invocation: Invocation, query: str, target: str, config: str | None, timeout_ms: int | None, **how: Any
) -> int:
    """Let a UI-TARS-style vision model do a task, by screenshots.

    Exits 0 when it has finished, 1 on an error, 2 if it needs a person, and 3 if it was stopped.
    """
    from computer_use.agents import ModelSettings, run_vision

    if target != "nut-js":
        raise ComputerUseError(
            ErrorCode.UNSUPPORTED, "Only the local desktop can be driven: --target nut-js."
        )
    settings = ModelSettings.load(config, timeout_ms=timeout_ms)
    result = run_vision(
        invocation.context(), query, settings, **how, on_event=lambda it: _tell(invocation, it)
    )
    return _VISION_EXITS[result.status]


def _start_failed(invocation: Invocation, error: ComputerUseError) -> int:
    from computer_use.agents import VisionResult

    error.message = error.message.encode(errors="replace").decode()
    result = VisionResult.of_failure(error)
    with suppress(KeyboardInterrupt):
        for event in result.events():
            _tell(invocation, event)
    return _VISION_EXITS[result.status]


def _route(
    invocation: Invocation,
    task: str,
    decider: str | None,
    stage: str | None,
    checkpoint: str | None,
    config: str | None,
    timeout_ms: int | None,
) -> int:
    """Let a small decision model do a task, choosing among the controls that a window shows.

    Exits 0 once the task's checks pass, 2 on a handoff, and 1 otherwise.
    """
    from computer_use import agents

    wanted, environ = agents.Task.load(task), invocation.caller.environ
    has_only_chat = environ.get("COMPUTER_USE_MODEL") and not environ.get("TYPESAFE_API_KEY")
    chooser: agents.Decider = (
        agents.ChatDecider(agents.ModelSettings.load(config, timeout_ms=timeout_ms))
        if decider == "openai" or (decider is None and (config or has_only_chat))
        else agents.JevDecider(timeout_ms=timeout_ms)
    )
    earlier = None if checkpoint is None else agents.Checkpoint.load(checkpoint)
    result = agents.run_router(invocation.context(), wanted, chooser, stage=stage, checkpoint=earlier)
    data = result.model_dump(mode="json")
    if result.code is None:
        _write(success(invocation, Reply(lambda: data, lambda: f"done\ntrace {result.trace_id}"))[1])
    else:
        error = ComputerUseError(result.code, result.message)
        error.data = data
        _write(failure(invocation, error)[1])
    return _ROUTER_EXITS[result.status]


def _route_failed(invocation: Invocation, error: ComputerUseError) -> int:
    from computer_use.agents import RouteResult

    error.data = RouteResult(status="error").model_dump(mode="json")
    with suppress(KeyboardInterrupt):
        _write(failure(invocation, error)[1])
    return _ROUTER_EXITS["error"]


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
        click.Option(["--task"], metavar="FILE", required=True, help="The target, goal and success checks."),
        click.Option(
            ["--decider"], type=_choice("jev", "openai"), help="openai is any compatible chat model."
        ),
        click.Option(["--stage"], metavar="GOAL", help="What to do next, after a handoff."),
        click.Option(["--checkpoint"], metavar="FILE", help="The output of the run that was handed off."),
    ]
    agent.add_command(_Loop("start", _start, _start_failed, *start))
    agent.add_command(_Loop("route", _route, _route_failed, *route))
