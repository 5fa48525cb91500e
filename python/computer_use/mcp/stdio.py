"""Serves the host that started this process."""

import asyncio
import os
import signal

from mcp.server.stdio import stdio_server

from computer_use.mcp.connection import Connection, Settings, close
from computer_use.mcp.server import build


def serve(settings: Settings, connection: Connection) -> None:
    """Until standard input ends, or a signal comes."""

    async def locate(_: object) -> tuple[Connection, frozenset[int]]:
        return connection, frozenset()

    def leave(*_: object) -> None:
        close([connection])
        os._exit(0)  # A thread of the SDK's is reading standard input, and Python would wait for it.

    async def run() -> None:
        server = build(settings, locate)
        # Meanwhile, whatever else writes to standard output goes to standard error.
        async with stdio_server() as (reader, writer):
            await server.run(reader, writer, server.create_initialization_options())

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, leave)
    try:
        asyncio.run(run())
    except* BrokenPipeError:
        pass  # The host has gone.
    finally:
        close([connection])
