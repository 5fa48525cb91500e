import json
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from typing import Any

from pydantic import BaseModel, ConfigDict
from pydantic.alias_generators import to_camel
from pydantic_core import PydanticSerializationError, to_json, to_jsonable_python


class Model(BaseModel):
    """Fields are snake_case in Python and camelCase in JSON."""

    model_config = ConfigDict(
        alias_generator=to_camel,
        validate_by_name=True,
        serialize_by_alias=True,
        extra="forbid",
        frozen=True,
        defer_build=True,
        # By default short values are kept too, so every new ref and label would stay in memory.
        cache_strings="keys",
    )

    def as_json(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude_none=True)


def encoded(data: object, indent: int | None = None) -> bytes:
    """As JSON. A file's name or an argument may not be UTF-8, and has a `?` for each such byte."""
    try:
        return to_json(data, indent=indent)
    except PydanticSerializationError:
        text = json.dumps(data, ensure_ascii=False, default=to_jsonable_python)
        return to_json(json.loads(text.encode(errors="replace")), indent=indent)


def plain_key(key: str) -> str:
    """What `windowTitle`, `window_title`, `Window-Title` and `window title` have in common."""
    return "".join(key.casefold().replace("_", "").replace("-", "").split())


def respelled(fields: Mapping[Any, Any], names: Iterable[str]) -> dict[str, Any]:
    """With each key that is one of `names` spelled as that is. Raises `ValueError` if two keys are one."""
    known, spelled = {plain_key(name): name for name in names}, {}
    for key, value in fields.items():
        if (name := known.get(plain_key(str(key)), str(key))) in spelled:
            raise ValueError(f"the key {name} is given twice")
        spelled[name] = value
    return spelled


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
