"""Requests that read a window's content, or wait for some."""

from pydantic import Field

from computer_use.protocol.requests.base import Name, Selecting, Targeted


class Text(Selecting):
    """Give the text that a window shows, or that one element of it does."""

    kind = "text"

    ref: Name | None = Field(None, description="An element's ref, such as e12. It needs no --app.")


class Extract(Targeted):
    """Give the rows of a table or list as records."""

    kind = "extract"

    query: Name | None = Field(None, description="Words that choose among the tables and lists.")
    fields: list[Name] | None = Field(None, description="The columns wanted, by header, between commas.")
    all: bool = Field(False, description="Give every row, scrolling to the end if need be.")


class Wait(Selecting):
    """Wait until an element or a text shows."""

    kind = "wait"
    positional = ("keyword",)

    contains: bool = Field(True, description="Let the keyword be part of a name or value.")
    gone: bool = Field(False, description="Wait until it no longer shows.")
