"""An action as an adapter takes it, once its element is known."""

from typing import Any

from computer_use.protocol.elements import Point
from computer_use.protocol.requests import Action, Click, Key, Scroll, SecondaryClick, Type

#: `kind` and the fields of that kind: see `Action` in crates/core/src/deliver.
Gesture = dict[str, Any]

PRESS: Gesture = {"kind": "click", "at": None, "button": "left", "count": 1, "modifiers": None}

_NOTCH = {"up": (0, -1), "down": (0, 1), "left": (-1, 0), "right": (1, 0)}


def keystroke(chord: str) -> Gesture:
    return {"kind": "key", "chord": chord}


def gesture_of(action: Action, at: Point | None, text: str | None = None) -> Gesture:
    """`text` is what a `type` stands for, which may be a secret's value."""
    match action:
        case Click():
            return PRESS | {"at": at} | action.model_dump(include={"button", "count", "modifiers"})
        case SecondaryClick():
            return PRESS | {"at": at, "button": "right", "modifiers": action.modifiers}
        case Type():
            return {"kind": "type", "text": text, "replace": action.replace, "submit": action.submit}
        case Key():
            return keystroke(action.key)
        case Scroll():
            dx, dy = _NOTCH[action.direction]
            return {"kind": "scroll", "at": at, "dx": dx * action.amount, "dy": dy * action.amount}
    if action.kind in ("check", "uncheck"):
        return {"kind": "check", "at": at, "checked": action.kind == "check"}
    return {"kind": action.kind, "at": at}
