"""What came of running cases."""

from typing import Any, Literal, Self

from pydantic import Field

from computer_use.protocol.base import Model
from computer_use.protocol.errors import ComputerUseError
from computer_use.protocol.results import ActionResult

Verdict = Literal["passed", "failed", "skipped"]


class Problem(Model):
    code: str
    message: str
    details: dict[str, Any] = Field(default_factory=dict)

    @classmethod
    def of(cls, error: ComputerUseError) -> Self:
        return cls(code=error.code, message=error.message, details=error.details)


class StepResult(Model):
    #: From 1.
    step: int
    #: As the trace has it, so without what may be a password.
    action: dict[str, Any]
    status: Literal["passed", "failed", "blocked", "not-run"]
    #: Without `changes`, which the trace holds.
    result: ActionResult | None = None
    error: Problem | None = None


class CheckResult(Model):
    check: str
    status: Literal["passed", "failed", "not-run"]
    #: What was found.
    detail: str = ""


class CaseResult(Model):
    id: str
    title: str
    status: Verdict
    #: Why it failed or was skipped.
    reason: str | None = None
    error: Problem | None = None
    steps: list[StepResult] = Field(default_factory=list)
    checks: list[CheckResult] = Field(default_factory=list)
    duration_ms: int = 0
    trace_id: str | None = None
    trace_path: str | None = None


class Report(Model):
    #: `failed` if any case did, else `passed` if any did.
    status: Verdict
    passed: int
    failed: int
    skipped: int
    cases: list[CaseResult]
    #: Of the first case that failed, else of the last that ran.
    trace_id: str | None = None
    trace_path: str | None = None

    @classmethod
    def of(cls, cases: list[CaseResult]) -> Self:
        passed, failed = (
            [case for case in cases if case.status == status] for status in ("passed", "failed")
        )
        chief = next(iter(failed or passed[::-1]), None)
        return cls(
            status=chief.status if chief else "skipped",
            passed=len(passed),
            failed=len(failed),
            skipped=len(cases) - len(passed) - len(failed),
            cases=cases,
            trace_id=chief.trace_id if chief else None,
            trace_path=chief.trace_path if chief else None,
        )

    def __bool__(self) -> bool:
        """So that `assert computer.run_cases(...)` cannot pass by mistake."""
        return self.status == "passed"

    def failure(self) -> ComputerUseError | None:
        """It has the code of the first case that failed."""
        case = next((case for case in self.cases if case.error), None)
        if case is None or case.error is None:
            return None
        others = f" {self.failed - 1} more failed too." * (self.failed > 1)
        details = case.error.details | {"case": case.id}
        error = ComputerUseError(case.error.code, f"{case.id} failed. {case.reason}{others}", details)
        error.data = self.as_json()
        return error
