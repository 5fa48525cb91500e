"""The tools as a host is told of them. A model reads this on every turn, so it is small."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from mcp import types
from pydantic.alias_generators import to_camel

from computer_use.mcp.tools import COMMAND, Tool, properties_of, tools


@cache
def definitions() -> list[types.Tool]:
    explained: set[str] = set()
    return [_definition(tool, explained) for tool in tools().values()]


def _definition(tool: Tool, explained: set[str]) -> types.Tool:
    """An argument that many tools share is explained by the first, which notes it in `explained`."""
    properties: dict[str, Any] = {}
    if len(tool.models) > 1:
        properties[COMMAND] = {"type": "string", "enum": list(tool.models)}
    for kind, model in tool.models.items():
        for name, schema in properties_of(model).items():
            if name in properties:
                continue
            properties[name] = _compact(schema)
            takers = sum(name in properties_of(other) for other in tool.models.values())
            prefix = f"{kind}: " if takers == 1 < len(tool.models) else ""
            if (words := schema.get("description")) and name + prefix + words not in explained:
                explained.add(name + prefix + words)
                properties[name]["description"] = prefix + _without_flags(words)
    needed = [
        {to_camel(name) for name, field in model.model_fields.items() if field.is_required()}
        for model in tool.models.values()
    ]
    required = sorted(set.intersection(*needed))
    hints = types.ToolAnnotations(read_only_hint=tool.is_read_only)
    if not tool.is_read_only:
        hints.destructive_hint = tool.is_destructive
    return types.Tool(
        name=tool.name,
        description="\n".join(_summaries(tool)),
        input_schema={"type": "object", "properties": properties}
        | ({"required": required} if required else {}),
        annotations=hints,
    )


def _summaries(tool: Tool) -> Iterator[str]:
    for index, (kind, model) in enumerate(tool.models.items()):
        label = "" if len(tool.models) == 1 else f"command={kind}{'' if index else ' (default)'}: "
        yield label + _without_flags((model.__doc__ or "").partition("\n")[0])


def _compact(schema: dict[str, Any]) -> dict[str, Any]:
    """Only the type: the model checks limits, and not every host takes unions or references."""
    schema = schema.get("anyOf", [schema])[0]
    if schema.get("items") == {"type": "object"}:
        return {"type": "array", "items": schema["items"]}
    # As on the command line, a path, a region and a list of fields can be written as text.
    kind = schema["type"] if schema.get("type") in ("boolean", "integer", "number") else "string"
    return {"type": kind} | ({"enum": schema["enum"]} if "enum" in schema else {})


def _without_flags(words: str) -> str:
    return re.sub(r"--([a-z][a-z-]*)", lambda flag: to_camel(flag[1].replace("-", "_")), words)
