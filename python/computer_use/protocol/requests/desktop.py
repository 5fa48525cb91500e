"""Requests that act on apps, windows and the clipboard, and need no accessibility tree."""

from typing import Annotated, Literal

from pydantic import Field

from computer_use.protocol.requests.base import MAX_TEXT, Coordinate, Lowered, Name, Request, Targeted


class Open(Request):
    """Start an app, or open a file, and wait for its window."""

    kind = "open"
    positional = ("app",)

    path: Name | None = Field(None, description="A file or folder. Without --app, its default app opens it.")


class Arrange(Targeted):
    """Focus, move, resize, minimize or close a window."""

    kind = "window"
    positional = ("operation",)

    operation: Annotated[Literal["focus", "move", "resize", "minimize", "close"], Lowered] = Field(
        description="What to do."
    )
    x: Coordinate | None = Field(None, description="For move: the new left edge of `bounds`.")
    y: Coordinate | None = Field(None, description="For move: the new top edge of `bounds`.")
    width: int | None = Field(None, gt=0, le=32_767, description="For resize.")
    height: int | None = Field(None, gt=0, le=32_767, description="For resize.")


class Clipboard(Request):
    """Read or write the clipboard's text."""

    kind = "clipboard"
    positional = ("operation", "text")

    operation: Annotated[Literal["read", "write"], Lowered] = Field(description="What to do.")
    text: str | None = Field(None, max_length=MAX_TEXT, description="For write: the text.", repr=False)
