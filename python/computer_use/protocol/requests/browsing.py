"""Requests that only a browser takes."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from computer_use.protocol import urls
from computer_use.protocol.requests.base import Lowered, Name, Targeted

BROWSER = "browser"
_MOVES = ("back", "forward", "reload")


def _whole_address(url: str) -> str:
    address = urls.parse(url := urls.completed(url))
    if address.scheme in ("http", "https") and not (
        address.host and " " not in address.host and address.port.isdecimal() and int(address.port) < 2**16
    ):
        raise ValueError("must be a web address, such as https://example.com")
    return url


Url = Annotated[Name, AfterValidator(_whole_address)]


class Browsing(Targeted):
    """With no target, it means the browser."""

    @property
    def targeted(self) -> Self:
        is_named = any(part is not None for part in (self.app, self.pid, self.window_title, self.window))
        return self if is_named else self.model_copy(update={"app": BROWSER})


class Navigate(Browsing):
    """Take a tab of the browser to an address, or back, forward or reload, and wait for the page."""

    kind = "navigate"
    positional = ("url",)

    url: Url | None = Field(None, description="The address.")
    go: Annotated[Literal["back", "forward", "reload"], Lowered] | None = Field(
        None, description="In place of an address."
    )

    @model_validator(mode="before")
    @classmethod
    def _move_in_place_of_address(cls, data: Any) -> Any:
        if isinstance(data, dict) and not data.get("go") and str(data.get("url")).lower() in _MOVES:
            return {**data, "url": None, "go": data["url"]}
        return data

    @model_validator(mode="after")
    def _goes_one_way(self) -> Self:
        if (self.url is None) == (self.go is None):
            raise ValueError("Give either an address, or back, forward or reload")
        return self


class Tabs(Browsing):
    """List the browser's tabs, switch to one or close one, or quit the browser.

    `tabs switch ID` and `tabs close ID` take an id from the list. `tabs quit` only lets go of a browser
    that was attached with --cdp.
    """

    kind = "tabs"
    positional = ("operation",)

    operation: Annotated[Literal["list", "switch", "close", "quit"], Lowered] = Field(
        "list", description="What to do."
    )

    @classmethod
    def positional_for(cls, words: Sequence[str]) -> tuple[str, ...]:
        return ("operation", "window") if len(words) > 1 else cls.positional

    @model_validator(mode="after")
    def _switches_to_one(self) -> Self:
        if self.operation == "switch" and self.window is None and self.window_title is None:
            raise ValueError("Say which tab: its id, or a window title")
        return self
