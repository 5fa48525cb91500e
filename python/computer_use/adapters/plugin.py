"""What an adapter provides. docs/architecture.md says how to write one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any, NotRequired, TypedDict

from computer_use._core import MAX_NODES
from computer_use.protocol.errors import ComputerUseError, ErrorCode
from computer_use.protocol.fence import Fence


class AppData(TypedDict, total=False):
    #: Its process, if it has one. That process's own windows are then left to the adapter.
    pid: int
    #: Other names for policy to know it by.
    ids: list[str]


class WindowData(TypedDict):
    id: str
    title: str
    size: NotRequired[Sequence[int]]
    url: NotRequired[str]
    #: The id of the window that this one is a modal dialog of.
    owner: NotRequired[str]


class NodeData(TypedDict):
    #: The same for as long as it is the same element, and never used for another.
    id: str
    role: str
    parent: NotRequired[str]
    name: NotRequired[str]
    value: NotRequired[str]
    url: NotRequired[str]
    #: The chords that press it, so that policy can judge them as a click on it.
    shortcuts: NotRequired[list[str]]
    states: NotRequired[list[str]]
    #: x, y, width and height, from the window's top left corner.
    bounds: NotRequired[Sequence[float]]


class Notice(TypedDict):
    code: str
    message: str
    #: The rule that stopped it.
    rule: NotRequired[str]


@dataclass(frozen=True)
class Opening:
    """What `open` was asked for."""

    url: str | None
    cdp: str | None
    #: The installed program that was named, if one was, and the registry's arguments for it.
    program: str | None
    arguments: Sequence[str]
    environ: Mapping[str, str]
    fence: Fence
    timeout: float


class Adapter:
    """Operates one app, which has the adapter's name. Only `windows` and `nodes` are required.

    Methods are called from any thread, and only once policy has agreed.
    """

    name: str

    def app(self) -> AppData:
        return {}

    def windows(self) -> Sequence[WindowData]:
        """Front first. There are none while the app is not running."""
        raise NotImplementedError

    def nodes(self, window: str, everything: bool, timeout: float) -> Sequence[NodeData]:
        """In reading order, the window's own first. What is out of sight is needed only for `everything`."""
        raise NotImplementedError

    def reread(self, window: str, nodes: Sequence[str]) -> Sequence[NodeData]:
        """Those of these nodes that are still there."""
        wanted = set(nodes)
        return [node for node in islice(self.nodes(window, True, 10.0), MAX_NODES) if node["id"] in wanted]

    def text(self, window: str, node: str) -> tuple[str, int, int] | None:
        """A field's text and the two ends of its selection, or `None` if it cannot be read."""
        for found in self.reread(window, [node]):
            if "protected" not in found.get("states", ()):
                return (value := found.get("value", "")), len(value), len(value)
        return None

    def is_covered(self, window: str, node: str) -> bool:
        return False

    def perform(self, window: str, node: str, request: Mapping[str, Any]) -> bool:
        """Does something to a node. False means that nothing was done, and `send` is tried instead."""
        return False

    def send(self, window: str, event: Mapping[str, Any]) -> None:
        """Gives pointer or key input."""
        raise self._cannot("take keys or the pointer")

    def focus(self, window: str) -> None:
        raise self._cannot("bring a window to the front")

    def close(self, window: str) -> None:
        raise self._cannot("close a window")

    def screenshot(self, window: str) -> bytes:
        """A PNG of the whole window."""
        raise self._cannot("take pictures")

    def open(self, opening: Opening) -> str:
        """Starts the app if need be, and gives the window that shows what was asked for."""
        raise self._cannot("start its app or open an address")

    def quit(self) -> None:
        raise self._cannot("quit its app")

    def destination(self, window: str, go: str) -> str | None:
        """Where `back`, `forward` or `reload` would lead."""
        raise self._cannot("navigate")

    def navigate(self, window: str, url: str, go: str | None, timeout: float) -> None:
        raise self._cannot("navigate")

    def confine(self, fence: Fence) -> None:
        """Comes before each action. From then on, nothing that `fence` objects to should be loaded."""

    def notices(self) -> Sequence[Notice]:
        """What has happened since the last call that the nodes do not show."""
        return ()

    def _cannot(self, what: str) -> ComputerUseError:
        message = f"The {self.name} adapter cannot {what}."
        return ComputerUseError(ErrorCode.UNSUPPORTED, message, {"delivered": "no"})
