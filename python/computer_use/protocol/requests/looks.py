"""Requests that list elements."""

from typing import Self

from pydantic import Field, model_validator

from computer_use.protocol.requests.base import Name, Selecting, Targeted


class Observe(Targeted):
    """List what a window shows, with a ref for each element."""

    kind = "observe"

    fresh: bool = Field(False, description="Skip every cache.")
    offscreen: bool = Field(False, description="Also read what is scrolled away or in closed menus.")
    ocr: bool = Field(False, description="Also read text that is only drawn. It needs the ocr extra.")
    since: Name | None = Field(None, description="Give only what has changed since this observation.")
    max_elements: int | None = Field(None, gt=0, lt=2**32, description="Give at most this many elements.")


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
