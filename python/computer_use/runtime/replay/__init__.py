"""Does a trace's actions again, through the ordinary pipeline, until the desktop stops agreeing with it."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Literal

from computer_use.protocol.base import Model
from computer_use.protocol.errors import ComputerUseError, ErrorCode
from computer_use.protocol.requests import Acting
from computer_use.protocol.results import ActionResult, Changes
from computer_use.runtime.context import Context
from computer_use.runtime.dispatch import run_one
from computer_use.runtime.replay.planning import Planned, plan
from computer_use.runtime.replay.retargeting import Retargeting
from computer_use.runtime.replay.windows import Windows
from computer_use.runtime.step import Step
from computer_use.trace import all_traces, read_events
from computer_use.trace.recording import Recording
from computer_use.trace.verification import verify

COMMAND = "trace.replay"
#: How long a window or element gets to appear, and an effect that was recorded to show.
ARRIVAL_WAIT_MS = 5000
EFFECT_WAIT_MS = 2000

#: What they do depends on the window's size, and the next step finds its element wherever it is.
_ANY_EFFECT = ("scroll", "hover", "wait")
_IN_WORDS = {"confirmed": "was confirmed", "changed": "changed the app", "none": "had no effect"}


class ReplayedStep(Model):
    #: Its number in the trace that is replayed.
    step: int
    kind: str
    #: Not in a dry run, nor for a wait that had nothing to wait for.
    result: ActionResult | None = None


class Replay(Model):
    status: Literal["passed", "failed", "blocked"]
    #: Of the replay's own trace.
    trace_id: str
    trace_path: str
    source_path: str
    steps: list[ReplayedStep]


def replay(
    context: Context,
    path: Path,
    *,
    first: int | None = None,
    last: int | None = None,
    timeout_ms: int | None = None,
    dry_run: bool = False,
) -> Replay:
    recording = verify(path)[1]
    planned = plan(context, recording, first, last)
    done: list[ReplayedStep] = []

    def report(status: Literal["passed", "failed", "blocked"]) -> Replay:
        trace = context.session.trace
        return Replay(
            status=status, trace_id=trace.id, trace_path=str(trace.path), source_path=str(path), steps=done
        )

    whole, windows = Step(context, COMMAND), Windows(context)
    try:
        with whole:
            for step in planned:
                with _blaming(step, whole):
                    if step.request is None:
                        raise _doubtful(step)
                    again = None if dry_run else _perform(context, windows, recording, step, timeout_ms)
                    result = again.result() if again else None
                    done.append(
                        ReplayedStep(step=step.recorded.number, kind=step.recorded.kind, result=result)
                    )
                    if again:
                        whole.delivered = "yes" if again.delivered != "no" else whole.delivered
                        _require_same_effect(step, again)
    except ComputerUseError as error:
        error.data = report("blocked" if whole.status == "blocked" else "failed").as_json()
        raise
    return report("passed")


def newest_recording(state_folder: Path) -> Path:
    """Not a replay's own trace, or repeating a replay that had stopped would replay only its beginning."""
    for path in all_traces(state_folder):
        with suppress(StopIteration):
            if next(read_events(path)).get("run", {}).get("command") != COMMAND:
                return path
    raise ComputerUseError(ErrorCode.TRACE_NOT_FOUND, f"There is no trace to replay in {state_folder}.")


@contextmanager
def _blaming(step: Planned, whole: Step) -> Iterator[None]:
    """As in a batch, `delivered` answers whether the whole may be sent again."""
    try:
        yield
    except ComputerUseError as error:
        number, own = step.recorded.number, error.details.get("delivered", "no")
        whole.delivered = own if whole.delivered == "no" else whole.delivered
        message = f"Step {number} ({step.recorded.kind}): {error.message}"
        raise ComputerUseError(
            error.code, message, error.details | {"step": number, "stepDelivered": own}
        ) from None


def _perform(
    context: Context, windows: Windows, recording: Recording, step: Planned, timeout_ms: int | None
) -> Step | None:
    recorded, request = step.recorded, step.request
    assert request is not None
    wait = max(ARRIVAL_WAIT_MS if timeout_ms is None else timeout_ms, request.timeout_ms or 0)
    fields = Retargeting(context, windows, recorded, request, recording.observations).fields(wait / 1000)
    if fields is None:
        return None
    # A wait would limit the scrolling too.
    may_scroll = fields.keys() & {"keyword", "within"} or (fields.get("option") and not fields.get("ref"))
    if (
        isinstance(request, Acting)
        and recorded.effect != "none"
        and recorded.kind not in _ANY_EFFECT
        and not may_scroll
    ):
        usual = ARRIVAL_WAIT_MS if "expect" in fields else EFFECT_WAIT_MS
        fields["timeout_ms"] = max(timeout_ms or usual, request.timeout_ms or 0)
    again = run_one(context, type(request).of(**fields))
    if recorded.target and again.target:
        windows.note(recorded.target, again.target.pid, again.target.window_id)
    return again


def _require_same_effect(step: Planned, again: Step) -> None:
    then, now = step.recorded.effect, again.result().effect
    if then == "none" and now == "changed" and _only_moved(again.result()):
        return
    # `confirmed` and `changed` differ only in what could be read back.
    if then and now and (then == "none") != (now == "none") and step.recorded.kind not in _ANY_EFFECT:
        message = f"It {_IN_WORDS[now]}, but when it was recorded it {_IN_WORDS.get(then, then)}."
        details = {"delivered": again.delivered, "effect": now, "recordedEffect": then}
        raise ComputerUseError(ErrorCode.VERIFICATION_FAILED, message, details)


def _only_moved(result: ActionResult) -> bool:
    """As things do while a window that has just been opened or resized is laid out."""
    changes, own = result.changes or Changes(), result.element and result.element.id
    others = [element for element in changes.changed if element.id != own]
    return not (changes.added or changes.removed or changes.opened_windows or others)


def _doubtful(step: Planned) -> ComputerUseError:
    error = step.recorded.error
    how = (
        f"it failed with {error.code} after input may have been sent" if error else "the trace has no result"
    )
    advice = f"Do it yourself if need be, then go on with --from {step.recorded.number + 1}."
    message = f"Its outcome is unknown: {how}. {advice}"
    return ComputerUseError(ErrorCode.OUTCOME_UNKNOWN, message, {"delivered": "no"})
