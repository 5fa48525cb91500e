"""What an adapter is told before an action, and what it tells afterwards."""

from computer_use.adapters.hosting import Guest
from computer_use.policy import AppFacts
from computer_use.protocol.errors import ComputerUseError
from computer_use.protocol.fence import Fence
from computer_use.protocol.results import Decision, Notice
from computer_use.runtime.context import Context
from computer_use.runtime.step import Step

_DONE_BY_THE_PAGE = ("DOWNLOAD", "FILE_CHOOSER")


def fence_for(context: Context, step: Step, app: AppFacts) -> Fence:
    approved = step.decision.rule_id if step.decision else None
    return context.policy.fence(app, "navigate", web_only=True, approved=approved)


def confine(context: Context, step: Step, app: AppFacts, pid: int) -> None:
    if guest := context.adapter.guests.of(pid):
        with guest.asked("confine") as adapter:
            adapter.confine(fence_for(context, step, app))


def collect(context: Context, step: Step, pid: int, guest: Guest | None = None) -> bool:
    """Raises if policy stopped the page that the action asked for. Says whether the page did something."""
    if (guest := guest or context.adapter.guests.of(pid)) is None:
        return False
    with guest.asked("notices") as adapter:
        told = adapter.notices()
    notices = [Notice(code=one["code"], message=context.adapter.masked(one["message"])) for one in told]
    step.outcome["notices"] = notices or None
    for notice, one in zip(notices, told, strict=True):
        if rule := one.get("rule"):
            is_blocked = notice.code == "POLICY_BLOCKED"
            step.decision = Decision(
                status="blocked" if is_blocked else "confirm-required", rule_id=rule, reason=notice.message
            )
            raise ComputerUseError(notice.code, notice.message, {"ruleId": rule})
    return any(notice.code in _DONE_BY_THE_PAGE for notice in notices)


def tell(step: Step) -> None:
    """Adds them to the compact form of the answer."""
    if notices := step.outcome.get("notices"):
        text = step.text
        step.text = lambda: "\n".join([text(), *(f"notice {one.code}: {one.message}" for one in notices)])
