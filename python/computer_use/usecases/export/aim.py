"""Words that find a recorded element again, in place of its ref or point."""

from typing import Any

from computer_use.protocol.elements import Element
from computer_use.protocol.errors import ComputerUseError, ErrorCode
from computer_use.runtime.reading import plain
from computer_use.runtime.replay.aim import CONTROLS, ITEMS, Aim
from computer_use.runtime.replay.ends import destination_of, source_of
from computer_use.runtime.replay.marks import Marks, Tree
from computer_use.trace.observations import Observations
from computer_use.trace.recording import RecordedStep

_BY_NUMBER = ("ref", "x", "y", "screenshot")
_DEPEND_ON_THE_POINT = ("click", "secondary-click", "hover", "drag")


def in_words(step: RecordedStep, fields: dict[str, Any], tree: Tree, stored: Observations) -> dict[str, Any]:
    """The request's fields, with nothing that held only while it was recorded."""
    if step.kind == "window":
        return fields
    if step.kind == "wait":
        element = stored.by_ref.get(fields.get("ref", ""))
        return fields if element is None else _without(fields, "ref") | _named(element) | {"contains": False}
    recorded = (step, fields, tree, stored.windows(step.before))
    words = _without(fields, *_BY_NUMBER)
    if fields.keys() & set(_BY_NUMBER) and (aim := source_of(*recorded)):
        words = _source(step.kind, aim) | words
    if "to_keyword" not in fields and (aim := destination_of(*recorded)):
        words = {name: value for name, value in words.items() if not name.startswith(("to_", "delta_"))}
        words |= _destination(step, aim)
    return words


def address(element: Element, tree: Tree) -> dict[str, Any]:
    """Its role and name and, if it has twins, what tells it from them."""
    alike = [
        other
        for other in tree.elements
        if other.role == element.role
        and "hidden" not in other.states
        and (not element.name.strip() or plain(other.name) == plain(element.name))
    ]
    twins = [other for other in alike if other.id != element.id]
    if not twins:
        return _named(element)
    others = {text for twin in twins for text in tree.marks(twin).row}
    own = next((text for text in tree.marks(element).row if text not in others and text.strip()), None)
    nth = [other.id for other in alike].index(element.id) + 1
    return _named(element) | ({"within": own} if own else {"nth": nth})


def _named(element: Element) -> dict[str, Any]:
    return {"role": element.role} | ({"keyword": element.name} if element.name.strip() else {})


def _source(kind: str, aim: Aim) -> dict[str, Any]:
    element = aim.aimed.element
    if aim.point and (
        element is None or (kind in _DEPEND_ON_THE_POINT and element.role not in CONTROLS + ITEMS)
    ):
        return aim.point.as_json()
    assert element is not None
    if element.id in aim.tree.by_id and "hidden" not in aim.tree.by_id[element.id].states:
        return address(element, aim.tree) | ({"ocr": True} if "drawn" in element.states else {})
    # It was off screen, where its twins are too.
    row = Marks.from_place(element, aim.aimed.place).row if aim.aimed.place else ()
    beside = next((text for text in row if text != element.name), None)
    return _named(element) | ({"within": beside} if beside else {})


def _destination(step: RecordedStep, aim: Aim) -> dict[str, Any]:
    element, far = aim.aimed.element, aim.aimed.target
    if far and step.target and far.window_id != step.target.window_id:
        raise ComputerUseError(
            ErrorCode.UNSUPPORTED, "A case cannot name the end of a drag in another window."
        )
    if aim.point is None and element and element.name.strip():
        return {"to_keyword": element.name}
    if (point := aim.point or aim.aimed.point) is None:
        raise ComputerUseError(ErrorCode.UNSUPPORTED, "The drag ended on an element that has no name.")
    return {"to_x": point.x, "to_y": point.y}


def _without(fields: dict[str, Any], *names: str) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if name not in names}
