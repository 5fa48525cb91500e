"""`policy test`: what a policy would have decided of the commands in stored traces."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from computer_use.policy import Policy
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
    steps = [(path, *step) for path in traces for step in _decisions_in(path)]
    changes = []
    for path, step_id, events in steps:
        try:
            before = _strictest(
                Decision(status=e["status"], rule_id=e["ruleId"], reason=e["reason"]) for e in events
            )
            after = _strictest(_decide_again(policy, event) for event in events)
            facts = restored(events[-1]["facts"])[0]
        except (ValidationError, LookupError, TypeError, AttributeError):
            raise ComputerUseError(ErrorCode.TRACE_CORRUPT, f"A policy event in {path} is damaged.") from None
        if before.status != after.status:
            element = facts.element and f"{facts.element.role} {facts.element.name!r}"
            about: dict[str, Any] = {"action": facts.action, "app": facts.app.name, "element": element}
            changes.append(
                Difference(trace_id=path.stem, step_id=step_id, before=before, after=after, **about)
            )
    return Trial(traces=len(traces), steps=len(steps), changes=changes)


def _decisions_in(path: Path) -> Iterator[tuple[str, list[dict[str, Any]]]]:
    runs: dict[str, list[dict[str, Any]]] = {}
    for event in read_events(path):
        if event["kind"] == "run" and event["run"].get("command") == COMMAND:
            runs[event["runId"]] = []
        elif event["kind"] == "policy" and event["policy"].get("facts"):
            runs.get(event["runId"], []).append(event["policy"])
    return ((step_id, events) for step_id, events in runs.items() if events)


def _decide_again(policy: Policy, event: dict[str, Any]) -> Decision:
    facts, rule = restored(event["facts"]), event["ruleId"]
    ruling = policy.decide(*facts)
    decisions = [Decision(status=ruling.status, rule_id=ruling.rule_id, reason=ruling.reason)]
    # A trace keeps neither a withheld title, nor typed text, nor who the caller was.
    title_withheld = event["target"] and facts[0].window is None
    if (
        event["status"] != "allowed"
        and (rule in (AGENT_HOST, CONFIG) or title_withheld)
        and policy.could_hold(rule, facts[0].app)
    ):
        decisions.append(Decision(status=event["status"], rule_id=rule, reason=event["reason"]))
    return _strictest(decisions)


def _strictest(decisions: Iterable[Decision]) -> Decision:
    return max(decisions, key=lambda decision: STRICTNESS.index(decision.status))
