"""Actions that open something on the way: a path through menus, and an option of a combo box."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Literal

from computer_use.adapters import Snapshot, Subject
from computer_use.adapters.native import element_of, search
from computer_use.protocol.errors import ComputerUseError, ErrorCode
from computer_use.protocol.gestures import PRESS, gesture_of, keystroke
from computer_use.protocol.requests import Find, Menu, Select
from computer_use.protocol.results import Changes
from computer_use.runtime.acting import Act
from computer_use.runtime.consent import LookAgain
from computer_use.runtime.judging import of_entry
from computer_use.runtime.observation import Observation
from computer_use.runtime.reading import plain
from computer_use.runtime.scene import Scene
from computer_use.runtime.seeking import lacks_rows
from computer_use.runtime.settle import EFFECT_WAIT, Goal, Settled, settle
from computer_use.runtime.subjects import Aimed, aimed_at, awake, resolve_query, resolve_subject

_MOST_NAMED = 50
_OPEN = "The menu is still open."
_MENU_ITEMS = ("menuitem", "menuitemcheckbox", "menuitemradio")
_ENTRIES = (*_MENU_ITEMS, "option", "listitem", "cell")


def follow(act: Act, action: Menu) -> Settled:
    """Menus are really opened, because apps fill them in and enable their items only then."""
    scene = act.scene
    foreseen = scene.context.policy.decide(*(of_entry(scene, name) for name in action.path))
    if foreseen.status == "blocked":
        act.step.require(foreseen)
    *menus, item = action.path
    passed: list[str] = []
    with _closing_on_failure(act, len(action.path)):
        _show_menu_bar(act, action.path[0])
        for name in menus:
            aimed = _entry(act, name, passed, "menu")
            passed = _open(act, aimed)
        aimed = _entry(act, item, passed, "menu")
        if not menus and not _role(aimed).startswith("menuitem"):
            raise ComputerUseError(
                ErrorCode.ELEMENT_NOT_FOUND, f"No menu is called {item!r}. For a button, use `click`."
            )
        act.guard(aimed, PRESS)
    return _press_entry(act, aimed, len(action.path))


def _show_menu_bar(act: Act, name: str) -> None:
    """Some apps keep their menu bar out of sight until Alt is pressed."""
    scene = act.scene
    seen = awake(scene, act.action)
    if any(
        e.role in _MENU_ITEMS or (e.role == "button" and plain(e.name) == plain(name)) for e in seen.elements
    ):
        return
    wanted = (Find(role="menubar"), Find(keyword=name, role="menuitem"))
    if all(_exists(scene, part) for part in wanted):
        act.do(aimed_at(scene, seen, seen.snapshot.focused()), keystroke("alt"))


def _exists(scene: Scene, wanted: Find) -> bool:
    with suppress(ComputerUseError):  # A search that is unfinished has found nothing.
        return bool(search(scene.view.search(wanted), wanted)[0])
    return False


def select(act: Act, action: Select) -> Settled:
    scene = act.scene
    if action.option is None:
        aimed = resolve_subject(scene, action, live=True, purpose="drag")
        return act.do(aimed, gesture_of(action, aimed.point))
    holder = resolve_subject(scene, action, live=True, purpose="holder") if action.names_element else None
    if holder and element_of(combobox := holder.subject.combobox()):
        return _choose_in(act, aimed_at(scene, holder.seen, combobox), action.option)
    inside = holder and holder.portrait.element and holder.portrait.element.id
    option = resolve_query(scene, action, {"keyword": action.option, "inside": inside}, "option", live=True)
    if not (found := element_of(option.subject.combobox())):
        return act.do(option, gesture_of(action, None))
    seen = scene.look()
    return _choose_in(act, aimed_at(scene, seen, scene.view.resolve(seen.snapshot, found.id)), action.option)


def _choose_in(act: Act, box: Aimed, name: str) -> Settled:
    goal = _shows(box.subject, name)
    assert box.portrait.element is not None
    if goal(box.seen.snapshot) is True:
        return act.skip(box)
    inside = {"keyword": name, "inside": box.portrait.element.id}
    if (option := _closed_option(act, box, inside)) is not None:
        act.guard(option, {"kind": "pick"})
        try:
            return act.make(option, {"kind": "pick"}, goal=goal)
        except ComputerUseError as error:
            if error.code != ErrorCode.UNSUPPORTED or act.action.input == "ax-semantic":
                raise
    with _closing_on_failure(act, 1):
        passed = _open(act, box)
        entry = _entry(act, name, passed, "entry")
        act.guard(entry, PRESS)
    return _press_entry(act, entry, 1, goal)


def _press_entry(act: Act, entry: Aimed, depth: int, goal: Goal | None = None) -> Settled:
    try:
        return act.make(entry, PRESS, goal=goal)
    except ComputerUseError as error:
        if error.details.get("delivered") == "no":
            with suppress(ComputerUseError):
                _close(act, depth)
        raise


def _closed_option(act: Act, box: Aimed, query: dict[str, str]) -> Aimed | None:
    try:
        return aimed_at(act.scene, box.seen, act.scene.view.choose(box.seen.snapshot, query, "option"))
    except ComputerUseError as error:
        if error.code not in (ErrorCode.ELEMENT_NOT_FOUND, ErrorCode.TIMEOUT):
            raise
        return None


def _shows(combobox: Subject, name: str) -> Goal:
    def goal(snapshot: Snapshot) -> Literal[True] | str | None:
        shown = combobox.shows_choice(snapshot, name)
        return None if shown is None else shown or f"The combo box does not show {name!r} as its choice."

    return goal


def _entry(act: Act, name: str, passed: list[str], purpose: str) -> Aimed:
    try:
        return resolve_query(act.scene, act.action, {"keyword": name, "except": passed}, purpose, live=True)
    except ComputerUseError as error:
        # The rows that a long list has yet to make are no part of a menu.
        is_missing = error.code == ErrorCode.ELEMENT_NOT_FOUND or (purpose == "menu" and lacks_rows(error))
        if not is_missing or not act.scene.is_admitted:
            raise
        old, roles = set(passed), _MENU_ITEMS if purpose == "menu" else _ENTRIES
        there = [e.name for e in act.scene.look().elements if e.role in roles and e.name and e.id not in old]
        if not there:
            raise
        message = f"No entry is called {name!r}. There are: {', '.join(map(repr, there[:_MOST_NAMED]))}."
        raise ComputerUseError(ErrorCode.ELEMENT_NOT_FOUND, message, {"entries": there}) from None


def _role(aimed: Aimed) -> str:
    return aimed.portrait.element.role if aimed.portrait.element else ""


def _open(act: Act, aimed: Aimed) -> list[str]:
    """Gives the refs of what is not in that which it opened."""
    element, elements = aimed.portrait.element, aimed.seen.elements
    assert element is not None
    if "expanded" in element.states:
        act.guard(aimed, PRESS)
        return [
            other.id for other in elements if other.parent == element.parent or other.role not in _ENTRIES
        ]
    settled = act.do(aimed, PRESS)
    if element.role == "combobox" and not _new_entries(aimed.seen, settled.after):
        # A click on one that can be edited only puts the caret in it.
        act.do(aimed, keystroke("alt+down"))
    return [other.id for other in elements]


def _new_entries(before: Observation, after: Observation) -> bool:
    known = {element.id for element in before.elements}
    return any(element.id not in known and element.role in _ENTRIES for element in after.elements)


def _shows_only_a_new_bar(before: Observation, after: Observation) -> bool:
    """Alt hides it again. Escape may not, and would leave it holding the keyboard."""
    known = {element.id for element in before.elements}
    new = [element for element in after.elements if element.id not in known]
    bars = {element.id for element in new if element.role == "menubar"}
    return bool(bars) and all(element.parent in bars for element in new if element.role in _MENU_ITEMS)


@contextmanager
def _closing_on_failure(act: Act, depth: int) -> Iterator[None]:
    """A menu that is left open holds the keyboard and pointer of the whole desktop."""
    try:
        yield
    except (ComputerUseError, LookAgain):
        with suppress(ComputerUseError):
            _close(act, depth)
        raise


def _close(act: Act, depth: int) -> None:
    """Escape is not judged: it is sent only to a menu that this action has opened."""
    scene, first = act.scene, act.first
    if first is None or act.step.delivered == "no":
        return
    seen = scene.look()
    if not _new_entries(first, seen):
        return

    def is_as_it_was(snapshot: Snapshot) -> bool:
        now = Observation(snapshot, scene.target)
        opened = Changes.model_validate_json(snapshot.changes_since(first.snapshot).json).opened_windows
        return not _new_entries(first, now) and not opened and len(now.windows) == len(first.windows)

    def closing(before: Observation, is_last: bool) -> Goal:
        # A menu leaves the tree bit by bit, so a smaller tree does not prove that it has gone.
        return lambda now: (
            is_as_it_was(now) or (_OPEN if is_last or len(now) >= len(before.snapshot) else None)
        )

    for level in range(1, depth + 1):
        # With no menu open, Escape would cancel a dialog.
        has_new_dialog = element_of(seen.snapshot.modal()) != element_of(first.snapshot.modal())
        if has_new_dialog or not _new_entries(first, seen):
            break
        key = "alt" if _shows_only_a_new_bar(first, seen) else "escape"
        act.step.intend({"kind": "key", "key": key}, undoing=True)
        delivery = scene.view.deliver(seen.snapshot.whole(), keystroke(key), None)
        seen = settle(scene, seen, delivery, EFFECT_WAIT, closing(seen, level == depth)).after
    if is_as_it_was(seen.snapshot):
        act.step.delivered = "no"  # It only opened menus, so it can be repeated.
