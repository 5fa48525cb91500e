"""From where a recorded action was aimed to the same place in today's window."""

from dataclasses import dataclass
from typing import Any

from computer_use.adapters.native import element_of, search
from computer_use.protocol.elements import Bounds, Element, Point, Window
from computer_use.protocol.errors import ComputerUseError, ErrorCode
from computer_use.protocol.requests import Find
from computer_use.runtime.observation import Observation
from computer_use.runtime.replay.marks import Marks, Tree
from computer_use.trace.recording import Aimed

#: Anywhere in these is as good as anywhere else.
CONTROLS = (
    *("button", "checkbox", "radio", "switch", "link", "tab", "combobox", "option"),
    *("menuitem", "menuitemcheckbox", "menuitemradio"),
)
#: In these a point is kept while it can be, because it may be on an expander.
ITEMS = ("listitem", "treeitem", "row", "cell", "columnheader", "rowheader", "text", "heading")


@dataclass(frozen=True)
class Aim:
    """One end of a recorded action."""

    aimed: Aimed
    #: The look that the action was resolved in.
    tree: Tree
    windows: list[Window]
    #: If it was given as a point.
    point: Point | None = None
    #: If it was given with `within` or `nth`.
    query: Find | None = None
    to_focus: bool = False

    def find(self, seen: Observation) -> Element:
        element, live = self.aimed.element, Tree(seen.elements)
        assert element is not None
        if element.id in self.tree.by_id:
            marks = self.tree.marks(element)
        elif self.aimed.place:
            marks = Marks.from_place(element, self.aimed.place)
        else:
            raise ComputerUseError(
                ErrorCode.ELEMENT_NOT_FOUND, "The trace does not say where its element was."
            )
        (found, longer), (twins, longer_then) = live.matching(marks), self.tree.matching(marks)
        if not found and not longer_then:
            found = longer
        if self.query and self.query.within:
            near = {
                match.id for match in search(seen.snapshot, self.query.model_copy(update={"nth": None}))[0]
            }
            found = [candidate for candidate in found if candidate.id in near]
            twins = twins if self.query.nth else []
        if len(twins) > 1 and element.id in self.tree.by_id:
            found = self._among_twins(element, twins, found, live, seen.focused_element_id)
        if len(found) == 1:
            return found[0]
        if not found:
            among = " with the same text beside it" if len(twins) > 1 else ""
            raise ComputerUseError(ErrorCode.ELEMENT_NOT_FOUND, f"There is no {marks}{among}.")
        details = {"candidates": [candidate.as_json() for candidate in found[:10]]}
        raise ComputerUseError(ErrorCode.AMBIGUOUS_ELEMENT, f"{len(found)} elements are {marks}.", details)

    def _among_twins(
        self, element: Element, twins: list[Element], found: list[Element], live: Tree, focused: str | None
    ) -> list[Element]:
        """It had twins, so even a lone match may be the wrong one."""
        around = self.tree.surroundings(self.tree.by_id[element.id])
        twins = [twin for twin in twins if self.tree.surroundings(twin) == around]
        found = [candidate for candidate in found if live.surroundings(candidate) == around]
        if len(twins) <= 1 or not found:
            return found
        if self.to_focus and focused in [candidate.id for candidate in found]:
            return [live.by_id[focused]]
        ids = [twin.id for twin in twins]
        if self.query and self.query.nth and len(found) == len(twins) and element.id in ids:
            return [found[ids.index(element.id)]]
        message = f"Nothing told the {element.role} from {len(twins) - 1} more like it when it was recorded."
        raise ComputerUseError(ErrorCode.AMBIGUOUS_ELEMENT, message)

    def fields(self, seen: Observation, found: Element | None, *, exact: bool) -> dict[str, Any]:
        """A ref or a point. `exact` is for an action that depends on where in an element it lands."""
        element, point = self.aimed.element, self.point
        if point is None or (found and (found.role in CONTROLS or not exact)):
            assert found is not None
            return {"ref": found.id}
        if element is None or found is None:
            return self._in_window(point, seen).as_json()
        moved = _carried(point, element.bounds, found.bounds)
        under = moved and element_of(seen.snapshot.at(moved.x, moved.y))
        if moved and under and under.id == found.id:
            return moved.as_json()
        if found.role in ITEMS or (found.role == "textbox" and not found.value and not element.value):
            return {"ref": found.id}
        raise _resized(found.role, "is covered at that point" if moved else "has been resized")

    def _in_window(self, point: Point, seen: Observation) -> Point:
        holders = [at for at, window in enumerate(self.windows) if window.bounds.holds(point.x, point.y)]
        if not holders or len(seen.windows) != len(self.windows):
            raise ComputerUseError(ErrorCode.ELEMENT_NOT_FOUND, "The window that held its point is not open.")
        if moved := _carried(point, self.windows[holders[-1]].bounds, seen.windows[holders[-1]].bounds):
            return moved
        raise _resized("window", "has been resized")


def _carried(point: Point, old: Bounds | None, new: Bounds | None) -> Point | None:
    if old is None or new is None or (old.width, old.height) != (new.width, new.height):
        return None
    return Point(x=point.x - old.x + new.x, y=point.y - old.y + new.y)


def _resized(role: str, how: str) -> ComputerUseError:
    message = f"It was aimed at a point in a {role} that {how}. Make the window as it was recorded."
    return ComputerUseError(ErrorCode.ELEMENT_NOT_FOUND, message)
