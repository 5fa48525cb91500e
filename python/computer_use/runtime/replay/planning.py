"""Which steps of a trace are done again, and all that can be checked before the first."""

from dataclasses import dataclass
from typing import Any

from computer_use.adapters.native import check_names
from computer_use.protocol.errors import ComputerUseError, ErrorCode
from computer_use.protocol.requests import REQUESTS, Request
from computer_use.runtime.context import Context
from computer_use.runtime.secrets import MASK, PREFIX, is_set
from computer_use.runtime.step import COMMAND
from computer_use.trace.recording import RecordedStep, Recording

_LOOKS = ("observe", "find", "text", "extract", "screenshot")
#: The fields whose text reaches the app, where the mask must never stand in for it.
_SENT = ("text", "key", "url", "path")


@dataclass(frozen=True)
class Planned:
    recorded: RecordedStep
    #: As it was asked, with what was masked filled in. `None` where the replay has to stop.
    request: Request | None


def plan(context: Context, recording: Recording, first: int | None, last: int | None) -> list[Planned]:
    wanted = actions_between(recording, first, last)
    own = [step for step in wanted if step.desktop == context.adapter.backend]
    if wanted and not own:
        advice = {"fake": " Add --fake."}.get(wanted[0].desktop or "", "")
        message = f"It was recorded on the {wanted[0].desktop} desktop, not this one.{advice}"
        raise ComputerUseError(ErrorCode.INVALID_RUN_MODE, message, {"delivered": "no"})
    if not own:
        raise _invalid("There is no action to replay: looks and refused steps are left out.")
    doubtful = next((at for at, step in enumerate(own) if step.status != "passed"), len(own))
    _require_secrets(context, own[:doubtful])
    stop = [Planned(step, None) for step in own[doubtful : doubtful + 1]]
    return [Planned(step, _request(context, step)) for step in own[:doubtful]] + stop


def actions_between(recording: Recording, first: int | None, last: int | None) -> list[RecordedStep]:
    """The steps that did something, among those with these numbers."""
    count = len(recording.steps)
    first, last = 1 if first is None else first, count if last is None else last
    if not 1 <= first <= last <= count:
        raise _invalid(f"The trace has steps 1 to {count}. `trace show` lists them.")
    return [step for step in recording.steps[first - 1 : last] if _did_something(step)]


def _did_something(step: RecordedStep) -> bool:
    action = step.action or {}
    if step.command != COMMAND or step.kind in _LOOKS or action.get("operation") == "read":
        return False
    if step.part_of:  # A search scrolls again by itself, as far as it then has to.
        return False
    if step.kind == "tabs" and "operation" not in action:
        return False
    if step.status in ("passed", "unknown"):
        return True
    return step.error is not None and step.error.details.get("delivered") != "no"


def masked_field(step: RecordedStep) -> str | None:
    action = step.action or {}
    if action.get("secret"):
        return None
    return next(
        (field for field in _SENT if isinstance(action.get(field), str) and MASK in action[field]), None
    )


def secret_name(step: RecordedStep) -> str | None:
    named = (step.action or {}).get("secret")
    return str(named) if named else f"STEP_{step.number}" if masked_field(step) else None


def _require_secrets(context: Context, steps: list[RecordedStep]) -> None:
    needed = {name: step.number for step in reversed(steps) if (name := secret_name(step))}
    missing = sorted((number, PREFIX + name) for name, number in needed.items() if not is_set(context, name))
    if missing:
        listed = ", ".join(f"{name} (step {number})" for number, name in missing)
        message = f"The trace does not hold what these steps typed. Set {listed}."
        raise _invalid(message, step=missing[0][0], missing=[name for _, name in missing])


def _request(context: Context, step: RecordedStep) -> Request:
    fields = {name: value for name, value in (step.action or {}).items() if name != "kind"}
    try:
        if step.kind not in REQUESTS:
            raise _invalid(f"this version has no action {step.kind!r}.")
        model = REQUESTS[step.kind]
        if fields.get("secret"):
            fields.pop("text", None)
        elif field := masked_field(step):
            name = f"STEP_{step.number}"
            # As a secret it stays out of the replay's own trace too.
            as_secret = field == "text" and "secret" in model.model_fields
            fields |= (
                {field: None, "secret": name} if as_secret else {field: context.caller.environ[PREFIX + name]}
            )
        if step.kind == "open" and fields.get("path") and not masked_field(step):
            # Policy saw it in full, which does not depend on the working folder.
            fields["path"] = (step.facts or [{}])[0].get("path") or fields["path"]
        request = model.of(**fields)
        _check_names(context, request, private=masked_field(step) is not None)
    except ComputerUseError as error:
        raise _invalid(f"Step {step.number}: {error.message}", step=step.number) from None
    return request


def _check_names(context: Context, request: Request, *, private: bool) -> None:
    try:
        check_names(context.adapter, request)
    except ComputerUseError:
        if private:
            raise _invalid("its variable must hold one key.") from None
        raise


def _invalid(message: str, **details: Any) -> ComputerUseError:
    return ComputerUseError(ErrorCode.INVALID_ACTION_INPUT, message, {"delivered": "no", **details})
