"""The actions, which apps and locators share."""

import builtins
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from computer_use.protocol.requests import (
    Acting,
    Check,
    Click,
    Direction,
    Drag,
    Hover,
    Key,
    Route,
    Scroll,
    SecondaryClick,
    Select,
    Type,
    Uncheck,
)
from computer_use.protocol.results import ActionResult
from computer_use.runtime import pipeline
from computer_use.runtime.context import Context


@dataclass(frozen=True)
class Aim:
    """The actions, on whatever `_fields` names. Further keywords are the command's other flags."""

    _context: Callable[[], Context]
    _fields: dict[str, Any]

    def _perform(self, model: builtins.type[Acting], **fields: Any) -> ActionResult:
        return pipeline.perform(self._context(), model.of(**self._fields | fields)).result()

    def click(
        self,
        *,
        count: int = 1,
        modifiers: str | None = None,
        input: Route | None = None,
        timeout_ms: int | None = None,
        **more: Any,
    ) -> ActionResult:
        return self._perform(
            Click, count=count, modifiers=modifiers, input=input, timeout_ms=timeout_ms, **more
        )

    def secondary_click(self, **more: Any) -> ActionResult:
        return self._perform(SecondaryClick, **more)

    right_click = secondary_click

    def hover(self, **more: Any) -> ActionResult:
        return self._perform(Hover, **more)

    def drag(
        self,
        *,
        to_ref: str | None = None,
        to_keyword: str | None = None,
        to_x: int | None = None,
        to_y: int | None = None,
        delta_x: int | None = None,
        delta_y: int | None = None,
        **more: Any,
    ) -> ActionResult:
        ends = {"to_ref": to_ref, "to_keyword": to_keyword, "to_x": to_x, "to_y": to_y}
        return self._perform(Drag, **ends, delta_x=delta_x, delta_y=delta_y, **more)

    def select(self, option: str | None = None, **more: Any) -> ActionResult:
        """Chooses an option of a combo box, list or set of tabs; with none, selects the element itself."""
        return self._perform(Select, option=option, **more)

    def check(self, **more: Any) -> ActionResult:
        return self._perform(Check, **more)

    def uncheck(self, **more: Any) -> ActionResult:
        return self._perform(Uncheck, **more)

    def type(
        self,
        text: str | None = None,
        *,
        secret: str | None = None,
        replace: bool = False,
        submit: bool = False,
        input: Route | None = None,
        timeout_ms: int | None = None,
        **more: Any,
    ) -> ActionResult:
        """Inserts text at the caret and reads it back. `secret` names a variable to type instead."""
        return self._perform(
            Type,
            text=text,
            secret=secret,
            replace=replace,
            submit=submit,
            input=input,
            timeout_ms=timeout_ms,
            **more,
        )

    def key(self, key: str, *, timeout_ms: int | None = None, **more: Any) -> ActionResult:
        return self._perform(Key, key=key, timeout_ms=timeout_ms, **more)

    def scroll(
        self, direction: Direction, amount: int = 1, *, timeout_ms: int | None = None, **more: Any
    ) -> ActionResult:
        """`amount` is in wheel notches."""
        return self._perform(Scroll, direction=direction, amount=amount, timeout_ms=timeout_ms, **more)
