"""Serves the host that started this process."""

import asyncio
import os
import signal
from typing import Any

from mcp import types
from mcp.server.stdio import stdio_server
from mcp.shared.message import SessionMessage

from computer_use.mcp.connection import Connection, Settings, close
from computer_use.mcp.lines import lines_of, take_standard_input
from computer_use.mcp.server import MAX_MESSAGE, build


def serve(settings: Settings, connection: Connection) -> None:
    """Until standard input ends, or a signal comes."""

    async def locate(_: object) -> tuple[Connection, frozenset[int]]:
        return connection, frozenset()

    def leave(*_: object) -> None:
        close([connection])
        os._exit(0)  # A thread is reading standard input, and Python would wait for it.

    async def run() -> None:
        async def refuse(request_id: str | int | None) -> None:
            message = f"A message may have up to {MAX_MESSAGE} bytes. Nothing was done."
            error = types.ErrorData(code=types.INVALID_REQUEST, message=message)
            await writer.send(SessionMessage(types.JSONRPCError(jsonrpc="2.0", id=request_id, error=error)))

        server = build(settings, locate)
        lines: Any = lines_of(take_standard_input(), refuse)  # The SDK only iterates over its file.
        # Meanwhile, whatever else writes to standard output goes to standard error.
        async with stdio_server(lines) as (reader, writer):
            await server.run(reader, writer, server.create_initialization_options())

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, leave)
    try:
        asyncio.run(run())
    except* BrokenPipeError:
        pass  # The host has gone.
    finally:
        close([connection])
