"""The tools, derived from the request models, and the way from a tool's arguments to a request."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

from pydantic.alias_generators import to_camel

from computer_use.mcp.requests import Apps, Batch, Windows
from computer_use.protocol.base import plain_key
from computer_use.protocol.errors import ComputerUseError, ErrorCode
from computer_use.protocol.requests import REQUESTS, Request
from computer_use.protocol.steps import MAX_STEPS, kind_of, parse_step

#: Commands that share a tool. Any other has one of its own.
_GROUPS = {
    "observe": ("observe", "text"),
    "find": ("find", "wait"),
    "click": ("click", "secondary-click", "hover", "drag"),
    "select": ("select", "check", "uncheck", "menu"),
    "browser": ("navigate", "tabs"),
    "list": ("windows", "apps"),
}
#: A command that is in neither set is said to be destructive.
_READ_ONLY = {"observe", "text", "find", "wait", "screenshot", "windows", "apps"}
_HARMLESS = _READ_ONLY | {"extract", "scroll", "open"}
#: A host may run a read-only tool unasked, so it must not write a file of the model's choosing.
_WITHHELD = {"screenshot": {"out"}}
#: What these inherit and have no use for.
_UNUSED = {"windows": {"timeout_ms", "description"}, "apps": {"app", "timeout_ms", "description"}}
_UNUSED |= {"batch": {"timeout_ms", "description"}, "clipboard": {"app"}}
COMMAND = "command"


@dataclass(frozen=True)
class Tool:
    name: str
    #: By command. The first is the usual one.
    models: dict[str, type[Request]]

    @property
    def is_read_only(self) -> bool:
        return self.models.keys() <= _READ_ONLY

    @property
    def is_destructive(self) -> bool:
        return not self.models.keys() <= _HARMLESS

    @cached_property
    def _fields(self) -> dict[str, dict[str, str]]:
        """By command, then by a spelling of any of its arguments."""
        return {
            kind: {
                plain_key(name): name for name in model.model_fields if name not in _WITHHELD.get(kind, ())
            }
            for kind, model in self.models.items()
        }

    def request(self, arguments: Mapping[str, Any]) -> Request:
        kind, fields = self.command(arguments)
        return parse_step({kind: fields}) if kind in REQUESTS else self.models[kind].of(**fields)

    def command(self, arguments: Mapping[str, Any]) -> tuple[str, dict[str, Any]]:
        """With its fields. If none is named, it is the first that takes all of the arguments."""
        given = {plain_key(name): value for name, value in arguments.items() if value is not None}
        kinds = list(self.models)
        if (command := given.pop(COMMAND, None)) is not None:
            kinds = [kind for kind in kinds if kind == kind_of(str(command))]
            if not kinds:
                raise _invalid(f"The command of `{self.name}` is one of {', '.join(self.models)}.")
        # A model that fills in every switch means nothing by those that it leaves off.
        off = {name for fields in self._fields.values() for name in fields if given.get(name) is False}
        meant = given.keys() - off
        kind = next((kind for kind in kinds if meant <= self._fields[kind].keys()), kinds[0])
        known = self._fields[kind]
        if unknown := [
            name for name in arguments if plain_key(name) in meant and plain_key(name) not in known
        ]:
            offered = ", ".join(properties_of(self.models[kind]))
            raise _invalid(f"`{kind}` takes no {unknown[0][:40]!r}. It takes {offered}.")
        return kind, {known[name]: value for name, value in given.items() if name in known}


@cache
def tools() -> dict[str, Tool]:
    models: dict[str, type[Request]] = {**REQUESTS, **{model.kind: model for model in (Windows, Apps, Batch)}}
    found = {}
    for kind in models:
        name = next((name for name, kinds in _GROUPS.items() if kind in kinds), kind)
        found[name] = Tool(name, {one: models[one] for one in _GROUPS.get(name, [kind]) if one in models})
    return found


def tool_named(name: str) -> Tool:
    """Messages speak of commands, so the name of one that shares a tool works too."""
    if tool := tools().get(name):
        return tool
    kind = kind_of(name)
    for tool in tools().values():
        if kind in tool.models:
            return Tool(kind, {kind: tool.models[kind]})
    message = f"No tool {name[:40]!r}. Tools: {', '.join(tools())}."
    raise ComputerUseError(ErrorCode.UNKNOWN_COMMAND, message, {"delivered": "no"})


def as_commands(steps: object) -> object:
    """Lets a batch's steps be written as calls of the tools. The batch reports what is wrong with them."""

    def as_command(step: object) -> object:
        if isinstance(step, dict) and len(step) == 1:
            ((name, arguments),) = step.items()
            if name in _GROUPS and isinstance(arguments, dict):
                with suppress(ComputerUseError):
                    return dict([tool_named(name).command(arguments)])
        return step

    return list(map(as_command, steps)) if isinstance(steps, list) and len(steps) <= MAX_STEPS else steps


@cache
def properties_of(model: type[Request]) -> dict[str, Any]:
    hidden = {to_camel(name) for names in (_WITHHELD, _UNUSED) for name in names.get(model.kind, ())}
    return {
        name: schema for name, schema in model.model_json_schema()["properties"].items() if name not in hidden
    }


def _invalid(message: str) -> ComputerUseError:
    return ComputerUseError(ErrorCode.INVALID_ACTION_INPUT, message, {"delivered": "no"})
