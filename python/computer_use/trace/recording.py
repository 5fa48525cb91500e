"""A trace as steps: each command with all that was recorded of it. Nothing in the file is taken on trust."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any, Literal

from pydantic import Field, ValidationError

from computer_use.protocol.base import Model
from computer_use.protocol.elements import Bounds, Element, Point, Target
from computer_use.protocol.results import Decision
from computer_use.trace.lines import Event, corrupt
from computer_use.trace.observations import Observations
from computer_use.trace.reader import read_events


class Ancestor(Model):
    role: str
    name: str = ""


class Place(Model):
    ancestry: list[Ancestor] = Field(default_factory=list)
    row: list[str] = Field(default_factory=list)


class Aimed(Model):
    """What an action, or the far end of a drag, was resolved to."""

    kind: str | None = None
    target: Target | None = None
    element: Element | None = None
    place: Place | None = None
    point: Point | None = None
    destination: "Aimed | None" = None


class Picture(Model):
    id: str
    #: The part of the screen that it shows.
    area: Bounds
    sha256: str | None = None


class Failure(Model):
    code: str
    message: str = ""
    details: dict[str, Any] = Field(default_factory=dict)


class RecordedStep(Model):
    #: From 1, in the order in which the commands began.
    number: int
    step_id: str
    trace_id: str
    command: str
    desktop: str | None = None
    #: The id of the step that needed this one.
    part_of: str | None = None
    started: str
    duration_ms: int | None = None
    #: With no result it is `unknown` if input may have been sent, and otherwise `unfinished`.
    status: Literal["passed", "failed", "blocked", "unknown", "unfinished"]
    action: dict[str, Any] | None = None
    target: Target | None = None
    policy: Decision | None = None
    element: Element | None = None
    input_backend: dict[str, str] | None = None
    effect: str | None = None
    error: Failure | None = None
    virtual_pointer: Point | None = None
    screenshots: dict[str, Picture | None] | None = None
    decisions: list[dict[str, Any]] = Field(default_factory=list, exclude_if=lambda made: not made)
    intents: list[Aimed] = Field(default_factory=list, exclude=True)
    #: What policy first judged.
    facts: list[dict[str, Any]] | None = Field(None, exclude=True)
    #: Positions among the recording's observations.
    before: int | None = Field(None, exclude=True)
    after: int | None = Field(None, exclude=True)

    @property
    def kind(self) -> str:
        return str(self.action.get("kind")) if self.action else self.command


@dataclass(frozen=True)
class Recording:
    path: Path
    steps: list[RecordedStep]
    observations: Observations


@contextmanager
def _without_collecting() -> Iterator[None]:
    """All that is read is kept, and searching it for garbage over and over takes longer than the reading."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@_without_collecting()
def read_recording(path: Path) -> Recording:
    observations = Observations()
    drafts: list[tuple[int, dict[str, Any]]] = []
    running: dict[str, dict[str, Any]] = {}
    for event in read_events(path):
        try:
            if event["kind"] == "run":
                running[event["runId"]] = _begin(event, len(drafts) + 1)
                drafts.append((event["index"] + 1, running[event["runId"]]))
            else:
                # A command whose beginning went with a deleted file is no step, but may hold a base.
                _extend(running.get(event["runId"], {}), event, observations)
        except (ValueError, TypeError, AttributeError):
            line = event["index"] + 1
            raise corrupt(path, f"line {line} is not a valid event.", line=line) from None
    if not drafts:
        raise corrupt(path, "it records no command.")
    return Recording(path, [_finish(path, line, draft) for line, draft in drafts], observations)


def _begin(event: Event, number: int) -> dict[str, Any]:
    datetime.fromisoformat(event["timestamp"])
    identity = {"number": number, "stepId": event["runId"], "traceId": event.get("traceId")}
    asked = _only(event["run"], "command", "action", "desktop", "partOf")
    return identity | asked | {"started": event["timestamp"], "status": "unfinished"}


def _extend(draft: dict[str, Any], event: Event, observations: Observations) -> None:
    payload = event[event["kind"]]
    match event["kind"]:
        case "observation":
            draft["after" if "intents" in draft else "before"] = observations.add(payload)
        case "policy":
            draft |= {"policy": payload} | _only(payload, "target")
            draft.setdefault("facts", payload.get("facts"))
        case "decision":
            draft.setdefault("decisions", []).append(payload)
        case "action":
            draft.setdefault("intents", []).append(payload)
            draft |= {"status": "unknown"} | _only(payload, "target", "element")
        case "result" if "started" in draft:
            step = event.get("actionTraceStep", {})
            took = datetime.fromisoformat(event["timestamp"]) - datetime.fromisoformat(draft["started"])
            draft |= {"status": payload.get("status"), "durationMs": round(took.total_seconds() * 1000)}
            draft |= _only(payload, "policy", "element", "inputBackend", "effect", "error")
            draft |= _only(step, "action", "target", "virtualPointer", "screenshots")
            stored_first = draft.get("before") if step.get("before") else None
            before, after = (observations.position(step.get(side)) for side in ("before", "after"))
            draft |= {"before": stored_first if before is None else before, "after": after}


def _only(payload: dict[str, Any], *keys: str) -> dict[str, Any]:
    return {key: payload[key] for key in keys if payload.get(key) is not None}


def _finish(path: Path, line: int, draft: dict[str, Any]) -> RecordedStep:
    try:
        return RecordedStep.model_validate(draft, extra="ignore")
    except ValidationError as error:
        field = error.errors()[0]["loc"][0]
        raise corrupt(path, f"the command at line {line} has no valid {field}.", line=line) from None
