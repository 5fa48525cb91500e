"""Puts a call's questions to a person, through the client.

Up to the protocol of 2025 the server sends a request. Since then it answers `input_required`, and the client
calls again. The first call is still waiting then, so no step of a batch is done twice.
"""

import asyncio
import secrets
from contextlib import suppress
from typing import Any

from mcp import types
from mcp.server.context import ServerRequestContext

from computer_use.mcp import call as calls
from computer_use.mcp.call import Call, Question
from computer_use.mcp.connection import Connection
from computer_use.protocol.errors import ComputerUseError, ErrorCode
from computer_use.protocol.requests import Request

Asking = ServerRequestContext[Any]
MAX_SUSPENDED = 16
_FIELD = "approve"
_FORM = {
    "type": "object",
    "properties": {_FIELD: {"type": "boolean", "title": "Allow this once", "default": False}},
    "required": [_FIELD],
}


def can_ask(asking: Asking) -> bool:
    capabilities = asking.session.client_capabilities
    offer = capabilities.elicitation if capabilities else None
    # An offer that names no mode is of forms.
    return offer is not None and (offer.form is not None or offer.url is None)


async def outcome(
    asking: Asking, connection: Connection, call: Call, request: Request
) -> types.CallToolResult | types.InputRequiredResult:
    try:
        while isinstance(news := await call.news(), Question):
            message = f"An agent needs your approval.\n\n{news.approval}"
            if not asking.session.can_send_request:
                return _suspend(connection, call, request, message)
            reply = None
            with suppress(Exception):  # However the asking fails, nobody has agreed.
                async with asyncio.timeout(calls.ANSWER_WITHIN):
                    reply = await asking.session.elicit_form(message, _FORM, asking.request_id)
            news.answer(_agrees(reply))
        return news
    except BaseException:
        call.cancel()
        raise


def _suspend(connection: Connection, call: Call, request: Request, message: str) -> types.InputRequiredResult:
    state, suspended = secrets.token_urlsafe(16), connection.suspended
    suspended[state] = (call, request)
    if len(suspended) > MAX_SUSPENDED:
        suspended.pop(next(iter(suspended)))[0].cancel()
    connection.let_others_pass()  # The client need never come back.
    form = types.ElicitRequestFormParams(message=message, requested_schema=_FORM)
    return types.InputRequiredResult(
        input_requests={_FIELD: types.ElicitRequest(params=form)}, request_state=state
    )


def resume(connection: Connection, params: types.CallToolRequestParams, request: Request) -> Call:
    """An answer counts once, and only for the call that asked."""
    call, asked = connection.suspended.get(params.request_state or "", (None, None))
    if call is None or call.question is None or asked != request:
        message = "No such call is waiting for an answer. Observe the app before you repeat an action."
        raise ComputerUseError(ErrorCode.INVALID_ACTION_INPUT, message, {"delivered": "unknown"})
    del connection.suspended[params.request_state or ""]
    call.question.answer(_agrees((params.input_responses or {}).get(_FIELD)))
    return call


def _agrees(reply: object) -> bool:
    return (
        isinstance(reply, types.ElicitResult)
        and reply.action == "accept"
        and (reply.content or {}).get(_FIELD) is True
    )
