"""Runs each agent loop for its command, and prints what comes of it. Only then are the loops imported."""

import os
import sys
from contextlib import suppress
from typing import Any

from computer_use.cli.invocation import Invocation
from computer_use.cli.output import Reply, failure, lines, success, wants_text
from computer_use.protocol.base import encoded
from computer_use.protocol.errors import ComputerUseError, ErrorCode

_VISION_EXITS = {"end": 0, "error": 1, "call_user": 2, "user_stopped": 3}
_ROUTER_EXITS = {"done": 0, "handoff": 2, "budget": 1, "error": 1}


def _write(output: bytes) -> None:
    try:
        sys.stdout.buffer.write(output)
        sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise KeyboardInterrupt from None  # Nobody is watching any more.


def _tell(invocation: Invocation, event: dict[str, Any]) -> None:
    if not wants_text(invocation):
        _write(encoded(event) + b"\n")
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


def start(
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


def start_failed(invocation: Invocation, error: ComputerUseError) -> int:
    from computer_use.agents import VisionResult

    error.message = error.message.encode(errors="replace").decode()
    result = VisionResult.of_failure(error)
    with suppress(KeyboardInterrupt):
        for event in result.events():
            _tell(invocation, event)
    return _VISION_EXITS[result.status]


def route(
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


def route_failed(invocation: Invocation, error: ComputerUseError) -> int:
    from computer_use.agents import RouteResult

    error.data = RouteResult(status="error").model_dump(mode="json")
    with suppress(KeyboardInterrupt):
        _write(failure(invocation, error)[1])
    return _ROUTER_EXITS["error"]
