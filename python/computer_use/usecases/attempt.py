"""One run of one case: its steps, then its checks."""

import time
from collections.abc import Callable
from typing import Any

from computer_use.protocol.errors import ComputerUseError, ErrorCode
from computer_use.protocol.requests import Observe, Open, Request, Tabs, Targeted
from computer_use.protocol.steps import needs_target
from computer_use.runtime import checks
from computer_use.runtime.context import Context
from computer_use.runtime.dispatch import run_one
from computer_use.runtime.step import Step
from computer_use.runtime.subjects import LOOK_AGAIN
from computer_use.usecases import answers
from computer_use.usecases.answers import CaseCheck
from computer_use.usecases.cases import Case
from computer_use.usecases.own_apps import OwnApps
from computer_use.usecases.placeholders import filled
from computer_use.usecases.results import CheckResult, Problem, StepResult
from computer_use.usecases.steps import QUESTIONS, CaseStep
from computer_use.usecases.workspace import Workspace

#: How long a step waits for its window and element, and all the checks together for their outcome.
PATIENCE = 5.0

_NOT_THERE_YET = (
    *(ErrorCode.TARGET_NOT_FOUND, ErrorCode.ELEMENT_NOT_FOUND),
    *(ErrorCode.ELEMENT_DISABLED, ErrorCode.APP_UNRESPONSIVE),
)


class Attempt:
    def __init__(self, context: Context, case: Case, workspace: Workspace, apps: OwnApps) -> None:
        self._context, self._case, self._workspace, self._apps = context, case, workspace, apps
        self._expected = {check.error for check in case.success}
        #: For steps and checks that name no target.
        self._target: dict[str, Any] = filled(case.target.model_dump(by_alias=False), workspace.value)
        self._answer: Callable[[], dict[str, Any]] = dict
        self.steps: list[StepResult] = []
        self.checks: list[CheckResult] = []
        self.delivered = "no"

    def run(self, announce: Callable[[str], None]) -> None:
        """Raises what makes the case fail."""
        error_code = None
        for number, step in enumerate(self._case.steps, 1):
            announce(f"step {number} of {len(self._case.steps)}: {step.kind}")
            try:
                self._take(number, step)
            except ComputerUseError as error:
                self._note_failure(number, step, error)
                if error.code not in self._expected:
                    message = f"Step {number} ({step.kind}): {error.message}"
                    raise ComputerUseError(error.code, message, error.details | {"step": number}) from None
                error_code = error.code
                break
        announce("checking")
        self._check(error_code)

    def _take(self, number: int, step: CaseStep) -> None:
        request = step.request(self._workspace.value)
        if request is None:
            self._answer = QUESTIONS[step.kind](self._context).copy
            self.steps.append(StepResult(step=number, action={"kind": step.kind}, status="passed"))
            return
        done = self._open(request) if isinstance(request, Open) else self._patiently(self._aimed(request))
        self._answer = done.answer
        if isinstance(request, Tabs) and request.operation == "switch":
            self._apps.follow(done)
        self.delivered = self.delivered if done.delivered == "no" else "yes"
        result = done.result().model_copy(update={"changes": None})
        self.steps.append(StepResult(step=number, action=done.action() or {}, status="passed", result=result))

    def _note_failure(self, number: int, step: CaseStep, error: ComputerUseError) -> None:
        self._answer = (error.data | {"error": Problem.of(error).as_json()}).copy
        self.delivered = error.details.get("delivered", "no") if self.delivered == "no" else self.delivered
        action, status = error.data.get("action") or {"kind": step.kind}, error.data.get("status", "failed")
        self.steps.append(StepResult(step=number, action=action, status=status, error=Problem.of(error)))

    def _open(self, request: Open) -> Step:
        if not (request.app or request.url or request.cdp):
            request = request.model_copy(update={"app": self._target["app"]})
        return self._apps.open(request)

    def _aimed(self, request: Request) -> Request:
        """An app's name means the instance that the case opened, never the user's."""
        if not isinstance(request, Targeted):
            return request
        takes_default = needs_target(request)
        request = request.model_copy(update=self._target) if takes_default else request
        if request.pid is not None or request.window is not None or not (request.app or takes_default):
            return request
        address = self._apps.address_of(request.app)
        return request.model_copy(update=address | ({"window": None} if request.window_title else {}))

    def _patiently(self, request: Request) -> Step:
        """Nobody is watching to try again, as an agent would. Nothing is sent twice."""
        end, pause = time.monotonic() + (PATIENCE if request.timeout_ms is None else 0), LOOK_AGAIN
        while True:
            try:
                return run_one(self._context, request)
            except ComputerUseError as error:
                is_early = error.code in _NOT_THERE_YET and error.code not in self._expected
                left = end - time.monotonic()
                if not is_early or error.details.get("delivered") != "no" or left <= 0:
                    raise
            self._context.adapter.activity(0, self._context.adapter.activity(0), min(left, pause))
            pause *= 2  # Each try is traced.

    def _check(self, error_code: str | None) -> None:
        end, target = time.monotonic() + PATIENCE, self._aimed(Observe())
        assert isinstance(target, Observe)
        for number, written in enumerate(self._case.success, 1):
            check = CaseCheck.model_validate(filled(written.model_dump(mode="json"), self._workspace.value))
            try:
                outcome = (
                    answers.compare(check.answer, self._answer())
                    if check.answer
                    else checks.evaluate(
                        self._context,
                        check,
                        target,
                        error_code=error_code,
                        wait=end - time.monotonic(),
                        own_folder=self._workspace.tmp,
                    )
                )
            except ComputerUseError as error:
                self.checks.append(CheckResult(check=str(written), status="failed", detail=str(error)))
                message = f"Check {number} ({written}): {error.message}"
                raise ComputerUseError(error.code, message, error.details | {"check": number}) from None
            status: Any = "passed" if outcome.passed else "failed"
            self.checks.append(CheckResult(check=str(written), status=status, detail=outcome.detail))
        for number, result in enumerate(self.checks, 1):
            if result.status == "failed":
                message = f"Check {number} ({result.check}): {result.detail}"
                raise ComputerUseError(ErrorCode.VERIFICATION_FAILED, message, {"check": number})
