"""The steps of a batch: requests written as data or as short sentences."""

from collections.abc import Mapping
from typing import Any

from computer_use.protocol.base import plain_key, respelled
from computer_use.protocol.errors import ComputerUseError, ErrorCode
from computer_use.protocol.requests import ALIASES, REQUESTS, Clipboard, Open, Request
from computer_use.protocol.sentences import understand

MAX_STEPS = 1000
TARGET_FIELDS = ("app", "pid", "window_title", "window")
_KINDS = {plain_key(name): ALIASES.get(name, name) for name in (*REQUESTS, *ALIASES)}


def parse_steps(steps: object) -> list[Request]:
    """Checks every step, so that a mistake in the last does not leave the first done."""
    if not isinstance(steps, list | tuple) or not 1 <= len(steps) <= MAX_STEPS:
        raise _invalid(f"A batch is a list of 1 to {MAX_STEPS} steps.")
    requests = []
    for number, step in enumerate(steps, 1):
        try:
            requests.append(parse_step(step))
        except ComputerUseError as error:
            raise _invalid(f"Step {number}: {error.message}", step=number) from None
    return requests


def needs_target(request: Request) -> bool:
    if getattr(request, "screen", False):
        return False
    return not isinstance(request, Open | Clipboard) and all(
        getattr(request, field, None) is None for field in (*TARGET_FIELDS, "ref", "screenshot")
    )


def _invalid(message: str, **details: Any) -> ComputerUseError:
    return ComputerUseError(ErrorCode.INVALID_ACTION_INPUT, message, {"delivered": "no", **details})


def parse_step(step: object) -> Request:
    model, fields = spell_step(step)
    return model.of(**fields)


def spell_step(step: object) -> tuple[type[Request], dict[str, Any]]:
    """Its command, and its fields by their own names. Their values are yet to be checked."""
    if isinstance(step, str):
        if (understood := understand(step.strip())) is None:
            # The sentence is not repeated, because it may hold a password.
            raise _invalid("the sentence is not understood. See `batch --help`.")
        return REQUESTS[understood[0]], understood[1]
    if not isinstance(step, Mapping) or len(step) != 1:
        raise _invalid("a step is a sentence, or one command with its fields.")
    ((kind, fields),) = step.items()
    model = REQUESTS.get(kind_of(str(kind)))
    if model is None:
        raise _invalid(f"{kind} is not one of {', '.join(REQUESTS)}.")
    if isinstance(fields, str) and fields and len(model.positional) == 1:
        fields = {model.positional[0]: fields}
    if not isinstance(fields or {}, Mapping):
        raise _invalid(f"`{model.kind}` takes its fields by name.")
    try:
        return model, respelled(fields or {}, model.model_fields)
    except ValueError as error:
        raise _invalid(f"{error}.") from None


def kind_of(command: str) -> str:
    return _KINDS.get(plain_key(command), command.lower())
