"""All that an action would bring about, as facts for policy. Every route to an effect gives the same ones."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from computer_use.adapters import Subject
from computer_use.policy import Facts
from computer_use.protocol.elements import Element, Portrait
from computer_use.protocol.gestures import Gesture
from computer_use.runtime import addresses, identity
from computer_use.runtime.scene import Scene
from computer_use.runtime.subjects import Aimed

_ITEMS = ("row", "cell", "listitem", "treeitem", "option", "columnheader", "rowheader")
_CHECKABLE = ("checkbox", "switch", "radio", "menuitemcheckbox", "menuitemradio")
_ONLY_MOVE = ("up", "down", "left", "right", "tab", "shift+tab", "escape")
_PRESSES = ("click", "check", "select", "pick", "drag")


def effects_of(scene: Scene, aimed: Aimed, gesture: Gesture) -> list[Facts]:
    """The action as it was asked for comes first."""
    adapter, kind = scene.context.adapter, gesture["kind"]
    own = _about(scene, aimed.portrait)
    if aimed.portrait.element is None and kind in ("key", "type"):
        # With no focus in sight, keys could be going to a pane that is withheld.
        own = replace(own, shielded_by=aimed.seen.snapshot.shielded_by())
        has_tree = all(gap.code != "NO_ACCESSIBILITY_TREE" for gap in aimed.seen.gaps)
        if _leaves_focus_unpressed(own.key) and has_tree:
            # A menu that has just opened has no focus, and nor has many a window.
            own = replace(own, element=Element(id="", role="window"), element_opaque=False)
    elif own.element and own.element.role == "cell" and kind not in _PRESSES:
        # Whatever a blank cell hides takes the focus for itself.
        own = replace(own, element_opaque=False)
    found = [own]
    presses_enter = kind == "type" and (gesture["submit"] or "\n" in gesture["text"])
    if presses_enter:
        found.append(replace(own, also=("key",), key="enter", incidental=True))
    portrait = aimed.portrait
    in_field = portrait.element is not None and "editable" in portrait.element.states
    if (own.key == "enter" and not in_field) or (kind == "click" and portrait.plain_name == "open"):
        found[0] = replace(own, opened=(*portrait.place.row, *portrait.selection, portrait.plain_name))
    elif gesture.get("count", 1) > 1:
        found[0] = replace(own, opened=(*portrait.place.row, portrait.plain_name))
    if kind in _PRESSES:
        found.append(_pressed(scene, own, aimed.portrait, incidental=True))
    found += _addresses(scene, aimed, gesture, own, enters=presses_enter or "enter" in (own.key or ""))
    for subject, likelihood in _reached(scene, aimed, gesture):
        portrait = adapter.portray(subject)
        if kind in _PRESSES and portrait.element == aimed.portrait.element:
            continue
        is_around = portrait.element is not None and portrait.element.role in _ITEMS
        facts = replace(_about(scene, portrait), likelihood=likelihood, key=None, text=None)
        found.append(_pressed(scene, facts, portrait, incidental=is_around or likelihood != "certain"))
        found += addresses.of_link(facts, portrait) if likelihood != "possible" else ()
    return [*found, *_in_dialogs(found)]


def of_entry(scene: Scene, name: str, role: str = "menuitem") -> Facts:
    """An entry of a menu or list that is closed. It is found by its whole name, so it is called this."""
    return replace(
        scene.facts,
        element_resolved=True,
        element=Element(id="", role=role, name=name),
        plain_name=" ".join(name.rstrip(".…: ").split()),
        also=("click",),
        incidental=True,
    )


def _leaves_focus_unpressed(key: str | None) -> bool:
    """Such a key moves the focus, or is a shortcut and is judged by the controls that it could be for."""
    *held, last = (key or "").split("+")
    return key in _ONLY_MOVE or (bool({"ctrl", "alt", "meta"} & set(held)) and last not in ("enter", "space"))


def _addresses(scene: Scene, aimed: Aimed, gesture: Gesture, own: Facts, *, enters: bool) -> Iterator[Facts]:
    portrait, presses = aimed.portrait, gesture["kind"] in _PRESSES and gesture.get("button") != "right"
    yield from addresses.of_frames(own, portrait)
    if presses or enters:
        yield from addresses.of_link(own, portrait)
    if gesture["kind"] == "type" or enters:
        yield from addresses.of_address_bar(own, portrait, gesture.get("text", ""), submits=enters)
    elif presses and portrait.element and portrait.element.role == "option" and addresses.is_browser(own.app):
        # A suggestion under the address bar.
        bar = scene.context.adapter.portray(aimed.seen.snapshot.focused())
        yield from addresses.of_address_bar(own, bar, "", submits=True)


def _reached(scene: Scene, aimed: Aimed, gesture: Gesture) -> Iterator[tuple[Subject, Any]]:
    if aimed.drawn:
        yield aimed.subject, "likely"
    wants_all = scene.context.policy.has_element_rules
    for subject, likelihood in scene.view.reach(aimed.subject, gesture):
        if wants_all or likelihood != "possible":
            yield subject, likelihood


def _about(scene: Scene, portrait: Portrait) -> Facts:
    ancestors = [ancestor.role for ancestor in portrait.place.ancestry]
    return replace(
        scene.facts,
        element_resolved=True,
        element=portrait.element,
        plain_name=portrait.plain_name,
        element_opaque=portrait.opaque,
        in_item=any(role in _ITEMS for role in ancestors),
        dialog_text=tuple(portrait.dialog_text),
        context=(*portrait.place.row, *portrait.selection),
        shielded_by=portrait.shielded_by,
        dialog=portrait.window.title if portrait.window.id != scene.target.window_id else None,
    )


def _pressed(scene: Scene, facts: Facts, portrait: Portrait, *, incidental: bool) -> Facts:
    """As if it were clicked, and as if by whichever other command does the same to such an element."""
    element, also = portrait.element, ["click"]
    role = element.role if element else ""
    if role.startswith("menuitem"):
        also.append("menu")
    if element and role in _CHECKABLE:
        also.append("uncheck" if "checked" in element.states else "check")
    if role in (*_ITEMS, "tab", "radio") or any(
        above.role == "combobox" for above in portrait.place.ancestry
    ):
        also.append("select")
    launches = None
    if element and element.name and scene.context.policy.is_shell(scene.app.facts):
        launches = replace(identity.of_name(scene.context, element.name).facts, is_known=True)
    return replace(facts, also=tuple(also), incidental=incidental, launches=launches)


def _in_dialogs(found: list[Facts]) -> Iterator[Facts]:
    """A dialog is part of its window, and a rule about its own title holds too."""
    return (
        replace(facts, window=facts.dialog, incidental=True) for facts in found if facts.dialog is not None
    )
