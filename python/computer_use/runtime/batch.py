"""Runs one request of any kind, or several in a row."""

from typing import Any

from computer_use.adapters.native import check_names
from computer_use.protocol.errors import ComputerUseError, ErrorCode
from computer_use.protocol.requests import Observe, Open
from computer_use.protocol.steps import needs_target, parse_steps
from computer_use.runtime import opening
from computer_use.runtime.context import Context
from computer_use.runtime.dispatch import run_one
from computer_use.runtime.step import Step


def run_batch(context: Context, steps: object, target: Observe, done: list[Step] | None = None) -> list[Step]:
    """Each step goes through the whole pipeline. `target` is for those that name none of their own.

    Steps are added to `done` as they pass, for a caller who wants them after a failure too.
    """
    requests = parse_steps(steps)
    default = target.model_dump(by_alias=False, exclude_defaults=True)
    follows_open = needs_target(target)
    done = [] if done is None else done
    number = 0
    try:
        has_target = not follows_open
        for number, request in enumerate(requests, 1):  # noqa: B007 (the handler reports it)
            has_target |= isinstance(request, Open)
            if (
                needs_target(request)
                and not has_target
                and request.kind not in ("screenshot", "navigate", "tabs")
            ):
                raise ComputerUseError(
                    ErrorCode.MISSING_APP_NAME, "Say which app, in the step or for the batch."
                )
            check_names(context.adapter, request)
        for number, request in enumerate(requests, 1):  # noqa: B007
            done.append(
                run_one(context, request.model_copy(update=default) if needs_target(request) else request)
            )
            if follows_open and request.kind == "tabs":
                default = default | {"window": None}  # From here on, whichever tab is in front.
            if follows_open and isinstance(request, Open):
                default = opening.address_of(request, done[-1])
    except ComputerUseError as error:
        raise _stopped(context, error, number, done) from None
    return done


def batch_data(context: Context, steps: list[dict[str, Any]]) -> dict[str, Any]:
    trace = context.session.trace
    status = steps[-1].get("status", "failed")
    return {"status": status, "traceId": trace.id, "tracePath": str(trace.path), "steps": steps}


def _stopped(context: Context, error: ComputerUseError, number: int, done: list[Step]) -> ComputerUseError:
    own = error.details.get("delivered", "no")
    # `delivered` answers whether the whole batch may be sent again.
    delivered = "yes" if any(step.delivered != "no" for step in done) else own
    details = error.details | {"step": number, "delivered": delivered, "stepDelivered": own}
    stopped = ComputerUseError(error.code, f"Step {number}: {error.message}", details)
    stopped.data = batch_data(context, [*(step.answer() for step in done), error.data])
    return stopped
