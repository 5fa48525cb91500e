"""One command's part of the trace, and the answer that is built up alongside it."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from secrets import token_hex
from types import TracebackType
from typing import Any, Self

from pydantic_core import to_json

from computer_use.policy import Ruling
from computer_use.policy.records import recorded
from computer_use.protocol.elements import Element, Point, Target
from computer_use.protocol.errors import ComputerUseError, ErrorCode
from computer_use.protocol.requests import Key, Request
from computer_use.protocol.results import ActionResult, Decision, Status
from computer_use.runtime import secrets
from computer_use.runtime.consent import Consent
from computer_use.runtime.context import Context
from computer_use.runtime.observation import Observation
from computer_use.runtime.secrets import MASK
from computer_use.runtime.session import TARGETS_REMEMBERED, Recent
from computer_use.trace.writer import Kind

COMMAND = "action.run"
_REFUSALS = (ErrorCode.POLICY_BLOCKED, ErrorCode.CONFIRMATION_REQUIRED, ErrorCode.STOPPED)
_FREE_TEXT = (
    "text",
    "description",
    "keyword",
    "within",
    "expect",
    "option",
    "toKeyword",
    "query",
    "url",
    "cdp",
    "path",
)


class Step:
    def __init__(
        self, context: Context, command: str, request: Request | None = None, part_of: str | None = None
    ) -> None:
        self.id = f"a{token_hex(4)}"
        #: The step that needed this one, as a search needs scrolls.
        self._part_of = {"partOf": part_of} if part_of else {}
        self._context, self._command, self._request = context, command, request
        self.target: Target | None = None
        #: Set where there is no target yet to tell it by.
        self.adapter: str | None = None
        self.decision: Decision | None = None
        self.element: Element | None = None
        self.point: Point | None = None
        self.before: Observation | None = None
        self.after: Observation | None = None
        #: `changes`, `input_backend` and `effect`, as they become known.
        self.outcome: dict[str, Any] = {}
        #: What is typed stays out of all output until it is known not to be going into a password field.
        self.typed_in_the_open = False
        #: What `--screenshots` has recorded, as `before` and `after`.
        self.pictures: dict[str, dict[str, Any]] = {}
        #: The picture that was asked for.
        self.png: bytes | None = None
        self.delivered = "no"
        self.status: Status = "passed"
        #: What the command adds to `data`, and the compact form of its answer. Only one of them is wanted.
        self.details: Callable[[], dict[str, Any]] = dict
        self.text: Callable[[], str] = str

    def __enter__(self) -> Self:
        session = self._context.session
        if not os.path.exists(session.trace.path):  # noqa: PTH110 (it must not raise)
            session.stored = Recent(TARGETS_REMEMBERED)  # What was stored went with the file.
            session.traced_apps = set()
        secrets.learn(self._context)
        self._write(
            "run",
            {"command": self._command, "action": self.action(), "desktop": self._context.adapter.backend}
            | self._part_of,
        )
        try:
            if self._command == COMMAND:
                self._context.adapter.require_not_stopped()
        except ComputerUseError as stopped:
            self.__exit__(None, stopped, None)
            raise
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
        self.status = "blocked" if error.code in _REFUSALS else "failed"
        if error.code == ErrorCode.VERIFICATION_FAILED and getattr(self._request, "secret", None):
            error.message = error.message.partition(" It reads ")[0]  # That would be a part of the secret.
        error.message = self._context.adapter.masked(error.message)
        error.args = (error.code, error.message, error.details)
        error.details["delivered"] = self.delivered
        error.data = self.data()

    @cached_property
    def _consent(self) -> Consent:
        assert self._request is not None
        return Consent(self._context, self._request)

    def require(self, ruling: Ruling, *, record: bool = True) -> None:
        """Raises unless policy allows, or a person has approved. A refusal is always recorded."""
        self.decision = Decision(status=ruling.status, rule_id=ruling.rule_id, reason=ruling.reason)
        if not record and ruling.status == "allowed":
            return
        apps = set(self._context.session.traced_apps)
        facts = recorded(ruling, apps, with_title=self.target is None or self.target.window_title is not None)
        self._write(
            "policy", ruling.as_json() | {"target": self.target and self.target.as_json(), "facts": facts}
        )
        self._context.session.traced_apps = apps
        if ruling.status == "allowed":
            return
        if ruling.status == "blocked" or self._command != COMMAND:
            code = ErrorCode.POLICY_BLOCKED if ruling.status == "blocked" else ErrorCode.CONFIRMATION_REQUIRED
            raise ComputerUseError(
                code, f"Refused by the rule {ruling.rule_id}. {ruling.reason}", {"ruleId": ruling.rule_id}
            )
        approval_id = self._consent.obtain(ruling, self.target)
        self.decision = Decision(status="allowed", rule_id=ruling.rule_id, reason="A person approved it.")
        self._write("policy", self.decision.as_json() | {"approvalId": approval_id})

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

    def intend(self, action: dict[str, Any] | None = None, **about: Any) -> None:
        """Writes what is about to be done. If that fails, so does the action."""
        self._context.adapter.require_not_stopped()
        if "_consent" in vars(self):
            self._consent.begin()
        subject = {
            "target": self.target and self.target.as_json(),
            "element": self.element and self.element.as_json(),
        }
        self._write("action", {"actionId": self.id, **(action or self.action() or {}), **subject, **about})

    @contextmanager
    def sending(self) -> Iterator[None]:
        """An error from inside says how far its own part got. That never undoes what was sent earlier."""
        earlier, self.delivered = self.delivered, "unknown"
        try:
            yield
        except ComputerUseError as error:
            sent = error.details.get("delivered", "unknown")
            self.delivered = earlier if sent == "no" else sent
            raise
        self.delivered = "yes"

    def record_choice(self, choice: dict[str, Any]) -> None:
        """What a model has decided."""
        self._write("decision", choice)

    def action(self) -> dict[str, Any] | None:
        request = self._request
        if request is None:
            return None
        summary = secrets.masked(self._context, request.summary(), _FREE_TEXT)
        if "text" in summary and not self.typed_in_the_open:
            text, summary["text"] = summary["text"], MASK
            for name in ("description", "expect"):
                summary |= {name: summary[name].replace(text, MASK)} if text and name in summary else {}
        if "secret" in summary and not secrets.is_set(self._context, summary["secret"]):
            summary["secret"] = MASK  # It may be the secret itself, given in place of its name.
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
            adapter=self.adapter or self._context.adapter.name_of(self.target.pid if self.target else 0),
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
        step: dict[str, Any] = {
            "stepId": self.id,
            **({"target": self.target.as_json()} if error and self.target else {}),
            "action": self.action(),
            "before": self.before and self.before.id,
            "execution": {"inputBackend": result.get("inputBackend")},
            "after": self.after and self.after.id,
            "verification": {"effect": result.get("effect")},
            "virtualPointer": self.point and self.point.as_json(),
        }
        if self.pictures:
            step["screenshots"] = self.pictures
            step["virtualPointerOverlay"] = self.point and _marker(
                self.point, next(iter(self.pictures.values()))
            )
        self._write("result", result | ({"error": error} if error else {}), actionTraceStep=step)

    def _write(self, kind: Kind, payload: dict[str, Any] | bytes, **extra: Any) -> None:
        self._context.session.trace.append(self.id, kind, payload, **extra)


def _marker(point: Point, picture: dict[str, Any]) -> str:
    """An SVG that, laid over the picture, rings the point."""
    area = picture["area"]
    view = f"{area['x']} {area['y']} {area['width']} {area['height']}"
    size = f'width="{picture["width"]}" height="{picture["height"]}"'
    ring = f'<circle cx="{point.x}" cy="{point.y}" r="10" fill="none" stroke="#e11" stroke-width="3"/>'
    return f'<svg xmlns="http://www.w3.org/2000/svg" {size} viewBox="{view}">{ring}</svg>'
