"""Requests that act on an element or a point."""

import re
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from computer_use.protocol.requests.base import (
    MAX_NAME,
    MAX_TEXT,
    Coordinate,
    Direction,
    Lowered,
    Name,
    Route,
    Selecting,
    Targeted,
)


class Acting(Targeted):
    """Whatever gives input to a window's elements."""

    input: Annotated[Route, Lowered] | None = Field(None, description="Force this route.")
    expect: Name | None = Field(None, description="Then wait until this text shows.")


class Action(Acting, Selecting):
    #: Whether it can do without an element, as keys can by going to the focused one.
    needs_element: ClassVar[bool] = True

    ref: Name | None = Field(None, description="An element's ref, such as e12. It needs no --app.")
    x: Coordinate | None = Field(None, description="A point, in the units of `bounds`.")
    y: Coordinate | None = Field(None, description="A point, in the units of `bounds`.")
    screenshot: Name | None = Field(None, description="Points are pixels of the screenshot with this id.")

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
        if self.needs_element and not self.names_element:
            raise ValueError(f"Say what to {self.kind}: a ref, a keyword, a role or a point")
        return self

    @property
    def names_element(self) -> bool:
        return self.ref is not None or self.has_query or self.x is not None


class Click(Action):
    """Click an element or a point."""

    kind = "click"
    positional = ("x", "y")

    count: int = Field(1, ge=1, le=3, description="2 is a double click.")
    button: Annotated[Literal["left", "middle"], Lowered] = Field("left", description="The button.")
    modifiers: Name | None = Field(None, description="Keys to hold, such as ctrl+shift.")


class SecondaryClick(Action):
    """Click with the other button, which usually opens a menu."""

    kind = "secondary-click"
    positional = ("x", "y")

    modifiers: Name | None = Field(None, description="Keys to hold, such as shift.")


class Hover(Action):
    """Move the pointer onto an element or a point."""

    kind = "hover"
    positional = ("x", "y")


class Drag(Action):
    """Drag an element or a point to another, in this window or any other."""

    kind = "drag"
    positional = ("x", "y", "to_x", "to_y")

    to_ref: Name | None = Field(None, description="Drop it on the element with this ref.")
    to_keyword: Name | None = Field(None, description="Drop it on the element of this window with this name.")
    to_x: Coordinate | None = Field(None, description="Drop it at this point.")
    to_y: Coordinate | None = Field(None, description="Drop it at this point.")
    delta_x: Coordinate | None = Field(None, description="Drag it this far to the right.")
    delta_y: Coordinate | None = Field(None, description="Drag it this far down.")

    @model_validator(mode="after")
    def _ends_in_one_place(self) -> Self:
        if (self.to_x is None) != (self.to_y is None):
            raise ValueError("A point needs both to-x and to-y")
        ends = [self.to_ref, self.to_keyword, self.to_x, self.delta_x or self.delta_y or None]
        if sum(end is not None for end in ends) != 1:
            raise ValueError("Say in one way where it ends: to-ref, to-keyword, to-x and to-y, or a delta")
        return self


class Type(Action):
    """Insert text at the caret of a field, or of the focused element, and read it back."""

    kind = "type"
    needs_element = False
    positional = ("text",)

    text: str | None = Field(None, max_length=MAX_TEXT, description="The text.", repr=False)
    secret: Name | None = Field(
        None, description="Type the variable COMPUTER_USE_SECRET_<this>, and mask it."
    )
    replace: bool = Field(False, description="Replace all that the field holds.")
    submit: bool = Field(False, description="Press Enter afterwards.")

    @model_validator(mode="after")
    def _has_one_text(self) -> Self:
        if (self.text is None) == (self.secret is None):
            raise ValueError("Give either text or a secret's name")
        return self


class Key(Action):
    """Press a key or a chord, such as Enter or mod+s."""

    kind = "key"
    needs_element = False
    positional = ("key",)

    key: str = Field(max_length=100, description="Modifiers, then one key. mod is Cmd or Ctrl.")


class Scroll(Action):
    """Turn the wheel over an element, or over the biggest thing that scrolls."""

    kind = "scroll"
    needs_element = False
    positional = ("direction", "amount")

    direction: Annotated[Direction, Lowered] = Field(description="Which way the view moves.")
    amount: int = Field(1, ge=1, le=1000, description="Wheel notches.")


class Select(Action):
    """Choose an option of a combo box, list or set of tabs; or, with no option, select the element."""

    kind = "select"
    needs_element = False
    positional = ("option",)

    option: Name | None = Field(None, description="The option's name.")

    @model_validator(mode="after")
    def _selects_something(self) -> Self:
        if self.option is None and not self.names_element:
            raise ValueError("Say what to select: an option, an element or both")
        return self


class Check(Action):
    """Check a box, a switch or a radio button, unless it is checked already."""

    kind = "check"
    positional = ("keyword",)


class Uncheck(Action):
    """Uncheck a box or a switch, unless it is unchecked already."""

    kind = "uncheck"
    positional = ("keyword",)


def _steps_of(path: Any) -> Any:
    """A name may hold `>` if the steps are parted by ` > `."""
    if not isinstance(path, str) or len(path) > MAX_NAME:
        return path
    return [step.strip() for step in re.split(r" -?> " if re.search(" -?> ", path) else "-?>|→", path)]


class Menu(Acting):
    """Run a menu command, such as "File > Save As"."""

    kind = "menu"
    positional = ("path",)

    path: Annotated[list[Name], BeforeValidator(_steps_of)] = Field(
        min_length=1, max_length=10, description="The names of the menus and the item, parted by >."
    )
