"""What all requests share."""

from collections.abc import Sequence
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import BeforeValidator, Field, ValidationError, model_validator

from computer_use.protocol.base import Model
from computer_use.protocol.errors import ComputerUseError, ErrorCode

MAX_TEXT = 1_000_000
MAX_NAME = 10_000

Route = Literal["ax-semantic", "app-targeted-event", "global-hid"]
Direction = Literal["up", "down", "left", "right"]

Lowered = BeforeValidator(lambda value: value.lower() if isinstance(value, str) else value)
Name = Annotated[str, Field(min_length=1, max_length=MAX_NAME, pattern=r"^[^\x00]*[^\s\x00][^\x00]*$")]
Coordinate = Annotated[int, Field(ge=-1_000_000, le=1_000_000)]


class Request(Model):
    kind: ClassVar[str]
    #: The fields that the command line also takes in order, without flags.
    positional: ClassVar[tuple[str, ...]] = ()

    app: Name | None = Field(None, description="The app's name, alias or id.")
    timeout_ms: int | None = Field(None, ge=0, le=600_000, description="How long any wait may take.")
    description: str | None = Field(
        None, max_length=MAX_NAME, description="Why; it is recorded in the trace."
    )

    @classmethod
    def positional_for(cls, words: Sequence[str]) -> tuple[str, ...]:
        """The fields that these words stand for."""
        return cls.positional

    @classmethod
    def of(cls, /, **fields: Any) -> Self:
        """Validates fields from a user. The error never repeats a value, which could be a password."""
        try:
            return cls(**{name: value for name, value in fields.items() if value is not None})
        except ValidationError as error:
            problems = "; ".join(map(_explain, error.errors()))
            raise ComputerUseError(
                ErrorCode.INVALID_ACTION_INPUT, f"{problems}.", {"delivered": "no"}
            ) from None

    def summary(self) -> dict[str, Any]:
        return {"kind": self.kind, **self.model_dump(mode="json", exclude_defaults=True)}


def _explain(problem: Any) -> str:
    message = (
        "must not be blank or hold NUL" if problem["type"] == "string_pattern_mismatch" else problem["msg"]
    )
    return ": ".join([*map(str, problem["loc"][:1]), message.removeprefix("Value error, ")])


class Targeted(Request):
    pid: int | None = Field(None, gt=0, lt=2**32, description="The app's process id.")
    window_title: Name | None = Field(None, description="A window's title, or a part of it.")
    window: int | None = Field(None, ge=0, lt=2**64, description="A window's id, from `windows`.")


class Selecting(Targeted):
    keyword: Name | None = Field(None, description="The element's name.")
    role: Name | None = Field(None, description="The element's role, such as button or textbox.")
    within: Name | None = Field(None, description="Text in the same row or group.")
    nth: int | None = Field(None, gt=0, lt=2**32, description="Which of the matches, from 1, in tree order.")
    contains: bool = Field(False, description="Let the keyword be part of a name.")
    ocr: bool = Field(False, description="Also read text that is only drawn. It needs the ocr extra.")

    @property
    def has_query(self) -> bool:
        return self.keyword is not None or self.role is not None

    @model_validator(mode="after")
    def _narrows_something(self) -> Self:
        if not self.has_query and (self.within or self.nth):
            raise ValueError("within and nth need a keyword or a role")
        return self
