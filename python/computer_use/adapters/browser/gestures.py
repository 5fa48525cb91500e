"""Pointer and key input, which Playwright gives to the page as a person's own would arrive."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from playwright.async_api import Keyboard

from computer_use.adapters.browser.documents import Documents
from computer_use.protocol.errors import ComputerUseError, ErrorCode

_PIXELS_PER_NOTCH = 120
_DRAG_STEPS = 8
#: Playwright's names, where they are not ours with a capital.
_KEYS = {"ctrl": "Control", "pageup": "PageUp", "pagedown": "PageDown", "menu": "ContextMenu"} | {
    way: f"Arrow{way.capitalize()}" for way in ("left", "right", "up", "down")
}
_SHIFTED = dict(zip("`1234567890-=[]\\;',./", '~!@#$%^&*()_+{}|:"<>?', strict=True))


def _key(name: str) -> str:
    return name if len(name) == 1 else _KEYS.get(name, name.capitalize())


@asynccontextmanager
async def _holding(keyboard: Keyboard, modifiers: str) -> AsyncIterator[None]:
    keys = [_key(name) for name in modifiers.split("+") if name]
    try:
        for key in keys:
            await keyboard.down(key)
        yield
    finally:
        for key in reversed(keys):
            await keyboard.up(key)


async def _point_at(documents: Documents, event: dict[str, Any]) -> None:
    """The page may have moved since it was read, or may move as the pointer arrives."""
    point, node = (event["x"], event["y"]), event["node"]
    for _ in range(3):
        await documents.page.mouse.move(*point)
        now = point if node is None or event["kind"] == "move" else await documents.aim(node, point)
        if now == point:
            return
        if now is None:
            break
        point = now
    message = "The element moved, or something came over it. Observe the page, then try again."
    raise ComputerUseError(ErrorCode.ELEMENT_OBSCURED, message, {"delivered": "no"})


async def _press(keyboard: Keyboard, key: str, modifiers: str) -> None:
    if "shift" in modifiers and len(key) == 1:
        key = _SHIFTED.get(key, key.upper())
    # Playwright has the keys of a US keyboard.
    if (not key.isascii() and modifiers not in ("", "shift")) or (key[1:].isdecimal() and int(key[1:]) > 12):
        raise ComputerUseError(ErrorCode.UNSUPPORTED, "The browser has no such key.", {"delivered": "no"})
    async with _holding(keyboard, modifiers):
        if key:
            await (keyboard.press(_key(key)) if key.isascii() else keyboard.insert_text(key))


async def send(documents: Documents, event: dict[str, Any]) -> None:
    mouse, keyboard = documents.page.mouse, documents.page.keyboard
    if "x" in event:
        await _point_at(documents, event)
    match event["kind"]:
        case "click":
            async with _holding(keyboard, event["modifiers"]):
                for count in range(1, event["count"] + 1):
                    await mouse.down(button=event["button"], click_count=count)
                    await mouse.up(button=event["button"], click_count=count)
        case "drag":
            await mouse.down()
            try:
                await mouse.move(event["to_x"], event["to_y"], steps=_DRAG_STEPS)
                # A drop needs the target to have been told twice that something is over it.
                await mouse.move(event["to_x"], event["to_y"])
            finally:
                await mouse.up()
        case "scroll":
            await mouse.wheel(event["dx"] * _PIXELS_PER_NOTCH, event["dy"] * _PIXELS_PER_NOTCH)
        case "key":
            await _press(keyboard, event["key"], event["modifiers"])
        case "text":
            await keyboard.type(event["text"].removesuffix("\t"))
            if event["text"].endswith("\t"):
                await keyboard.press("Tab")
