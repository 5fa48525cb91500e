"""What commands answer."""

from typing import Literal

from pydantic import Field

from computer_use.protocol.base import Model
from computer_use.protocol.elements import Element, Window
from computer_use.protocol.requests import Route

Status = Literal["passed", "failed", "blocked"]
Effect = Literal["confirmed", "changed", "none"]


class Decision(Model):
    status: Literal["allowed", "blocked", "confirm-required"]
    rule_id: str
    reason: str


class Changes(Model):
    added: list[Element] = Field(default_factory=list)
    #: As they are now. One that was renamed has a new ref.
    changed: list[Element] = Field(default_factory=list)
    removed: list[Element] = Field(default_factory=list)
    #: New windows of the app that are not dialogs of the target.
    opened_windows: list[Window] = Field(default_factory=list, exclude_if=lambda windows: not windows)


class InputBackend(Model):
    backend: Route
    method: str
    pointer_impact: Literal["none", "moved"]


class ActionResult(Model):
    action_id: str
    ok: bool
    status: Status
    adapter: str
    policy: Decision | None = None
    #: The element that was acted on, as it was before.
    element: Element | None = None
    changes: Changes | None = None
    input_backend: InputBackend | None = None
    effect: Effect | None = None


class Check(Model):
    name: str
    status: Literal["passed", "warning", "failed"]
    detail: str


class Diagnosis(Model):
    status: Literal["passed", "failed"]
    checks: list[Check]

    @classmethod
    def of(cls, checks: list[Check]) -> "Diagnosis":
        return cls(
            status="failed" if any(check.status == "failed" for check in checks) else "passed", checks=checks
        )
