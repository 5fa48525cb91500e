"""What the MCP server adds to a call, as the official client sees it."""

import os
import time
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters

from benches import product
from benches.apps import APPS
from benches.desktop import Desktop
from benches.findings import Line, Verdict
from benches.processes import installed
from benches.timing import Contender, Reading, race


@contextmanager
def client() -> Iterator[Callable[[str, dict[str, Any]], Reading]]:
    """Calls a tool of a server on stdio, and times that inside the client's event loop."""

    async def call(tool: str, arguments: dict[str, Any]) -> Reading:
        started = time.perf_counter()
        result = await session.call_tool(tool, arguments)
        if result.is_error:
            raise RuntimeError(result.content)
        return Reading(ms=(time.perf_counter() - started) * 1000)

    server = StdioServerParameters(command=installed("computer-use"), args=["mcp"], env=dict(os.environ))
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(Client(server)) as session:
        yield partial(portal.call, call)


def measure(name: str, desktop: Desktop, options: Namespace) -> Iterator[Line]:
    with APPS[name](desktop) as running, client() as call:
        observe = partial(call, "observe", {"pid": running.pid})
        contenders = [Contender("ours, MCP", observe), product.observer(running.app)]
        by_mcp, in_python = race(contenders, 10 * options.samples)
        by_mcp.elements = in_python.elements
    verdict = Verdict("time added", by_mcp.median - in_python.median, at_most=5, unit=" ms")
    yield Line("mcp", name, [by_mcp, in_python], [], [verdict])
