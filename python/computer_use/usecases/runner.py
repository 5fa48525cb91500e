"""Runs cases, and gives each a verdict."""

import time
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from functools import partial
from secrets import token_hex
from typing import Any

from computer_use.protocol.errors import ComputerUseError, ErrorCode
from computer_use.protocol.requests import Request
from computer_use.runtime import secrets
from computer_use.runtime.context import Context
from computer_use.usecases import texts
from computer_use.usecases.attempt import Attempt
from computer_use.usecases.cases import Case
from computer_use.usecases.own_apps import InUse, OwnApps
from computer_use.usecases.placeholders import sample
from computer_use.usecases.planning import require_sound
from computer_use.usecases.requirements import platform_of, unmet
from computer_use.usecases.results import CaseResult, CheckResult, Problem, Report, StepResult
from computer_use.usecases.workspace import placeholders_of, prepared

COMMAND = "usecases.run"

#: Is told a line, and whether it is a verdict or only says what is under way.
Progress = Callable[[str, bool], None]


def run_cases(
    contexts: Callable[[], Context], cases: Sequence[Case], progress: Progress | None = None
) -> Report:
    """`contexts` gives each case its own."""
    results: list[CaseResult] = []
    tell, is_stopped = progress or (lambda line, is_verdict: None), False
    for number, case in enumerate(cases, 1):
        heading = f"[{number}/{len(cases)}] {case.id}"
        if is_stopped:
            result = CaseResult(id=case.id, title=case.title, status="skipped", reason="The run was stopped.")
        else:
            result = _Run(contexts(), case).result(partial(_announce, tell, heading))
        is_stopped |= result.error is not None and result.error.code == ErrorCode.STOPPED
        results.append(result)
        tell(texts.verdict(result), True)
    return Report.of(results)


def _announce(tell: Progress, heading: str, doing: str) -> None:
    tell(f"{heading} {doing}", False)


class _Run:
    def __init__(self, context: Context, case: Case) -> None:
        self._context, self._case = context, case.on(platform_of(context))
        self._id = f"a{token_hex(4)}"
        self._attempt: Attempt | None = None
        self._is_traced = False

    def result(self, announce: Callable[[str], None]) -> CaseResult:
        context, case, started = self._context, self._case, time.monotonic()
        verdict: dict[str, Any] = {"status": "passed"}
        try:
            requests = [request for step in case.steps if (request := step.request(sample))]
            if reason := unmet(context, case, requests):
                return CaseResult(id=case.id, title=case.title, status="skipped", reason=reason)
            require_sound(context, case)
            self._require_secrets(requests)
            self._perform(announce)
        except InUse as in_use:
            verdict = {"status": "skipped", "reason": str(in_use)}
        except ComputerUseError as error:
            details = error.details | {"delivered": self._attempt.delivered if self._attempt else "no"}
            problem = Problem(code=error.code, message=context.adapter.masked(error.message), details=details)
            verdict = {"status": "failed", "reason": problem.message, "error": problem}
        took = round((time.monotonic() - started) * 1000)
        result = CaseResult(id=case.id, title=case.title, duration_ms=took, **verdict, **self._parts())
        self._record(result)
        return result

    def _require_secrets(self, requests: list[Request]) -> None:
        names = {name.removeprefix("secret:") for name in placeholders_of(self._case) if "secret:" in name}
        names |= {name for request in requests if (name := getattr(request, "secret", None))}
        if missing := sorted(
            secrets.PREFIX + name for name in names if not secrets.is_set(self._context, name)
        ):
            message = f"It types secrets that are not set. Set {', '.join(missing)}."
            raise ComputerUseError(ErrorCode.INVALID_ACTION_INPUT, message, {"missing": missing})

    def _perform(self, announce: Callable[[str], None]) -> None:
        context, case = self._context, self._case
        context.adapter.require_not_stopped()
        secrets.learn(context)
        heading = {"command": COMMAND, "case": case.id, "desktop": context.adapter.backend}
        context.session.trace.append(self._id, "run", heading)
        self._is_traced = True
        with prepared(context, case) as workspace, closing(OwnApps(context, case, workspace)) as apps:
            self._attempt = Attempt(context, case, workspace, apps)
            self._attempt.run(announce)

    def _parts(self) -> dict[str, Any]:
        if self._attempt is None:
            return {}
        case, steps, checks, trace = (
            self._case,
            self._attempt.steps,
            self._attempt.checks,
            self._context.session.trace,
        )
        steps += [
            StepResult(step=number, action={"kind": step.kind}, status="not-run")
            for number, step in enumerate(case.steps[len(steps) :], len(steps) + 1)
        ]
        checks += [CheckResult(check=str(check), status="not-run") for check in case.success[len(checks) :]]
        return {"steps": steps, "checks": checks, "trace_id": trace.id, "trace_path": str(trace.path)}

    def _record(self, result: CaseResult) -> None:
        if not self._is_traced:
            return
        ok = result.status == "passed"
        payload = {"ok": ok, "status": "passed" if ok else "failed"}
        payload |= result.model_dump(mode="json", include={"checks", "error", "reason"}, exclude_none=True)
        with suppress(ComputerUseError):  # The verdict is the thing to report.
            self._context.session.trace.append(self._id, "result", payload, encloses=True)
