"""The protocol as a JSON Schema. Its root is the document on standard output."""

from functools import cache
from typing import Any, Literal

from pydantic import ConfigDict, Field
from pydantic.json_schema import JsonSchemaMode, models_json_schema

from computer_use.protocol.base import Model
from computer_use.protocol.elements import Element, Gap, Target, Window
from computer_use.protocol.errors import ErrorCode
from computer_use.protocol.pictures import Picture
from computer_use.protocol.requests import REQUESTS
from computer_use.protocol.results import ActionResult, Changes, Decision, Diagnosis, Status
from computer_use.runtime.knowledge import Capability
from computer_use.runtime.step import COMMAND


class Observation(Model):
    """What a target showed. With `since`, it has `changes` in place of `elements`."""

    id: str
    target: Target
    source: str
    timestamp: str
    windows: list[Window]
    focused_element_id: str | None
    gaps: list[Gap]
    elements: list[Element] | None = None
    since: str | None = None
    changes: Changes | None = None


class ErrorDetails(Model):
    model_config = ConfigDict(extra="allow")

    delivered: Literal["yes", "no", "unknown"] | None = Field(None, description="Repeat input only if `no`.")
    rule_id: str | None = None
    approval_id: str | None = None


class Error(Model):
    code: ErrorCode
    message: str
    details: ErrorDetails


class ActionData(Model):
    """The `data` of a look or an action. A command may add to it."""

    model_config = ConfigDict(extra="allow")

    status: Status
    trace_id: str
    trace_path: str
    target: Target | None
    action: dict[str, Any]
    result: ActionResult
    observation: Observation | None = None
    elements: list[Element] | None = None
    gaps: list[Gap] | None = None
    visible_text: str | None = None
    records: list[dict[str, Any]] | None = None
    screenshot: Picture | None = None


def _ref(name: str) -> dict[str, str]:
    return {"$ref": f"#/$defs/{name}"}


def _holding(name: str, schema: dict[str, Any]) -> dict[str, Any]:
    return {"properties": {name: schema}, "required": [name]}


_DATA: dict[str, dict[str, Any]] = {
    COMMAND: _ref("ActionData"),
    "batch": _holding("steps", {"type": "array", "items": _ref("ActionData")}),
    "apps": _holding("apps", {"type": "array", "items": _ref("Capability")}),
    "windows": _holding("windows", {"type": "array", "items": _ref("Window")}),
    "capabilities": _holding("capability", _ref("Capability")),
    "policy-check": _holding("policy", _ref("Decision")),
    "doctor": _ref("Diagnosis"),
}


@cache
def protocol_schema() -> dict[str, Any]:
    answers = (ActionData, Error, Capability, Decision, Diagnosis)
    models: list[tuple[type[Model], JsonSchemaMode]] = [(model, "serialization") for model in answers]
    models += [(model, "validation") for model in REQUESTS.values()]
    refs, schema = models_json_schema(models)
    definitions = schema["$defs"]
    requests = {kind: refs[model, "validation"] for kind, model in REQUESTS.items()}
    for kind, ref in requests.items():
        definitions[ref["$ref"].rpartition("/")[2]]["properties"]["kind"] = {"const": kind}
    definitions["Request"] = {"required": ["kind"], "oneOf": list(requests.values())}
    definitions["ActionData"]["properties"]["action"] = _ref("Request")
    envelope = {"ok": {"type": "boolean"}, "command": {"type": "string"}, "data": {"type": "object"}}
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "Envelope",
        "type": "object",
        "properties": envelope | {"error": _ref("Error")},
        "required": list(envelope),
        "additionalProperties": False,
        "if": _holding("ok", {"const": False}),
        "then": {"required": ["error"]},
        "else": {
            "not": {"required": ["error"]},
            "allOf": [
                {"if": _holding("command", {"const": command}), "then": _holding("data", data)}
                for command, data in _DATA.items()
            ],
        },
        "$defs": definitions,
    }
