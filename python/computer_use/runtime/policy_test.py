"""`policy test`: what a policy would have decided of the commands in stored traces."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from computer_use.policy import Facts, Policy
from computer_use.policy.builtin import AGENT_HOST, CONFIG
from computer_use.policy.records import restored
from computer_use.protocol.base import Model
from computer_use.protocol.errors import ComputerUseError, ErrorCode
from computer_use.protocol.results import STRICTNESS, Decision
from computer_use.runtime.step import COMMAND
from computer_use.trace import read_events


class Difference(Model):
    trace_id: str
    step_id: str
    action: str
    app: str
    element: str | None
    before: Decision
    after: Decision


class Trial(Model):
    traces: int
    steps: int
    changes: list[Difference]


def try_policy(policy: Policy, traces: list[Path]) -> Trial:
    steps, changes = 0, []
    for path in traces:
        for step_id, judged in _judgements_in(path).items():
            steps += 1
            before = _strictest(decision for decision, _, _ in judged)
            after = _strictest(_decide_again(policy, *judgement) for judgement in judged)
            if before.status != after.status:
                facts = judged[-1][1][0]
                element = facts.element and f"{facts.element.role} {facts.element.name!r}"
                about: dict[str, Any] = {"action": facts.action, "app": facts.app.name, "element": element}
                changes.append(
                    Difference(trace_id=path.stem, step_id=step_id, before=before, after=after, **about)
                )
    return Trial(traces=len(traces), steps=steps, changes=changes)


def _judgements_in(path: Path) -> dict[str, list[tuple[Decision, list[Facts], bool]]]:
    """By step: each decision, what it was made on, and whether that was about a window."""
    steps: dict[str, list[tuple[Decision, list[Facts], bool]]] = {}
    apps: dict[str, Any] = {}
    try:
        for event in read_events(path):
            payload = event[event["kind"]]
            if event["kind"] == "run" and payload.get("command") == COMMAND:
                steps[event["runId"]] = []
            elif event["kind"] == "policy" and payload.get("facts"):
                decision = Decision(
                    status=payload["status"], rule_id=payload["ruleId"], reason=payload["reason"]
                )
                steps.get(event["runId"], []).append(
                    (decision, restored(payload["facts"], apps), bool(payload["target"]))
                )
    except (ValidationError, LookupError, TypeError, AttributeError):
        raise ComputerUseError(ErrorCode.TRACE_CORRUPT, f"A policy event in {path} is damaged.") from None
    return {step_id: judged for step_id, judged in steps.items() if judged}


def _decide_again(policy: Policy, then: Decision, facts: list[Facts], had_window: bool) -> Decision:
    ruling = policy.decide(*facts)
    now = Decision(status=ruling.status, rule_id=ruling.rule_id, reason=ruling.reason)
    # A trace keeps neither a withheld title, nor typed text, nor who the caller was.
    is_unrecorded = then.rule_id in (AGENT_HOST, CONFIG) or (had_window and facts[0].window is None)
    still_holds = is_unrecorded and policy.could_hold(then.rule_id, facts[0].app)
    return _strictest([now, then] if still_holds else [now])


def _strictest(decisions: Iterable[Decision]) -> Decision:
    return max(decisions, key=lambda decision: STRICTNESS.index(decision.status))
