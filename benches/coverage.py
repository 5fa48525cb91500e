"""Finds controls that a peer lists, that are on the screen, and that we left out."""

import re
from collections import Counter
from dataclasses import dataclass, field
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
NOT_CONTROLS = {
    *("generic", "group", "window", "dialog", "document", "toolbar", "tablist", "row", "cell"),
    *("text", "img"),
}
#: A control with no more than this many pixels in view is under the window's edge, or was never laid out.
SLIVER = 4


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


@dataclass
class Comparison:
    on_screen: int = 0
    missed: list[str] = field(default_factory=list)
    #: We list these, but only the peer has a name for them. cua-driver guesses some from nearby text.
    unnamed: list[str] = field(default_factory=list)


def compare(seen: Observation, listing: list[dict[str, Any]], screen: Box) -> Comparison:
    ours = [element for element in seen.elements if element.bounds and element.role not in NOT_CONTROLS]
    controls = [control for control in listing if control["role"] in PEER_CONTROLS]
    window = Box.of(seen.windows[0].bounds).cut_to(screen)
    # Only a part of LibreOffice's window is shifted.
    shifts = {(0, 0), _shift(ours, controls)}
    comparison = Comparison()
    for control in controls:
        places = [_visible_part(control, shift, window) for shift in shifts]
        if not (places := [place for place in places if min(place.width, place.height) > SLIVER]):
            continue
        comparison.on_screen += 1
        there = [found for found in ours if any(_is_at(found, control, place, window) for place in places)]
        # cua-driver names an unlabelled field by its value.
        names = {_plain(text) for found in there for text in (found.name, found.value, "")}
        if _plain(control["name"]) not in names:
            kind = comparison.unnamed if any(not found.name for found in there) else comparison.missed
            kind.append(f"{control['role']} {control['name']!r} at {tuple(control['box'])}")
    return comparison


def _shift(ours: list[Element], controls: list[dict[str, Any]]) -> tuple[int, int]:
    """Peers give some apps' bounds from the window's corner. The names that we share show by how much."""
    shifts = Counter(
        (element.bounds.x - control["box"][0], element.bounds.y - control["box"][1])
        for element in ours
        for control in controls
        if element.name and element.name == control["name"]
    )
    return max(shifts, key=shifts.get, default=(0, 0))


def _visible_part(control: dict[str, Any], shift: tuple[int, int], window: Box) -> Box:
    visible = window
    for x, y, width, height in [control["box"], *control.get("clips", [])]:
        visible = visible.cut_to(Box(x + shift[0], y + shift[1], width, height))
    return visible


def _is_at(element: Element, control: dict[str, Any], place: Box, window: Box) -> bool:
    # LibreOffice also lists a menu bar that it does not draw, a little to the side of the real one.
    if control["role"] == "menu":
        return element.role == "menuitem" and _plain(element.name) == _plain(control["name"])
    # A combo box and the field in it nearly coincide, but neither stands for the other.
    if control["role"] == "combo box" and element.role == "textbox":
        return False
    if control["role"] == "text" and element.role == "combobox":
        return False
    box = Box.of(element.bounds).cut_to(window)
    return 2 * box.cut_to(place).area >= max(box.area, place.area)


def _plain(name: str) -> str:
    """GTK 4 says a label twice, as in "7 7", and names an unlabelled widget after its class."""
    words = re.sub(r"^Gtk[A-Z]\w+$|\ufffc", " ", name).split()
    return " ".join(dict.fromkeys(words))
