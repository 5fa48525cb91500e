"""Requests that read a window's content, or wait for some."""

from typing import Annotated, Self

from pydantic import BeforeValidator, Field, model_validator

from computer_use.protocol.requests.base import Name, Selecting, Targeted

MAX_FIELDS = 1000

Listed = BeforeValidator(
    lambda value: [name.strip() for name in value.split(",")] if isinstance(value, str) else value
)


class Pointing(Selecting):
    ref: Name | None = Field(None, description="An element's ref, such as e12. It needs no --app.")

    @model_validator(mode="after")
    def _one_way_to_the_element(self) -> Self:
        if self.ref is not None and self.has_query:
            raise ValueError("Name the element in one way only: a ref, or a keyword and role")
        return self


class Text(Pointing):
    """Give the text that a window shows, or that one element of it does."""

    kind = "text"


class Extract(Targeted):
    """Give the rows of a table or list as records."""

    kind = "extract"

    query: Name | None = Field(None, description="Words that choose among the tables and lists, or a ref.")
    fields: Annotated[list[Name], Field(min_length=1, max_length=MAX_FIELDS), Listed] | None = Field(
        None, description="The columns wanted, by header, between commas."
    )
    all: bool = Field(False, description="Give every row, scrolling to the end if need be.")


class Wait(Pointing):
    """Wait until an element or a text shows. With neither named, wait for the window."""

    kind = "wait"
    positional = ("keyword",)

    contains: bool = Field(True, description="Let the keyword be part of a name or value.")
    gone: bool = Field(False, description="Wait until it no longer shows.")
