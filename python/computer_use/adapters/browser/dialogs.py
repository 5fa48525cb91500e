"""A JavaScript dialog, as a modal window with elements. Nothing answers it but the caller, or a person."""

import secrets
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from playwright.async_api import Dialog, Error

from computer_use.adapters.plugin import NodeData, WindowData
from computer_use.protocol.errors import ComputerUseError, ErrorCode

_LEAVING = "Leave this page? Changes that you made may not be saved."
_WIDTH, _ROW = 400, 40


class Question:
    def __init__(self, dialog: Dialog, tab: str, size: Sequence[int], on_answer: Callable[[], None]) -> None:
        self.id = f"{tab}/{secrets.token_hex(4)}"
        self._dialog, self._tab, self._size, self._on_answer = dialog, tab, size, on_answer
        self._text = dialog.default_value

    def window(self, url: str) -> WindowData:
        title = {"beforeunload": "Leave page"}.get(self._dialog.type, self._dialog.type.capitalize())
        return {"id": self.id, "title": title, "owner": self._tab, "url": url, "size": self._size}

    def _nodes(self) -> list[NodeData]:
        """It is not drawn in the page, so the bounds only give each element a place of its own."""
        kind = self._dialog.type
        message = _LEAVING if kind == "beforeunload" else self._dialog.message
        field: NodeData = {"id": "field", "role": "textbox", "name": message, "value": self._text}
        field["states"] = ["editable", "focused"]
        accept: NodeData = {
            "id": "accept",
            "role": "button",
            "name": "Leave" if kind == "beforeunload" else "OK",
        }
        accept["states"] = ["default"] if kind == "prompt" else ["default", "focused"]
        parts: list[NodeData] = [{"id": "message", "role": "text", "name": message}]
        parts += [field, accept] if kind == "prompt" else [accept]
        parts += [] if kind == "alert" else [{"id": "dismiss", "role": "button", "name": "Cancel"}]
        for row, part in enumerate(parts):
            part["bounds"] = [0, row * _ROW, _WIDTH, _ROW]
        name, bounds = self.window("")["title"], [0, 0, _WIDTH, len(parts) * _ROW]
        return [{"id": "dialog", "role": "alertdialog", "name": name, "bounds": bounds}, *parts]

    async def answer(self, *, accept: bool) -> None:
        self._on_answer()
        with suppress(Error):  # A person may just have answered it.
            await (self._dialog.accept(self._text) if accept else self._dialog.dismiss())

    @staticmethod
    async def call(question: "Question | None", method: str, arguments: list[Any]) -> object:
        if question is None and method in ("send", "perform"):
            raise ComputerUseError(ErrorCode.STALE_REF, "The dialog has been answered.", {"delivered": "no"})
        match method:
            case "nodes" | "reread":
                return question._nodes() if question else []
            case "text" if question:
                return question._text, len(question._text), len(question._text)
            case "perform" if question:
                return await question._perform(*arguments)
            case "send" if question:
                await question._send(*arguments)
        return False if method == "is_covered" else None

    async def _perform(self, node: str, request: dict[str, Any]) -> bool:
        if (node, request["kind"]) == ("field", "edit"):
            self._text = request["value"]
        elif node in ("accept", "dismiss") and request["kind"] == "press":
            await self.answer(accept=node == "accept")
        else:
            return False
        return True

    async def _send(self, event: dict[str, Any]) -> None:
        keys = {"enter": "accept", "escape": "dismiss"}
        under = [
            part["id"] for part in self._nodes()[1:] if 0 <= event.get("y", -1) - part["bounds"][1] < _ROW
        ]
        pressed = under[0] if event["kind"] == "click" and under else keys.get(event.get("key", ""))
        if pressed in keys.values():
            await self.answer(accept=pressed == "accept")
        elif pressed is None:
            message = "A page's dialog takes only a click on a button, text in its field, Enter or Escape."
            raise ComputerUseError(ErrorCode.UNSUPPORTED, message, {"delivered": "no"})
