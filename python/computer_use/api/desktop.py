"""An app's window, and the clipboard."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from computer_use.protocol.requests import Arrange, Clipboard
from computer_use.protocol.results import ActionResult
from computer_use.runtime import clipboard, windowing
from computer_use.runtime.context import Context


@dataclass(frozen=True)
class AppWindow:
    """Places and sizes are in the units of `bounds`."""

    _context: Callable[[], Context]
    _fields: dict[str, Any]

    def _arrange(self, operation: str, **fields: int | None) -> ActionResult:
        request = Arrange.of(**self._fields, operation=operation, **fields)
        return windowing.arrange(self._context(), request).result()

    def focus(self, *, timeout_ms: int | None = None) -> ActionResult:
        """It also restores a minimized window."""
        return self._arrange("focus", timeout_ms=timeout_ms)

    def move(self, x: int, y: int, *, timeout_ms: int | None = None) -> ActionResult:
        return self._arrange("move", x=x, y=y, timeout_ms=timeout_ms)

    def resize(self, width: int, height: int, *, timeout_ms: int | None = None) -> ActionResult:
        return self._arrange("resize", width=width, height=height, timeout_ms=timeout_ms)

    def minimize(self, *, timeout_ms: int | None = None) -> ActionResult:
        return self._arrange("minimize", timeout_ms=timeout_ms)

    def close(self, *, timeout_ms: int | None = None) -> ActionResult:
        """The effect is `confirmed` if the window has gone, and `changed` if the app asks a question."""
        return self._arrange("close", timeout_ms=timeout_ms)


@dataclass(frozen=True)
class DesktopClipboard:
    _context: Callable[[], Context]

    def read(self, *, timeout_ms: int | None = None) -> str | None:
        """`None` if it holds no text. Policy refuses this unless the user has allowed it."""
        return clipboard.use(self._context(), Clipboard.of(operation="read", timeout_ms=timeout_ms))[1]

    def write(self, text: str, *, timeout_ms: int | None = None) -> ActionResult:
        request = Clipboard.of(operation="write", text=text, timeout_ms=timeout_ms)
        return clipboard.use(self._context(), request)[0].result()
