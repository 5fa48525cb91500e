"""One command's part of the trace, and the answer that is built up alongside it."""

import os
import secrets
from collections.abc import Callable
from contextlib import suppress
from types import TracebackType
from typing import Any, Self

from pydantic_core import to_json

from computer_use.protocol.elements import Element, Point, Target
from computer_use.protocol.errors import ComputerUseError, ErrorCode
from computer_use.protocol.requests import Key, Request, Type
from computer_use.protocol.results import ActionResult, Decision, Status
from computer_use.runtime.context import Context
from computer_use.runtime.observation import Observation
from computer_use.runtime.session import TARGETS_REMEMBERED, Recent
from computer_use.trace.writer import Kind

MASK = "••••"
_REFUSALS = {"blocked": ErrorCode.POLICY_BLOCKED, "confirm-required": ErrorCode.CONFIRMATION_REQUIRED}


class Step:
    def __init__(self, context: Context, command: str, request: Request | None = None) -> None:
        self.id = f"a{secrets.token_hex(4)}"
        self._context, self._command, self._request = context, command, request
        self.target: Target | None = None
        self.decision: Decision | None = None
        self.element: Element | None = None
        self.point: Point | None = None
        self.before: Observation | None = None
        self.after: Observation | None = None
        #: `changes`, `input_backend` and `effect`, as they become known.
        self.outcome: dict[str, Any] = {}
        #: What is typed stays out of all output until it is known not to be going into a password field.
        self.typed_in_the_open = False
        self.delivered = "no"
        self.delivering = False
        self.status: Status = "passed"
        #: What the command adds to `data`, and the compact form of its answer. Only one of them is wanted.
        self.details: Callable[[], dict[str, Any]] = dict
        self.text: Callable[[], str] = str

    def __enter__(self) -> Self:
        session = self._context.session
        if not os.path.exists(session.trace.path):  # noqa: PTH110 (it must not raise)
            session.stored = Recent(TARGETS_REMEMBERED)  # What was stored went with the file.
        self._write(
            "run",
            {"command": self._command, "action": self.action(), "desktop": self._context.adapter.backend},
        )
        return self

    def __exit__(self, _type: object, error: BaseException | None, _traceback: TracebackType | None) -> None:
        if error is None:
            try:
                self._write_result(None)
            except ComputerUseError as unwritable:
                self._fail(unwritable)
                raise
            return
        failure = (
            error
            if isinstance(error, ComputerUseError)
            else ComputerUseError(ErrorCode.UNEXPECTED_ERROR, type(error).__name__)
        )
        self._fail(failure)
        with suppress(ComputerUseError):  # the first failure is the one to report
            self._write_result({"code": failure.code, "message": failure.message, "details": failure.details})

    def _fail(self, error: ComputerUseError) -> None:
        self.status = "blocked" if error.code in _REFUSALS.values() else "failed"
        # The core knows best how far a delivery got. Before and after one, we do.
        if not (self.delivering and "delivered" in error.details):
            error.details["delivered"] = self.delivered
        error.data = self.data()

    def require(self, decision: Decision, *, record: bool = True) -> None:
        """Raises unless policy allows. A refusal is always recorded."""
        self.decision = decision
        if record or decision.status != "allowed":
            self._write("policy", decision.as_json() | {"target": self.target and self.target.as_json()})
        if decision.status != "allowed":
            message = f"Refused by the rule {decision.rule_id}. {decision.reason}"
            raise ComputerUseError(_REFUSALS[decision.status], message, {"ruleId": decision.rule_id})

    def store(self, observation: Observation) -> Observation:
        stored, snapshot = self._context.session.stored, observation.snapshot
        heading, base = observation.heading(), stored.get(observation.target.window_id)
        if base is None:
            key, elements = b"elements", snapshot.elements()
        else:
            heading["base"], key, elements = base[0], b"delta", snapshot.delta(base[1])
        self._write("observation", b'%s,"%s":%s}' % (to_json(heading)[:-1], key, elements.encode()))
        stored.put(observation.target.window_id, (observation.id, snapshot))
        return observation

    def intend(self, action: dict[str, Any] | None = None) -> None:
        """Writes what is about to be done. If that fails, so does the action."""
        subject = {
            "target": self.target and self.target.as_json(),
            "element": self.element and self.element.as_json(),
        }
        self._write("action", {"actionId": self.id, **(action or self.action() or {}), **subject})

    def action(self) -> dict[str, Any] | None:
        request = self._request
        if request is None:
            return None
        summary = request.summary()
        if isinstance(request, Type) and not self.typed_in_the_open:
            summary["text"] = MASK
            if request.description and request.text:
                summary["description"] = request.description.replace(request.text, MASK)
        # A password can be entered one key at a time.
        if (
            isinstance(request, Key)
            and not self.typed_in_the_open
            and len(request.key.lower().removeprefix("shift+")) == 1
        ):
            summary["key"] = MASK
        return summary

    def result(self) -> ActionResult:
        return ActionResult(
            action_id=self.id,
            ok=self.status == "passed",
            status=self.status,
            adapter=self._context.adapter.name,
            policy=self.decision,
            element=self.element,
            **self.outcome,
        )

    def data(self) -> dict[str, Any]:
        trace = self._context.session.trace
        data: dict[str, Any] = {"status": self.status, "traceId": trace.id, "tracePath": str(trace.path)}
        if self._request is not None:
            data |= {
                "target": self.target and self.target.as_json(),
                "action": self.action(),
                "result": self.result().as_json(),
            }
        return data

    def answer(self) -> dict[str, Any]:
        return self.data() | self.details()

    def _write_result(self, error: dict[str, Any] | None) -> None:
        # The changes can be worked out from the two observations.
        result = self.result().model_dump(mode="json", exclude_none=True, exclude={"changes"})
        step = {
            "stepId": self.id,
            "action": self.action(),
            "before": self.before and self.before.id,
            "execution": {"inputBackend": result.get("inputBackend")},
            "after": self.after and self.after.id,
            "verification": {"effect": result.get("effect")},
            "virtualPointer": self.point and self.point.as_json(),
        }
        self._write("result", result | ({"error": error} if error else {}), actionTraceStep=step)

    def _write(self, kind: Kind, payload: dict[str, Any] | bytes, **extra: Any) -> None:
        self._context.session.trace.append(self.id, kind, payload, **extra)
