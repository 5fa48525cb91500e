"""The actions, which apps and locators share."""

import builtins
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from computer_use.protocol.requests import (
    Action,
    Click,
    Direction,
    Key,
    Route,
    Scroll,
    Type,
)
from computer_use.protocol.results import ActionResult
from computer_use.runtime import pipeline
from computer_use.runtime.context import Context


@dataclass(frozen=True)
class Aim:
    """The actions, on whatever `_fields` names. Further keywords are the command's other flags."""

    _context: Callable[[], Context]
    _fields: dict[str, Any]

    def _perform(self, model: builtins.type[Action], **fields: Any) -> ActionResult:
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

    def type(
        self,
        text: str,
        *,
        replace: bool = False,
        submit: bool = False,
        input: Route | None = None,
        timeout_ms: int | None = None,
        **more: Any,
    ) -> ActionResult:
        """Inserts text at the caret and reads it back."""
        return self._perform(
            Type, text=text, replace=replace, submit=submit, input=input, timeout_ms=timeout_ms, **more
        )

    def key(self, key: str, *, timeout_ms: int | None = None, **more: Any) -> ActionResult:
        return self._perform(Key, key=key, timeout_ms=timeout_ms, **more)

    def scroll(
        self, direction: Direction, amount: int = 1, *, timeout_ms: int | None = None, **more: Any
    ) -> ActionResult:
        """`amount` is in wheel notches."""
        return self._perform(Scroll, direction=direction, amount=amount, timeout_ms=timeout_ms, **more)
