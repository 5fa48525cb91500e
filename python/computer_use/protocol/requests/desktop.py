"""Requests that act on apps, windows and the clipboard, and need no accessibility tree."""

from collections.abc import Sequence
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from computer_use.protocol.requests.base import MAX_TEXT, Coordinate, Lowered, Name, Request, Targeted
from computer_use.protocol.requests.browsing import Url

_NUMBERS = {"move": ("x", "y"), "resize": ("width", "height")}
_Respelled = BeforeValidator(lambda word: "minimize" if word == "minimise" else word)


class Open(Request):
    """Start an app, or open a file or a web page, and wait for its window."""

    kind = "open"
    positional = ("app",)

    path: Name | None = Field(None, description="A file or folder. Without --app, its default app opens it.")
    url: Url | None = Field(None, description="A web page. Without --app, the browser adapter opens it.")
    cdp: Name | None = Field(None, description="Attach to the running browser with this debugging address.")

    @model_validator(mode="after")
    def _opens_one_thing(self) -> Self:
        if self.path is not None and (self.url or self.cdp):
            raise ValueError("A path goes with neither url nor cdp")
        if self.cdp is not None and not self.cdp.lower().startswith(
            ("http://", "https://", "ws://", "wss://")
        ):
            raise ValueError("cdp is an address such as http://127.0.0.1:9222")
        return self


class Arrange(Targeted):
    """Focus, move, resize, minimize or close a window.

    `window move X Y` and `window resize WIDTH HEIGHT` are in the units of `bounds`.
    """

    kind = "window"
    positional = ("operation",)

    operation: Annotated[Literal["focus", "move", "resize", "minimize", "close"], _Respelled, Lowered] = (
        Field(description="What to do.")
    )
    x: Coordinate | None = Field(None, description="For move: the new left edge of `bounds`.")
    y: Coordinate | None = Field(None, description="For move: the new top edge of `bounds`.")
    width: int | None = Field(None, gt=0, le=32_767, description="For resize.")
    height: int | None = Field(None, gt=0, le=32_767, description="For resize.")

    @classmethod
    def positional_for(cls, words: Sequence[str]) -> tuple[str, ...]:
        return ("operation", *_NUMBERS.get(words[0].lower(), ())) if words else cls.positional

    @model_validator(mode="after")
    def _has_its_own_numbers(self) -> Self:
        given = tuple(name for name in ("x", "y", "width", "height") if getattr(self, name) is not None)
        wanted = _NUMBERS.get(self.operation, ())
        if given != wanted:
            raise ValueError(f"`window {self.operation}` takes {' and '.join(wanted) or 'no numbers'}")
        return self


class Clipboard(Request):
    """Read or write the clipboard's text."""

    kind = "clipboard"
    positional = ("operation", "text")

    operation: Annotated[Literal["read", "write"], Lowered] = Field(description="What to do.")
    text: str | None = Field(None, max_length=MAX_TEXT, description="For write: the text.", repr=False)

    @model_validator(mode="after")
    def _only_writing_has_text(self) -> Self:
        if (self.text is None) == (self.operation == "write"):
            raise ValueError("`clipboard write` needs text, and `clipboard read` takes none")
        if self.app is not None:
            raise ValueError("The clipboard belongs to no app")
        return self
