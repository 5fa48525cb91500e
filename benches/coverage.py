"""Finds controls that a peer lists, that are on the screen, and that we left out."""

import re
from collections import Counter
from typing import Any, NamedTuple, Self

from computer_use.api import Element, Observation
from computer_use.protocol.elements import Bounds

#: AT-SPI's names, which both peers give.
PEER_CONTROLS = {
    *("button", "push button", "toggle button", "push button menu", "switch", "link"),
    *("check box", "radio button", "combo box", "slider", "spin button", "page tab"),
    *("text", "entry", "password text", "text box"),
    *("menu", "menu item", "check menu item", "radio menu item"),
}
#: One of these in the right place does not stand for the control.
OUR_CONTAINERS = {"generic", "group", "window", "dialog", "document", "toolbar", "tablist", "row", "cell"}


class Box(NamedTuple):
    x: int
    y: int
    width: int
    height: int

    @classmethod
    def of(cls, bounds: Bounds) -> Self:
        return cls(bounds.x, bounds.y, bounds.width, bounds.height)

    @property
    def area(self) -> int:
        return max(0, self.width) * max(0, self.height)

    def cut_to(self, other: "Box") -> "Box":
        x, y = max(self.x, other.x), max(self.y, other.y)
        right = min(self.x + self.width, other.x + other.width)
        bottom = min(self.y + self.height, other.y + other.height)
        return Box(x, y, right - x, bottom - y)


def compare(seen: Observation, listing: list[dict[str, Any]], screen: Box) -> tuple[int, list[str]]:
    """How many of the peer's controls are on the screen, and those of them that we miss."""
    ours = [element for element in seen.elements if element.bounds and element.role not in OUR_CONTAINERS]
    controls = [control for control in listing if control["role"] in PEER_CONTROLS]
    right, down = _shift(ours, controls)
    window = Box.of(seen.windows[0].bounds).cut_to(screen)
    on_screen, misses = 0, []
    for control in controls:
        visible = window
        for x, y, width, height in [control["box"], *control.get("clips", [])]:
            visible = visible.cut_to(Box(x + right, y + down, width, height))
        # Toolkits give a widget that was never laid out a size of one pixel.
        if min(visible.width, visible.height) > 1:
            on_screen += 1
            if not any(_is_same(element, control["name"], visible, window) for element in ours):
                misses.append(f"{control['role']} {control['name']!r} at {tuple(visible)}")
    return on_screen, misses


def _shift(ours: list[Element], controls: list[dict[str, Any]]) -> tuple[int, int]:
    """Peers give some apps' bounds from the window's corner. The names that we share show by how much."""
    shifts = Counter(
        (element.bounds.x - control["box"][0], element.bounds.y - control["box"][1])
        for element in ours
        for control in controls
        if element.name and element.name == control["name"]
    )
    return max(shifts, key=shifts.get, default=(0, 0))


def _is_same(element: Element, name: str, visible: Box, window: Box) -> bool:
    box = Box.of(element.bounds).cut_to(window)
    if 2 * box.cut_to(visible).area < max(box.area, visible.area):
        return False
    # cua-driver names an unlabelled field by its value.
    return _plain(name) in ("", _plain(element.name), _plain(element.value))


def _plain(name: str) -> str:
    """GTK 4 says a label twice, as in "7 7", and names an unlabelled widget after its class."""
    words = re.sub(r"^Gtk[A-Z]\w+$|\ufffc", " ", name).split()
    return " ".join(dict.fromkeys(words))
