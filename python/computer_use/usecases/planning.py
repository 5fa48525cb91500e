"""All that can be checked of a case without a desktop."""

from collections.abc import Sequence
from pathlib import Path

from computer_use import places
from computer_use.adapters.native import check_names
from computer_use.protocol.caller import Caller
from computer_use.protocol.errors import ComputerUseError, ErrorCode
from computer_use.protocol.steps import needs_target
from computer_use.runtime.context import Context, state_folder
from computer_use.runtime.session import Desktop
from computer_use.trace import new_trace_id
from computer_use.usecases.cases import Case
from computer_use.usecases.placeholders import sample


def without_desktop(caller: Caller, policy: Path | None = None) -> Context:
    """For policy and the names of keys. It writes no trace."""
    desktop = Desktop.open(True, caller.environ)
    return Context(desktop, desktop.session(state_folder(caller), new_trace_id()), caller, policy)


def plan(caller: Caller, cases: Sequence[Case], *, fake: bool) -> list[Case]:
    """Each as it would run here or, if it would not, as on the first platform that it is written for."""
    here, context = "fake" if fake else places.SYSTEM, without_desktop(caller)
    planned = [
        case.on(here if here in case.variants or case.steps else next(iter(case.variants), here))
        for case in cases
    ]
    for case in planned:
        try:
            require_sound(context, case)
        except ComputerUseError as error:
            raise ComputerUseError(error.code, f"{case.id}: {error.message}", {"case": case.id}) from None
    return planned


def require_sound(context: Context, case: Case) -> None:
    """Raises for what would make the case fail on any desktop."""
    if not case.success:
        raise ComputerUseError(ErrorCode.INVALID_CONFIG, "It has no check, so it cannot pass. Add `success`.")
    has_target = bool(case.target.as_json())
    for number, step in enumerate(case.steps, 1):
        try:
            if request := step.request(sample):
                check_names(context.adapter, request)
                has_target |= step.kind == "open"
                if (
                    needs_target(request)
                    and not has_target
                    and step.kind not in ("screenshot", "navigate", "tabs")
                ):
                    raise _no_target()
        except ComputerUseError as error:
            raise ComputerUseError(error.code, f"Step {number}: {error.message}", {"step": number}) from None
    if not has_target and any(check.text or check.element for check in case.success):
        raise _no_target()


def _no_target() -> ComputerUseError:
    return ComputerUseError(ErrorCode.MISSING_APP_NAME, "Say which app: give the case a `target`.")
