"""Carries out a vision model's actions as guarded requests."""

import re
from typing import Any

from computer_use.agents.coordinates import Coordinates, to_pixel
from computer_use.agents.predictions import Position, Prediction
from computer_use.agents.run import Run
from computer_use.agents.sight import Sight, focused_window
from computer_use.protocol.errors import ComputerUseError, ErrorCode
from computer_use.protocol.requests import (
    Arrange,
    Click,
    Drag,
    Hover,
    Key,
    Open,
    Request,
    Scroll,
    SecondaryClick,
    Type,
)
from computer_use.runtime.dispatch import run_one
from computer_use.runtime.step import Step

NOTCHES = 5
_MODIFIERS = ("ctrl", "alt", "shift", "meta")
_CLICKS: dict[str, tuple[type[Request], dict[str, Any]]] = {
    "click": (Click, {}),
    "left_double": (Click, {"count": 2}),
    "middle_click": (Click, {"button": "middle"}),
    "right_single": (SecondaryClick, {}),
}


class Hands:
    def __init__(self, run: Run, unit: Coordinates) -> None:
        self._run, self._unit = run, unit
        #: No key is ever left down. These are added to each action instead.
        self._held: list[str] = []

    def perform(self, action: Prediction, sight: Sight, *, is_first: bool) -> Step | None:
        """`None` if nothing had to be sent. Later actions of a reply expect the screen to have changed."""
        self._sight, self._is_first = sight, is_first
        name, arguments = action.action_type, action.arguments
        if name in _CLICKS:
            model, fields = _CLICKS[name]
            return self._send(
                model, **self._at(action.start), **fields, modifiers="+".join(self._held) or None
            )
        if name in ("hotkey", "press", "release"):
            return self._keys(name, arguments["key"])
        if name == "open_app":
            return self._open(arguments["app_name"])
        if name == "wait":
            sight.wait_for_change()
            return None
        if name == "hover":
            return self._send(Hover, **self._at(action.start))
        if self._held:
            raise _invalid(f"{name} cannot be done while {' '.join(self._held)} is held. Release it first.")
        if name == "drag":
            end = self._at(action.end)
            return self._send(Drag, **self._at(action.start), to_x=end["x"], to_y=end["y"])
        if name == "scroll":
            return self._send(
                Scroll, **self._at(action.start), direction=arguments["direction"], amount=NOTCHES
            )
        return self._type(arguments["content"], action.start)

    def _type(self, content: str, position: Position | None) -> Step | None:
        step = self._send(Click, **self._at(position)) if position else None
        if text := content.removesuffix("\n"):
            step = self._send(Type, **self._at(None), text=text, submit=text != content)
            if step.typed_in_the_open:
                self._run.discretion.withheld.discard(content)
        elif content:
            step = self._send(Key, **self._at(None), key="enter")
        return step

    def _keys(self, name: str, words: str) -> Step | None:
        keys = self._spelled(words)
        modifiers, others = [k for k in keys if k in _MODIFIERS], [k for k in keys if k not in _MODIFIERS]
        if name == "release":
            self._held = [key for key in self._held if key not in modifiers]
        elif name == "press" and not others:
            self._held = list(dict.fromkeys(self._held + modifiers))
        else:
            return self._send(Key, **self._at(None), key="+".join([*self._held, *modifiers, *others]))
        return None

    def _spelled(self, words: str) -> list[str]:
        adapter = self._run.adapter
        joined = re.sub(r"\b(page|arrow) (?=up|down|left|right)", r"\1", words.lower())
        # A plus sign is a key only at the end.
        keys = [adapter.spell_chord(key) for key in re.findall(r"[^\s+]+|\+(?=\s*$)", joined) or [words]]
        if adapter.system == "macos" and "meta" not in keys:
            return ["meta" if key == "ctrl" else key for key in keys]
        return keys

    def _open(self, name: str) -> Step:
        step = self._send(Open, app=name)
        focused = focused_window(self._run)
        if step.target and not (focused and focused.pid == step.target.pid):
            return self._send(Arrange, window=step.target.window_id, operation="focus")
        return step

    def _at(self, position: Position | None) -> dict[str, Any]:
        """The fields that aim a request at a point or, with none, at the focused window."""
        sight, picture = self._sight, self._sight.picture
        if position is not None:
            x, y = to_pixel(position, self._unit, picture.width, picture.height)
            if self._is_first:
                sight.require_same_window_at(x, y)
            return {"screenshot": picture.id, "x": x, "y": y}
        focused = focused_window(self._run)
        if sight.window and not (focused and focused.pid == sight.window.pid):
            return {"window": sight.window.id}
        if focused is None:
            raise _invalid("No window has the keyboard. Click one, or use open_app.")
        if self._is_first:
            sight.require_same_focus(focused)
        return {"window": focused.id}

    def _send(self, model: type[Request], **fields: Any) -> Step:
        request, self._is_first = model.of(**fields), False
        try:
            return run_one(self._run.context(), request)
        except ComputerUseError as error:
            if error.code == ErrorCode.TARGET_NOT_FOUND and "screenshot" in fields:
                error.message += (
                    " Title bars and the bare desktop take no input. Aim inside a window, or use keys."
                )
            # The pipeline refuses once for a dialog that it has not shown, but a screenshot may have.
            dialog = error.details.get("dialog") if error.details.get("delivered") == "no" else None
            if not (dialog and self._sight.shows_dialog(dialog.get("name", ""))):
                raise
        return run_one(self._run.context(), request)


def _invalid(message: str) -> ComputerUseError:
    return ComputerUseError(ErrorCode.INVALID_ACTION_INPUT, message, {"delivered": "no"})
