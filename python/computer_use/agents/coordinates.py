"""The units in which models give positions."""

import math
import re
from typing import Literal

from computer_use.agents.predictions import Position
from computer_use.protocol.errors import ComputerUseError, ErrorCode

Coordinates = Literal["relative", "resized"]

_PATCH, _SMALLEST_AREA, _LARGEST_AREA = 28, 78_400, 12_845_056


def coordinates_of(model: str) -> Coordinates:
    name = model.casefold()
    if "doubao" in name:
        return "relative"
    if family := re.search(r"ui[-_ ]?tars(.*)", name):
        if re.search(r"(?<!\d)1[-._]?5(?![\db])", family[1]):
            return "resized"
        # The first models have a size where later ones have a version.
        if re.match(r"$|[:@]|[-_ ]?(v?1([-._]0)?(?![\d.])|\d+b)", family[1]):
            return "relative"
    message = (
        f"It is not known how {model!r} gives positions. Add --coordinates relative (0 to 1000) "
        "or --coordinates resized (pixels, as UI-TARS 1.5 does)."
    )
    raise ComputerUseError(ErrorCode.INVALID_CONFIG, message)


def resized(width: int, height: int) -> tuple[int, int]:
    """The size to which the server of a Qwen2.5-VL model, such as UI-TARS 1.5, scales an image."""
    across, down = (max(1, round(side / _PATCH)) for side in (width, height))
    area = across * down * _PATCH**2
    if not _SMALLEST_AREA <= area <= _LARGEST_AREA:
        limit, whole = (_LARGEST_AREA, math.floor) if area > _LARGEST_AREA else (_SMALLEST_AREA, math.ceil)
        scale = math.sqrt(limit / (width * height))
        across, down = (max(1, whole(side * scale / _PATCH)) for side in (width, height))
    return across * _PATCH, down * _PATCH


def to_pixel(position: Position, unit: Coordinates, width: int, height: int) -> tuple[int, int]:
    """In an image of this size."""
    (x, y), (right, bottom) = position, (1000, 1000) if unit == "relative" else resized(width, height)
    if not (0 <= x <= right and 0 <= y <= bottom):
        message = f"({x:g},{y:g}) is outside the screenshot, which goes from (0,0) to ({right},{bottom})."
        raise ComputerUseError(ErrorCode.INVALID_ACTION_INPUT, message, {"delivered": "no"})
    return min(int(x * width / right), width - 1), min(int(y * height / bottom), height - 1)
