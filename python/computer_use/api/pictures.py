"""Screenshots, which apps and the computer share."""

import os
from collections.abc import Callable
from typing import Any

from computer_use.protocol.elements import Bounds
from computer_use.protocol.pictures import Picture
from computer_use.protocol.requests import Screenshot
from computer_use.runtime import screenshot_command
from computer_use.runtime.context import Context


class Pictured:
    _context: Callable[[], Context]
    _fields: dict[str, Any] = {}  # noqa: RUF012 (it is never changed)

    def screenshot(
        self,
        out: str | os.PathLike[str] | None = None,
        *,
        region: Bounds | tuple[int, int, int, int] | None = None,
        max_size: int | None = None,
        marks: bool = False,
    ) -> Picture:
        """A picture of the app's window, or of the computer's screen. Only `out` makes it a file."""
        path = None if out is None else os.fspath(out)
        request = Screenshot.of(**self._fields, out=path, region=region, max_size=max_size, marks=marks)
        return screenshot_command.take(self._context(), request, keep=False)[1]
