"""Puts an `Adapter` behind the core, so that refs, find, diff and read-back are the same for it."""

import hashlib
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from pydantic_core import from_json, to_json

from computer_use import _core
from computer_use.adapters.plugin import Adapter, NodeData
from computer_use.protocol.errors import ComputerUseError, ErrorCode

#: Above those that any system gives out, and exact in JSON.
_FIRST_WINDOW, _FIRST_PID = 1 << 40, 1 << 30
_USUAL_SIZE = (1280, 800)
_CHANGING = ("perform", "send", "close", "open", "navigate", "quit")


class Guest:
    """An adapter, with a core of its own."""

    def __init__(self, adapter: Adapter, core_for: Callable[["Guest"], _core.Desktop]) -> None:
        self.adapter, self.name = adapter, adapter.name
        #: As of the last listing; 0 before the first.
        self.pid = 0
        #: By window id, as of the last listing.
        self.urls: dict[int, str | None] = {}
        self._keys: dict[int, str] = {}
        self.core = core_for(self)

    @contextmanager
    def asked(self, method: str) -> Iterator[Adapter]:
        """Whatever goes wrong in it is reported as the adapter's failure."""
        try:
            yield self.adapter
        except ComputerUseError:
            raise
        except Exception as error:
            message = f"The {self.name} adapter failed in `{method}`: {type(error).__name__}: {error}"
            delivered = "unknown" if method in _CHANGING else "no"
            raise ComputerUseError(ErrorCode.ACTION_FAILED, message, {"delivered": delivered}) from error

    def id_of(self, key: str) -> int:
        """The same in every process."""
        return _FIRST_WINDOW + int.from_bytes(hashlib.sha256(f"{self.name}\0{key}".encode()).digest()[:4])

    def key_of(self, window: int) -> str:
        if (key := self._keys.get(window)) is None:
            raise ComputerUseError(ErrorCode.APP_EXITED, "The window has closed.")
        return key

    def answer(self, method: str, arguments: str) -> tuple[str, str, bytes]:
        """What the core calls."""
        try:
            with self.asked(method):
                result = self._answer(method, from_json(arguments))
                return "", "", result if isinstance(result, bytes) else to_json(result)
        except ComputerUseError as error:
            return error.code, error.message, to_json(error.details)

    def _answer(self, method: str, arguments: dict[str, Any]) -> object:
        match method:
            case "windows":
                return self._windows()
            case "app":
                ids = list(dict.fromkeys([self.name, *self.adapter.app().get("ids", ())]))
                is_running = self._windows() and self.pid == arguments["pid"]
                return {"pid": self.pid, "name": self.name, "ids": ids} if is_running else None
            case "takes_input":
                return type(self.adapter).send is not Adapter.send
        result = getattr(self.adapter, method)(self.key_of(arguments.pop("window")), *_in_order(arguments))
        if method in ("nodes", "reread"):
            return _within_limits(result)
        return bool(result) if method in ("perform", "is_covered") else result

    def _windows(self) -> list[dict[str, Any]]:
        windows = self.adapter.windows()
        if windows:
            self.pid = self.adapter.app().get("pid") or _FIRST_PID + zlib.crc32(self.name.encode()) % 2**20
        self._keys = {self.id_of(window["id"]): window["id"] for window in windows}
        self.urls = {self.id_of(window["id"]): window.get("url") for window in windows}
        return [
            {
                "id": self.id_of(window["id"]),
                "pid": self.pid,
                "title": window["title"],
                "bounds": dict(zip(_SIDES, (0, 0, *window.get("size", _USUAL_SIZE)), strict=True)),
                "active": window is windows[0],
                "modal": "owner" in window,
                "owner": self.id_of(window["owner"]) if "owner" in window else None,
            }
            for window in windows
        ]


_SIDES = ("x", "y", "width", "height")


def _within_limits(given: Iterable[NodeData]) -> list[NodeData]:
    """The core has the same limits, but an adapter that never ends would not get as far as the core."""
    nodes: list[NodeData] = []
    room, longest = _core.MAX_TREE_TEXT, _core.MAX_TEXT
    for node in given:
        size = len(node.get("name", "")) + len(node.get("value", ""))
        room -= size if size < longest else longest
        if room < 0 or len(nodes) == _core.MAX_NODES:
            nodes[0] = {**nodes[0], "states": [*nodes[0].get("states", ()), "cut"]}
            break
        nodes.append(node)
    return nodes


def _in_order(arguments: dict[str, Any]) -> list[Any]:
    """They are given by position, so that an adapter may call its parameters what it likes."""
    names = ("node", "nodes", "everything", "timeout", "request", "event")
    return [arguments[name] for name in names if name in arguments]
