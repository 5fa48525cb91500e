"""Pictures, and the text that is read from them."""

from pydantic import Field

from computer_use.protocol.base import Model
from computer_use.protocol.elements import Bounds, Element


class Blanked(Model):
    """A part of the screen that a picture does not show."""

    bounds: Bounds
    #: `None` for a covered part that the app has not drawn, as when it is hung.
    rule_id: str | None = None


class Picture(Model):
    id: str
    #: `None` if it was not written to a file.
    path: str | None = None
    width: int
    height: int
    #: The part of the screen shown, in the units of `bounds`.
    area: Bounds
    #: Pixels for each of those units.
    scale: float
    blanked: list[Blanked] = Field(default_factory=list, exclude_if=lambda blanked: not blanked)
    #: The elements whose refs are drawn on it, if that was asked for.
    marks: list[Element] | None = None
    png: bytes = Field(exclude=True, repr=False)


class DrawnText(Model):
    window: int
    text: str
    bounds: Bounds
