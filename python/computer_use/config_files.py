"""Reads the YAML files that people write."""

from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any, TypeVar, cast

import yaml
from pydantic import BeforeValidator, Field, ValidationError, model_validator
from pydantic_core import from_json

from computer_use.protocol.base import Model
from computer_use.protocol.errors import ComputerUseError, ErrorCode

MAX_BYTES = 1_000_000
MAX_DEPTH = 20
#: Counted with aliases expanded.
MAX_VALUES = 100_000

#: One word, or a list of them.
Words = Annotated[
    list[Annotated[str, Field(min_length=1)]], BeforeValidator(lambda v: [v] if isinstance(v, str) else v)
]

_Location = tuple[str | int, ...]


def _plain(key: str) -> str:
    return key.casefold().replace("_", "").replace("-", "")


class Config(Model):
    """A part of a file. Its keys are matched whatever their case, and unknown ones are errors."""

    @model_validator(mode="before")
    @classmethod
    def _respell_keys(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        fields = {_plain(name): field.alias for name, field in cls.model_fields.items()}
        return {fields.get(_plain(key), key): value for key, value in data.items()}


ConfigT = TypeVar("ConfigT", bound=Config)


def read_config(path: Path, model: type[ConfigT]) -> ConfigT | None:
    """`None` if there is no such file. It is read on every call and parsed only when it has changed."""
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise _invalid(path, None, error.strerror or str(error)) from None
    return parse_config(path, content, model)


def parse_config(path: Path, content: bytes, model: type[ConfigT]) -> ConfigT:
    return cast(ConfigT, _parse(path, content, model))


def _invalid(path: Path, line: int | None, problem: str) -> ComputerUseError:
    place = f"{path}, line {line}" if line else str(path)
    return ComputerUseError(
        ErrorCode.INVALID_CONFIG, f"{place}: {problem}", {"path": str(path), "line": line}
    )


def invalid_at(path: Path, location: _Location, problem: str) -> ComputerUseError:
    """For a mistake that only shows once the file has been read. `location` is the keys that lead to it."""
    document = _Document(path)
    with suppress(OSError, ComputerUseError):
        document.read(path.read_bytes())
    return _invalid(path, document.line_of(location), problem)


def parse_data(path: Path, content: bytes) -> Any:
    """Lists, mappings and text, from YAML or JSON, for a file that has no model."""
    if len(content) <= MAX_BYTES:
        # YAML cannot read JSON that has tabs, or emoji escaped as most programs escape them.
        with suppress(ValueError):
            return from_json(content)
    return _Document(path).read(content)


@lru_cache(maxsize=32)
def _parse(path: Path, content: bytes, model: type[Config]) -> Config:
    document = _Document(path)
    try:
        return model.model_validate(document.read(content))
    except ValidationError as error:
        # A misspelt key also makes the right one go missing, and is the better thing to report.
        first = min(error.errors(), key=lambda problem: problem["type"] != "extra_forbidden")
        problem = (
            "no such key"
            if first["type"] == "extra_forbidden"
            else first["msg"].removeprefix("Value error, ")
        )
        where = ".".join(map(str, first["loc"]))
        raise _invalid(path, document.line_of(first["loc"]), f"{where}: {problem}.".lstrip(": ")) from None


class _Document:
    """Every scalar stays text, so `name: No` and `text: 007` mean what they say."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._lines: dict[_Location, int] = {}

    def read(self, content: bytes) -> Any:
        if len(content) > MAX_BYTES:
            raise _invalid(self._path, None, f"the file is larger than {MAX_BYTES} bytes.")
        try:
            return self._compose(content)
        except yaml.MarkedYAMLError as error:
            line = error.problem_mark.line + 1 if error.problem_mark else None
            raise _invalid(self._path, line, f"{error.problem}.") from None
        except yaml.YAMLError:
            raise _invalid(self._path, None, "this is not UTF-8 or UTF-16 text.") from None

    def _compose(self, content: bytes) -> Any:
        depth = 0
        # The composer recurses in C, so nesting is checked before it runs.
        for event in yaml.parse(content, yaml.CBaseLoader):
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            if depth > MAX_DEPTH:
                raise _invalid(self._path, None, f"nesting is deeper than {MAX_DEPTH} levels.")
        root = yaml.compose(content, yaml.CBaseLoader)
        data = self._value(root, ()) if root else ""
        # A heading with nothing under it, such as `rules:`, is as if it were not there.
        return (
            {key: value for key, value in data.items() if value != ""}
            if isinstance(data, dict)
            else data or {}
        )

    def line_of(self, location: _Location) -> int | None:
        plain = tuple(_plain(part) if isinstance(part, str) else part for part in location)
        prefixes = (plain[start:end] for start in (0, 1) for end in range(len(plain), start, -1))
        return next((self._lines[prefix] for prefix in prefixes if prefix in self._lines), None)

    def _value(self, node: yaml.Node, location: _Location) -> Any:
        self._lines.setdefault(location, node.start_mark.line + 1)
        if len(self._lines) > MAX_VALUES or len(location) > MAX_DEPTH:
            raise _invalid(
                self._path,
                None,
                f"with its aliases expanded, it has over {MAX_VALUES} values or nests too deeply.",
            )
        if isinstance(node, yaml.SequenceNode):
            return [self._value(item, (*location, index)) for index, item in enumerate(node.value)]
        if not isinstance(node, yaml.MappingNode):
            return node.value
        mapping = {}
        for key, value in node.value:
            line = key.start_mark.line + 1
            if not isinstance(key, yaml.ScalarNode):
                raise _invalid(self._path, line, "a key must be text.")
            inner = (*location, _plain(key.value))
            if inner in self._lines:
                raise _invalid(self._path, line, f"the key {key.value} is given twice.")
            self._lines[inner] = line
            mapping[key.value] = self._value(value, inner)
        return mapping
