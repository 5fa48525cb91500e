"""What commands answer."""

from typing import Any, Literal

from pydantic import Field

from computer_use.protocol.base import Model
from computer_use.protocol.elements import Element, Window
from computer_use.protocol.requests import Route

Status = Literal["passed", "failed", "blocked"]
Effect = Literal["confirmed", "changed", "none"]
#: The statuses of a decision, most lenient first.
STRICTNESS = ("allowed", "confirm-required", "blocked")


class Decision(Model):
    status: Literal["allowed", "blocked", "confirm-required"]
    rule_id: str
    reason: str


class Approval(Model):
    """What a person is asked to allow, once."""

    id: str
    rule_id: str
    reason: str
    action: str
    app: str
    window: str | None = None
    #: The element that is aimed at, then any others that the action would press, as `role "name"`.
    elements: list[str] = Field(default_factory=list)
    #: The texts of the element's row, of its dialog, and of the items that are selected.
    context: list[str] = Field(default_factory=list)
    arguments: dict[str, Any] = Field(default_factory=dict)

    def __str__(self) -> str:
        """Text from the screen is quoted and escaped, so that it cannot forge a line."""
        lines = [("Action", self.action), ("App", repr(self.app))]
        lines += [("Window", repr(self.window))] if self.window is not None else []
        lines += [("Element", element) for element in self.elements]
        lines += [("Context", repr(text)) for text in self.context]
        lines += [("With", f"{name} = {value!r}") for name, value in self.arguments.items()]
        lines += [("Rule", f"{self.rule_id!r}: {self.reason!r}")]
        return "\n".join(f"{heading + ':':9}{text}" for heading, text in lines)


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


class Notice(Model):
    """Something that an action brought about and no element shows, such as a download."""

    code: str
    message: str


class Fallback(Model):
    """An adapter that the registry preferred, and why it was passed over."""

    adapter: str
    reason: str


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
    notices: list[Notice] | None = None
    passed_over: list[Fallback] | None = None


class Check(Model):
    name: str
    status: Literal["passed", "warning", "failed"]
    detail: str


class ExtraState(Model):
    name: str
    installed: bool
    #: What it is for and, if it is missing, how to install it.
    detail: str


class Diagnosis(Model):
    status: Literal["passed", "failed"]
    checks: list[Check]
    extras: list[ExtraState]

    @classmethod
    def of(cls, checks: list[Check], extras: list[ExtraState]) -> "Diagnosis":
        has_failed = any(check.status == "failed" for check in checks)
        return cls(status="failed" if has_failed else "passed", checks=checks, extras=extras)
