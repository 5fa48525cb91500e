"""A browser's tabs."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from computer_use.protocol.elements import Window
from computer_use.protocol.requests import Tabs
from computer_use.runtime import browsing
from computer_use.runtime.context import Context


@dataclass(frozen=True)
class BrowserTabs:
    """Each method gives the tabs that are open afterwards, the front one first."""

    _context: Callable[[], Context]
    _fields: dict[str, Any]

    def _run(self, operation: str, **fields: int | None) -> list[Window]:
        return browsing.tabs(self._context(), Tabs.of(**self._fields | fields, operation=operation))[1]

    def switch(self, tab: int) -> list[Window]:
        return self._run("switch", window=tab)

    def close(self, tab: int | None = None) -> list[Window]:
        """Without an id, this app's own tab."""
        return self._run("close") if tab is None else self._run("close", window=tab)

    def quit(self) -> list[Window]:
        """Closes the browser, or lets go of one that was attached."""
        return self._run("quit", window=None)

    def list(self) -> list[Window]:
        return self._run("list", window=None)
