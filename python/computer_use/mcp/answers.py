"""Runs a request, and puts what came of it as a tool's result."""

import base64
import traceback
from contextlib import suppress
from dataclasses import replace
from typing import Any

from mcp import types

from computer_use import places
from computer_use.mcp.requests import Apps, Batch, Windows
from computer_use.mcp.tools import as_commands
from computer_use.protocol.errors import ComputerUseError, ErrorCode
from computer_use.protocol.requests import Observe, Open, Request
from computer_use.protocol.steps import TARGET_FIELDS
from computer_use.runtime import knowledge, opening, texts
from computer_use.runtime.batch import run_batch
from computer_use.runtime.context import Context
from computer_use.runtime.dispatch import run_one
from computer_use.runtime.step import Step

_NO_DISPLAY = (
    " The host gave this server no DISPLAY. In its MCP configuration, pass on DISPLAY, XAUTHORITY,"
    " DBUS_SESSION_BUS_ADDRESS and XDG_RUNTIME_DIR."
)


def answer(context: Context, request: Request) -> types.CallToolResult:
    done: list[Step] = []
    try:
        result = types.CallToolResult(content=_run(context, request, done), is_error=False)
    except ComputerUseError as error:
        lacks_display = places.SYSTEM == "linux" and not context.caller.environ.get("DISPLAY")
        if error.code == ErrorCode.DESKTOP_UNAVAILABLE and lacks_display:
            error.message += _NO_DISPLAY
        result = failure(error, done)
    trace = context.session.trace
    result.meta = {"traceId": trace.id, "tracePath": str(trace.path)}
    return result


def _run(context: Context, request: Request, done: list[Step]) -> list[types.ContentBlock]:
    match request:
        case Windows():
            return [
                _text("\n".join(map(texts.window, knowledge.windows(context, request.app))) or "No windows.")
            ]
        case Apps():
            found = knowledge.apps(context, running=request.running)
            if request.app:
                found = [knowledge.capabilities(context, request.app)]
            return [_text("\n".join(map(texts.app, found)) or "No apps.")]
        case Batch():
            target = Observe.of(**{name: getattr(request, name) for name in TARGET_FIELDS})
            return _content(run_batch(context, as_commands(request.steps), target, done))
        case Open():
            done.append(run_one(context, request))
            # Whoever opens an app looks at it next. It is open whether or not that works.
            with suppress(ComputerUseError):
                look = Observe.of(**opening.address_of(request, done[0]))
                done.append(run_one(replace(context, approver=None), look))
            return _content(done)
    return _content([run_one(context, request)])


def _content(steps: list[Step], *more: str) -> list[types.ContentBlock]:
    pictures = [base64.b64encode(step.png).decode() for step in steps if step.png]
    return [
        _text("\n".join([*(step.text() for step in steps), *more]) or "Nothing shows."),
        *(types.ImageContent(type="image", data=data, mime_type="image/png") for data in pictures),
    ]


def _text(text: str) -> types.TextContent:
    # A file's name need not be valid UTF-8.
    return types.TextContent(type="text", text=text.encode(errors="replace").decode())


def failure(error: BaseException, done: list[Step] | None = None) -> types.CallToolResult:
    """`done` holds the steps of a batch that passed before it."""
    if not isinstance(error, ComputerUseError):
        traceback.print_exception(error)
        message = f"This is a bug in computer-use: {type(error).__name__}: {error}"
        error = ComputerUseError(ErrorCode.UNEXPECTED_ERROR, message, {"delivered": "unknown"})
    message, details = _text(error.message).text, {"delivered": "no"} | error.details
    notes = ", ".join(f"{name}: {value}" for name, value in details.items() if isinstance(value, str | int))
    # Some hosts show a model only the text, and some only the data.
    data: dict[str, Any] = {"error": {"code": error.code.value, "message": message, "details": details}}
    if done:
        data["done"] = [_text(step.text()).text for step in done]
    content = _content(done or [], f"error {error.code}: {message} ({notes})")
    return types.CallToolResult(content=content, structured_content=data, is_error=True)
