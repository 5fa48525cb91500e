"""The messages on standard input. The SDK would read a line of any length into memory."""

import os
import re
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import suppress
from typing import IO

from anyio import to_thread
from pydantic_core import from_json

from computer_use.mcp.server import MAX_MESSAGE

_ID = rb'"id"\s*:\s*(-?\d{1,18}|"[^"\\]{0,200}")\s*'
#: Hosts put it before the parameters or at the very end.
_ID_FIRST = re.compile(rb"\s*\{[^{]*?" + _ID + rb",")
_ID_LAST = re.compile(_ID + rb"(?:,[^{}]*)?\}\s*\Z")
_EDGE = 1000


def take_standard_input() -> IO[bytes]:
    """From here on, nothing else in this process or its children can eat a message."""
    wire = os.fdopen(os.dup(0), "rb")
    nothing = os.open(os.devnull, os.O_RDONLY)
    os.dup2(nothing, 0)
    os.close(nothing)
    return wire


async def lines_of(
    wire: IO[bytes], refuse: Callable[[str | int | None], Awaitable[None]]
) -> AsyncIterator[str]:
    """A line that is too long is passed over, and `refuse` is given its id."""
    while line := await to_thread.run_sync(wire.readline, MAX_MESSAGE + 1):
        if len(line) <= MAX_MESSAGE or line.endswith(b"\n"):
            yield line.decode(errors="replace")
        else:
            await refuse(await to_thread.run_sync(_skip_rest, wire, line))


def _skip_rest(wire: IO[bytes], start: bytes) -> str | int | None:
    end = start[-_EDGE:]
    while not end.endswith(b"\n") and (piece := wire.readline(2**20)):
        end = (end + piece)[-_EDGE:]
    if found := _ID_FIRST.match(start[:_EDGE]) or _ID_LAST.search(end):
        with suppress(ValueError):
            request_id: str | int = from_json(found[1])
            return request_id
    return None
