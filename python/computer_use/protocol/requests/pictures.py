"""The request for a picture."""

import re
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, model_validator

from computer_use.protocol.elements import Bounds
from computer_use.protocol.requests.base import Name, Targeted

#: Models shrink a bigger picture before they look at it, and their points then miss.
DEFAULT_MAX_SIZE = 1568
_NUMBER = r"\s*(-?[0-9]{1,6})\s*"


def _as_bounds(region: Any) -> Bounds:
    if isinstance(region, Bounds):
        region = region.as_json()
    if isinstance(region, dict):
        region = [region.get(name) for name in Bounds.model_fields]
    if isinstance(region, list | tuple):
        region = ",".join(map(str, region))
    if not (numbers := re.fullmatch(",".join([_NUMBER] * 4), str(region))):
        raise ValueError("give four whole numbers: x,y,width,height")
    x, y, width, height = map(int, numbers.groups())
    if width <= 0 or height <= 0:
        raise ValueError("its width and height must be more than 0")
    return Bounds(x=x, y=y, width=width, height=height)


class Screenshot(Targeted):
    """Take a picture of a window, a region or the screen."""

    kind = "screenshot"

    screen: bool = Field(False, description="The whole screen, as when no app is named.")
    region: Annotated[Bounds, BeforeValidator(_as_bounds)] | None = Field(
        None, description="Only this part: x,y,width,height, in the units of bounds."
    )
    out: Name | None = Field(None, description="Where to write the PNG file. The default is by the trace.")
    max_size: int = Field(
        DEFAULT_MAX_SIZE,
        ge=0,
        le=100_000,
        description=f"The longest side in pixels: {DEFAULT_MAX_SIZE} unless given, or 0 for no limit.",
    )
    marks: bool = Field(False, description="Draw each control's ref on it.")

    @property
    def names_window(self) -> bool:
        return any(part is not None for part in (self.app, self.pid, self.window_title, self.window))

    @model_validator(mode="after")
    def _is_of_one_thing(self) -> Self:
        if self.screen and self.names_window:
            raise ValueError("Ask for the screen or for a window, not both")
        return self
