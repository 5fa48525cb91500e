"""Tries the real path, and names the fix for whatever fails."""

from collections.abc import Callable

from computer_use.extras import EXTRAS, Extra
from computer_use.protocol.errors import ComputerUseError, ErrorCode
from computer_use.protocol.requests import Observe
from computer_use.protocol.results import Check, Diagnosis, ExtraState
from computer_use.runtime import knowledge, pipeline
from computer_use.runtime.context import Context
from computer_use.runtime.step import Step

#: How many windows are tried before concluding that none can be read.
WINDOWS_TRIED = 3


def diagnose(context: Context) -> Diagnosis:
    checks = context.adapter.checks()
    checks.append(_tried("config", lambda: _config(context)))
    checks.append(_tried("trace", lambda: _trace(context)))
    if not any(check.status == "failed" for check in checks):
        checks.append(_observe(context))
    return Diagnosis.of(checks, [_state(extra) for extra in EXTRAS.values()])


def _state(extra: Extra) -> ExtraState:
    installed = extra.is_installed()
    detail = f"For {extra.purpose}." + ("" if installed else f" {extra.advice()}")
    return ExtraState(name=extra.name, installed=installed, detail=detail)


def _tried(name: str, attempt: Callable[[], str]) -> Check:
    try:
        return Check(name=name, status="passed", detail=attempt())
    except ComputerUseError as error:
        return Check(name=name, status="failed", detail=error.message)


def _config(context: Context) -> str:
    _ = context.policy
    return f"Policy is valid, and the registry has {len(context.registry.entries)} apps."


def _trace(context: Context) -> str:
    with Step(context, "doctor"):
        return f"Traces are written to {context.session.trace.path.parent}."


def _observe(context: Context) -> Check:
    problems = []
    for window in [window for window in knowledge.windows(context) if not window.blocked_by][:WINDOWS_TRIED]:
        try:
            _, seen = pipeline.observe(context, Observe.of(window=window.id, fresh=True))
        except ComputerUseError as error:
            if error.code == ErrorCode.PERMISSION_REQUIRED:
                return Check(name="observe", status="failed", detail=error.message)
            problems.append(f"{window.app}: {error.message}")
            continue
        if len(seen.snapshot) > 1:
            return Check(
                name="observe", status="passed", detail=f"Read {len(seen.snapshot)} elements of {window.app}."
            )
        problems.append(f"{window.app} exposes no elements; if it should, close it and start it with `open`.")
    detail = " ".join(problems) or "There is no window to try. Open an app and run `doctor` again."
    return Check(name="observe", status="warning", detail=detail)
