"""The request for a picture."""

from pydantic import Field

from computer_use.protocol.requests.base import Name, Targeted


class Screenshot(Targeted):
    """Take a picture of a window, a region or the screen."""

    kind = "screenshot"

    out: Name | None = Field(None, description="Where to write the PNG file.")
    marks: bool = Field(False, description="Draw each control's ref on it.")
