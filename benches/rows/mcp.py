"""What the MCP server adds to a call, as the official client sees it."""

import time
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from benches import product
from benches.apps import APPS
from benches.desktop import Desktop
from benches.findings import Line, Verdict
from benches.timing import Contender, Reading, race
from computer_use.mcp.tools import tools
from tests.mcp_host import over_http, over_stdio

TRANSPORTS = {"stdio": over_stdio, "HTTP": over_http}


@contextmanager
def client(transport: str = "stdio") -> Iterator[Callable[[str, dict[str, Any]], Reading]]:
    """Calls a tool of a server, and times that inside the client's event loop."""

    async def call(command: str, arguments: dict[str, Any]) -> Reading:
        # By the tool's listed name, or the client asks for the list again on each call.
        (tool,) = [tool for tool in tools().values() if command in tool.models]
        arguments = arguments | ({"command": command} if len(tool.models) > 1 else {})
        started = time.perf_counter()
        result = await host.client.call_tool(tool.name, arguments)
        if result.is_error:
            raise RuntimeError(result.content)
        return Reading(ms=(time.perf_counter() - started) * 1000)

    with TRANSPORTS[transport]() as host:
        yield partial(host.portal.call, call)


def measure(transport: str, desktop: Desktop, options: Namespace) -> Iterator[Line]:
    with APPS["mousepad"](desktop) as running, client(transport) as call:
        observe = partial(call, "observe", {"pid": running.pid})
        contenders = [Contender("ours, MCP", observe), product.observer(running.app)]
        by_mcp, in_python = race(contenders, 10 * options.samples)
        by_mcp.elements = in_python.elements
    verdict = Verdict("time added", by_mcp.median - in_python.median, at_most=5, unit=" ms")
    yield Line("mcp", transport, [by_mcp, in_python], [], [verdict])
