"""Cases and their results, for people."""

from typing import Any

from computer_use.runtime.reading import escaped
from computer_use.usecases.cases import Case
from computer_use.usecases.results import CaseResult, Report

_LONGEST_VALUE = 80


def action(fields: dict[str, Any]) -> str:
    values = ((name, repr(value)) for name, value in fields.items() if name not in ("kind", "pid"))
    cut = (f"{name}={text[:_LONGEST_VALUE]}{'…' * (len(text) > _LONGEST_VALUE)}" for name, text in values)
    return " ".join([fields["kind"], *cut])


def listed(case: Case) -> str:
    where = f" ({', '.join(case.platforms)})" if case.platforms else ""
    return f"{case.id}  {escaped(case.title)}{where}"


def plan(case: Case) -> str:
    lines = [listed(case)]
    lines += [f"  target {name}={value!r}" for name, value in case.target.as_json().items()]
    lines += [f"  file {name!r}" for name in case.files]
    lines += [f"  step {number}: {action(step.as_json())}" for number, step in enumerate(case.steps, 1)]
    return "\n".join([*lines, *(f"  check: {check}" for check in case.success)])


def verdict(case: CaseResult) -> str:
    took = "" if case.status == "skipped" else f" ({case.duration_ms / 1000:.1f} s)"
    word = case.status.upper() if case.status == "failed" else case.status
    return f"{word:8}{case.id}  {escaped(case.title)}{took}"


def story(case: CaseResult) -> list[str]:
    """Each step and check, with what went wrong."""
    lines = []
    for step in case.steps:
        lines.append(f"{step.status:8}step {step.step}: {action(step.action)}")
        lines += [f"{'':8}{step.error.code}: {step.error.message}"] if step.error else []
    for check in case.checks:
        lines.append(f"{check.status:8}check: {check.check}")
        lines += [f"{'':8}{check.detail}"] if check.status == "failed" else []
    lines += [f"To see it: computer-use trace view {case.trace_id}"] if case.trace_id else []
    return [_one_line(line) for line in lines]


def report(found: Report) -> str:
    lines = []
    for case in found.cases:
        lines.append(verdict(case))
        is_told = any(step.error for step in case.steps) or any(c.status == "failed" for c in case.checks)
        details = [_one_line(case.reason)] if case.reason and not is_told else []
        details += story(case) if case.status == "failed" or len(found.cases) == 1 else []
        lines += [f"{'':8}{line}" for line in details]
    return "\n".join([*lines, f"{found.passed} passed, {found.failed} failed, {found.skipped} skipped"])


def _one_line(text: str) -> str:
    return escaped(text).replace("\n", "\\n")
