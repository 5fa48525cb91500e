"""The `--format text` form of the `trace` commands. What comes from a file stays on its line."""

from typing import Any

from computer_use.protocol.elements import Element
from computer_use.runtime.replay import Replay
from computer_use.runtime.step import COMMAND
from computer_use.trace.housekeeping import TraceSummary
from computer_use.trace.recording import RecordedStep
from computer_use.trace.verification import Verification


def _line(*words: object) -> str:
    text = " ".join(str(word) for word in words if word is not None and word != "")
    return text if text.isprintable() else "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def _element(element: Element | None) -> str:
    return _line(element.role, element.name and repr(element.name)) if element else ""


def last_run(run: dict[str, Any]) -> str:
    def gist(kind: str, payload: dict[str, Any]) -> object:
        match kind:
            case "run":
                return payload.get("action") or payload.get("command")
            case "policy":
                return f"{payload.get('status')} ({payload.get('ruleId')})"
            case "observation":
                return payload.get("id")
            case "action":
                return payload.get("kind")
            case "result":
                error = payload.get("error")
                return _line(
                    payload.get("status"),
                    error.get("code") if isinstance(error, dict) else payload.get("effect"),
                )
        return payload

    events = (
        _line(e["index"], e["timestamp"], f"{e['kind']}:", gist(e["kind"], e[e["kind"]]))
        for e in run["events"]
    )
    return "\n".join([run["tracePath"], *events])


def summary(found: TraceSummary) -> str:
    content = "damaged" if found.damaged else f"{found.events} events, last at {found.ended}"
    return _line(found.trace_id, f"{found.bytes / 1000:,.0f} kB,", content, found.app and f"in {found.app!r}")


def step(found: RecordedStep) -> str:
    element, action = found.element, found.action or {}
    left_out = {"kind", "app", "pid", "window", "timeoutMs", *(("ref", "keyword", "role") if element else ())}
    asked = (f"{name}={value!r}" for name, value in action.items() if name not in left_out)
    subject = _element(element)
    app = found.target.app if found.target else action.get("app")
    outcome = found.error and f"{found.error.code}: {found.error.message}"
    took = None if found.duration_ms is None else f"{found.duration_ms} ms"
    notes = ", ".join(filter(None, [found.status, found.effect, took]))
    # `policy-check click` must not read as a click.
    what = found.kind if found.command in (COMMAND, found.kind) else f"{found.command} {found.kind}"
    chosen = (
        made.get(key) for made in found.decisions for key in ("actionType", "route", "description", "problem")
    )
    return _line(found.number, what, *chosen, subject, *asked, app and f"in {app!r}", f"[{notes}]", outcome)


def verification(found: Verification) -> str:
    notes = [f"{found.trace_path}: {found.events} events are as written. Last hash {found.last_hash}"]
    if not found.end_checked:
        notes.append("It has no head file, so lines removed from its end would not show.")
    notes += [f"Line {line} was cut short by a crash." for line in found.cut_lines]
    notes += [f"The outcome of step {number} is unknown." for number in found.unknown_steps]
    if found.missing_screenshots:
        notes.append(f"{found.missing_screenshots} of its screenshots are missing.")
    return "\n".join(notes)


def replay(done: Replay) -> str:
    lines = []
    for again in done.steps:
        element = again.result.element if again.result else None
        outcome = f"[{again.result.effect or again.result.status}]" if again.result else "[not run]"
        lines.append(_line(again.step, again.kind, _element(element), outcome))
    return "\n".join([*lines, f"trace {done.trace_id}"])
