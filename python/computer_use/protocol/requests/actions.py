"""Requests that act on an element or a point."""

from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from computer_use.protocol.requests.base import (
    MAX_TEXT,
    Coordinate,
    Direction,
    Lowered,
    Name,
    Route,
    Selecting,
)


class Action(Selecting):
    ref: Name | None = Field(None, description="An element's ref, such as e12. It needs no --app.")
    x: Coordinate | None = Field(None, description="A point, in the units of `bounds`.")
    y: Coordinate | None = Field(None, description="A point, in the units of `bounds`.")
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
    modifiers: Name | None = Field(None, description="Keys to hold, such as ctrl+shift.")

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
