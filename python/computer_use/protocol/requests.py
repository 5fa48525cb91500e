"""Each look and action, declared once. The command line's flags come from these."""

from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import BeforeValidator, Field, ValidationError, model_validator

from computer_use.protocol.base import Model
from computer_use.protocol.errors import ComputerUseError, ErrorCode

MAX_TEXT = 1_000_000
MAX_NAME = 10_000

Route = Literal["ax-semantic", "app-targeted-event", "global-hid"]
Direction = Literal["up", "down", "left", "right"]

Lowered = BeforeValidator(lambda value: value.lower() if isinstance(value, str) else value)
_Name = Annotated[str, Field(min_length=1, max_length=MAX_NAME, pattern=r"^[^\x00]*[^\s\x00][^\x00]*$")]
_Coordinate = Annotated[int, Field(ge=-1_000_000, le=1_000_000)]


class Request(Model):
    kind: ClassVar[str]
    #: The fields that the command line also takes in order, without flags.
    positional: ClassVar[tuple[str, ...]] = ()

    app: _Name | None = Field(None, description="The app's name, alias or id.")
    timeout_ms: int | None = Field(None, ge=0, le=600_000, description="How long any wait may take.")
    description: str | None = Field(
        None, max_length=MAX_NAME, description="Why; it is recorded in the trace."
    )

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


class Open(Request):
    """Start an app, or open a file, and wait for its window."""

    kind = "open"
    positional = ("app",)

    path: _Name | None = Field(None, description="A file or folder. Without --app, its default app opens it.")


class Targeted(Request):
    pid: int | None = Field(None, gt=0, lt=2**32, description="The app's process id.")
    window_title: _Name | None = Field(None, description="A window's title, or a part of it.")
    window: int | None = Field(None, ge=0, lt=2**64, description="A window's id, from `windows`.")


class Observe(Targeted):
    """List what a window shows, with a ref for each element."""

    kind = "observe"

    fresh: bool = Field(False, description="Skip every cache.")
    offscreen: bool = Field(False, description="Also read what is scrolled away or in closed menus.")
    since: _Name | None = Field(None, description="Give only what has changed since this observation.")
    max_elements: int | None = Field(None, gt=0, lt=2**32, description="Give at most this many elements.")


class Selecting(Targeted):
    keyword: _Name | None = Field(None, description="The element's name.")
    role: _Name | None = Field(None, description="The element's role, such as button or textbox.")
    within: _Name | None = Field(None, description="Text in the same row or group.")
    nth: int | None = Field(None, gt=0, lt=2**32, description="Which of the matches, from 1, in tree order.")
    contains: bool = Field(False, description="Let the keyword be part of a name.")

    @property
    def has_query(self) -> bool:
        return self.keyword is not None or self.role is not None

    @model_validator(mode="after")
    def _narrows_something(self) -> Self:
        if not self.has_query and (self.within or self.nth):
            raise ValueError("within and nth need a keyword or a role")
        return self


class Find(Selecting):
    """Search a window, off screen too, by name or role."""

    kind = "find"
    positional = ("keyword",)

    contains: bool = Field(True, description="Let the keyword be part of a name or value.")

    @model_validator(mode="after")
    def _asks_something(self) -> Self:
        if not self.has_query:
            raise ValueError("Give a keyword or a role")
        return self


class Action(Selecting):
    ref: _Name | None = Field(None, description="An element's ref, such as e12. It needs no --app.")
    x: _Coordinate | None = Field(None, description="A point, in the units of `bounds`.")
    y: _Coordinate | None = Field(None, description="A point, in the units of `bounds`.")
    input: Annotated[Route, Lowered] | None = Field(None, description="Force this route.")

    @model_validator(mode="before")
    @classmethod
    def _keyword_from_description(cls, data: Any) -> Any:
        """A description shaped "click button named X" supplies the keyword when there is none."""
        if not isinstance(data, dict) or any(data.get(name) is not None for name in ("keyword", "ref", "x")):
            return data
        match str(data.get("description")).split(maxsplit=3):
            case [verb, _, named, name] if (verb.lower(), named.lower()) == (cls.kind, "named"):
                return {**data, "keyword": name.strip().strip("\"'")}
        return data

    @model_validator(mode="after")
    def _one_way_to_the_element(self) -> Self:
        if (self.x is None) != (self.y is None):
            raise ValueError("A point needs both x and y")
        if sum([self.ref is not None, self.has_query, self.x is not None]) > 1:
            raise ValueError("Name the element in one way only: a ref, a keyword and role, or a point")
        return self

    @property
    def names_element(self) -> bool:
        return self.ref is not None or self.has_query or self.x is not None


class Click(Action):
    """Click an element or a point."""

    kind = "click"
    positional = ("x", "y")

    count: int = Field(1, ge=1, le=3, description="2 is a double click.")
    modifiers: _Name | None = Field(None, description="Keys to hold, such as ctrl+shift.")

    @model_validator(mode="after")
    def _aims_at_something(self) -> Self:
        if not self.names_element:
            raise ValueError("Say what to click: a ref, a keyword, a role or a point")
        return self


class Type(Action):
    """Insert text at the caret of a field, or of the focused element, and read it back."""

    kind = "type"
    positional = ("text",)

    text: str = Field(max_length=MAX_TEXT, description="The text.", repr=False)
    replace: bool = Field(False, description="Replace all that the field holds.")
    submit: bool = Field(False, description="Press Enter afterwards.")


class Key(Action):
    """Press a key or a chord, such as Enter or mod+s."""

    kind = "key"
    positional = ("key",)

    key: str = Field(max_length=100, description="Modifiers, then one key. mod is Cmd or Ctrl.")


class Scroll(Action):
    """Turn the wheel over an element, or over the biggest thing that scrolls."""

    kind = "scroll"
    positional = ("direction", "amount")

    direction: Annotated[Direction, Lowered] = Field(description="Which way the view moves.")
    amount: int = Field(1, ge=1, le=1000, description="Wheel notches.")


REQUESTS: dict[str, type[Request]] = {
    model.kind: model for model in (Observe, Find, Open, Click, Type, Key, Scroll)
}
