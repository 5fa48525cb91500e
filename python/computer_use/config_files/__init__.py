"""Reads the YAML and JSON files that people write."""

import stat
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any, TypeVar, cast

from pydantic import BeforeValidator, Field, ValidationError, model_validator

from computer_use.config_files.documents import MAX_BYTES, Document, Location, invalid
from computer_use.inputs import read_start
from computer_use.protocol.base import Model, respelled
from computer_use.protocol.errors import ComputerUseError
from computer_use.protocol.requests.base import Name

#: For a list, in place of which its only item may be written.
OneOrMore = BeforeValidator(lambda given: [given] if isinstance(given, str | dict) else given)
#: One word, or a list of them.
Words = Annotated[
    list[Annotated[str, Field(min_length=1)]], BeforeValidator(lambda v: [v] if isinstance(v, str) else v)
]


class Config(Model):
    """A part of a file. Its keys are matched whatever their case, and unknown ones are errors."""

    @model_validator(mode="before")
    @classmethod
    def _respell_keys(cls, data: Any) -> Any:
        aliases = (field.alias or name for name, field in cls.model_fields.items())
        return respelled(data, aliases) if isinstance(data, dict) else data


class TargetConfig(Config):
    """The window that a case or a task is about."""

    app: Name | None = None
    pid: int | None = Field(None, gt=0, lt=2**32)
    window_title: Name | None = None
    window: int | None = Field(None, ge=0, lt=2**64)


#: For a target, in place of which an app's name may be written.
OrAppName = BeforeValidator(lambda given: {"app": given} if isinstance(given, str) else given)

ConfigT = TypeVar("ConfigT", bound=Config)


def read_content(path: Path, *, once: bool) -> bytes | None:
    """`None` if there is no such file. Only one that is read `once` may be a pipe."""
    try:
        if not once and not stat.S_ISREG(path.stat().st_mode):
            raise OSError(0, "it must be a plain file, because each command reads it again")
        return read_start(path, MAX_BYTES + 1)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise invalid(path, None, f"{error.strerror or error}.") from None
    except ValueError:
        raise invalid(path, None, "no file can have that name.") from None


def read_config(path: Path, model: type[ConfigT], *, once: bool = False) -> ConfigT | None:
    """`None` if there is no such file. It is read on every call and parsed only when it has changed."""
    content = read_content(path, once=once)
    return None if content is None else parse_config(path, content, model)


def parse_config(path: Path, content: bytes, model: type[ConfigT]) -> ConfigT:
    return cast(ConfigT, _parse(path, content, model))


def invalid_at(path: Path, location: Location, problem: str) -> ComputerUseError:
    """For a mistake that only shows once the file has been read."""
    line = None
    with suppress(ComputerUseError):
        line = Document(path, read_content(path, once=False) or b"").line_of(location)
    return invalid(path, line, problem)


def parse_data(path: Path, content: bytes) -> Any:
    """For a file that has no model."""
    return Document(path, content).read()


@lru_cache(maxsize=32)
def _parse(path: Path, content: bytes, model: type[Config]) -> Config:
    document = Document(path, content)
    try:
        return model.model_validate(document.read())
    except ValidationError as error:
        # A misspelt key also makes the right one go missing, and is the better thing to report.
        first = min(error.errors(), key=lambda problem: problem["type"] != "extra_forbidden")
        problem = {
            "extra_forbidden": "no such key",
            "string_pattern_mismatch": "it is blank, or holds a character that cannot be used",
        }.get(first["type"], first["msg"].removeprefix("Value error, "))
        where = ".".join(map(str, first["loc"]))
        raise invalid(path, document.line_of(first["loc"]), f"{where}: {problem}.".lstrip(": ")) from None
