"""The keeper's main program: it serves one browser on an owner-only socket, and ends with it."""

import sys

assert sys.platform != "win32"

import asyncio
import signal
import tempfile
from contextlib import suppress
from pathlib import Path

from playwright.async_api import async_playwright
from pydantic_core import from_json, to_json

from computer_use.adapters.browser.news import first_line
from computer_use.adapters.browser.service import Service
from computer_use.protocol.errors import ComputerUseError, ErrorCode

MAX_REQUEST = 16 * 2**20
#: How often it makes sure that it can still be reached, and has something to keep.
_CHECK_EVERY = 2.0
_CHECKS_WITH_NO_TAB = 3


async def _request(reader: asyncio.StreamReader) -> bytes:
    """Read to its end, so that the client gets as far as the answer, but kept only to just past the limit."""
    request = bytearray()
    while piece := await reader.read(2**16):
        request += piece[: MAX_REQUEST + 1 - len(request)]
    return bytes(request)


async def _answer(service: Service, request: bytes) -> bytes:
    try:
        if len(request) > MAX_REQUEST:
            message = f"A request to the browser may have up to {MAX_REQUEST} bytes."
            raise ComputerUseError(ErrorCode.INVALID_ACTION_INPUT, message, {"delivered": "no"})
        method, *arguments = from_json(request)
        return b"+" + to_json(await service.call(method, arguments))
    except ComputerUseError as error:
        return b"-" + to_json([error.code, error.message, error.details])
    except Exception as error:
        message = f"The browser failed: {first_line(error)}"
        return b"-" + to_json([ErrorCode.ACTION_FAILED, message, {"delivered": "unknown"}])


async def keep(path: Path, folder: Path) -> None:
    calls: set[object] = set()

    async def attend(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        calls.add(writer)
        with suppress(OSError, ValueError):
            writer.write(await _answer(service, await _request(reader)))
            writer.close()
            await writer.wait_closed()
        calls.discard(writer)

    def is_reachable() -> bool:
        with suppress(OSError):
            return path.stat().st_ino == own.st_ino and path.stat().st_mtime_ns == own.st_mtime_ns
        return False

    async with async_playwright() as playwright:
        service = Service(playwright, folder)
        asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, service.ended.set)
        # It takes its name once it listens, because a client takes the name for a sign of that.
        await asyncio.start_unix_server(attend, unready := path.with_suffix(".new"))
        unready.chmod(0o600)
        own, idle = unready.replace(path).stat(), 0
        while not service.ended.is_set() and is_reachable() and idle < _CHECKS_WITH_NO_TAB:
            with suppress(TimeoutError):
                await asyncio.wait_for(service.ended.wait(), _CHECK_EVERY)
            idle = 0 if calls or service.tabs else idle + 1
        if is_reachable():
            path.unlink()
        await service.quit()
        if others := asyncio.all_tasks() - {asyncio.current_task()}:
            await asyncio.wait(others, timeout=0.2)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(prefix="computer-use-browser-", ignore_cleanup_errors=True) as made:
        asyncio.run(keep(Path(sys.argv[1]), Path(made)))
