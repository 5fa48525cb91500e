"""The core's pictures, in the protocol's terms."""

from pydantic import TypeAdapter

from computer_use._core import Snapshot
from computer_use.adapters.boundary import as_json, parse_list, translated
from computer_use.adapters.native import NativeAdapter
from computer_use.protocol.base import Model
from computer_use.protocol.elements import Bounds, Element, Window

#: The rule that withholds it, the window that it is in, and where it is.
Pane = tuple[str, Window, Bounds]
_PANES: TypeAdapter[list[Pane]] = TypeAdapter(list[Pane], config={"defer_build": True})


class Layer(Model):
    """A window or pop-up that is being drawn."""

    window: Window
    popup: bool


@translated
def layers(adapter: NativeAdapter, pid: int = 0) -> list[Layer]:
    """Front first: those on the screen, or those of the adapter that operates `pid`."""
    return parse_list(Layer, adapter._core_of(pid).layers())


def has_been_silent(adapter: NativeAdapter, pid: int, events: int) -> bool:
    """Whether it is certain that the app has sent no event since its count was `events`."""
    return (
        adapter.activity(pid) == events and adapter._desktop.catch_up(pid) and adapter.activity(pid) == events
    )


def withheld_panes(snapshot: Snapshot) -> list[Pane]:
    return _PANES.validate_json(snapshot.withheld_panes())


class Capture:
    """Pixels of a window, or of the screen if there is none. They stay in the core until asked for."""

    @translated
    def __init__(
        self,
        adapter: NativeAdapter,
        window: Window | None,
        region: Bounds | None,
        dialogs: bool,
        popups: bool,
    ) -> None:
        target = window and {"pid": window.pid, "window": window.id}
        framing = {"target": target, "region": region, "dialogs": dialogs, "popups": popups}
        self._picture = adapter._core_of(window.pid if window else 0).picture(as_json(framing))
        self.area = Bounds.model_validate_json(self._picture.area())
        #: Front first, as they were at that moment.
        self.layers = parse_list(Layer, self._picture.layers())
        #: Covered parts that the app has not drawn.
        self.missing = parse_list(Bounds, self._picture.missing())

    @property
    def size(self) -> tuple[int, int]:
        return self._picture.size()

    def blank(self, layer: int, part: Bounds | None = None) -> list[Bounds]:
        """Paints over what shows of a layer, or of a part of it, and says where."""
        return parse_list(Bounds, self._picture.blank(layer, as_json(part and [part])))

    def fit(self, longest: int) -> None:
        self._picture.fit(longest)

    def mark(self, snapshot: Snapshot) -> tuple[list[Element], str]:
        """Draws refs. Returns their elements, and the same as text."""
        elements, text = self._picture.mark(snapshot)
        return parse_list(Element, elements), text

    def png(self) -> bytes:
        return self._picture.png()

    def rgb(self) -> bytes:
        return self._picture.rgb()
