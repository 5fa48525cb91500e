"""What the router is asked to do, and all that it may do for it."""

import os
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import ConfigDict, Field, ValidationError, field_validator, model_validator

from computer_use.config_files import Config, OneOrMore, OrAppName, TargetConfig, read_config
from computer_use.protocol import urls
from computer_use.protocol.errors import ComputerUseError, ErrorCode
from computer_use.protocol.requests import MAX_TEXT, Observe
from computer_use.protocol.requests.base import Name
from computer_use.protocol.requests.browsing import Url
from computer_use.runtime.success import SuccessCheck

MAX_NAMES = 1000


class TaskTarget(TargetConfig):
    #: A page to open first.
    url: Url | None = None

    @model_validator(mode="after")
    def _names_one(self) -> Self:
        if not self.model_dump(exclude_none=True):
            raise ValueError("give an app, url, pid, windowTitle or window")
        return self

    @property
    def request(self) -> Observe:
        return Observe.of(app=self.app, pid=self.pid, window_title=self.window_title, window=self.window)


class Budget(Config):
    decisions: int = Field(12, ge=1, le=1000)
    handoffs: int = Field(2, ge=0, le=100)
    seconds: float = Field(60, gt=0, le=86_400)


class Task(Config):
    model_config = ConfigDict(hide_input_in_errors=True, coerce_numbers_to_str=True)

    target: Annotated[TaskTarget, OrAppName]
    goal: Name
    #: The names that may be pressed. With no list, any control may be.
    click: Annotated[list[Name], Field(max_length=MAX_NAMES), OneOrMore] | None = None
    #: By label: the text that the field is to hold.
    fields: dict[Name, Annotated[str, Field(max_length=MAX_TEXT)]] = Field(
        default_factory=dict, max_length=MAX_NAMES, repr=False
    )
    #: The sites that may be read and gone to. With none, policy alone decides.
    allowed_origins: Annotated[list[Name], OneOrMore] = Field(default_factory=list, max_length=MAX_NAMES)
    success: Annotated[list[SuccessCheck], OneOrMore] = Field(min_length=1)
    budget: Budget = Field(default_factory=Budget)

    @field_validator("allowed_origins")
    @classmethod
    def _are_origins(cls, origins: list[str]) -> list[str]:
        for address in map(urls.parse, origins):
            if not address.host or (address.path, address.query) != ("/", ""):
                raise ValueError(
                    "an origin is a scheme, a host and perhaps a port, as in https://example.com"
                )
        return [origin.strip().rstrip("/") for origin in origins]

    @field_validator("success")
    @classmethod
    def _are_about_the_desktop(cls, checks: list[SuccessCheck]) -> list[SuccessCheck]:
        if any(check.error for check in checks):
            raise ValueError("a task cannot succeed by an error. Check a text, an element or a file")
        return checks

    @classmethod
    def of(cls, /, **fields: Any) -> Self:
        try:
            return cls.model_validate(fields)
        except ValidationError as error:
            first = error.errors()[0]
            problem = f"{'.'.join(map(str, first['loc']))}: {first['msg'].removeprefix('Value error, ')}."
            raise ComputerUseError(ErrorCode.INVALID_CONFIG, problem) from None

    @classmethod
    def load(cls, file: str | os.PathLike[str]) -> Self:
        if (task := read_config(Path(file), cls, once=True)) is None:
            raise ComputerUseError(ErrorCode.INVALID_CONFIG, f"There is no task file {file}.")
        return task
